"""N-Triples in the other RDF syntaxes, piece by piece, so that files of any size can be streamed and resumed."""

import re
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
# What stands before the first statement, by each syntax's grammar.
_TURTLE_HEAD = re.compile(rb"(?:(?:@prefix|PREFIX) .*\n)*")
_XML_HEAD = re.compile(rb".*?<rdf:RDF[^>]*>\n?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Frame:
    """What stands around and between the pieces of a file."""

    head: bytes = b""
    separator: bytes = b""
    tail: bytes = b""


@cache
def frame(format: str) -> Frame:
    any_triple = b"<a:a> <http://a/a> <a:a> .\n"
    match format:
        case "turtle":
            return Frame(head=_TURTLE_HEAD.findall(_convert(any_triple, RdfFormat.TURTLE, _PREFIXES))[0])
        case "rdfxml":
            return Frame(_XML_HEAD.findall(_convert(any_triple, RdfFormat.RDF_XML, _PREFIXES))[0], tail=b"</rdf:RDF>\n")
        case "jsonld":
            return Frame(b"[\n", b",\n", b"\n]\n")
        case _:
            return Frame()


def piece(lines: bytes, format: str) -> bytes:
    """N-Triples (or N-Quads, for that format) as a part of a file that has the format's `frame`."""
    if not lines or format in ("nt", "nquads"):
        return lines
    if format == "turtle":
        statements = _TURTLE_HEAD.sub(b"", _convert(lines, RdfFormat.TURTLE, _PREFIXES), count=1).strip()
        return b"\n" + statements.replace(b" .\n", b" .\n\n") + b"\n"  # blank lines, only for the eye
    if format == "jsonld":
        nodes = _convert(lines, RdfFormat.JSON_LD).strip().removeprefix(b"[").removesuffix(b"]")
        return nodes.replace(b']},{"@id"', b']},\n{"@id"')  # line breaks, only for the eye
    elements = _XML_HEAD.sub(b"", _convert(lines, RdfFormat.RDF_XML, _PREFIXES), count=1).rpartition(b"</")[0]
    return elements.replace(b"\r", b"&#13;")  # an XML parser would turn a bare carriage return into a line feed


def _convert(lines: bytes, format: RdfFormat, prefixes: dict[str, str] | None = None) -> bytes:
    # Leniently, since a library's own triples pass through here too, as they are.
    return serialize(parse(lines, RdfFormat.N_TRIPLES, lenient=True), format=format, prefixes=prefixes) or b""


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
