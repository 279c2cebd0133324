"""Rebuild the built-in English model, kw2rdf/data/english.kw2rdf.

    python scripts/build_model.py ../shared/corpora/keyphrases

The folder holds acm/train.jsonl.gz and krapivin/train.jsonl.gz, which docs/model.md describes. Inspec is left out:
its keywords are indexers' and not authors', and it serves to measure how well the model adapts.
The concept ranker sees this model's scores, so run build_concept_ranker.py afterwards.
"""

import argparse
from pathlib import Path

from kw2rdf.cli.display.console import stages
from kw2rdf.keywords.model import DEFAULT_MODEL
from kw2rdf.readers import read
from kw2rdf.training import train

CORPORA = ("acm", "krapivin")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rebuild the built-in English model.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    documents = [document for name in CORPORA for document in read(path=arguments.corpora / name / "train.jsonl.gz")]
    with stages() as progress:
        train(documents, progress=progress).save(arguments.output)
