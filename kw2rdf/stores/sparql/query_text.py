"""A query's text: binding values into it, and finding out what it would do before it runs."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import pyoxigraph as ox

from kw2rdf.errors import QueryError
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.terms import Term, write_term

Value = Term | str | float
Bindings = Mapping[str, Value | Iterable[Value]]
Functions = Mapping[str, Callable[..., Term | None]]

# Strings, IRIs, escapes and comments, in which nothing is a variable or a keyword.
_NOT_SYNTAX = "|".join(
    [
        r'"""(?:\\.|[^\\])*?"""',
        r"'''(?:\\.|[^\\])*?'''",
        r'"(?:\\.|[^"\\\n])*"',
        r"'(?:\\.|[^'\\\n])*'",
        r'<(?![?$=])[^<>"{}|^`\\\x00-\x20]*>',
        r"\\.",
        r"#[^\n\r]*",
    ]
)
_VARIABLE = re.compile(rf"{_NOT_SYNTAX}|[?$](\w+)", re.DOTALL)
_BRACKET = re.compile(rf"{_NOT_SYNTAX}|([(){{}}[\]])", re.DOTALL)
_FORM = re.compile(
    rf"{_NOT_SYNTAX}|\b[\w-]*:[\w-]*|\b(SELECT|ASK|CONSTRUCT|DESCRIBE|INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)\b",
    re.DOTALL | re.IGNORECASE,
)
MOST_GRAPHS_TO_MERGE = 20  # a store looks up each pattern in each graph that is listed
_DEEPEST = 100  # brackets; far deeper ones overflow the parser's stack and end the process
_QUERY_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE", "")


@dataclass(frozen=True, slots=True)
class Dataset:
    """The graphs that a query sees, by IRI. They are merged into one, and GRAPH can also name each."""

    only: Sequence[str] | None = None  # else all, the default graph included, ...
    without: Sequence[str] = ()  # ... apart from these
    named: Sequence[str] | None = None  # what GRAPH can name, where that differs from `only`
    merged: bool = True  # False for a query whose every pattern is inside GRAPH, which any server takes as it is


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    dataset: Dataset = Dataset()
    functions: Functions = field(default_factory=dict)
    timeout: float | None = None


def bind(text: str, bindings: Bindings) -> str:
    """Put values in the place of variables. Servers have no common way to take them apart from the text."""

    def written(match: re.Match[str]) -> str:
        if match[1] not in bindings:
            return match[0]
        value = bindings[match[1]]
        values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        return " ".join(map(write_term, values)) + " "

    return _VARIABLE.sub(written, text) if bindings else text


def split_prologue(text: str) -> tuple[str, str, str]:
    """The declarations, the keyword that follows them in capitals, and the query from that keyword on."""
    for match in _FORM.finditer(text):
        if match[1]:
            return text[: match.start()], match[1].upper(), text[match.start() :]
    return "", "", text


def with_prefixes(text: str) -> str:
    """Declare those of our prefixes that a query seems to use without declaring them, on its first line."""
    missing = (
        f"PREFIX {prefix}: <{namespace}> "
        for prefix, namespace in PREFIXES.items()
        if f"{prefix}:" in text and not re.search(rf"(?i:PREFIX)\s*{prefix}:", text)
    )
    return "".join(missing) + text


def check(query: Query) -> None:
    """Refuse an update, a query that would call another server, and one that would overflow the parser's stack."""
    brackets = (1 if bracket in "({[" else -1 for bracket in _BRACKET.findall(query.text) if bracket)
    if max(accumulate(brackets), default=0) > _DEEPEST:
        raise QueryError(f"the query nests brackets more than {_DEEPEST} deep; simplify it")
    if split_prologue(query.text)[1] not in _QUERY_FORMS:
        raise QueryError("updates are not allowed; give a SELECT, ASK, CONSTRUCT or DESCRIBE query")
    if problem := _error_if_misspelt("SERVICE", query.text):
        raise QueryError(f"the query uses SERVICE, which is not allowed, or is not valid SPARQL ({problem})")


def names_its_graphs(text: str) -> bool:
    """Whether a query that passed `check` has a FROM clause."""
    return bool(_error_if_misspelt("FROM", text))


def uses_graph_patterns(text: str) -> bool:
    return bool(_error_if_misspelt("GRAPH", text))


def can_name(iri: str) -> bool:
    """Whether a query may hold this IRI. Files and servers hold invalid ones too."""
    try:
        ox.NamedNode(iri)
    except ValueError:
        return False
    return True


def syntax_problem(text: str) -> str:
    """Why a query does not parse. Empty if it does."""
    return describe(error) if isinstance(error := _planning_error(text), SyntaxError) else ""


def check_standard(text: str) -> None:
    """Refuse a query that is not standard SPARQL, since a server's own extensions can fetch other addresses."""
    if isinstance(error := _planning_error(text), SyntaxError):
        raise invalid(describe(error))
    if "custom function" in str(error):
        raise QueryError(f"{error} on a remote store; export the store, and query the file or an embedded store")


def _planning_error(text: str) -> Exception:
    """The first error in parsing and planning a query, which is never run.

    pyoxigraph has no call that only parses, but it stops before running if asked to substitute an unknown variable.
    """
    try:
        ox.Store().query(text, prefixes=PREFIXES, substitutions={ox.Variable(_random_letters()): ox.Literal("")})
    except (SyntaxError, RuntimeError) as error:
        return error
    raise AssertionError("pyoxigraph accepted a substitution for a variable that the query lacks")


def _random_letters() -> str:
    return "".join(chr(ord("a") + byte % 26) for byte in os.urandom(12))


def describe(error: SyntaxError) -> str:
    """The parser's complaint on one line, without its long list of what else it expected."""
    place, _, cause = " ".join(error.msg.split()).partition(": ")
    place = re.sub(r"error at (\d+):(\d+)", r"line \1, column \2", place)
    return place if cause.startswith("expected") or not cause else f"{place}: {cause}"


def invalid(problem: str) -> QueryError:
    return QueryError(f"the query is not valid SPARQL ({problem}); check it there, and that its prefixes are declared")


def _error_if_misspelt(keyword: str, text: str) -> str:
    """The syntax error that misspelling `keyword` causes. There is one only if a valid query uses that keyword.

    In a string, a name or a comment the misspelling is harmless. So the real parser decides, and not a pattern.
    """
    letters = _random_letters()
    misspelled, count = re.subn(keyword, lambda match: match[0][:2] + letters + match[0][2:], text, flags=re.IGNORECASE)
    return syntax_problem(misspelled) if count else ""
