"""What anyone may see of a store: papers' titles and subjects, but no text, no reviewer's name and no decision."""

import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from kw2rdf.annotation import Annotation
from kw2rdf.namespaces import DC, DEFAULT_BASE, ITSRDF, KW, OA, OWL, PREFIXES, PROV, RDF
from kw2rdf.rdf import properties
from kw2rdf.rdf.terms import Triple, write_term
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.stores import Store
from kw2rdf.stores.backends.embedded import EmbeddedBackend
from kw2rdf.stores.backends.folder import SNAPSHOTS
from kw2rdf.stores.graphs import DECISIONS
from kw2rdf.stores.index.papers import AnnotatedPaper, best_first
from kw2rdf.stores.paging import all_rows

# A list of what is open, and not of what is private: a library's own triples may hold its texts under any property.
_OPEN = {
    *(DC.creator, DC.source, OWL.sameAs, RDF.type, *APPLIED_TO.values()),
    *(OA.hasTarget, OA.hasBody, ITSRDF.taConfidence, ITSRDF.taIdentRef, KW.keyword, KW.variant, KW.origin),
    *(PROV.wasAttributedTo, KW.method, KW.model, KW.vocabulary, KW.settings, KW.reader),
    *(
        f"<{PREFIXES['skos']}{name}>"
        for name in "prefLabel altLabel notation inScheme broader narrower related broadMatch exactMatch".split()
    ),
    *(
        f"<{name}>"
        for name in (
            *(*properties.TITLES, *properties.SUBTITLES, *properties.NAMES, *properties.LABELS, *properties.DATES),
            *(*properties.SUBJECTS, *properties.KEYWORD_LINES, *properties.IDENTIFIERS, *properties.LANGUAGES),
            *properties.NOT_TO_PAPERS,
        )
    ),
}
_NODES_OF_WITHHELD = (
    "SELECT ?node { ?paper kw:withheld ?value . ?node oa:hasTarget ?paper ; oa:hasBody|kw:keyword ?value }"
)
# Outside their graph too, where a backup in Turtle has been loaded.
_REVIEW_NODES = (f"<{DEFAULT_BASE}decision/", f"<{DEFAULT_BASE}change/")
_QUICK_SECONDS = 2  # a copy that is made faster than this is never out of date
_REST = 10  # a slower one serves for this many times as long as it took to make
_REMOTE_SECONDS = 300  # a copy of a remote store, which others write too, is made again at this age


def public_paper(paper: AnnotatedPaper) -> AnnotatedPaper:
    """Without its rejected subjects, and with nothing that tells the accepted ones from the undecided."""
    standing = (heading for heading in paper.headings if heading.verdict != "rejected")
    return replace(paper, headings=best_first(replace(one, decision=None, added=False) for one in standing))


def public_annotation(annotation: Annotation, reviewed: Collection[str]) -> Annotation:
    """Without those similar records that are `reviewed` papers, since naming one tells what was accepted for it."""
    concepts = (
        replace(subject, similar=tuple(record for record in subject.similar if record.iri not in reviewed))
        for subject in annotation.concepts
    )
    return replace(annotation, concepts=tuple(concepts))


def public_statements(statements: list[Triple]) -> Iterator[Triple]:
    """The open ones among a paper's triples."""
    withheld = {value for _, predicate, value in statements if predicate == KW.withheld}
    named = (triple for triple in statements if triple[1] in (OA.hasBody, KW.keyword))
    return _open(statements, {node for node, _, value in named if value in withheld})


def _open(triples: Iterable[Triple], hidden_nodes: Collection[str]) -> Iterator[Triple]:
    for triple in triples:
        if triple[1] in _OPEN and triple[0] not in hidden_nodes and not triple[0].startswith(_REVIEW_NODES):
            yield triple


class PublicCopy:
    """A store that holds only the open triples of another, so that no stranger's query can reach the rest."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._copy: Store | None = None
        self._copying = threading.Lock()
        self._writes = 0
        self._made = self._cost = 0.0

    def current(self) -> Store:
        """While one caller renews a large copy, the others are given the old one."""
        if self._copying.acquire(blocking=self._copy is None or self._cost < _QUICK_SECONDS):
            try:
                if self._copy is None or self._is_due():
                    start, writes = time.monotonic(), self._store.writes
                    self._copy = _copy_of(self._store)
                    self._writes, self._made, self._cost = writes, time.monotonic(), time.monotonic() - start
            finally:
                self._copying.release()
        assert self._copy
        return self._copy

    def _is_due(self) -> bool:
        age = time.monotonic() - self._made
        is_remote = "://" in self._store.location
        has_changed = self._store.writes != self._writes or (is_remote and age > _REMOTE_SECONDS)
        return has_changed and (self._cost < _QUICK_SECONDS or age > _REST * self._cost)


def _copy_of(store: Store) -> Store:
    """Its folder is deleted once no query refers to it, or else when the store is next opened."""
    if store.folder:
        (store.folder / SNAPSHOTS).mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=store.folder and store.folder / SNAPSHOTS))
    try:
        hidden = {write_term(row["node"]) for row in all_rows(store, _NODES_OF_WITHHELD, {}, "kw2rdf")}
        quads = folder / "open.nq"
        with quads.open("w", encoding="utf-8") as file:
            for graph, triples in store.contents():
                if graph != DECISIONS:
                    file.writelines(f"{' '.join(triple)} {graph or ''} .\n" for triple in _open(triples, hidden))
        with closing(EmbeddedBackend(folder / "store")) as backend:
            backend.load(quads, None)
        quads.unlink()
        copy = Store(EmbeddedBackend(folder / "store", "read"), writable=False)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    weakref.finalize(copy, shutil.rmtree, folder, ignore_errors=True)
    return copy
