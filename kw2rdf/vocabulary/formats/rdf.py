"""Reading a vocabulary in any RDF syntax."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import pyoxigraph
from lxml import etree

from kw2rdf.vocabulary.formats.statements import RDF, Statement, list_concepts
from kw2rdf.vocabulary.listing import NO_BASE, FormatError, Listing

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_XML_OPTIONS: dict[str, Any] = {"resolve_entities": "internal", "remove_comments": True, "remove_pis": True}


def read_rdf(file: IO[bytes], extension: str, base: str | None) -> Listing:
    # Protégé and others save both RDF/XML and Turtle under the same few extensions.
    start = file.read(1024)
    file.seek(3 if start.startswith(b"\xef\xbb\xbf") else 0)
    if extension == "xml" or any(mark in start for mark in (b"<?xml", b"<rdf:RDF", b"<!DOCTYPE")):
        return list_concepts(_statements(_parse_xml(file, base or NO_BASE)))
    syntaxes = {"jsonld": "jsonld", "json": "jsonld", "nq": "nq", "trig": "trig", "n3": "n3"}
    syntax = pyoxigraph.RdfFormat.from_extension(syntaxes.get(extension, "ttl"))
    try:
        # Lenient, because real vocabularies have spaces in their IRIs. They are escaped later.
        return list_concepts(_statements(pyoxigraph.parse(file, syntax, base_iri=base or NO_BASE, lenient=True)))
    except SyntaxError as error:
        raise FormatError(f"broken {syntax}: {error.msg}") from error


def _statements(quads: Iterable[pyoxigraph.Quad]) -> Iterator[Statement]:
    for quad in quads:
        value = quad.object
        if isinstance(value, pyoxigraph.Literal):
            yield _name(quad.subject), quad.predicate.value, value.value, (value.language or "").lower()
        else:
            yield _name(quad.subject), quad.predicate.value, _name(value), None


def _name(resource: object) -> str:
    return resource.value if isinstance(resource, pyoxigraph.NamedNode) else f"_:{resource}"


def _parse_xml(file: IO[bytes], base: str) -> Iterator[pyoxigraph.Quad]:
    """lxml reads one description at a time, since it knows encodings and line numbers, and bounds entities."""
    try:
        for _, element in etree.iterparse(file, **_XML_OPTIONS):
            if language := element.get("lang"):  # as in some copies of ACM's classification
                del element.attrib["lang"]
                element.set(_XML_LANG, language)
            parent = element.getparent()
            if parent is not None and parent.getparent() is None:
                yield from _parse_description(element, parent, base)
    except etree.XMLSyntaxError as error:
        raise FormatError(f"broken XML: {error.msg}") from error


def _parse_description(element: etree._Element, root: etree._Element, base: str) -> list[pyoxigraph.Quad]:
    if root.tag != f"{{{RDF}}}RDF":
        raise FormatError(f"its root element is <{etree.QName(root).localname}>, so it is not RDF/XML")
    while element.getprevious() is not None:
        del root[0]
    start, end = etree.tostring(etree.Element(root.tag, root.attrib, {"rdf": RDF}))[:-2] + b">", b"</rdf:RDF>"
    document = start + etree.tostring(element, encoding="utf-8", with_tail=False) + end
    try:
        return list(pyoxigraph.parse(document, pyoxigraph.RdfFormat.RDF_XML, base_iri=base, lenient=True))
    except SyntaxError as error:
        raise FormatError(f"broken RDF/XML in the description at line {element.sourceline}: {error.msg}") from error
