"""From what a user types to the concepts of a store."""

import difflib
import re
from dataclasses import dataclass
from itertools import product

from kw2rdf.document import public_iri
from kw2rdf.errors import UsageError
from kw2rdf.language import DEFAULT_LANGUAGE, analyser_for
from kw2rdf.rdf.terms import Iri, Literal, Term, is_iri
from kw2rdf.stores import Store
from kw2rdf.stores.paging import all_rows

_IRI_PREFIXES = ("http://", "https://", "urn:")
_USUAL_LANGUAGES = ("", "en", "en-gb", "en-us")
_MOST_HYPHENATED_WORDS = 4

_CONCEPTS = """SELECT DISTINCT ?concept WHERE {
  { VALUES ?label { $labels } ?concept skos:prefLabel ?label }
  UNION { VALUES ?label { $labels } ?concept skos:altLabel ?label }
  FILTER isIRI(?concept) } ORDER BY ?concept"""
_KEYWORDS = "SELECT ?label WHERE { VALUES ?label { $labels } FILTER EXISTS { ?paper dc:subject ?label } }"
_SIMILAR_LABELS = """SELECT DISTINCT ?label WHERE {
  { ?concept skos:prefLabel ?label } UNION { ?concept skos:altLabel ?label } FILTER REGEX(?label, $ends, "i") }"""


@dataclass(frozen=True, slots=True)
class NamedSubjects:
    """What a term stands for in one store."""

    concepts: tuple[Term, ...] = ()
    keywords: tuple[Term, ...] = ()  # `dc:subject` values
    suggestions: tuple[str, ...] = ()  # for a term that stands for nothing


def typed_iri(text: str) -> Iri | None:
    """The IRI that a user means by `text`, bare or in angle brackets."""
    if text.startswith("<") and text.endswith(">") and ":" in text:
        return Iri(text[1:-1])
    return Iri(text) if text.startswith(_IRI_PREFIXES) else None


def typed_paper(text: str) -> Iri:
    """The paper that a user means by an IRI or a DOI."""
    if text.lower().startswith(("10.", "doi:")):
        return Iri(public_iri("doi", text.lower().removeprefix("doi:").strip()))
    if not is_iri(bare := text.removeprefix("<").removesuffix(">")):
        raise UsageError(f"{text!r} is neither an IRI nor a DOI; `kw2rdf search` shows the papers' IRIs")
    return Iri(bare)


def meaning(store: Store, term: str) -> NamedSubjects:
    """The concepts and keywords that `term` names, whatever its case, number and hyphens."""
    if iri := typed_iri(term):
        return NamedSubjects((iri,))
    # A store's index finds only exact texts, so the likely ones are tried before its labels are scanned.
    found = _labelled(store, [Literal(text, tag) for text in _spellings(term) for tag in _USUAL_LANGUAGES])
    if found.concepts:
        return found
    key = analyser_for(DEFAULT_LANGUAGE).singular_form(term)
    # A misspelling keeps its first letters, or those before its ending.
    start, end = (re.sub(r"[^a-z0-9]+", ".+", part) for part in (key[:3], key[-4:-1]))
    labels = [row["label"] for row in all_rows(store, _SIMILAR_LABELS, {"ends": f"^{start}|{end}.{{1,3}}$"}, "all")]
    if equal := [label for label in labels if analyser_for(DEFAULT_LANGUAGE).singular_form(label.value) == key]:
        return _labelled(store, [*equal, *found.keywords])
    if found.keywords:
        return found
    texts = {label.value.casefold(): label.value for label in sorted(labels, key=str)}
    return NamedSubjects(
        suggestions=tuple(texts[text] for text in difflib.get_close_matches(term.casefold(), texts, 3, 0.7))
    )


def _labelled(store: Store, labels: list[Term]) -> NamedSubjects:
    concepts = store.select(_CONCEPTS, bindings={"labels": labels})
    keywords = store.select(_KEYWORDS, bindings={"labels": labels})
    return NamedSubjects(tuple(row["concept"] for row in concepts), tuple(row["label"] for row in keywords))


def _spellings(term: str) -> list[str]:
    base = analyser_for(DEFAULT_LANGUAGE).singular_form(term)
    forms = {base, f"{base}s", f"{base[:-1]}ies" if base.endswith("y") else f"{base}es", term.lower()}
    spellings = {term}
    for form in forms:
        first, *rest = form.split() or [form]
        joints = product(" -", repeat=len(rest)) if len(rest) < _MOST_HYPHENATED_WORDS else [(" ",) * len(rest)]
        for joint in joints:
            text = first + "".join(map("".join, zip(joint, rest, strict=True)))
            spellings |= {text, text.capitalize(), text.title(), text.upper()}
    return sorted(spellings)
