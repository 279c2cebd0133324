"""Evaluations of several models, side by side: as the rows of a table, or as JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import chain
from typing import Any

from kw2rdf.evaluation.runs import Evaluation
from kw2rdf.evaluation.scores import HEADLINE, RESAMPLES, Estimate, Scores

PRECISIONS = (80, 90)


def protocol(folds: int | None) -> str:
    split = f"{folds}-fold cross-validation by document" if folds else "Models as trained, on all given documents"
    return (
        f"{split}, with the documents' own keywords hidden. Keywords match when their stems do (Porter's, in English),"
        " concepts by IRI. nDCG has binary relevance. 'Publishable' is the share of their own subjects that is found."
        " Precision at k divides by k. 'present' keeps only the phrases that occur in the text, of the gold ones and"
        " of the 10 best. Figures are percentages, averaged over documents, with 95% intervals from"
        f" {RESAMPLES:,} bootstrap samples. Wu's correct rates (CR) are over all candidates."
    )


def as_json(evaluations: Mapping[str, Evaluation], folds: int | None) -> dict[str, Any]:
    models: dict[str, dict[str, Any]] = {name: {"model": name} for name in evaluations}
    for target, columns in by_target(evaluations).items():
        for name, figures in _figures(columns).items():
            scores = columns[name]
            publishable = {str(percent): scores.publishable(percent / 100) for percent in PRECISIONS}
            models[name][target] = {
                "documents": scores.documents,
                "figures": {figure: _rounded(asdict(estimate)) for figure, estimate in figures.items()},
                "languages": {
                    language: {
                        "documents": own.documents,
                        "figures": {figure: _rounded(asdict(estimate)) for figure, estimate in own.figures.items()},
                    }
                    for language, own in scores.by_language().items()
                },
                "publishable": {percent: found and _rounded(found._asdict()) for percent, found in publishable.items()},
            }
    return {"protocol": protocol(folds), "models": list(models.values())}


def as_rows(columns: Mapping[str, Scores]) -> list[list[str]]:
    """A row for each figure: its name, then its value for each model."""
    cells = [
        {figure: str(estimate) for figure, estimate in figures.items()} | details(columns[name])
        for name, figures in _figures(columns).items()
    ]
    return [[name, *(own.get(name, "") for own in cells)] for name in dict.fromkeys(chain(*cells))]


def details(scores: Scores, *, publishable: bool = True) -> dict[str, str]:
    """The leading figure for each language, if there are several, and what can be published unreviewed."""
    leading, languages = next(name for name in HEADLINE if name in scores.figures), scores.by_language()
    found = {
        f"{leading}, {language or 'other'} ({own.documents:,})": str(own.figure(leading))
        for language, own in languages.items()
        if len(languages) > 1
    }
    for percent in PRECISIONS if publishable else ():
        reached = scores.publishable(percent / 100)
        shown = f"{reached.share:.1f}% of the subjects, from the score {reached.threshold:g}" if reached else "none"
        found[f"Publishable at {percent}% precision"] = shown
    return found


def _rounded(values: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, 3) for name, value in values.items()}


def by_target(evaluations: Mapping[str, Evaluation]) -> dict[str, dict[str, Scores]]:
    """For "keywords" and "concepts", each model's scores."""
    targets: dict[str, dict[str, Scores]] = {}
    for name, evaluation in evaluations.items():
        for target, scores in evaluation.targets.items():
            targets.setdefault(target, {})[name] = scores
    return targets


def _figures(columns: Mapping[str, Scores]) -> dict[str, dict[str, Estimate]]:
    """Each model's figures, and what the later ones gain over the first."""
    first = next(iter(columns.values()))
    return {
        name: scores.figures
        | {
            f"{figure} gain": scores.gain_over(first, figure)
            for figure in HEADLINE
            if scores is not first and figure in first.figures
        }
        for name, scores in columns.items()
    }
