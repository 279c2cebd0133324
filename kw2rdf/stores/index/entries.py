"""From a paper's triples to what the index keeps of it. For a new paper a worker does this."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import NamedTuple

import orjson
from isal import isal_zlib

from kw2rdf.annotation import Concept
from kw2rdf.language import ENGLISH
from kw2rdf.namespaces import DC, DCTERMS, ITSRDF, KW, OA
from kw2rdf.rdf import properties
from kw2rdf.rdf.local import base_of, keyword_iri
from kw2rdf.rdf.terms import Triple, iri, literal, read_term
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.stores.decisions import Decision, parse_decisions
from kw2rdf.stores.index.papers import AnnotatedPaper, Phrase, SubjectHeading, best_first
from kw2rdf.stores.index.words import language_of, name_tokens, text_tokens

SUBJECTS = (DCTERMS.subject, DC.subject)
TITLES = tuple(map(iri, (*properties.TITLES, *properties.NAMES, *properties.LABELS)))
AUTHORS = tuple(map(iri, properties.AUTHORS))
DATES = tuple(map(iri, properties.DATES))
IDENTIFIERS = tuple(map(iri, properties.IDENTIFIERS))

_APPLIED = frozenset(APPLIED_TO.values())
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")

Facts = dict[str, list[str]]  # the written values of one resource, by written property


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
    """A subject's name is a concept's IRI, or else a keyword as N-Triples writes it."""

    summary: PaperSummary
    annotated: bool
    subjects: dict[str, float]  # those in force, whoever stated them, with their scores
    headings: list[tuple[str, float | None, str, bool]]  # name, score, verdict, and whether a reviewer added it
    packed: bytes  # the rest of its `AnnotatedPaper`
    title_tokens: str
    author_tokens: list[str]


def entry_of(
    paper: str,
    ours: Sequence[Triple],
    library: Sequence[Triple] = (),
    decisions: Sequence[Decision] = (),
    language: str = "",
    title: str = "",
) -> Entry:
    """`paper` is a written IRI. `language` and `title` are those of its kept text, if there is one."""
    own, theirs = _by_resource(ours), _by_resource(library)
    about, their_about = own.pop(paper, {}), theirs.pop(paper, {})

    def values(predicates: Iterable[str]) -> list[str]:
        """The texts of the first of these properties that has any; ours before the library's."""
        for facts in (about, their_about):
            for name in filter(facts.__contains__, predicates):
                return sorted(set(facts[name]))
        return []

    stated = sorted({value for facts in (about, their_about) for name in SUBJECTS for value in facts.get(name, ())})
    titles = [_text(value) for value in values(TITLES)] or [(title, "")]
    language = language or next((tag for _, tag in (*titles, *(_text(v) for v in stated if v[0] == '"')) if tag), "")
    venue = next((_text(value)[0] for value in values([DC.source])), "")
    identifiers = (value for facts in (about, their_about) for name in IDENTIFIERS for value in facts.get(name, ()))
    record = AnnotatedPaper(
        iri=paper[1:-1],
        title=min(titles, key=lambda text: (text[1] not in ("", language), not text[1].startswith(ENGLISH)))[0],
        headings=tuple(_headings(about, own.values(), decisions)),
        authors=tuple(_text(value)[0] for value in values(AUTHORS)),
        year=_year(about) or _year(their_about),
        venue=venue,
        identifiers=tuple(sorted({_text(value)[0] for value in identifiers})),
        language=language,
        source=venue or next((_text(value)[0] for value in values([KW.reader])), ""),
        annotated=any(not _APPLIED.isdisjoint(facts) for facts in own.values()),
    )
    tokens = (token for text, tag in titles for token in text_tokens(text, language_of(tag or language)))
    return Entry(
        _summary(record),
        record.annotated,
        _scores(stated, [*own.values(), *theirs.values()], [*decisions, *(library and parse_decisions(library))]),
        [(_name(one), one.score, one.verdict, one.added) for one in record.headings],
        _pack(record),
        " ".join(dict.fromkeys(tokens)),
        [" ".join(name_tokens(author)) for author in record.authors],
    )


def _by_resource(triples: Iterable[Triple]) -> dict[str, Facts]:
    found: dict[str, Facts] = defaultdict(dict)
    for subject, predicate, value in triples:
        found[subject].setdefault(predicate, []).append(value)
    return found


@lru_cache(20_000)  # a keyword is read several times
def _text(written: str) -> tuple[str, str]:
    """A term's value and its language."""
    term = read_term(written)
    return term.value, getattr(term, "language", "")


def _year(facts: Facts) -> int | None:
    for name in filter(facts.__contains__, DATES):
        if years := [int(match[0]) for value in facts[name] if (match := _YEAR.search(value.rpartition('"')[0]))]:
            return min(years)
    return None


def _score(node: Facts) -> float | None:
    try:
        return max(map(_number, node[ITSRDF.taConfidence]))
    except (LookupError, ValueError):
        return None


@lru_cache(2048)
def _number(written: str) -> float:
    return float(written.split('"')[1])


def _scores(stated: Sequence[str], nodes: Iterable[Facts], decisions: Iterable[Decision]) -> dict[str, float]:
    """A subject that has no score, or that a reviewer accepted, counts as 1."""
    best: dict[str, float] = {}
    for node in nodes:
        if (score := _score(node)) is not None:
            for value in (*node.get(OA.hasBody, ()), *node.get(KW.keyword, ())):
                best[value] = max(score, best.get(value, 0))
    for decision in decisions:
        if decision.verdict == "accepted":
            best[iri(decision.concept)] = best[literal(decision.keyword, decision.language)] = 1.0
    scores = {value[1:-1]: best.get(value, 1.0) for value in stated if value[0] == "<"}
    bases = {base for concept in scores if (base := base_of(concept))}
    for value in stated:
        if value[0] == '"':
            text, language = _text(value)
            local = next((own for base in bases if (own := keyword_iri(text, language, base)) in scores), None)
            name = local or literal(text, language)  # a local concept has its keywords as labels
            scores[name] = max(best.get(value, 0 if local else 1.0), scores.get(name, 0))
    return scores


def _headings(about: Facts, nodes: Iterable[Facts], decisions: Sequence[Decision]) -> list[SubjectHeading]:
    """Each concept with the keywords that name it, and each other keyword. The concepts have no labels yet."""
    decided = {iri(one.concept) if one.concept else literal(one.keyword, one.language): one for one in decisions}
    named = {literal(one.keyword, one.language): one.concept and iri(one.concept) for one in decisions}
    # What a block or the rejection of another spelling withholds has no decision of its own, and is no heading.
    withheld = [value for value in about.get(KW.withheld, ()) if value in decided or value in named]
    values = sorted({*about.get(DCTERMS.subject, ()), *about.get(DC.subject, ()), *withheld, *decided})
    scores: dict[str, float | None] = {}
    keyword_nodes: dict[str, Facts] = {}
    for node in nodes:
        if KW.keyword in node:
            keyword_nodes[node[KW.keyword][0]] = node
        elif OA.hasBody in node:
            scores[node[OA.hasBody][0]] = _score(node)

    phrases: dict[str, list[Phrase]] = {value: [] for value in values if value[0] == "<"}
    bases = {base for concept in phrases if (base := base_of(concept[1:-1]))}
    for value in (value for value in values if value[0] == '"'):
        node, (text, language) = keyword_nodes.get(value, {}), _text(value)
        meanings = [named.get(value), *node.get(OA.hasBody, ()), *node.get(ITSRDF.taIdentRef, ())]
        if not node:
            meanings += [f"<{keyword_iri(text, language, base)}>" for base in bases]
        key = value if value in decided else next((one for one in meanings if one in phrases), None) or value
        variants = tuple(sorted(_text(variant)[0] for variant in node.get(KW.variant, ())))
        phrase = Phrase(text, language, _score(node), KW.Author in node.get(KW.origin, ()), variants)
        phrases.setdefault(key, []).append(phrase)
    return [
        SubjectHeading(
            Concept(key[1:-1], "") if key[0] == "<" else None,
            tuple(own),
            scores[key] if key in scores else max((p.score for p in own if p.score is not None), default=None),
            key in about.get(KW.added, ()),
            decided.get(key),
        )
        for key, own in phrases.items()
    ]


def _name(heading: SubjectHeading) -> str:
    return heading.concept.iri if heading.concept else literal(heading.phrases[0].text, heading.phrases[0].language)


def _summary(paper: AnnotatedPaper) -> PaperSummary:
    times = [heading.decision.time for heading in paper.headings if heading.decision]
    description = (paper.iri, paper.title, paper.authors, paper.year, paper.language, paper.source)
    review = (paper.certainty, len(paper.headings) - len(times), len(times), max(times, default=""))
    return PaperSummary(*description, *review)


def _pack(paper: AnnotatedPaper) -> bytes:
    headings = [
        (
            one.concept and one.concept.iri,
            [(p.text, p.language, p.score, p.by_author, p.variants) for p in one.phrases],
            one.score,
            one.added,
            one.decision and astuple(one.decision),
        )
        for one in paper.headings
    ]
    return isal_zlib.compress(orjson.dumps([paper.venue, paper.identifiers, paper.annotated, headings]))


def unpack(summary: PaperSummary, packed: bytes, concepts: Mapping[str, Concept]) -> AnnotatedPaper:
    venue, identifiers, annotated, rows = orjson.loads(isal_zlib.decompress(packed))
    headings = best_first(
        SubjectHeading(
            concept and concepts[concept],
            tuple([Phrase(text, tag, own, author, tuple(others)) for text, tag, own, author, others in phrases]),
            score,
            added,
            decision and Decision(*decision),
        )
        for concept, phrases, score, added, decision in rows
    )
    paper, title, authors, year, language, source = summary[:6]
    return AnnotatedPaper(paper, title, headings, authors, year, venue, tuple(identifiers), language, source, annotated)
