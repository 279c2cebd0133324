"""The keyword methods side by side on full texts: F1 with 95% intervals, and what the chain score adds.

The published methods are trained here, on Krapivin's train part; `cascade` is the built-in model.
"""

import argparse
import time
from itertools import islice

from benchmarks.support import SHARED, print_table

# isort: split
from kw2rdf.evaluation import score_keywords
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.published.phrases import batches
from kw2rdf.keywords.registry import method_class
from kw2rdf.readers import read
from kw2rdf.support.progress import silent

CORPORA = ("krapivin", "semeval")
COLUMNS = [(corpus, figure) for corpus in CORPORA for figure in ("F1@5", "F1@10")]
METHODS = ("wu", "chains", "kea", "cascade")
WITHOUT = ", no chain score"
VARIANTS = {
    "wu": ("wu", {}),
    "wu, class weights, log counts, σ = 2": ("wu", {"balance": "weights", "counts": "log", "sigma": "2"}),
    "chains, C4.5": ("chains", {}),
    f"chains, C4.5{WITHOUT}": ("chains", {"chain-score": "no"}),
    "chains, Naive Bayes": ("chains", {"learner": "bayes"}),
    f"chains, Naive Bayes{WITHOUT}": ("chains", {"learner": "bayes", "chain-score": "no"}),
    "kea": ("kea", {}),
    "cascade": ("cascade", {}),
}


def load(corpus, part, most=None):
    return list(islice(read(path=SHARED / f"corpora/keyphrases/{corpus}/{part}.jsonl.gz"), most))


def select(method, documents):
    return [
        keywords
        for batch in batches(documents, "en", "", silent)
        for keywords in method.select(batch, limit=10, threshold=0, evidence=False)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=int, default=300, help="how many papers to train on, of 1,561")
    parser.add_argument("--only", nargs="+", choices=METHODS, default=METHODS, help="leave out the other methods")
    arguments = parser.parse_args()

    training = load("krapivin", "train", arguments.train)
    tests = {corpus: load(corpus, "dev") for corpus in CORPORA}
    scores = {}

    def row(label, name, options):
        settings = TrainingSettings(options=options)
        method = Model.default().method if name == "cascade" else method_class(name).train(training, settings, silent)
        start = time.process_time()
        ranked = {corpus: select(method, documents) for corpus, documents in tests.items()}
        speed = sum(map(len, tests.values())) / (time.process_time() - start)
        scores[label] = {corpus: score_keywords(tests[corpus], ranked[corpus], method.threshold) for corpus in CORPORA}
        return label, *(scores[label][corpus].figure(figure) for corpus, figure in COLUMNS), f"{speed:.0f}"

    header = [f"`{corpus}` {figure}" for corpus, figure in COLUMNS]
    print(f"The published methods learn from {len(training):,} papers.\n")
    rows = (row(label, *variant) for label, variant in VARIANTS.items() if variant[0] in arguments.only)
    print_table(["Method", *header, "Papers per CPU second"], rows)
    gains = [
        (label, *(own[corpus].gain_over(scores[label + WITHOUT][corpus], figure) for corpus, figure in COLUMNS))
        for label, own in scores.items()
        if label + WITHOUT in scores
    ]
    if gains:
        print_table(["Gain from the chain score", *header], gains)


if __name__ == "__main__":
    main()
