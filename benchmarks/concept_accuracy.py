"""Accuracy of concept mapping, with 95% intervals from drawing the documents again.

Dev parts are trained on only inside the folds of the cross-validation on cso-gold.
With `--semantic` the `semantic` extra is used.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.concept_sets import SEMANTIC, VOCABULARIES, documents, general_model, vocabulary
from benchmarks.support import print_table
from kw2rdf.concepts import ConceptMapper
from kw2rdf.concepts.ranking.ranker import shipped
from kw2rdf.document import Document
from kw2rdf.evaluation.scores import RESAMPLES, Estimate
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import Floats
from kw2rdf.training import train
from scripts.concept_models.profiles import train_concepts

FOLDS = 10

# A row for each document: how many concepts were right, given and wanted.
Counts = list[tuple[int, int, int]]


def untrained(name: str) -> ConceptMapper:
    """With rankers that have seen no document of this set's vocabulary."""
    others = [other for other, file in VOCABULARIES.items() if file != VOCABULARIES[name]]
    return ConceptMapper(vocabulary(name), Model.default(), built_in=[general_model(others)])


def trained(name: str, papers: Sequence[Document]) -> ConceptMapper:
    """With what `train` learns of the concepts. The keyword model stays the built-in one, as in the other column."""
    model = train(papers, vocabulary=vocabulary(name), start_from=Model.default())
    return ConceptMapper(vocabulary(name), replace(Model.default(), parts=model.parts))


def like_the_default(papers: Sequence[Document]) -> ConceptMapper:
    """The built-in model for CSO, had it learnt from these papers."""
    cso, general = shipped(semantic=SEMANTIC)
    learnt = replace(train_concepts(papers, vocabulary("cso-gold")), scope=cso.scope)
    return ConceptMapper(vocabulary("cso-gold"), Model.default(), built_in=[learnt, general])


def count(mapper: ConceptMapper, papers: Sequence[Document], top: int | None) -> Counts:
    batch = Batch([replace(paper, concepts=()) for paper in papers])
    selected = Model.default().method.select(batch, limit=10, threshold=0, evidence=False)
    mapped = mapper.map(batch, with_author_keywords(batch, selected, False), top=top, threshold=None, evidence=False)
    return [
        (sum(subject.iri in paper.concepts for subject in subjects), top or len(subjects), len(set(paper.concepts)))
        for paper, (_, subjects) in zip(papers, mapped, strict=True)
    ]


def mean_f1(counts: Floats) -> float:
    right, given, wanted = counts.T
    return float(np.mean(2 * right / (given + wanted)))


def f1_of_means(counts: Floats) -> float:
    right, given, wanted = counts.T
    precision, recall = np.mean(right / np.maximum(given, 1)), np.mean(right / wanted)
    return float(2 * precision * recall / (precision + recall))


def estimate(measure: Callable[[Floats], float], counts: Counts) -> Estimate:
    table, random = np.array(counts, float), np.random.default_rng(0)
    resampled = [measure(random.choice(table, len(table))) for _ in range(RESAMPLES)]
    return Estimate(100 * measure(table), *100 * np.percentile(resampled, [2.5, 97.5]))


def cso_cross_validation() -> Counts:
    """Every paper of cso-gold, scored by a model that learnt from the other folds."""
    papers = documents("cso-gold", "train") + documents("cso-gold", "dev")
    validated: Counts = []
    for fold in range(FOLDS):
        others = [paper for position, paper in enumerate(papers) if position % FOLDS != fold]
        validated += count(like_the_default(others), papers[fold::FOLDS], None)
    return validated


def cso_row() -> list[object]:
    papers = documents("cso-gold", "train") + documents("cso-gold", "dev")
    counts = count(untrained("cso-gold"), papers, None), cso_cross_validation()
    return ["`cso-gold`, all", len(papers), "F1", *(estimate(f1_of_means, own) for own in counts)]


def dev_row(name: str, *, hide_keywords: bool = False) -> list[object]:
    papers = [replace(paper, keywords=()) if hide_keywords else paper for paper in documents(name, "dev")]
    mappers = untrained(name), trained(name, documents(name, "train"))
    title = f"`{name}` dev" + ", authors' keywords hidden" * hide_keywords
    return [title, len(papers), "F1@5", *(estimate(mean_f1, count(mapper, papers, 5)) for mapper in mappers)]


if __name__ == "__main__":
    rows = [
        cso_row(),
        dev_row("fao-sample"),
        dev_row("fao30"),
        dev_row("acm-facct"),
        dev_row("acm-facct", hide_keywords=True),
    ]
    print_table(["Set", "Documents", "Measure", "Untrained", "Trained"], rows)
