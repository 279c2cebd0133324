"""RDF terms: plain values for callers, and their written form, which is the same in N-Triples and SPARQL.

Triples travel through the package as written terms. That makes them cheap to build, compare and join into a file.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import cast
from urllib.parse import quote

from kw2rdf.errors import UsageError
from kw2rdf.namespaces import XSD


@dataclass(frozen=True, slots=True)
class _Value:
    value: str

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Iri(_Value):
    """A resource that has an IRI."""


@dataclass(frozen=True, slots=True)
class Blank(_Value):
    """A blank node. Its label is valid only within one query result."""


@dataclass(frozen=True, slots=True)
class Literal(_Value):
    language: str = ""
    datatype: str = ""  # empty for text


Term = Iri | Blank | Literal
Triple = tuple[str, str, str]  # of written terms

# Relative IRIs are resolved against this when the user gave no base, so that they can be told from absolute ones.
NO_BASE = "http://relative.invalid/"

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_PLAIN_IRI = re.compile(r"[a-z]+:(?://[a-z0-9.-]*/|(?!//))[A-Za-z0-9/:._~?=&,;()+*!$'@-]*")
# What RFC 3987 allows nowhere, and a percent sign that starts no escape.
_PLANE_ENDS = "".join(chr(plane << 16 | last) for plane in range(1, 15) for last in (0xFFFE, 0xFFFF))
_NOT_IN_IRI = re.compile(
    rf'[\x00-\x20"<>\\^`{{|}}\x7f-\x9f\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff{_PLANE_ENDS}\U000e0000-\U0010ffff]'
    r"|%(?![0-9A-Fa-f]{2})"
)
_IRI_PARTS = re.compile(r"(?:([^:/?#]*://)([^/?#]*))?(.*)", re.DOTALL)
_VALID_AUTHORITY = re.compile(r"(?:[^@\[\]]*@)?(?:\[[0-9A-Fa-f.]*(?::[0-9A-Fa-f.]*){2,7}\]|[^@:\[\]]*)(?::[0-9]*)?")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,8}(?:-[a-z0-9]{2,8})*(?:-x(?:-[a-z0-9]{1,8})+)?")

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_SPECIAL = re.compile(r'[\\"\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]')
_ESCAPE = re.compile(r"\\.")


def is_iri(text: str) -> bool:
    """Whether `text` begins with a scheme. `iri` can mend any other fault."""
    return _SCHEME.match(text) is not None


def iri(text: str) -> str:
    """Write an IRI. Characters that it may not hold are percent-encoded."""
    if _PLAIN_IRI.fullmatch(text):
        return f"<{text}>"
    text = _NOT_IN_IRI.sub(lambda match: quote(match[0]), text)
    scheme, authority, rest = _IRI_PARTS.findall(text)[0]
    if not _VALID_AUTHORITY.fullmatch(authority):
        authority = quote(authority, safe="%")
    path, mark, fragment = rest.replace("[", "%5B").replace("]", "%5D").partition("#")
    return f"<{scheme}{authority}{path}{mark}{fragment.replace('#', '%23')}>"


def checked_iri(text: str, option: str) -> str:
    """Write an IRI that the user chose, and refuse it rather than mend it."""
    if not is_iri(text) or iri(text) != f"<{text}>":
        raise UsageError(f"{option} {text!r} is not an absolute IRI; give one such as https://example.org/subjects/")
    return iri(text)


def literal(text: str, language: str = "") -> str:
    """Write a text. Control characters become spaces, since XML cannot hold them at all."""
    if '"' in text or "\\" in text or not text.isprintable():  # much quicker than the pattern
        text = _SPECIAL.sub(lambda match: _ESCAPES.get(match[0], " "), text)
    return f'"{text}"{_tag(language)}' if language else f'"{text}"'


@lru_cache(maxsize=256)
def _tag(language: str) -> str:
    tag = language.lower().replace("_", "-")  # as stores return it
    return f"@{tag}" if _LANGUAGE_TAG.fullmatch(tag) else ""


def decimal(number: float) -> str:
    """Write a number without trailing zeros, as stores return it."""
    return f'"{Decimal(str(number)).normalize():f}"^^{XSD.decimal}'


def integer(number: int) -> str:
    return f'"{number}"^^{XSD.integer}'


def write_term(term: Term | str | float) -> str:
    """Write any value so that it stays one term in a query. A `str` is a text, never an IRI."""
    match term:
        case Iri(value):
            return iri(value)
        case Blank(value):
            return "_:" + re.sub(r"[^A-Za-z0-9]", lambda match: f"_{ord(match[0]):x}_", value)
        case Literal(value, language, datatype):
            return f"{literal(value)}^^{iri(datatype)}" if datatype else literal(value, language)
        case str():
            return literal(term)
        case int():
            return str(term).lower()  # bare, so that LIMIT takes it
        case _:
            return decimal(term)


def read_term(written: str) -> Term:
    if written.startswith("<"):
        return Iri(written[1:-1])
    if written.startswith("_:"):
        return Blank(written[2:])
    text, language = read_text(written)
    return Literal(text, language, written[written.rindex('"') + 4 : -1] if written[-1] == ">" else "")


def read_text(written: str) -> tuple[str, str]:
    """A literal's text and language. An IRI is a text without a language."""
    if written[0] != '"':
        return written[1:-1], ""
    text, _, suffix = written[1:].rpartition('"')
    if "\\" in text:
        text = _ESCAPE.sub(lambda match: _UNESCAPES.get(match[0], match[0]), text)
    return text, suffix[1:] if suffix[:1] == "@" else ""


def to_lines(triples: Iterable[Triple]) -> str:
    """N-Triples."""
    return "".join([f"{subject} {predicate} {value} .\n" for subject, predicate, value in triples])


def from_lines(lines: str) -> list[Triple]:
    """The inverse of `to_lines`."""
    return cast(list[Triple], [tuple(line.split(" ", 2)) for line in lines.split(" .\n")[:-1]])


def in_graph(lines: str, graph: str) -> str:
    """N-Triples as N-Quads. A literal never holds a bare line break."""
    return lines.replace(" .\n", f" {graph} .\n")
