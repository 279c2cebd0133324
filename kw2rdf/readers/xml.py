"""XML parsing that knows the usual named entities and never loads anything from outside."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from html.entities import html5
from typing import Any, BinaryIO, TypeAlias

from lxml import etree

from kw2rdf.errors import ReadError
from kw2rdf.readers.fields import one_line
from kw2rdf.readers.source import Limits

logger = logging.getLogger(__name__)

Element: TypeAlias = etree._Element

_CHUNK_BYTES = 1 << 16
_CONTROL_CODES = bytes(set(range(32)) - set(b"\t\n\r"))
_CONTROL_TO_SPACE = bytes.maketrans(_CONTROL_CODES, b" " * len(_CONTROL_CODES))
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0{0,3}(?:[0-8BCEFbcef]|1[0-9A-Fa-f])|0{0,3}(?:[0-8]|1[124-9]|2\d|3[01]));")
_LONGEST_REFERENCE = 8
_PROLOG = re.compile(rb"((?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+)(?:<!DOCTYPE \w+>|(?=<[A-Za-z_]))", re.DOTALL)
_NAMED_ENTITY = re.compile(rb"&(?!amp;|[lg]t;|quot;|apos;)\w+;")
_SETTINGS: dict[str, Any] = {
    "load_dtd": True,
    "resolve_entities": True,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
    "collect_ids": False,
}


def parse(data: bytes, name: str) -> Element:
    """The root of a whole XML document."""
    parser: etree.XMLParser[Element] = etree.XMLParser(**_SETTINGS)
    parser.resolvers.add(_EntitiesOnly(name))
    data = data.lstrip()  # a blank line before the declaration is a common slip, and an error
    with _reporting(name):
        return etree.fromstring(_with_doctype(data) if _NAMED_ENTITY.search(data) else data, parser)


def iterparse(
    file: BinaryIO, name: str, tags: Sequence[str], limits: Limits | None = None, *, quietly: bool = False
) -> Iterator[Element]:
    """Stream the outermost elements with these tags. Each is freed when the next is asked for."""
    # EPrints embeds whole files, which are past lxml's own limit on a text. Ours on a record takes its place.
    parser = etree.XMLPullParser(["end"], tag=tags, huge_tree=limits is not None, **_SETTINGS)
    parser.resolvers.add(_EntitiesOnly(name))
    size = 0
    with _reporting(name):
        for chunk in _chunks(file, "" if quietly else name):
            size += len(chunk)
            try:
                parser.feed(chunk)
            finally:  # the records before a fault are good
                for element in _finished(parser, tags):
                    size = 0
                    yield element
            if limits:
                limits.check_size(size - _CHUNK_BYTES, f"a record of {name}")
        parser.close()
        yield from _finished(parser, tags)


def first_tags(head: bytes) -> list[str]:
    """Each element's "{namespace}name" in a file's first bytes, the root's first."""
    parser = etree.XMLPullParser(["start"], recover=True, resolve_entities=False, no_network=True)
    parser.feed(head.lstrip())
    tags = []
    with suppress(UnicodeError):  # a damaged name, which the reader will report
        for _, element in parser.read_events():
            tags.append(str(element.tag))
    return tags


def root_tag(head: bytes) -> str:
    return "".join(first_tags(head)[:1])


def text_of(element: Element | None) -> str:
    """All the text in an element on one line, so that `H<sub>2</sub>O` is "H2O"."""
    if element is None:
        return ""
    return one_line(raw_text(element))


def raw_text(element: Element) -> str:
    """All the text in an element, with its spaces as they are."""
    if len(element):
        return etree.tostring(element, method="text", encoding=str, with_tail=False)
    return element.text or ""


def _chunks(file: BinaryIO, name: str) -> Iterator[bytes]:
    """Text that was pasted from a PDF brings control characters, which XML forbids. They become spaces."""
    chunk = _with_doctype(file.read(_CHUNK_BYTES).lstrip())
    is_utf16, is_mended = 0 in chunk[:4], False
    while chunk:
        if b"&" in chunk[-_LONGEST_REFERENCE:]:
            chunk += file.read(_LONGEST_REFERENCE)
        clean = chunk if is_utf16 else _CONTROL_REFERENCE.sub(b" ", chunk.translate(_CONTROL_TO_SPACE))
        if name and not is_mended and (is_mended := clean != chunk):
            logger.warning("%s has control characters, which XML forbids; they are read as spaces", name)
        yield clean
        chunk = file.read(_CHUNK_BYTES)


def _finished(parser: etree.XMLPullParser, tags: Sequence[str]) -> Iterator[Element]:
    for _, element in parser.read_events():
        if next(element.iterancestors(tags), None) is None:
            yield element
            element.clear()
            for holder in (element, *element.iterancestors()):  # a wrapper may be around each record
                while (parent := holder.getparent()) is not None and holder.getprevious() is not None:
                    del parent[0]


def _with_doctype(head: bytes) -> bytes:
    """Records cut out of a dump lose the DOCTYPE, without which no entity can be declared."""
    prolog = _PROLOG.match(head)
    return prolog[1] + b'<!DOCTYPE records SYSTEM "entities.dtd">' + head[prolog.end() :] if prolog else head


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = one_line(error.msg or "it is empty")
        raise ReadError(f"{name} is not well-formed XML ({cause}); mend it or fetch it again") from error


class _EntitiesOnly(etree.Resolver):
    """Answers for any DTD with HTML's entities, which include those of dblp and JATS, and refuses all else."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def resolve(self, system_url: str | None, public_id: str | None, context: Any, /) -> Any:
        if public_id or (system_url or "").lower().endswith((".dtd", ".ent")):
            return self.resolve_string(_entity_declarations(), context)
        raise ReadError(f"{self._name} includes {system_url!r}, and outside entities are never loaded; inline it")


@cache
def _entity_declarations() -> str:
    return "".join(
        # Escaped twice, as a replacement text is parsed again where it is used.
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(character)};" for character in value)}">'
        for name, value in html5.items()
        if name.endswith(";") and name not in ("amp;", "lt;", "gt;", "quot;", "apos;")
    )
