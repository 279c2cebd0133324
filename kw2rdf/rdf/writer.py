"""Output files. Any number of workers `render` chunks, and one `Writer` joins them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import BinaryIO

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
    needs: list[tuple[str, ...]]  # for each paper, the keys of the descriptions that it relies on
    shared: dict[str, bytes]  # those descriptions, by a hash of their content


def render(annotations: Sequence[Annotation], format: str, graph: str = DEFAULT_GRAPH) -> Chunk:
    check_format(format)
    if format in _PLAIN_FORMATS:
        return Chunk(list(map(_PLAIN_FORMATS[format], annotations)), [()] * len(annotations), {})
    papers = [to_lines(_additions(annotation)) for annotation in annotations]
    needs = list(map(descriptions, annotations))
    keyed = {text: _keyed(text, format == "nquads") for text in set().union(*needs)}
    if format == "nquads":
        name = checked_iri(graph, "`graph`")
        papers = [in_graph(text, name) for text in papers]
    keys = {text: key for text, (key, _) in keyed.items()}
    return Chunk(
        [text.encode() for text in papers],
        [tuple(map(keys.__getitem__, needed)) for needed in needs],
        dict(keyed.values()),
    )


def _additions(annotation: Annotation) -> list[Triple]:
    """Without the subjects that the library's graph has already, so that undoing an import cannot delete those."""
    triples, stated = paper_triples(annotation), annotation.document.stated
    if not stated:
        return triples
    return [triple for triple in triples if triple[1] not in (DC.subject, DCTERMS.subject) or triple[2] not in stated]


@lru_cache(maxsize=16_384)
def _keyed(description: str, as_quads: bool) -> tuple[str, bytes]:
    data = (in_graph(description, iri(CONCEPTS_GRAPH)) if as_quads else description).encode()
    return blake2b(data, digest_size=8).hexdigest(), data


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
        parts = []
        for paper, needs in zip(chunk.papers, chunk.needs, strict=True):
            parts.append(paper)
            parts += [chunk.shared[key] for key in self._described.add_unseen(needs)]
        if body := b"".join(parts):
            self._file.write(self._frame.separator if self._started else self._frame.head)
            self._file.write(piece(body, self._format) if self._format in RDF_FORMATS else body)
            self._started = True

    def close(self) -> None:
        """End the document. The file stays open."""
        self._file.write(self._frame.tail if self._started else self._frame.head + self._frame.tail)


def serialize(annotations: Annotation | Sequence[Annotation], format: str = "turtle") -> bytes:
    writer = Writer(file := io.BytesIO(), format)
    writer.write(render([annotations] if isinstance(annotations, Annotation) else annotations, format))
    writer.close()
    return file.getvalue()
