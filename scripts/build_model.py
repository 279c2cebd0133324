"""Rebuild built-in keyword models in kw2rdf/data/.

    python scripts/build_model.py ../shared english french german spanish general

docs/model.md describes the corpora. Inspec is left out: it serves to measure how well a model adapts.
The concept ranker sees the English model's scores, so run build_concept_ranker.py after changing that.
"""

import argparse
import gzip
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from kw2rdf.document import Document
from kw2rdf.keywords.cascade import Cascade
from kw2rdf.keywords.cascade.database import KeywordDatabase
from kw2rdf.keywords.cascade.training.folds import Fold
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
TIB_RECORDS = 20_000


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
    import lzma

    turtle = lzma.decompress((shared / "vocabularies/gnd-tib.ttl.xz").read_bytes()).decode()
    labels = dict(re.findall(r'(?m)^<([^>]+)> .*skos:prefLabel "([^"]+)"@de', turtle))
    for record in records(shared / "corpora/concepts/tib/train.jsonl.gz"):
        keywords = tuple(labels[iri].partition(" (")[0] for iri in record["concepts"] if iri in labels)
        if record["language"] == "de" and len(keywords) > 2 and detect(record["abstract"]) == "de":
            yield Document(title=record["title"], abstract=record["abstract"], keywords=keywords)


def for_language(shared: Path, language: str) -> Model:
    documents = [document for name in CORPORA[language] for document in corpus(shared, name)]
    return Model({language: Cascade.train(documents, TrainingSettings(language), silent)})


def general(shared: Path, left_out: str = "") -> Model:
    """Rankers that see no keyword database. They learn from all languages, or from all but one."""
    database = KeywordDatabase.empty()
    folds = [
        Fold(language, corpus(shared, name)[: GENERAL_DOCUMENTS.get(name)], database)
        for language, names in CORPORA.items()
        for name in names
        if language != left_out and GENERAL_DOCUMENTS.get(name) != 0
    ]
    rankers, threshold = train_rankers(folds, None, TrainingSettings(), silent)
    return Model({left_out or "und": Cascade(database, rankers, threshold, np.zeros(0, np.uint32))})


if __name__ == "__main__":
    languages = {LANGUAGES[language].name: language for language in CORPORA}
    parser = argparse.ArgumentParser(description="Rebuild built-in keyword models.")
    parser.add_argument("shared", type=Path, help="The folder that holds corpora/ and vocabularies/.")
    parser.add_argument("names", nargs="+", choices=[*languages, GENERAL])
    arguments = parser.parse_args()
    for name in arguments.names:
        model = general(arguments.shared) if name == GENERAL else for_language(arguments.shared, languages[name])
        model.save(built_in_path(name))
