"""Tables 1 and 2 of Wu et al. (2007), repeated on Krapivin papers, beside an honest split by paper.

The paper's protocol leaks twice: the keyword database comes from the very papers that are tested, and
the positives are repeated before the split, so that copies of one row fall on both sides.
"""

import argparse
from collections.abc import Sequence

from benchmarks.support import SHARED, print_table

# isort: split
import numpy as np

from kw2rdf.document import Document
from kw2rdf.keywords.published.wu import GAMMA, REPEATS, SIGMA, Samples, WuDatabase
from kw2rdf.learners.dual import fit_dual
from kw2rdf.readers import read

ROWS = 3000  # on each side; the paper's percentages fit that number
POSITIVE_SHARE = 0.11

# CR(+), CR(-) and CR, in training and then in testing.
PUBLISHED = {
    "Table 1, as drawn": (52.9, 99.8, 94.5, 4.6, 98.9, 88.2),
    "Table 2, positives 8 times": (75.6, 88.6, 82.1, 73.1, 79.2, 76.1),
}


def rates(train: Samples, test: Samples, balance="none", sigma=SIGMA, scale=np.asarray) -> list[float]:
    machine = fit_dual(scale(train.counts), train.labels, gamma=GAMMA, sigma=sigma, weights=train.weights(balance))
    found = []
    for side in (train, test):
        correct = (machine.predict(scale(side.counts)) > 0) == side.positive
        found += [100 * correct[rows].mean() for rows in side.rate_rows().values()]
    return found


def drawn(samples: Samples, repeats: int, random: np.random.Generator) -> Samples:
    """Shuffled rows, with the negatives thinned to the paper's share and the positives then repeated."""
    positives, negatives = np.flatnonzero(samples.positive), random.permutation(np.flatnonzero(~samples.positive))
    kept = round(len(positives) * (1 - POSITIVE_SHARE) / POSITIVE_SHARE)
    return samples.take(random.permutation(np.r_[positives.repeat(repeats), negatives[:kept]]))


def one_run(
    papers: Sequence[Document], leaky: Samples, random: np.random.Generator
) -> dict[tuple[str, str], list[float]]:
    is_training = random.permutation(len(papers)) < len(papers) // 2
    database = WuDatabase.of([papers[index] for index in np.flatnonzero(is_training)], "en")
    honest = database.samples(papers, "en")

    def by_paper(samples: Samples, repeats: int) -> list[Samples]:
        rows = drawn(samples, repeats, random)
        return [rows.take(np.flatnonzero(is_training[rows.documents] == side)[:ROWS]) for side in (True, False)]

    found = {}
    for table, repeats in zip(PUBLISHED, (1, REPEATS), strict=True):
        rows = drawn(leaky, repeats, random)
        size = min(ROWS, len(rows.positive) // 2)
        found[table, "the paper's protocol (leaky)"] = rates(
            rows.take(np.arange(size)), rows.take(size + np.arange(size))
        )
        found[table, "split by paper, database from all (leaky)"] = rates(*by_paper(leaky, repeats))
        found[table, "split by paper (honest)"] = rates(*by_paper(honest, repeats))
    sides = by_paper(honest, 1)
    found["Class weights", "split by paper (honest)"] = rates(*sides, "weights")
    found["Class weights, log counts, σ = 2", "split by paper (honest)"] = rates(*sides, "weights", 2, np.log1p)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=332)
    parser.add_argument("--runs", type=int, default=10)
    arguments = parser.parse_args()

    random = np.random.default_rng(0)
    corpus = list(read(path=SHARED / "corpora/keyphrases/krapivin/train.jsonl.gz"))
    papers = [corpus[index] for index in random.permutation(len(corpus))[: arguments.papers]]
    database = WuDatabase.of(papers, "en")
    leaky = database.samples(papers, "en")
    print(f"{len(papers)} papers, {len(database.keys):,} keywords, {len(leaky.positive):,} rows.")
    print(f"{leaky.positive.mean():.1%} are positive before thinning. Percentages, mean of {arguments.runs} runs.\n")

    runs = [one_run(papers, leaky, random) for _ in range(arguments.runs)]
    rows = []
    for table, protocol in runs[0]:
        if protocol.startswith("the paper's"):
            rows.append((table, "as published", *PUBLISHED[table]))
        rows.append((table, protocol, *np.mean([run[table, protocol] for run in runs], axis=0).round(1)))
    print_table(["Samples", "Protocol", "Train CR(+)", "CR(-)", "CR", "Test CR(+)", "CR(-)", "CR"], rows)


if __name__ == "__main__":
    main()
