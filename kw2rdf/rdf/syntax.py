"""N-Triples in the other RDF syntaxes, piece by piece, so that files of any size can be streamed and resumed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import BinaryIO

from pyoxigraph import RdfFormat, parse, serialize

from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.formats import RDF_FORMATS, check_format
from kw2rdf.rdf.terms import Triple, to_lines

_LINES_PER_PIECE = 10_000
# Some of CSO's names end in a full stop, and rdflib cannot read those back once they are abbreviated.
_PREFIXES = {prefix: namespace for prefix, namespace in PREFIXES.items() if prefix != "cso"}


@dataclass(frozen=True, slots=True)
class Frame:
    """What stands around and between the pieces of a file."""

    head: bytes = b""
    separator: bytes = b""
    tail: bytes = b""


@cache
def frame(format: str) -> Frame:
    match format:
        case "turtle":
            prefixes = _convert(b"<a:a> <a:a> <a:a> .\n", RdfFormat.TURTLE).partition(b"<a:a>")[0]
            return Frame(head=prefixes)
        case "rdfxml":
            head, newline, tail = _convert(b"", RdfFormat.RDF_XML).rpartition(b"\n")
            return Frame(head=head + newline, tail=tail + newline)
        case "jsonld":
            return Frame(b"[\n", b",\n", b"\n]\n")
        case _:
            return Frame()


def piece(lines: bytes, format: str) -> bytes:
    """N-Triples (or N-Quads, for that format) as a part of a file that has the format's `frame`."""
    if not lines or format in ("nt", "nquads"):
        return lines
    if format == "jsonld":
        nodes = serialize(parse(lines, RdfFormat.N_TRIPLES, lenient=True), format=RdfFormat.JSON_LD) or b""
        return nodes[1:-1].replace(b']},{"@id"', b']},\n{"@id"')
    whole = _convert(lines, RdfFormat.TURTLE if format == "turtle" else RdfFormat.RDF_XML)
    body = whole.removeprefix(frame(format).head)
    if format == "turtle":
        return b"\n" + body[:-1].replace(b" .\n", b" .\n\n") + b"\n"
    # An XML parser would turn a bare carriage return into a line feed.
    return body.removesuffix(frame(format).tail.rstrip()).replace(b"\r", b"&#13;")


def _convert(lines: bytes, format: RdfFormat) -> bytes:
    # Leniently, since a library's own triples pass through here too, as they are.
    return serialize(parse(lines, RdfFormat.N_TRIPLES, lenient=True), format=format, prefixes=_PREFIXES) or b""


def write_lines(lines: Iterable[str], file: BinaryIO, format: str) -> None:
    """Stream lines of N-Triples (or N-Quads, for that format) into a whole file."""
    check_format(format, RDF_FORMATS)
    file.write(frame(format).head)
    remaining, separator = iter(lines), b""
    while text := "".join(islice(remaining, _LINES_PER_PIECE)):
        file.write(separator + piece(text.encode(), format))
        separator = frame(format).separator
    file.write(frame(format).tail)


def write_triples(triples: Iterable[Triple], file: BinaryIO, format: str) -> None:
    write_lines((to_lines([triple]) for triple in triples), file, format)
