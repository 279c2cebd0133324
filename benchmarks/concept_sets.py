"""The indexed documents that the shipped concept rankers are fitted to, and that they are measured on."""

from collections.abc import Iterable
from functools import cache

from benchmarks.support import SHARED
from kw2rdf.concepts.ranker import Examples, Expertise
from kw2rdf.concepts.training import fit_rankers, gather_examples
from kw2rdf.document import Document
from kw2rdf.keywords.model import Model
from kw2rdf.readers import read
from kw2rdf.vocabulary import Vocabulary

VOCABULARIES = {
    "cso-gold": "cso",
    "acm-facct": SHARED / "vocabularies" / "acm-ccs-2012.nt.xz",
    "fao-sample": SHARED / "vocabularies" / "agrovoc-en.rdf.xz",
    "fao30": SHARED / "vocabularies" / "agrovoc-en.rdf.xz",
}


@cache
def documents(name: str, part: str) -> list[Document]:
    return list(read(path=SHARED / "corpora" / "concepts" / name / f"{part}.jsonl.gz"))


@cache
def vocabulary(name: str) -> Vocabulary:
    return Vocabulary.load(VOCABULARIES[name])


def general_expertise(names: Iterable[str]) -> Expertise:
    """Rankers for any vocabulary, fitted to the train parts of these sets."""
    return Expertise(fit_rankers([examples for name in names for examples in _examples(name)]))


@cache
def _examples(name: str) -> list[dict[str, Examples]]:
    first_paper = 1000 * list(VOCABULARIES).index(name)
    return gather_examples(documents(name, "train"), vocabulary(name), Model.default(), None, first_paper)
