"""A paper or a bare record, as every reader gives it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal
from urllib.parse import quote

import orjson

from kw2rdf.namespaces import DEFAULT_BASE

Role = Literal["introduction", "body", "conclusion", "appendix", "acknowledgements", "references"]

# Both in order of precedence.
PUBLIC_IRI_PREFIXES = {"dblp": "https://dblp.org/rec/", "doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/"}
IRI_PREFIXES = {
    **PUBLIC_IRI_PREFIXES,
    "handle": "http://hdl.handle.net/",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/",
    "uuid": "urn:uuid:",
}
GLOBAL_SCHEMES = (*IRI_PREFIXES, "oai", "eid", "marc")
# Every DSpace without a prefix of its own uses this one, so such a handle is unique only within its repository.
SHARED_HANDLE_PREFIX = "123456789/"

_MINTED_PREFIX = f"{DEFAULT_BASE}paper/"
_TO_ESCAPE = re.compile(r"[^A-Za-z0-9_.~/:;(),=+!*'@&$-]+")
_text_of = attrgetter("text")


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    role: Role
    text: str


@dataclass(frozen=True, slots=True)
class Translation:
    """A paper's title, abstract and author's keywords in another language than that of the document."""

    language: str  # a BCP 47 tag; empty where the source does not say
    title: str = ""
    abstract: str = ""
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Heading:
    """A subject heading as a record gives it, without subdivisions. A vocabulary resolves it to a concept."""

    label: str = ""
    identifier: str = ""  # an IRI, an authority's number such as "(DE-588)4002851-3", or a MeSH UI
    scheme: str = ""  # such as "lcsh", "gnd" or "mesh"
    language: str = ""


@dataclass(frozen=True, slots=True)
class ClassMark:
    notation: str  # such as "004.6"
    scheme: str = ""  # such as "ddc"


# Not frozen, as that takes four times as long to make one, which is a fifth of the time to read a record.
@dataclass(slots=True, kw_only=True)
class Document:
    """What is known of one paper. One of `title`, `abstract`, `text` and `sections` is enough.

    Stages share it, so change only a copy, with `dataclasses.replace`.
    """

    id: str = ""
    iri: str = ""  # only an IRI of its own; see `paper_iri`
    title: str = ""
    abstract: str = ""
    text: str = ""  # a full text that is not divided into sections
    sections: tuple[Section, ...] = ()
    keywords: tuple[str, ...] = ()  # the author's
    concepts: tuple[str, ...] = ()  # an indexer's, as IRIs
    translations: tuple[Translation, ...] = ()
    headings: tuple[Heading, ...] = ()  # an indexer's
    class_marks: tuple[ClassMark, ...] = ()
    machine_subjects: tuple[Heading, ...] = ()  # from kw2rdf or another program, so neither keywords nor indexing
    # A repository item's present subject values, verbatim, by column name, such as "dc.subject.other[en]"
    subject_fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    stated: tuple[str, ...] = ()  # the subjects that its library's graph has already, as N-Triples writes them
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    language: str = ""  # a BCP 47 tag, where the source states one
    # "doi" (bare, lower case), "arxiv" (without version), "dblp", "sha256" (of a one-paper file), "url", ...
    identifiers: Mapping[str, str] = field(default_factory=dict)
    reader: str = ""  # what supplied the text, such as "pdf", "grobid" or "openalex"
    withdrawn: bool = False  # its repository has deleted it, and gives only its identifiers
    catalogued: tuple[str, ...] = ()  # where a record and a paper's file were merged: the fields that the record gave
    source: str = field(default="", compare=False)  # where it was read, for messages

    @property
    def length(self) -> int:
        """The characters of all its texts and names."""
        length = len(self.title) + len(self.abstract) + len(self.text)
        length += len("".join(self.keywords)) + len("".join(self.authors))
        for section in self.sections:
            length += len(section.heading) + len(section.text)
        for version in self.translations:
            length += len(version.title) + len(version.abstract) + sum(map(len, version.keywords))
        for heading in self.headings:
            length += len(heading.label)
        return length

    @property
    def extent(self) -> Literal["title", "abstract", "fulltext"]:
        """The richest kind of text that the document has."""
        if self.text or self.sections:
            return "fulltext"
        return "abstract" if self.abstract else "title"


def public_iri(scheme: str, identifier: str) -> str:
    """The IRI of an identifier, such as a DOI. Old DOIs hold `<` and `#`, which an IRI must escape."""
    return IRI_PREFIXES[scheme] + _TO_ESCAPE.sub(_escaped, identifier)


def paper_iri(document: Document, base: str = DEFAULT_BASE) -> str:
    """The document's own IRI, else one from a global identifier, else one from its content."""
    if own := document.iri:
        was_minted = own.startswith(_MINTED_PREFIX)  # by `read`, before the base was known
        return f"{base}paper/{own.removeprefix(_MINTED_PREFIX)}" if was_minted else own
    if document.identifiers:
        for derived in identifier_iris(document.identifiers, base):
            return derived
    if any(place := place_of(document)) and "sha256" not in document.identifiers:
        return minted_iri(base, content_digest(document), place)
    return f"{base}paper/{content_digest(document)}"


def identifier_iris(identifiers: Mapping[str, str], base: str) -> Iterator[str]:
    """The IRIs that a paper with these identifiers may get, best first."""
    for scheme in GLOBAL_SCHEMES:
        if (value := identifiers.get(scheme)) and is_global(scheme, value):
            yield public_iri(scheme, value) if scheme in IRI_PREFIXES else minted_iri(base, scheme, value)


def is_global(scheme: str, value: str) -> bool:
    return scheme in GLOBAL_SCHEMES and not (scheme == "handle" and value.startswith(SHARED_HANDLE_PREFIX))


def place_of(document: Document) -> tuple[str, str, str, str]:
    """Where it was published, which tells one "Editorial" from another."""
    return document.venue, document.volume, document.issue, document.pages


def minted_iri(base: str, *parts: object) -> str:
    return f"{base}paper/{_digest(parts)}"


def content_digest(document: Document) -> str:
    """A hash of a paper's file, or of a record's title, authors, year and text."""
    if digest := document.identifiers.get("sha256"):
        return digest[:32]
    texts = [document.text, *map(_text_of, document.sections)]
    return _digest((document.title, document.authors, document.year, document.abstract, texts))


def _escaped(match: re.Match[str]) -> str:
    return quote(match[0])


def _digest(content: object) -> str:
    return hashlib.sha256(orjson.dumps(content)).hexdigest()[:32]
