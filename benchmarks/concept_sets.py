"""The indexed documents that the shipped concept rankers are fitted to, and that they are measured on."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from benchmarks.support import SHARED
from kw2rdf.concepts.ranking.ranker import ConceptModel
from kw2rdf.document import Document
from kw2rdf.keywords.model import Model
from kw2rdf.readers import read
from kw2rdf.training import train
from kw2rdf.vocabulary import Vocabulary
from scripts.concept_models.rankers import FOR_ANY_VOCABULARY, Samples, fit_rankers, gather_examples

SEMANTIC = "--semantic" in sys.argv
VOCABULARIES: dict[str, str | Path] = {
    "cso-gold": "cso",
    "krapivin": "cso",
    "acm-facct": SHARED / "vocabularies" / "acm-ccs-2012.nt.xz",
    "fao-sample": SHARED / "vocabularies" / "agrovoc-en.rdf.xz",
    "fao30": SHARED / "vocabularies" / "agrovoc-en.rdf.xz",
}


@cache
def documents(name: str, part: str, count: int | None = None) -> list[Document]:
    [path] = (SHARED / "corpora").glob(f"*/{name}/{part}.jsonl.gz")
    return list(islice(read(path=path), count))


@cache
def vocabulary(name: str) -> Vocabulary:
    return Vocabulary.load(VOCABULARIES[name], semantic=SEMANTIC)


def general_model(names: Iterable[str]) -> ConceptModel:
    """Rankers for any vocabulary, fitted to the train parts of these sets."""
    return ConceptModel(fit_rankers([examples for name in names for examples in _examples(name)], FOR_ANY_VOCABULARY))


@cache
def _examples(name: str) -> list[dict[str, Samples]]:
    first_paper = 1000 * list(VOCABULARIES).index(name)
    if name == "krapivin":
        return _examples_from_keywords(first_paper)
    return gather_examples(documents(name, "train"), vocabulary(name), Model.default(), None, first_paper)


def _examples_from_keywords(first_paper: int) -> list[dict[str, Samples]]:
    """No indexed set has whole research papers, so the CSO concepts that authors' keywords name stand in.

    The default model has seen those keywords, so a small one, trained on other papers, takes its place.
    """
    papers = documents("krapivin", "train", 300)
    cso = vocabulary("krapivin")
    indexed = [
        replace(paper, keywords=(), concepts=concepts)
        for paper in papers[150:]
        if (concepts := tuple(concept.iri for keyword in paper.keywords for concept in cso.find(keyword)[:1]))
    ]
    return gather_examples(indexed, cso, train(papers[:150]), None, first_paper)
