"""Rebuild built-in keyword models in kw2rdf/data/.

    python scripts/build_model.py ../shared english others general

docs/keywords.md describes the corpora. Inspec is left out: it serves to measure how well a model adapts.
The concept ranker sees the English model's scores, so run build_concept_ranker.py after changing that.
"""

import argparse
import gzip
import lzma
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from kw2rdf.document import Document
from kw2rdf.keywords.cascade import Cascade
from kw2rdf.keywords.cascade.database import KeywordDatabase
from kw2rdf.keywords.cascade.method import new_papers
from kw2rdf.keywords.cascade.training.folds import Fold, make_folds
from kw2rdf.keywords.cascade.training.rankers import train_rankers
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.model import GENERAL, Model, built_in_path
from kw2rdf.language import LANGUAGES
from kw2rdf.language.detection import detect
from kw2rdf.support.progress import silent

CORPORA = {
    "en": ("acm", "krapivin", "pubmed", "theses-en"),
    "fr": ("theses-fr",),
    "de": ("dhd-de", "tib"),
    "es": ("psychology-es",),
}
# From each corpus, so that no language outweighs the others in the general model.
GENERAL_DOCUMENTS = {"acm": 600, "krapivin": 300, "pubmed": 1_000, "theses-en": 1_000, "theses-fr": 3_000, "tib": 0}
TIB_RECORDS = 8_000
FULL_TEXTS = 700
SHARED_A_FOLD = 800


def records(path: Path) -> Iterator[dict]:
    with gzip.open(path) as lines:
        yield from map(orjson.loads, lines)


@cache
def corpus(shared: Path, name: str) -> list[Document]:
    if name == "tib":
        return list(catalogue_records(shared))[:TIB_RECORDS]
    return [
        Document(title=r["title"], abstract=r["abstract"], text=r.get("text", ""), keywords=tuple(r["keywords"]))
        for r in records(shared / "corpora/keyphrases" / name / "train.jsonl.gz")
    ]


def catalogue_records(shared: Path) -> Iterator[Document]:
    """TIB's German records, with the names of their GND subjects as keywords. They give German every field."""
    turtle = lzma.decompress((shared / "vocabularies/gnd-tib.ttl.xz").read_bytes()).decode()
    labels = dict(re.findall(r'(?m)^<([^>]+)> .*skos:prefLabel "([^"]+)"@de', turtle))
    for record in records(shared / "corpora/concepts/tib/train.jsonl.gz"):
        keywords = tuple(labels[iri].partition(" (")[0] for iri in record["concepts"] if iri in labels)
        if record["language"] == "de" and len(keywords) > 2 and detect(record["abstract"]) == "de":
            yield Document(title=record["title"], abstract=record["abstract"], keywords=keywords)


def training_documents(shared: Path, language: str) -> list[Document]:
    return [document for name in CORPORA[language] for document in corpus(shared, name)]


def english(shared: Path) -> Model:
    return Model({"en": Cascade.train(training_documents(shared, "en"), TrainingSettings("en"), silent)})


def smaller_languages(shared: Path) -> dict[str, Model]:
    """Each has its own keyword database, but their rankers are trained together and then corrected for each.

    So Spanish learns from more than its thousand abstracts, and it and French get rankers for full texts.
    """
    papers = {language: new_papers(training_documents(shared, language)) for language in ("fr", "de", "es")}
    built = {language: make_folds(list(own.values()), language, None, silent) for language, own in papers.items()}
    full_texts, _ = make_folds(corpus(shared, "krapivin")[:FULL_TEXTS], "en", None, silent)
    folds = [*full_texts, *(fold for own, _ in built.values() for fold in own)]
    together, _ = train_rankers(
        [replace(f, documents=f.documents[:SHARED_A_FOLD]) for f in folds], None, TrainingSettings(), silent
    )
    models = {}
    for language, (own, database) in built.items():
        rankers, threshold = train_rankers(own, together, TrainingSettings(language), silent)
        models[language] = Model(
            {language: Cascade(database, rankers, threshold, np.array(list(papers[language]), np.uint32))}
        )
    return models


def general(shared: Path, left_out: str = "") -> Model:
    """Rankers that see no keyword database. They learn from all languages, or from all but one."""
    database = KeywordDatabase.empty()
    folds = [
        Fold(language, corpus(shared, name)[: GENERAL_DOCUMENTS.get(name)], database, language in ("fr", "es"))
        for language, names in CORPORA.items()
        for name in names
        if language != left_out and GENERAL_DOCUMENTS.get(name) != 0
    ]
    rankers, threshold = train_rankers(folds, None, TrainingSettings(), silent)
    return Model({left_out or "und": Cascade(database, rankers, threshold, np.zeros(0, np.uint32))})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rebuild built-in keyword models.")
    parser.add_argument("shared", type=Path, help="The folder that holds corpora/ and vocabularies/.")
    parser.add_argument("names", nargs="+", choices=["english", "others", GENERAL])
    arguments = parser.parse_args()
    if "english" in arguments.names:
        english(arguments.shared).save(built_in_path("english"))
    if "others" in arguments.names:
        for language, model in smaller_languages(arguments.shared).items():
            model.save(built_in_path(LANGUAGES[language].name))
    if GENERAL in arguments.names:
        general(arguments.shared).save(built_in_path(GENERAL))
