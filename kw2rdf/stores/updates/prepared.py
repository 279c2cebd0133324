"""Annotations turned into what a store keeps. Workers do this, to spare the one process that writes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.identity.paper_version import PaperVersion, version_of
from kw2rdf.rdf.descriptions import descriptions
from kw2rdf.rdf.local import local_scheme
from kw2rdf.rdf.terms import iri, to_lines
from kw2rdf.rdf.triples import paper_triples
from kw2rdf.stores.decisions import Decision
from kw2rdf.stores.index.entries import Entry, entry_of
from kw2rdf.stores.texts import pack


class PreparedPaper(NamedTuple):
    paper: str  # its IRI
    lines: str  # N-Triples
    size: int  # the number of triples
    descriptions: tuple[str, ...]  # of the concepts that it uses, each as N-Triples
    local_scheme: str  # as a written term
    packed: bytes  # the annotation with its text, for `TextStore`
    version: PaperVersion  # for the ledger
    entry: Entry | None  # for the index; None where the library describes the paper
    retired: tuple[str, ...] = ()  # schemes whose concepts it is to lose, as written terms
    supposed: Sequence[Decision] = ()  # for a dry run: the decisions that it would have by then, if they differ


def prepare(annotations: Sequence[Annotation], versions: Sequence[PaperVersion] = ()) -> list[PreparedPaper]:
    """`versions` says which paper each is. Without them each is taken as it stands, under its own IRI."""
    papers = []
    versions = versions or [version_of(each.document)._replace(iri=each.iri) for each in annotations]
    for annotation, version in zip(annotations, versions, strict=True):
        triples, needed = paper_triples(annotation), descriptions(annotation)
        scheme = iri(local_scheme(annotation.provenance.base))
        entry = None
        if annotation.provenance.describe_papers:
            entry = entry_of(iri(annotation.iri), triples, annotation.document, annotation.language)
        lines, packed = to_lines(triples), pack(annotation)
        papers.append(PreparedPaper(annotation.iri, lines, len(triples), needed, scheme, packed, version, entry))
    return papers


def batches(papers: Iterable[PreparedPaper], triples: int) -> Iterator[list[PreparedPaper]]:
    """The papers in order, in lists of up to about this many triples."""
    batch, size = list[PreparedPaper](), 0
    for paper in papers:
        if size >= triples:
            yield batch
            batch, size = [], 0
        batch.append(paper)
        size += paper.size
    if batch:
        yield batch
