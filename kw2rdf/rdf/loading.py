"""Reading RDF files as libraries' tools write them: IRIs with spaces are common, and so are relative ones."""

import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox
from lxml import etree

from kw2rdf.errors import LimitError, ReadError
from kw2rdf.namespaces import PREFIXES
from kw2rdf.rdf.terms import NO_BASE
from kw2rdf.support.files import skip_bom

_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".xz": lzma.open}
# The content tells RDF/XML from Turtle, as editors save both under the same extensions. N-Triples is Turtle too.
SYNTAXES = {
    **dict.fromkeys(("ttl", "turtle", "nt", "rdf", "rdfs", "owl", "skos"), ox.RdfFormat.TURTLE),
    **dict.fromkeys(("nq", "nquads"), ox.RdfFormat.N_QUADS),
    **dict.fromkeys(("jsonld", "json"), ox.RdfFormat.JSON_LD),
    "trig": ox.RdfFormat.TRIG,
    "n3": ox.RdfFormat.N3,
    "xml": ox.RdfFormat.RDF_XML,
}
_XML_START = re.compile(rb"\s*<(?:[?!]|[\w:]+\s+[\w:]+\s*=)|\xff\xfe<|\xfe\xff\0<")
_XML_ROOT = f"{{{PREFIXES['rdf']}}}RDF"
_QUADS_AT_ONCE = 200_000  # the loader would hold a million in memory
_XML_BLOCK_BYTES = 1 << 16
# Most JSON-LD names schema.org's context, which is never fetched. Three of its entries are enough to find papers.
_INLINE = rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}'
_SCHEMA_ORG = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?://schema\.org/?"')


def rdf_format(path: Path | str) -> ox.RdfFormat | None:
    """The syntax that a file's name suggests, apart from compression."""
    return SYNTAXES.get(str(path).lower().removesuffix(".gz").removesuffix(".xz").rpartition(".")[2])


def read_quads(file: IO[bytes], name: str, base: str | None = None) -> Iterator[ox.Quad]:
    """Stream a seekable, decompressed file in any syntax. Raises `ReadError` at the first fault.

    Relative IRIs are resolved against `base`, or else against `NO_BASE`.
    """
    is_xml = _XML_START.match(skip_bom(file))
    syntax = ox.RdfFormat.RDF_XML if is_xml else rdf_format(name) or ox.RdfFormat.TURTLE
    try:
        if syntax == ox.RdfFormat.RDF_XML:
            yield from _xml_quads(file, base or NO_BASE)
        else:
            content = _SCHEMA_ORG.sub(_INLINE, file.read()) if syntax == ox.RdfFormat.JSON_LD else file
            yield from ox.parse(content, syntax, base_iri=base or NO_BASE, lenient=True)
    except MemoryError as error:
        if "buffer" not in str(error):
            raise
        raise LimitError(f"{name} has a value of over 16 MB, the limit of the RDF parser; take it out") from error
    except SyntaxError as error:  # lxml's errors are of this type too
        if "remote context" in error.msg:
            raise ReadError(
                f"{name} names its @context by an address, which is never fetched; paste it in, or get it as Turtle"
            ) from error
        cause = " ".join(error.msg.split())
        raise ReadError(f"{name} is not valid {syntax.name}: {cause}; mend it or fetch it again") from error


def load_file(database: ox.Store, path: Path, base: str | None) -> None:
    if rdf_format(path) is None:
        raise ReadError(f"{path} has no extension of an RDF format; name it .ttl, .nt, .nq, .trig, .rdf or .jsonld")
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            quads = read_quads(file, str(path), base)
            for first in quads:
                database.bulk_extend(chain([first], islice(quads, _QUADS_AT_ONCE)))
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ReadError(f"{path} cannot be read: {cause}; check the file") from error


def _xml_quads(file: IO[bytes], base: str) -> Iterator[ox.Quad]:
    """lxml reads the XML first: unlike pyoxigraph it knows every encoding, counts lines and bounds entities."""
    parser = etree.XMLPullParser(
        ["start"], tag=_XML_ROOT, resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    roots: list[etree._Element] = []
    while block := file.read(_XML_BLOCK_BYTES):
        parser.feed(block)
        roots += [element for _, element in parser.read_events()]
        if roots:  # the last description may be unfinished
            yield from _parse_descriptions(roots[0][:-1], roots[0], base)
    root = parser.close()
    if root.tag == _XML_ROOT:
        yield from _parse_descriptions(root[:], root, base)
    elif PREFIXES["rdf"] in root.nsmap.values():  # a single description needs no rdf:RDF around it
        yield from _parse_descriptions([root], etree.Element(_XML_ROOT), base)
    else:
        raise SyntaxError(f"its root element is <{etree.QName(root).localname}>")


def _parse_descriptions(descriptions: list[etree._Element], root: etree._Element, base: str) -> list[ox.Quad]:
    """Takes the descriptions out of their tree, which frees it."""
    document = etree.Element(root.tag, root.attrib, root.nsmap)
    document.extend(descriptions)
    for element in document.xpath(".//*[@lang]"):  # for xml:lang, in some copies of ACM's classification
        element.set("{http://www.w3.org/XML/1998/namespace}lang", element.attrib.pop("lang"))
    try:
        return list(
            ox.parse(etree.tostring(document, encoding="utf-8"), ox.RdfFormat.RDF_XML, base_iri=base, lenient=True)
        )
    except SyntaxError as error:
        if len(descriptions) == 1:
            raise SyntaxError(f"in the description at line {descriptions[0].sourceline}: {error.msg}") from error
        for description in descriptions:  # one of them fails again, with its line
            _parse_descriptions([description], root, base)
        raise
