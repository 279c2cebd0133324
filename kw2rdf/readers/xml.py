"""XML parsing that knows the usual named entities and never loads anything from outside."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from html.entities import html5
from itertools import chain
from typing import Any, BinaryIO, TypeAlias

from lxml import etree

from kw2rdf.errors import ReadError
from kw2rdf.readers.fields import one_line

Element: TypeAlias = etree._Element

_CHUNK_BYTES = 1 << 16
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


def iterparse(file: BinaryIO, name: str, tags: Sequence[str]) -> Iterator[Element]:
    """Stream the elements with these tags. Each is freed when the next is asked for, so they must not nest."""
    parser = etree.XMLPullParser(["end"], tag=tags, **_SETTINGS)
    parser.resolvers.add(_EntitiesOnly(name))
    read = partial(file.read, _CHUNK_BYTES)
    with _reporting(name):
        for chunk in chain([_with_doctype(read().lstrip())], iter(read, b"")):
            try:
                parser.feed(chunk)
            finally:  # the records before a fault are good
                yield from _finished(parser)
        parser.close()
        yield from _finished(parser)


def root_tag(head: bytes) -> str:
    """The root element's "{namespace}name", from a file's first bytes."""
    parser = etree.XMLPullParser(["start"], recover=True, resolve_entities=False, no_network=True)
    parser.feed(head)
    return next((str(element.tag) for _, element in parser.read_events()), "")


def text_of(element: Element | None) -> str:
    """All the text in an element on one line, so that `H<sub>2</sub>O` is "H2O"."""
    if element is None:
        return ""
    return one_line("".join(element.itertext()) if len(element) else element.text or "")


def _finished(parser: etree.XMLPullParser) -> Iterator[Element]:
    for _, element in parser.read_events():
        yield element
        element.clear()
        while (parent := element.getparent()) is not None and element.getprevious() is not None:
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
