"""Output files. Any number of workers `render` chunks, and one `Writer` joins them."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import AnyStr, BinaryIO

from kw2rdf.annotation import Annotation
from kw2rdf.namespaces import CONCEPTS_GRAPH, DC, DCTERMS, DEFAULT_GRAPH
from kw2rdf.rdf import results
from kw2rdf.rdf.descriptions import RecentDescriptions, descriptions
from kw2rdf.rdf.formats import RDF_FORMATS, check_format
from kw2rdf.rdf.syntax import Frame, frame, piece
from kw2rdf.rdf.terms import Triple, checked_iri, in_graph, iri, to_lines
from kw2rdf.rdf.triples import paper_triples

_PLAIN_FORMATS = {"jsonl": results.json_line, "csv": results.csv_rows, "table": results.table_block}


@dataclass(frozen=True, slots=True)
class Chunk:
    """Rendered papers, each independent of the others. RDF is in lines: N-Quads for that format, else N-Triples."""

    papers: list[bytes]
    needs: list[list[int]]  # for each paper, which of `shared` it relies on
    shared: list[bytes]  # descriptions of concepts and the like, in the order in which they are first needed


def render(annotations: Sequence[Annotation], format: str, graph: str = DEFAULT_GRAPH) -> Chunk:
    check_format(format)
    if format in _PLAIN_FORMATS:
        return Chunk(list(map(_PLAIN_FORMATS[format], annotations)), [[]] * len(annotations), [])
    papers = [to_lines(_additions(annotation)) for annotation in annotations]
    needs, shared = _numbered(map(descriptions, annotations))
    if format == "nquads":
        name, concepts_graph = checked_iri(graph, "`graph`"), iri(CONCEPTS_GRAPH)
        papers = [in_graph(text, name) for text in papers]
        shared = [in_graph(text, concepts_graph) for text in shared]
    return Chunk([*map(str.encode, papers)], needs, [*map(str.encode, shared)])


def gather(papers: Sequence[tuple[Chunk, int]]) -> Chunk:
    """The papers at these positions of some chunks, with just the descriptions that they need."""
    first = papers[0][0]
    if len(papers) == len(first.papers) and all(chunk is first and at == n for n, (chunk, at) in enumerate(papers)):
        return first
    needs, shared = _numbered(map(chunk.shared.__getitem__, chunk.needs[at]) for chunk, at in papers)
    return Chunk([chunk.papers[at] for chunk, at in papers], needs, shared)


def _numbered(needs: Iterable[Iterable[AnyStr]]) -> tuple[list[list[int]], list[AnyStr]]:
    """Each paper's descriptions as numbers, and the description that each number stands for."""
    numbers: dict[AnyStr, int] = defaultdict(count().__next__)
    numbered = [list(map(numbers.__getitem__, needed)) for needed in needs]
    return numbered, list(numbers)


def _additions(annotation: Annotation) -> list[Triple]:
    """Without the subjects that the library's graph has already, so that undoing an import cannot delete those."""
    triples, stated = paper_triples(annotation), annotation.document.stated
    if not stated:
        return triples
    return [triple for triple in triples if triple[1] not in (DC.subject, DCTERMS.subject) or triple[2] not in stated]


class Writer:
    """Writes chunks into one file, and describes each concept after the first paper that needs it."""

    def __init__(self, file: BinaryIO, format: str) -> None:
        check_format(format)
        self._file = file
        self._format = format
        self._frame = Frame(head=results.CSV_HEADER) if format == "csv" else frame(format)
        self._described = RecentDescriptions()
        self._started = False

    def write(self, chunk: Chunk) -> None:
        if body := b"".join(self._with_descriptions(chunk) if chunk.shared else chunk.papers):
            self._file.write(self._frame.separator if self._started else self._frame.head)
            self._file.write(piece(body, self._format) if self._format in RDF_FORMATS else body)
            self._started = True

    def close(self) -> None:
        """End the document. The file stays open."""
        self._file.write(self._frame.tail if self._started else self._frame.head + self._frame.tail)

    def _with_descriptions(self, chunk: Chunk) -> list[bytes]:
        unseen = set(self._described.add_unseen(chunk.shared))
        shared = [text if text in unseen else b"" for text in chunk.shared]
        parts, done = [], 0
        for paper, needs in zip(chunk.papers, chunk.needs, strict=True):
            parts.append(paper)
            if needs and (last := max(needs)) >= done:
                parts += shared[done : last + 1]
                done = last + 1
        return parts


def serialize(annotations: Annotation | Sequence[Annotation], format: str = "turtle") -> bytes:
    writer = Writer(file := io.BytesIO(), format)
    writer.write(render([annotations] if isinstance(annotations, Annotation) else annotations, format))
    writer.close()
    return file.getvalue()
