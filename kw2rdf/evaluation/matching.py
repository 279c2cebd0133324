"""Comparing a document's ranked keywords or concepts with its own, as the keyphrase literature does."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import log2

from kw2rdf.annotation import Keyword, Subject
from kw2rdf.document import Document
from kw2rdf.evaluation.scores import Ratio, Result, Scores
from kw2rdf.language import DEFAULT_LANGUAGE, analyser_for

CUTS = (5, 10)
_FREQUENCIES = {"never": 0, "1 to 4 times": 1, "5 to 19 times": 5, "20 to 99 times": 20, "100 times or more": 100}

_WORD = re.compile(r"[^\W_]+")


def score_keywords(
    documents: Sequence[Document],
    ranked: Sequence[Sequence[Keyword]],
    threshold: float,
    language: str = DEFAULT_LANGUAGE,
) -> Scores:
    """Score each document's keywords, best first, against its own. Documents that have none are left out."""
    results = (
        judge_keywords(document, keywords, [keyword for keyword in keywords if keyword.score >= threshold], language)
        for document, keywords in zip(documents, ranked, strict=True)
    )
    return Scores(result for result in results if result.gold)


def score_concepts(documents: Sequence[Document], ranked: Sequence[Sequence[Subject]], threshold: float) -> Scores:
    """Score each document's concepts, best first, against its own. Documents that have none are left out."""
    return Scores(
        judge_concepts(document, subjects, [subject for subject in subjects if subject.score >= threshold])
        for document, subjects in zip(documents, ranked, strict=True)
        if document.concepts
    )


def judge_keywords(document: Document, keywords: Sequence[Keyword], chosen: Sequence[Keyword], language: str) -> Result:
    """`chosen` are those of the ranked keywords that the threshold lets through."""
    ranked: dict[str, float] = {}
    for keyword in keywords:
        ranked.setdefault(match_key(keyword.text, language), keyword.score)
    given = list(dict.fromkeys(match_key(keyword.text, language) for keyword in chosen))
    gold = {match_key(phrase, language) for phrase in document.keywords} - {""}

    text = f" {match_key(_text(document), language)} "
    present = {key for key in gold.union(ranked) if f" {key} " in text}
    among_present = _ratios(
        [key for key in ranked if key in present], [key for key in given if key in present], gold & present
    )
    ratios = _ratios(list(ranked), given, gold) | {f"present {name}": ratio for name, ratio in among_present.items()}
    return Result(ratios, tuple((score, key in gold) for key, score in ranked.items()), len(gold), language)


def judge_concepts(
    document: Document,
    ranked: Sequence[Subject],
    chosen: Sequence[Subject],
    language: str = "",
    uses: Callable[[str], int] | None = None,
) -> Result:
    """`chosen` are the concepts that the threshold lets through. `uses` counts a concept's training records."""
    gold = set(document.concepts)
    scores = {subject.iri: subject.score for subject in ranked}
    best = list(scores)
    ratios = {f"nDCG@{cut}": (_ndcg(best, gold, cut), 1.0) for cut in CUTS}
    ratios |= _ratios(best, [subject.iri for subject in chosen], gold)
    if uses:
        bands = {iri: bisect_right(list(_FREQUENCIES.values()), uses(iri)) - 1 for iri in gold}
        for band, name in enumerate(_FREQUENCIES):
            own = [iri for iri in gold if bands[iri] == band]
            ratios[f"R@5, seen {name}"] = (sum(iri in best[:5] for iri in own), len(own))
    return Result(ratios, tuple((score, iri in gold) for iri, score in scores.items()), len(gold), language)


def _ndcg(ranked: Sequence[str], gold: set[str], cut: int) -> float:
    gains = [1 / log2(place + 2) for place in range(cut)]
    return sum(gain for gain, iri in zip(gains, ranked, strict=False) if iri in gold) / sum(gains[: len(gold)])


def match_key(phrase: str, language: str = DEFAULT_LANGUAGE) -> str:
    """Two phrases match when their keys do."""
    return " ".join(map(analyser_for(language).scoring_stem, _WORD.findall(phrase.lower())))


def _text(document: Document) -> str:
    sections = (section.text for section in document.sections if section.role != "references")
    return " ".join([document.title, document.abstract, document.text, *sections])


def _ratios(ranked: Sequence[str], chosen: Sequence[str], gold: set[str]) -> dict[str, Ratio]:
    if not gold:
        return {}
    # Precision at k divides by k even where fewer are given, so a short list earns nothing.
    lists = {str(cut): (ranked[:cut], cut) for cut in CUTS} | {"threshold": (chosen, len(chosen))}
    ratios: dict[str, Ratio] = {}
    for name, (given, length) in lists.items():
        right = len(gold.intersection(given))
        ratios[f"P@{name}"] = (right / max(length, 1), 1)
        ratios[f"R@{name}"] = (right / len(gold), 1)
        ratios[f"F1@{name}"] = (2 * right / (length + len(gold)), 1)
    return ratios
