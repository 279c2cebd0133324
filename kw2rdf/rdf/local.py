"""The local scheme: a concept for each keyword that no vocabulary has."""

import re
from functools import lru_cache
from urllib.parse import quote

from kw2rdf.annotation import Concept
from kw2rdf.language import analyser_for
from kw2rdf.language.normalize import primary_language
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.terms import literal

_NOT_IN_SLUG = re.compile(r"[^a-z0-9 ]+")
_LOCAL_CONCEPT = re.compile(r"keyword/[a-z]{2,8}/[A-Za-z0-9%._~-]+")


def local_scheme(base: str) -> str:
    return f"{base}keywords"


@lru_cache(maxsize=8192)
def local_concept(text: str, language: str, base: str = DEFAULT_BASE) -> Concept:
    """The concept of a keyword. Spellings that differ only in case or number give the same IRI and label."""
    language = primary if re.fullmatch("[a-z]{2,8}", primary := primary_language(language)) else "und"
    analyser = analyser_for(language)
    label = analyser.singular_form(text)
    slug = _NOT_IN_SLUG.sub(_escape, label).replace(" ", "-")
    return Concept(f"{base}keyword/{language}/{slug}", analyser.cased(label), language, local_scheme(base))


def _escape(match: re.Match[str]) -> str:
    return quote(match[0], safe="", errors="replace").replace("-", "%2D")


def keyword_iri(text: str, language: str, base: str = DEFAULT_BASE) -> str:
    return local_concept(text, language, base).iri


@lru_cache(maxsize=8192)
def keyword_terms(text: str, language: str, base: str) -> tuple[str, str]:
    """A keyword's literal and its local concept, as written terms."""
    return literal(text, language), f"<{local_concept(text, language, base).iri}>"


def base_of(concept: str) -> str | None:
    """The base that a local concept's IRI was minted under. None for any other IRI."""
    at = concept.rfind("keyword/")
    return concept[:at] if at >= 0 and _LOCAL_CONCEPT.fullmatch(concept, at) else None
