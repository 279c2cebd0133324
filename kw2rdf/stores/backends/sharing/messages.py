"""The connection between host and guest, and a query's answer as JSON."""

import socket
from multiprocessing.connection import Connection
from typing import Any

from kw2rdf.rdf.terms import Blank, Iri, Literal
from kw2rdf.stores.sparql.answers import Answer, Rows, Triples

_TERMS = {kind.__name__: kind for kind in (Iri, Blank, Literal)}


def connection_on(link: socket.socket) -> Connection:
    link.settimeout(None)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Connection(link.dup().detach())


def encoded(answer: Answer) -> tuple[str, object, object]:
    def term(value: Any) -> list[str]:
        return [type(value).__name__, *(getattr(value, name) for name in value.__match_args__)]

    if isinstance(answer, Rows):
        return "rows", answer.variables, [{name: term(value) for name, value in row.items()} for row in answer]
    return (
        ("triples", (), [list(map(term, each)) for each in answer]) if isinstance(answer, Triples) else ("", (), answer)
    )


def decoded(kind: str, variables: list[str], content: Any) -> Answer:
    def term(fields: list[str]) -> Any:
        return _TERMS[fields[0]](*fields[1:])

    if kind == "rows":
        return Rows(variables, ({name: term(value) for name, value in row.items()} for row in content))
    return Triples((term(s), term(p), term(o)) for s, p, o in content) if kind else bool(content)
