"""From a paper's triples to what the index keeps of it. For a new paper a worker does this."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import lru_cache
from math import fsum
from typing import NamedTuple

import orjson

from kw2rdf.annotation import Concept
from kw2rdf.document import Document
from kw2rdf.language import ENGLISH
from kw2rdf.namespaces import DC, DCTERMS, ITSRDF, KW, OA
from kw2rdf.rdf import properties
from kw2rdf.rdf.local import base_of, keyword_terms
from kw2rdf.rdf.terms import Triple, iri, is_iri, literal, read_text
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.stores.decisions import Decision, parse_decisions
from kw2rdf.stores.index.papers import AnnotatedPaper, Phrase, SubjectHeading, best_first
from kw2rdf.stores.index.words import language_of, name_tokens, text_tokens
from kw2rdf.support.database import as_json

SUBJECTS = (DCTERMS.subject, DC.subject)
TITLES = tuple(map(iri, (*properties.TITLES, *properties.NAMES, *properties.LABELS)))
AUTHORS = tuple(map(iri, properties.AUTHORS))
DATES = tuple(map(iri, properties.DATES))
IDENTIFIERS = tuple(map(iri, properties.IDENTIFIERS))

_APPLIED = frozenset(APPLIED_TO.values())
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")

Facts = dict[str, list[str]]  # the written values of one resource, by written property
_Phrase = tuple[str, str, float | None, bool, list[str]]  # the fields of a `Phrase`


class PaperSummary(NamedTuple):
    """One paper in a list."""

    iri: str
    title: str
    authors: tuple[str, ...]
    year: int | None
    language: str
    source: str
    certainty: float  # the mean score of its undecided headings
    undecided: int
    decided: int
    last_decision: str  # a time, or empty


class Entry(NamedTuple):
    """A paper's rows, before its subjects have ids. A subject's name is a concept's IRI, or a written keyword."""

    iri: str
    year: int | None
    language: str
    row: tuple[object, ...]  # in the table of papers, without the id
    subjects: dict[str, float]  # those in force, whoever stated them, with their scores
    headings: Sequence[tuple[str, float | None, str, bool]]  # name, score, verdict, and whether a reviewer added it
    packed: bytes  # the rest of its `AnnotatedPaper`
    title_tokens: str
    author_tokens: list[str]


def entry_of(
    paper: str,
    ours: Sequence[Triple],
    document: Document,
    language: str,
    library: Sequence[Triple] = (),
    decisions: Sequence[Decision] = (),
) -> Entry:
    """`paper` is a written IRI. `document` and `language` are those of its kept text, and empty without one."""
    nodes, their_nodes = _by_resource(ours), _by_resource(library)
    about, their_about = nodes.pop(paper, {}), their_nodes.pop(paper, {})
    both = (about, their_about) if their_about else (about,)

    titles = _first_texts(both, TITLES) or [(document.title, "")]
    authors = [name for name, _ in _first_texts(both, AUTHORS)]
    venue = "".join([name for name, _ in _first_texts(both, [DC.source])[:1]])
    source = venue or "".join([name for name, _ in _first_texts(both, [KW.reader])[:1]])
    year = _year(about) or _year(their_about)
    identifiers = sorted({read_text(value)[0] for value in _values(both, IDENTIFIERS)})
    annotated = any(not _APPLIED.isdisjoint(facts) for facts in nodes.values())
    stated = _values(both, SUBJECTS)
    if not language:
        language = next((tag for _, tag in (*titles, *map(read_text, stated)) if tag), "")
    title, _ = min(titles, key=lambda text: (text[1] not in ("", language), not text[1].startswith(ENGLISH)))

    annotations = [node for node in nodes.values() if OA.hasBody in node or KW.keyword in node]
    every_decision = [*decisions, *parse_decisions(library)] if library else decisions
    subjects, controlled = _subjects(stated, [*annotations, *their_nodes.values()], every_decision)
    catalogued = _catalogued(document, language)
    subjects.update(catalogued)

    headings, packed, open_scores, times = [], [], [], []
    added = about.get(KW.added, ())
    for key, score, phrases, decision in _headings(about, annotations, decisions):
        headings.append(
            (key[1:-1] if key[0] == "<" else key, score, decision.verdict if decision else "", key in added)
        )
        packed.append((phrases, score, key in added, decision and astuple(decision)))
        if decision:
            times.append(decision.time)
        else:
            open_scores.append(score or 0)
    certainty = fsum(open_scores) / len(open_scores) if open_scores else 1.0

    description = (paper[1:-1], title, as_json(authors), year, language, source)
    review = (certainty, len(open_scores), len(times), max(times, default=""))
    return Entry(
        description[0],
        year,
        language,
        (*description, *review, annotated, len(subjects), controlled + len(catalogued)),
        subjects,
        headings,
        orjson.dumps([venue, identifiers, annotated, packed]),
        " ".join([text_tokens(text, language_of(tag or language)) for text, tag in titles]),
        list(map(name_tokens, authors)),
    )


def unpack(summary: PaperSummary, packed: bytes, concepts: Sequence[Concept]) -> AnnotatedPaper:
    """`concepts` are the rows of its headings, in their order."""
    venue, identifiers, annotated, rows = orjson.loads(packed)
    headings = best_first(
        SubjectHeading(
            None if concept.iri[0] == '"' else concept,
            tuple([Phrase(text, tag, own, author, tuple(others)) for text, tag, own, author, others in phrases]),
            score,
            added,
            decision and Decision(*decision),
        )
        for concept, (phrases, score, added, decision) in zip(concepts, rows, strict=True)
    )
    paper, title, authors, year, language, source = summary[:6]
    return AnnotatedPaper(paper, title, headings, authors, year, venue, tuple(identifiers), language, source, annotated)


def _by_resource(triples: Iterable[Triple]) -> dict[str, Facts]:
    found: dict[str, Facts] = defaultdict(dict)
    for subject, predicate, value in triples:
        found[subject].setdefault(predicate, []).append(value)
    return found


def _values(sources: Iterable[Facts], predicates: Iterable[str]) -> list[str]:
    return sorted({value for facts in sources for name in predicates if name in facts for value in facts[name]})


def _first_texts(sources: Iterable[Facts], predicates: Iterable[str]) -> list[tuple[str, str]]:
    """The values of the first of these properties that has any, with their languages."""
    for facts in sources:
        for name in predicates:
            if name in facts:
                return list(map(read_text, sorted(set(facts[name]))))
    return []


def _year(facts: Facts) -> int | None:
    for name in filter(facts.__contains__, DATES):
        if year := min(filter(None, map(_year_in, facts[name])), default=None):
            return year
    return None


@lru_cache(2048)
def _year_in(written: str) -> int:
    match = _YEAR.search(written.rpartition('"')[0])
    return int(match[0]) if match else 0


def _score(node: Facts) -> float | None:
    try:
        return max(map(_number, node[ITSRDF.taConfidence]))
    except (LookupError, ValueError):
        return None


@lru_cache(2048)
def _number(written: str) -> float:
    return float(written.split('"')[1])


def _local_concept(keyword: str, bases: Iterable[str], among: Container[str]) -> str:
    """The written IRI of a written keyword's local concept, if it is `among` these."""
    for base in bases:
        if (concept := keyword_terms(*read_text(keyword), base)[1]) in among:
            return concept
    return ""


def _subjects(stated: list[str], nodes: Iterable[Facts], decisions: Iterable[Decision]) -> tuple[dict[str, float], int]:
    """By name, and how many are a vocabulary's. One that has no score, or that a reviewer accepted, counts as 1."""
    best: dict[str, float] = {}
    for node in nodes:
        if (score := _score(node)) is not None:
            for value in (*node.get(OA.hasBody, ()), *node.get(KW.keyword, ())):
                best[value] = max(score, best.get(value, 0))
    for decision in decisions:
        if decision.verdict == "accepted":
            best[iri(decision.concept)] = best[literal(decision.keyword, decision.language)] = 1.0
    bases = {value: base_of(value[1:-1]) for value in stated if value[0] == "<"}
    scores = {value[1:-1]: best.get(value, 1.0) for value in bases}
    local_bases = set(filter(None, bases.values()))
    for value in stated:
        if value[0] == '"':
            if local := _local_concept(value, local_bases, bases)[1:-1]:  # which has its keywords as labels
                scores[local] = max(best.get(value, 0), scores[local])
            else:
                scores[literal(*read_text(value))] = best.get(value, 1.0)
    return scores, list(bases.values()).count(None)


def _catalogued(document: Document, language: str) -> dict[str, float]:
    """The headings that cataloguers gave the record. They stay in the catalogue, so no triple has them."""
    names = [iri(concept)[1:-1] for concept in document.concepts if is_iri(concept)]
    for heading in document.headings:
        if heading.label:
            names.append(literal(heading.label, heading.language or language))
        elif is_iri(heading.identifier):
            names.append(iri(heading.identifier)[1:-1])
    return dict.fromkeys(names, 1.0)


def _headings(
    about: Facts, nodes: Iterable[Facts], decisions: Sequence[Decision]
) -> Iterator[tuple[str, float | None, list[_Phrase], Decision | None]]:
    """Each concept with the keywords that name it, and each other keyword, as written terms with their scores."""
    decided, named = {}, {}
    for decision in decisions:
        keyword, concept = literal(decision.keyword, decision.language), decision.concept and iri(decision.concept)
        decided[concept or keyword], named[keyword] = decision, concept
    # What a block or the rejection of another spelling withholds has no decision of its own, and is no heading.
    withheld = [value for value in about.get(KW.withheld, ()) if value in decided or value in named]
    values = sorted({*about.get(DCTERMS.subject, ()), *about.get(DC.subject, ()), *withheld, *decided})
    scores: dict[str, float | None] = {}
    keyword_nodes: dict[str, Facts] = {}
    for node in nodes:
        if KW.keyword in node:
            keyword_nodes[node[KW.keyword][0]] = node
        else:
            scores[node[OA.hasBody][0]] = _score(node)

    phrases: dict[str, list[_Phrase]] = {value: [] for value in values if value[0] == "<"}
    bases = {base for concept in phrases if (base := base_of(concept[1:-1]))}
    for value in values[: len(values) - len(phrases)]:  # literals sort before IRIs
        if node := keyword_nodes.get(value, {}):
            meanings = [*node.get(OA.hasBody, ()), *node.get(ITSRDF.taIdentRef, ())]
            variants = sorted([read_text(variant)[0] for variant in node.get(KW.variant, ())])
            phrase = (*read_text(value), _score(node), KW.Author in node.get(KW.origin, ()), variants)
        else:
            meanings, phrase = [_local_concept(value, bases, phrases)], (*read_text(value), None, False, [])
        key = value if value in decided else next(filter(phrases.__contains__, [named.get(value), *meanings]), None)
        phrases.setdefault(key or value, []).append(phrase)
    for key, own in phrases.items():
        if key not in scores:
            scores[key] = max([phrase[2] for phrase in own if phrase[2] is not None], default=None)
        yield key, scores[key], own, decided.get(key)
