"""A paper's identifiers, and the names under which papers are looked up."""

import re
from urllib.parse import unquote

from kw2rdf.document import IRI_PREFIXES, Document, is_global
from kw2rdf.namespaces import DEFAULT_BASE

# Whoever keeps a record assigns these, and the first that two records both have says whether they are one.
# The other global identifiers (DOI, arXiv id, PMID) are copied from elsewhere, and at times from the wrong paper.
ASSIGNED_SCHEMES = ("uuid", "oai", "handle", "marc", "iri", "dblp", "eid")

_MINTED = re.compile(r"paper/([0-9a-f]{32})$")
_WRITTEN_FORMS = {
    scheme: re.compile(pattern, re.IGNORECASE)
    for scheme, pattern in {
        "doi": r"(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:\s*|info:doi/)?(10\.\d{4,9}(?:\.\d+)*/\S+)",
        "dblp": r"(?:https?://dblp\.[\w.-]+/rec/|dblp:)(\S+?)(?:\.html)?",
        "arxiv": r"(?:https?://arxiv\.org/abs/|arxiv:\s*|(?=\d{4}\.\d{4,5}(?:v|$)))(\S+?)(?:v\d+)?",
        "handle": r"(?:https?://hdl\.handle\.net/|https?://\S+/handle/|hdl:)?(\d[\d.]*/[^\s?#]+?)/?",
        "pmid": r"(?:https?://pubmed\.ncbi\.nlm\.nih\.gov/|pmid:?\s*)(\d+)/?",
        "uuid": r"(?:urn:uuid:|https?://\S+/items/)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
        "oai": r"(oai:\S+)",
        "eid": r"(2-s2\.0-\d+)",
        "marc": r"(\([\w-]+\).+)",
    }.items()
}


def parse_identifier(text: str) -> tuple[str, str] | None:
    """The scheme and the bare value of an identifier in any of its usual forms."""
    for scheme, form in _WRITTEN_FORMS.items():
        if match := form.fullmatch(text):
            value = unquote(match[1]) if "://" in text else match[1]
            return scheme, value.lower() if scheme in ("doi", "uuid") else value
    return None


def global_identifiers(document: Document) -> dict[str, str]:
    """By scheme. The document's own IRI is under "iri", unless it only spells another identifier or a hash."""
    found = {}
    for scheme, value in document.identifiers.items():
        if scheme == "iri" or is_global(scheme, value):
            found[scheme] = value
    if document.iri and not content_name(document.iri):
        spelt = parse_identifier(document.iri)
        found.setdefault(*(spelt if spelt and is_global(*spelt) else ("iri", document.iri)))
    return found


def own_id(document: Document) -> str:
    """The `id` that its record or file gave it. Where there is none, readers repeat an identifier or a hash."""
    is_hash = len(document.id) == 32 and content_name(f"paper/{document.id}")
    is_repeat = document.id == document.iri or document.id in document.identifiers.values()
    return "" if is_hash or is_repeat else document.id


def global_name(scheme: str, value: str) -> str:
    """Where the identifier has an IRI this is usually that IRI, which spares the paper a second name."""
    return value if scheme == "iri" else (IRI_PREFIXES.get(scheme) or f"{scheme} ") + value


def local_name(value: str) -> str:
    return f"id {value}"


def content_name(iri: str) -> str:
    """A minted IRI as it is under any base; empty for other IRIs."""
    match = _MINTED.search(iri)
    return f"{DEFAULT_BASE}paper/{match[1]}" if match else ""


def names_for(typed: str) -> list[str]:
    """The names that a user may mean by an IRI or identifier, the likeliest first."""
    text = typed.strip().removeprefix("<").removesuffix(">")
    readings = [parsed] if (parsed := parse_identifier(text)) else []
    readings += [(scheme, text) for scheme in ("doi", "dblp", "arxiv", "handle", "pmid", "uuid", "oai", "eid", "marc")]
    local = [local_name(text), *(local_name(value) for _, value in readings[:1])]
    minted = content_name(text) or content_name(f"paper/{text[:32]}")  # a file's SHA-256 is an identifier too
    return [*dict.fromkeys(filter(None, [text, *(global_name(*reading) for reading in readings), *local, minted]))]
