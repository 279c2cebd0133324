"""F1@10 on Inspec dev as more papers of Inspec train are reviewed, from the built-in model, which has seen neither.

The reviewer is simulated: it accepts the suggested keywords that the indexers gave, and rejects the others. In one
run it also adds those that were missed.
"""

import argparse
import time
from dataclasses import replace
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.support import SHARED, print_table
from kw2rdf.annotator import Annotator, Settings
from kw2rdf.document import Document
from kw2rdf.evaluation import score_keywords
from kw2rdf.language import analyser_for
from kw2rdf.readers import read
from kw2rdf.review.desk import Desk
from kw2rdf.stores import open_store
from kw2rdf.stores.decisions import now
from kw2rdf.vocabulary import Vocabulary

INSPEC = SHARED / "corpora/keyphrases/inspec"
STEPS = (0, 1, 5, 10, 25, 50, 100, 200, 400, 998)


def review(desk: Desk, document: Document, *, adding: bool) -> float:
    """Gives the seconds that the last decision took to be stored and learnt."""
    paper = desk.paper(desk.add(document)[0])
    stem_key = analyser_for("en").stem_key
    gold = {stem_key(keyword): keyword for keyword in document.keywords}
    verdicts = [(one, "accepted" if stem_key(one.label) in gold else "rejected") for one in paper.headings]
    if adding:
        missed = gold.keys() - {stem_key(heading.label) for heading in paper.headings} - {""}
        verdicts += [(desk.headings.find(paper, gold[key]), "accepted") for key in sorted(missed)]
    desk.record([heading.change(paper.iri, verdict, "simulated", now()) for heading, verdict in verdicts[:-1]])
    start = time.perf_counter()
    for heading, verdict in verdicts[-1:]:
        desk.decide(paper.iri, heading.label, verdict, "simulated")
    return time.perf_counter() - start


def curve(steps: list[int], *, adding: bool) -> tuple[list[str], list[float]]:
    train, dev = (list(read(path=INSPEC / f"{part}.jsonl.gz")) for part in ("train", "dev"))
    settings = Settings(author_keywords=False)
    figures, waits = [], []
    with TemporaryDirectory() as folder, open_store(folder) as store:
        desk = Desk(store, Annotator(vocabulary=Vocabulary(), settings=settings))
        for step in steps:
            waits += [review(desk, document, adding=adding) for document in train[len(waits) : step]]
            annotations = desk.annotator.using(settings=replace(settings, top=10)).annotate_all(dev)
            figures.append(str(score_keywords(dev, [one.keywords for one in annotations], 0).figure("F1@10")))
    return figures, waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=200, help="the most papers to review")
    steps = [step for step in STEPS if step <= parser.parse_args().papers]
    (judging, _), (adding, waits) = curve(steps, adding=False), curve(steps, adding=True)
    print_table(["Papers reviewed", "Accepting and rejecting", "Also adding"], zip(steps, judging, adding, strict=True))
    print_table(
        ["One decision, stored and learnt", "ms"],
        [["median", f"{1000 * median(waits):.0f}"], ["slowest", f"{1000 * max(waits):.0f}"]],
    )


if __name__ == "__main__":
    main()
