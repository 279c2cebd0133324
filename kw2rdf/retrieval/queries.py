"""Running a user's query, or a ready-made one."""

import difflib
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from kw2rdf.errors import QueryError, UsageError
from kw2rdf.rdf.terms import Iri, Literal, Term
from kw2rdf.retrieval.labels import similar_labels, subjects_named, typed_iri, typed_paper
from kw2rdf.stores import Answer, Store
from kw2rdf.stores.sparql.query_text import Functions


class ReadyQuery(NamedTuple):
    name: str
    description: str
    parameters: tuple[str, ...]  # the variables that are written with `$`
    text: str


@cache
def ready_made() -> dict[str, ReadyQuery]:
    queries = {}
    for file in sorted(files(__package__).joinpath("ready_made").iterdir(), key=lambda file: file.name):
        name, text = file.name.removesuffix(".rq"), file.read_text(encoding="utf-8")
        parameters = tuple(dict.fromkeys(re.findall(r"\$([a-z]+)", text)))
        queries[name] = ReadyQuery(name, text.partition("\n")[0].removeprefix("# "), parameters, text)
    return queries


def query_text(given: str) -> str:
    """What a command was given: a query, or the name of a file that holds one."""
    if "{" in given or not (given.lower().endswith((".rq", ".sparql")) or Path(given).is_file()):
        return given
    try:
        return Path(given).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise QueryError(f"the query file {given} cannot be read: {getattr(error, 'strerror', error)}") from error


def run_query(
    store: Store,
    query: str,
    parameters: Mapping[str, str] | None = None,
    *,
    functions: Functions | None = None,
    timeout: float | None = None,
) -> Answer:
    """Run SPARQL, or the ready-made query of that name. Each parameter enters it as one term, never as syntax."""
    parameters = parameters or {}
    if ready := ready_made().get(query):
        if set(parameters) != set(ready.parameters):
            wanted = " and ".join(f"the parameter {name}=VALUE" for name in ready.parameters) or "no parameters"
            raise UsageError(f"{query} takes {wanted}")
        query, bindings = ready.text, {name: _argument(store, name, text) for name, text in parameters.items()}
    elif re.fullmatch(r"[\w-]+", query):
        close = difflib.get_close_matches(query, ready_made(), 1)
        remedy = f"did you mean {close[0]}?" if close else f"there are {', '.join(ready_made())}"
        raise UsageError(f"no ready-made query is called {query}; {remedy}")
    else:
        if unused := [name for name in parameters if not re.search(rf"[?$]{re.escape(name)}\b", query)]:
            raise UsageError(f"the query has no variable ${unused[0]}")
        bindings = {name: typed_iri(text) or Literal(text) for name, text in parameters.items()}
    return store.query(query, bindings=bindings, functions=functions, timeout=timeout)


def _argument(store: Store, name: str, text: str) -> Term:
    if name == "paper":
        return typed_paper(store, text)
    if iri := typed_iri(text):
        return iri
    return _concept(store, text) if name == "concept" else Literal(text)


def _concept(store: Store, label: str) -> Term:
    """Of several concepts with the label, the one with most papers."""
    for subject in subjects_named(store.index, label):
        if subject.is_concept:
            return Iri(subject.name)
    similar = similar_labels(store.index, label)
    hint = f"; did you mean {' or '.join(map(repr, similar))}?" if similar else ""
    raise QueryError(f"{store.location} has no concept {label!r}{hint}")
