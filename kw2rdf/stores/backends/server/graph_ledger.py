"""The ledger of a remote store, in a named graph there, so that every machine sees the same one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from urllib.parse import quote_from_bytes, unquote_to_bytes

from kw2rdf.errors import StoreError
from kw2rdf.identity.paper_version import PaperVersion, short_hash
from kw2rdf.rdf.terms import Triple, iri, literal, read_term
from kw2rdf.stores.backends.interface import Backend, delete, insert
from kw2rdf.stores.ledger import FORMAT, decode, encode

_VALUE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#value>"
_NAME = "<http://www.w3.org/2000/01/rdf-schema#seeAlso>"
_COMMENT = "<http://www.w3.org/2000/01/rdf-schema#comment>"  # a paper's recipe, or the end of a harvest


class GraphLedger:
    """See `Ledger`. It mentions no paper by its IRI, and so stays out of the answers to queries over all graphs."""

    def __init__(self, backend: Backend, graph: str) -> None:
        self._backend = backend
        self._name = graph
        self._graph = iri(graph)

    def find(self, names: Iterable[str]) -> list[PaperVersion]:
        links = self._backend.links_to(self._graph, [_NAME], {self._node("name", name) for name in names})
        entries: dict[str, dict[str, str]] = defaultdict(dict)
        for node, predicate, value in self._backend.about(self._graph, {node for node, _, _ in links}):
            entries[node][predicate] = read_term(value).value
        whole = (entry for _, entry in sorted(entries.items()) if _VALUE in entry)
        return [decode(unquote_to_bytes(entry[_VALUE]), entry.get(_COMMENT, "")) for entry in whole]

    def record(self, versions: Sequence[PaperVersion]) -> None:
        latest = {self._node("entry", version.iri): version for version in versions}
        wanted = {triple for node, version in latest.items() for triple in self._triples(node, version)}
        present = set(self._backend.about(self._graph, latest))
        recipes = {triple for triple in present if triple[1] == _COMMENT}
        steps = (delete, recipes), (insert, wanted - present), (delete, present - wanted - recipes)
        self._backend.write([action(self._graph, sorted(triples)) for action, triples in steps])

    def finish(self, versions: Sequence[PaperVersion]) -> None:
        recipes = {self._node("entry", version.iri): version.recipe for version in versions}
        triples = [(node, _COMMENT, literal(recipe)) for node, recipe in recipes.items() if recipe]
        self._backend.write([insert(self._graph, triples)])

    def erase(self, papers: Collection[str] | None) -> None:
        if papers is None:
            self._backend.drop(self._graph)
        else:
            triples = self._backend.about(self._graph, [self._node("entry", paper) for paper in papers])
            self._backend.write([delete(self._graph, triples)])

    def harvests(self) -> dict[str, str] | None:
        values = sorted((p, read_term(value).value) for _, p, value in self._backend.about(self._graph, [self._graph]))
        formats = [int(value) for predicate, value in values if predicate == _VALUE]
        if formats and formats[0] > FORMAT:
            raise StoreError(f"{self._name} has format {formats[0]}, and this release reads {FORMAT}; upgrade kw2rdf")
        return dict(value.split(" ", 1) for predicate, value in values if predicate == _COMMENT) if formats else None

    def set_harvests(self, days: Mapping[str, str]) -> None:
        wanted = {(self._graph, _COMMENT, literal(f"{key} {day}")) for key, day in days.items()}
        wanted.add((self._graph, _VALUE, literal(str(FORMAT))))
        present = set(self._backend.about(self._graph, [self._graph]))
        self._backend.write([delete(self._graph, present - wanted), insert(self._graph, wanted - present)])

    def close(self) -> None:
        """The connection is the store's."""

    def _node(self, kind: str, name: str) -> str:
        return f"<{self._name}/{kind}/{short_hash(name)}>"

    def _triples(self, node: str, version: PaperVersion) -> list[Triple]:
        # Servers disagree on escapes in literals, and percent-encoding needs none.
        value = quote_from_bytes(encode(version), safe=" /:,[]")
        return [(node, _VALUE, f'"{value}"'), *((node, _NAME, self._node("name", name)) for name in version.names)]
