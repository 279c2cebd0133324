"""Precision-recall and calibration curves."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from kw2rdf.evaluation.scores import Scores
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.extras import needs_extra
from kw2rdf.support.files import replacing

with needs_extra("plot", "`plot`"):
    from matplotlib.figure import Figure

_BINS = 10


def calibration(scores: Scores) -> tuple[Floats, Floats]:
    """The mean score and the share of right answers, in groups of about equal size. Equal scores stay together."""
    values, right = scores.answers()
    edges = np.sort(values)[:: len(values) // _BINS + 1]
    _, group, sizes = np.unique(edges.searchsorted(values, "right"), return_inverse=True, return_counts=True)
    return np.bincount(group, values) / sizes, np.bincount(group, right) / sizes


def save_plot(targets: Mapping[str, Mapping[str, Scores]], path: Path) -> None:
    """A row of two charts for each target, with a line for each model. The extension decides the format."""
    figure = Figure(figsize=(10, 4.5 * len(targets)), layout="constrained")
    charts = figure.subplots(len(targets), 2, squeeze=False)
    for (target, columns), (ranking, reliability) in zip(targets.items(), charts, strict=True):
        lines = [ranking.plot(*scores.curve()[1:])[0] for scores in columns.values()]
        for scores in columns.values():
            reliability.plot(*calibration(scores), marker="o")
        reliability.axline((0, 0), slope=1, color="grey", linestyle=":")
        ranking.set(title=f"The 10 best {target}", xlabel="Recall", ylabel="Precision", xlim=(0, None), ylim=(0, 1.02))
        reliability.set(title="Calibration", xlabel="Score", ylabel="Share right", xlim=(0, 1), ylim=(0, 1.02))
        for label in ranking.legend(lines, list(columns)).get_texts():
            label.set_parse_math(False)  # a file's name may hold dollar signs
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
