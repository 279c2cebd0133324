"""A paper or a bare record, as every reader gives it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote

import orjson

from kw2rdf.namespaces import DEFAULT_BASE

Role = Literal["introduction", "body", "conclusion", "appendix", "acknowledgements", "references"]

# In order of precedence.
PUBLIC_IRI_PREFIXES = {"dblp": "https://dblp.org/rec/", "doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/"}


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """What is known of one paper. One of `title`, `abstract`, `text` and `sections` is enough."""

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
    source: str = field(default="", compare=False)  # where it was read, for messages

    @property
    def extent(self) -> Literal["title", "abstract", "fulltext"]:
        """The richest kind of text that the document has."""
        if self.text or self.sections:
            return "fulltext"
        return "abstract" if self.abstract else "title"


def public_iri(scheme: str, identifier: str) -> str:
    """The IRI of a dblp key, DOI or arXiv id. Old DOIs hold `<` and `#`, which an IRI must escape."""
    return PUBLIC_IRI_PREFIXES[scheme] + quote(identifier, safe="/:;(),=+!*'@&$")


def paper_iri(document: Document, base: str = DEFAULT_BASE) -> str:
    """The document's own IRI, else one from a public identifier, else one from its content."""
    minted_prefix = f"{DEFAULT_BASE}paper/"
    if document.iri.startswith(minted_prefix):  # `read` minted it, before the base was known
        return f"{base}paper/{document.iri.removeprefix(minted_prefix)}"
    if document.iri:
        return document.iri
    for scheme in PUBLIC_IRI_PREFIXES:
        if identifier := document.identifiers.get(scheme):
            return public_iri(scheme, identifier)
    digest = document.identifiers.get("sha256") or _record_digest(document)
    return f"{base}paper/{digest[:32]}"


def _record_digest(document: Document) -> str:
    texts = [document.text, *(section.text for section in document.sections)]
    content = (document.title, document.authors, document.year, document.abstract, texts)
    return hashlib.sha256(orjson.dumps(content)).hexdigest()
