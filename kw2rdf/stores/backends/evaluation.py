"""Running a query on pyoxigraph: here, or in a child process when it has a time limit.

pyoxigraph cannot be interrupted while it joins or counts, so only a process of its own can be stopped.
"""

import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kw2rdf.errors import QueryError
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.terms import Term, checked_iri
from kw2rdf.stores.errors import CannotMergeError, QueryTimeoutError
from kw2rdf.stores.sparql import query_text
from kw2rdf.stores.sparql.answers import Answer, native_term, plain_answer, plain_term
from kw2rdf.stores.sparql.query_text import Query
from kw2rdf.support.processes import Child, CrashError

MOST_ROWS = 1_000_000  # of a query with a time limit, whose author may be a stranger
_CHILDREN = threading.BoundedSemaphore(4)


def evaluate(database: ox.Store, query: Query, limit: int | None = None) -> Answer:
    query_text.check(query)
    failures: list[Exception] = []
    functions = {ox.NamedNode(name): _native(function, failures) for name, function in query.functions.items()}
    options = {"prefixes": PREFIXES, "custom_functions": functions, **_graphs(database, query)}
    try:
        answer = plain_answer(database.query(query.text, **options), limit)
    except SyntaxError as error:
        raise query_text.invalid(query_text.describe(error)) from error
    except RuntimeError as error:
        raise QueryError(f"the query cannot be run: {error}") from error
    if failures:
        raise failures.pop()
    return answer


def _native(function: Callable[..., Term | None], failures: list[Exception]) -> Callable[..., Any]:
    def call(*arguments: object) -> object:
        try:
            term = None if failures else function(*map(plain_term, arguments))
            return None if term is None else native_term(term)
        except Exception as error:  # pyoxigraph would take it for an unbound value
            failures.append(error.with_traceback(None))  # its frames hold an iterator that is bound to this thread
            return None

    return call


def _graphs(database: ox.Store, query: Query) -> dict[str, Any]:
    dataset = query.dataset
    if dataset.only is not None:
        merged = _nodes(dataset.only)
        return {"default_graph": merged, "named_graphs": merged if dataset.named is None else _nodes(dataset.named)}
    if any(database.contains_named_graph(ox.NamedNode(graph)) for graph in dataset.without):
        others = [graph for graph in database.named_graphs() if graph.value not in dataset.without]
        if len(others) > query_text.MOST_GRAPHS_TO_MERGE:
            raise CannotMergeError
        return {"default_graph": [ox.DefaultGraph(), *others], "named_graphs": others}
    return {"use_default_graph_as_union": not query_text.names_its_graphs(query.text)}


def _nodes(graphs: Iterable[str]) -> list[ox.NamedNode]:
    return [ox.NamedNode(checked_iri(graph, "the graph")[1:-1]) for graph in graphs]


def evaluate_in_child(snapshot: Path, query: Query) -> Answer:
    """`snapshot` is a store's folder that nobody writes to, or an N-Quads file."""
    assert query.timeout is not None
    if not _CHILDREN.acquire(timeout=query.timeout):
        raise QueryTimeoutError("the store is busy with other long queries; try again later")
    try:
        with closing(Child()) as child:
            return child.call(_evaluate_snapshot, snapshot, query, seconds=query.timeout)
    except TimeoutError:
        raise QueryTimeoutError(f"the query was stopped after {query.timeout:g} s; narrow it, or add a LIMIT") from None
    except (CrashError, MemoryError, RecursionError):
        raise QueryError(
            "the query needs too much memory, or is nested too deeply; narrow it, or add a LIMIT"
        ) from None
    finally:
        _CHILDREN.release()


def _evaluate_snapshot(snapshot: Path, query: Query) -> Answer:
    database = ox.Store.read_only(str(snapshot)) if snapshot.is_dir() else ox.Store()
    if snapshot.is_file():
        database.load(path=snapshot, lenient=True)
    answer = evaluate(database, query, MOST_ROWS + 1)
    if isinstance(answer, list) and len(answer) > MOST_ROWS:
        raise QueryError(f"the answer has more than {MOST_ROWS:,} rows; page through it with LIMIT and OFFSET")
    return answer
