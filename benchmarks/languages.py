"""Keyword accuracy in each field and language, and what finding the language costs.

    python -m benchmarks.languages [--documents 1000] [--left-out]

The records' `language` is removed. `--left-out` trains the general model three more times, each without one language.
"""

import argparse
from dataclasses import replace

from benchmarks.support import SHARED, print_table, seconds
from kw2rdf import Annotator, Document, Model, Settings, Vocabulary, read
from kw2rdf.evaluation.matching import judge_keywords
from kw2rdf.evaluation.scores import Scores
from kw2rdf.language.versions import versions
from scripts.build_model import general

SETS = {"acm": "en", "krapivin": "en", "pubmed": "en", "theses-en": "en"}
SETS |= {"theses-fr": "fr", "dhd-de": "de", "psychology-es": "es"}


def dev(name: str, most: int | None) -> list[Document]:
    documents = read(path=SHARED / "corpora/keyphrases" / name / "dev.jsonl.gz")
    return [replace(document, language="") for document in documents][:most]


def f1(model: Model, documents: list[Document], language: str) -> str:
    annotator = Annotator(model, Vocabulary(), Settings(top=10, author_keywords=False))
    found = annotator.annotate_all(replace(document, keywords=()) for document in documents)
    scores = Scores(judge_keywords(d, a.keywords, (), language) for d, a in zip(documents, found, strict=True))
    return " / ".join(f"{scores.figure(name).mean:.1f}" for name in ("F1@5", "F1@10"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, help="At most this many of each set.")
    parser.add_argument("--left-out", action="store_true")
    arguments = parser.parse_args()

    rows = []
    for name, language in SETS.items():
        documents = dev(name, arguments.documents)
        unseen = f1(general(SHARED, language), documents, language) if arguments.left_out and language != "en" else ""
        rows.append((name, len(documents), f1(Model.default(), documents, language), unseen))
    print_table(("Set", "Documents", "Built-in model", "General model without that language"), rows)

    rows = []
    annotator = Annotator(vocabulary=Vocabulary(), settings=Settings(author_keywords=False))
    for name in ("acm", "pubmed", "theses-fr"):
        documents = dev(name, arguments.documents)
        whole = seconds(lambda documents=documents: list(annotator.annotate_all(documents)), repeats=3)
        finding = seconds(lambda documents=documents: list(map(versions, documents)), repeats=3)
        rows.append((name, f"{len(documents) / whole:,.0f}", f"{finding / whole:.0%}"))
    print_table(("Set", "Documents a CPU second, without a vocabulary", "Share spent on finding the language"), rows)


if __name__ == "__main__":
    main()
