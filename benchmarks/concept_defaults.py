"""What the built-in models give with no training: who gets CSO's concepts, and nDCG@5 on a German catalogue."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.concept_accuracy import f1_of_means
from benchmarks.concept_sets import documents
from benchmarks.support import SHARED, print_table
from kw2rdf import Annotator, Document, Settings, Vocabulary


def cso_row(title: str, papers: Sequence[Document]) -> list[object]:
    counts = np.array([len(annotation.concepts) for annotation in Annotator().annotate_all(papers)])
    return [title, len(papers), f"{100 * np.mean(counts > 0):.1f}", f"{counts.mean():.2f}"]


def cso_gold() -> float:
    papers = documents("cso-gold", "dev")
    given = [{subject.iri for subject in annotation.concepts} for annotation in Annotator().annotate_all(papers)]
    counts = [
        (len(own & set(paper.concepts)), len(own), len(paper.concepts))
        for own, paper in zip(given, papers, strict=True)
    ]
    return 100 * f1_of_means(np.array(counts, float))


def tib_rows(count: int) -> list[list[object]]:
    records = documents("tib", "dev", count)
    vocabulary = Vocabulary.load(SHARED / "vocabularies" / "gnd-tib.ttl.xz")
    texts = (Document(title=record.title, abstract=record.abstract) for record in records)
    discounts, scores = 1 / np.log2(np.arange(5) + 2), []
    for record, found in zip(records, Annotator(None, vocabulary, Settings(top=5)).annotate_all(texts), strict=True):
        gain = sum(
            own for own, subject in zip(discounts, found.concepts, strict=False) if subject.iri in record.concepts
        )
        scores.append(100 * gain / discounts[: len(record.concepts)].sum())
    languages = np.array([record.language for record in records])
    parts = {"all": languages != "?", "German": languages == "de", "English": languages == "en"}
    return [[name, chosen.sum(), f"{np.mean(scores, where=chosen):.1f}"] for name, chosen in parts.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=8000, help="how many of each dev part to take at most")
    count = parser.parse_args().documents
    acm, pubmed = documents("acm", "dev", count), documents("pubmed", "dev", count)
    sets = {
        "`pubmed`": pubmed,
        "`theses-en`": documents("theses-en", "dev", count),
        "`acm`": acm,
        "`acm`, authors' keywords hidden": [replace(paper, keywords=()) for paper in acm],
        "`acm`, bare titles": [Document(title=paper.title) for paper in acm],
    }
    print_table(
        ["Dev set", "Papers", "With a CSO concept, %", "Concepts a paper"], [cso_row(*own) for own in sets.items()]
    )
    print(f"F1 on cso-gold dev: {cso_gold():.1f}\n")
    print_table(["`tib` dev", "Records", "nDCG@5"], tib_rows(count))


if __name__ == "__main__":
    main()
