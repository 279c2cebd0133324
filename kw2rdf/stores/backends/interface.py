"""The interface of both backends. Graphs and terms are written as in N-Triples."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from pathlib import Path
from typing import IO, Literal, NamedTuple, Protocol

from kw2rdf.rdf.terms import Triple, to_lines
from kw2rdf.stores.ledger import Ledger
from kw2rdf.stores.sparql.answers import Answer
from kw2rdf.stores.sparql.query_text import Query

LEDGER_PREFIX = "urn:kw2rdf:ledger/"
REVISION_GRAPH = LEDGER_PREFIX + "revision"  # on a server, it has one triple that each write changes


def ledger_graph(graph: str) -> str:
    """The IRI of the graph in which a server keeps the ledger of an annotation graph."""
    return LEDGER_PREFIX + blake2b(graph.encode(), digest_size=8).hexdigest()


class Step(NamedTuple):
    action: Literal["insert", "delete"]
    graph: str
    lines: str  # N-Triples
    papers: Mapping[str, str] | None = None  # if known: the papers that change, with all their N-Triples afterwards


def insert(graph: str, triples: Iterable[Triple]) -> Step:
    return Step("insert", graph, to_lines(triples))


def delete(graph: str, triples: Iterable[Triple]) -> Step:
    return Step("delete", graph, to_lines(triples))


class Backend(Protocol):
    location: str  # for messages, and so without a password
    folder: Path | None  # for what lies beside the triples
    exclusive: bool  # whether nobody else can write while it is open
    is_remote: bool
    batch_triples: int  # how many are worth a write; one turn takes up to twice as many
    page_rows: int  # how many sorted rows to ask for at once; each page costs a scan

    def query(self, query: Query) -> Answer: ...

    def about(self, graph: str, subjects: Collection[str]) -> Iterable[Triple]: ...

    def links_to(self, graph: str, predicates: Collection[str], objects: Collection[str]) -> Iterable[Triple]: ...

    def linked(self, graph: str, predicates: Sequence[str], objects: Mapping[str, int]) -> set[str]:
        """Those of `objects` that have more links by these predicates than the number given for each."""

    def graphs(self) -> list[str]:
        """The named graphs."""

    def triples(self, graph: str | None) -> Iterator[Triple]:
        """Stream a named graph, or the default one."""

    def dump(self, file: IO[bytes], graphs: Sequence[str] | None) -> None:
        """Write N-Quads. A server is told the IRIs of the graphs, and a folder always gives all."""

    def write(self, steps: Sequence[Step]) -> None:
        """Take the steps in order. An interruption may leave one of them partly done."""

    def drop(self, graph: str) -> None:
        """Remove a graph. What it says about itself goes last."""

    def flush(self) -> None:
        """Make all writes durable."""

    def turn(self) -> AbstractContextManager[object]:
        """Keep other threads and kw2rdf's other processes from writing meanwhile. It may be nested."""

    def revision(self) -> str:
        """Changes when another program or machine has written. Empty if that cannot be told."""

    def renew_revision(self) -> None:
        """Make the revision stand for the triples as they are now."""

    def ledger(self, graph: str) -> Ledger:
        """The ledger of an annotation graph, given by its IRI."""

    def close(self) -> None: ...
