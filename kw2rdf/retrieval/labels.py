"""From what a user types to the concepts of a store."""

import difflib
from dataclasses import dataclass
from itertools import product

from kw2rdf.rdf.terms import Iri, Literal, Term
from kw2rdf.stores import Store
from kw2rdf.text.normalize import singular_form

_IRI_PREFIXES = ("http://", "https://", "urn:")
_USUAL_LANGUAGES = ("", "en", "en-gb", "en-us")
_MOST_HYPHENATED_WORDS = 4

_CONCEPTS = """SELECT DISTINCT ?concept WHERE {
  { VALUES ?label { $labels } ?concept skos:prefLabel ?label }
  UNION { VALUES ?label { $labels } ?concept skos:altLabel ?label }
  FILTER isIRI(?concept) } ORDER BY ?concept"""
_KEYWORDS = "SELECT ?label WHERE { VALUES ?label { $labels } FILTER EXISTS { ?paper dc:subject ?label } }"
_SIMILAR_LABELS = """SELECT DISTINCT ?label WHERE {
  ?concept skos:prefLabel|skos:altLabel ?label
  FILTER (STRSTARTS(LCASE(STR(?label)), $start) || STRENDS(LCASE(STR(?label)), $end)) }"""


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a term stands for in one store."""

    concepts: tuple[Term, ...] = ()
    keywords: tuple[Term, ...] = ()  # `dc:subject` values
    suggestions: tuple[str, ...] = ()  # for a term that stands for nothing


def typed_iri(text: str) -> Iri | None:
    """The IRI that a user means by `text`, bare or in angle brackets."""
    if text.startswith("<") and text.endswith(">") and ":" in text:
        return Iri(text[1:-1])
    return Iri(text) if text.startswith(_IRI_PREFIXES) else None


def meaning(store: Store, term: str) -> Meaning:
    """The concepts and keywords that `term` names, whatever its case, number and hyphens."""
    if iri := typed_iri(term):
        return Meaning((iri,))
    # A store's index finds only exact texts, so the likely ones are tried before its labels are scanned.
    found = _labelled(store, [Literal(text, tag) for text in _spellings(term) for tag in _USUAL_LANGUAGES])
    if found.concepts:
        return found
    key = singular_form(term)
    labels = [row["label"] for row in store.select(_SIMILAR_LABELS, bindings={"start": key[:3], "end": key[-3:]})]
    if equal := [label for label in labels if singular_form(label.value) == key]:
        return _labelled(store, [*equal, *found.keywords])
    if found.keywords:
        return found
    texts = {label.value.casefold(): label.value for label in sorted(labels, key=str)}
    return Meaning(suggestions=tuple(texts[text] for text in difflib.get_close_matches(term.casefold(), texts, 3, 0.7)))


def _labelled(store: Store, labels: list[Term]) -> Meaning:
    concepts = store.select(_CONCEPTS, bindings={"labels": labels})
    keywords = store.select(_KEYWORDS, bindings={"labels": labels})
    return Meaning(tuple(row["concept"] for row in concepts), tuple(row["label"] for row in keywords))


def _spellings(term: str) -> list[str]:
    base = singular_form(term)
    forms = {base, f"{base}s", f"{base[:-1]}ies" if base.endswith("y") else f"{base}es", term.lower()}
    spellings = {term}
    for form in forms:
        first, *rest = form.split() or [form]
        joints = product(" -", repeat=len(rest)) if len(rest) < _MOST_HYPHENATED_WORDS else [(" ",) * len(rest)]
        for joint in joints:
            text = first + "".join(map("".join, zip(joint, rest, strict=True)))
            spellings |= {text, text.capitalize(), text.title(), text.upper()}
    return sorted(spellings)
