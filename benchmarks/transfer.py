"""How a model fares on venues and a year that it has not seen, and what 200 of a library's own documents add.

Everything comes from the train parts of ACM and Inspec. The figures are F1@5.
"""

import argparse
import random
from collections.abc import Sequence

from benchmarks.support import SHARED, print_table
from kw2rdf.document import Document
from kw2rdf.evaluation.runs import evaluate
from kw2rdf.keywords.model import Model
from kw2rdf.readers import read
from kw2rdf.training import train

VENUES = ("uist", "asonam", "avi", "doceng", "mum")
OWN_DOCUMENTS = 200
ORDINARY_DOCUMENTS = 3000


def shuffled(corpus: str) -> list[Document]:
    documents = list(read(path=SHARED / "corpora" / "keyphrases" / corpus / "train.jsonl.gz"))
    random.Random(0).shuffle(documents)
    return documents


def f1(model: Model, documents: Sequence[Document]) -> str:
    return f"{evaluate(documents, model).keywords.figure('F1@5').mean:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000, help="how many abstracts the starting model learns")
    size = parser.parse_args().documents

    acm = shuffled("acm")
    latest = max(document.year or 0 for document in acm)
    usual = [document for document in acm if document.venue not in VENUES and document.year != latest]
    model = train(usual[ORDINARY_DOCUMENTS:][:size])
    held = {
        "Venues and years like those in training": usual[:ORDINARY_DOCUMENTS],
        f"The year {latest}": [d for d in acm if d.year == latest and d.venue not in VENUES],
        "Five other venues": [document for document in acm if document.venue in VENUES],
    }
    print_table(["Held out", "Documents", "F1@5"], [(name, len(own), f1(model, own)) for name, own in held.items()])

    libraries = {venue: [d for d in acm if d.venue == venue] for venue in VENUES} | {"Inspec": shuffled("inspec")}
    rows = []
    for name, documents in libraries.items():
        own, tested = documents[:OWN_DOCUMENTS], documents[OWN_DOCUMENTS:]
        models = (model, train(own), train(own, start_from=model))
        rows.append((name, len(tested), *(f1(each, tested) for each in models)))
    print_table(["Library", "Tested on", "Starting model", f"Its own {OWN_DOCUMENTS} alone", "Adapted"], rows)


if __name__ == "__main__":
    main()
