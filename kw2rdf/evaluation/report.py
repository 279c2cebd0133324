"""Evaluations of several models, side by side: as the rows of a table, or as JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from kw2rdf.evaluation.runs import Evaluation
from kw2rdf.evaluation.scores import RESAMPLES, Estimate, Scores

_COMPARED = ("F1@5", "F1@10")


def protocol(folds: int | None) -> str:
    split = f"{folds}-fold cross-validation by document" if folds else "Models as trained, on all given documents"
    return (
        f"{split}, with the documents' own keywords hidden. Keywords match when their stems do (Porter's, in English),"
        " concepts by IRI."
        " Precision at k divides by k. 'present' keeps only the phrases that occur in the text, of the gold ones and"
        " of the 10 best. Figures are percentages, averaged over documents, with 95% intervals from"
        f" {RESAMPLES:,} bootstrap samples. Wu's correct rates (CR) are over all candidates."
    )


def as_json(evaluations: Mapping[str, Evaluation], folds: int | None) -> dict[str, Any]:
    models: dict[str, dict[str, Any]] = {name: {"model": name} for name in evaluations}
    for target, columns in by_target(evaluations).items():
        for name, figures in _figures(columns).items():
            rounded = {
                figure: {end: round(value, 3) for end, value in asdict(own).items()} for figure, own in figures.items()
            }
            models[name][target] = {"documents": columns[name].documents, "figures": rounded}
    return {"protocol": protocol(folds), "models": list(models.values())}


def as_rows(columns: Mapping[str, Scores]) -> list[list[str]]:
    """A row for each figure: its name, then its value for each model."""
    figures = _figures(columns)
    names = dict.fromkeys(name for own in figures.values() for name in own)
    return [[name, *(str(own.get(name, "")) for own in figures.values())] for name in names]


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
        | {f"{figure} gain": scores.gain_over(first, figure) for figure in _COMPARED if scores is not first}
        for name, scores in columns.items()
    }
