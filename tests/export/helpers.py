"""Small libraries to export, made as a user makes them."""

import csv
import io

from kw2rdf import Annotator, Vocabulary, open_store
from kw2rdf.review.desk import Desk
from tests.helpers import EXAMPLES, invoke

THESAURUS = "https://example.org/thesaurus/"
BOOKS = EXAMPLES / "library" / "books.mrk"
ITEMS = EXAMPLES / "library" / "dspace-export.csv"
VOCABULARY = ("--vocab", EXAMPLES / "thesaurus.ttl")


def annotate(path, store, *options):
    invoke("annotate", path, "--store", store, *VOCABULARY, "--workers", 1, *options)
    return store


def decide(store, verdict, concept):
    """Decide on a concept of the example thesaurus, for every paper that has it."""
    query = f"SELECT ?paper {{ ?node oa:hasTarget ?paper ; oa:hasBody <{THESAURUS}{concept}> }}"
    papers = [row["paper"] for row in rows(invoke("query", store, query, "--format", "csv").stdout)]
    assert papers
    path = store.with_name("decisions.csv")
    path.write_text("paper,concept,verdict\n" + "".join(f"{one},{THESAURUS}{concept},{verdict}\n" for one in papers))
    invoke("review", "import", store, path)


def block(store, concept):
    with open_store(store) as opened:
        Desk(opened, Annotator(vocabulary=Vocabulary.load(VOCABULARY[1]))).block(THESAURUS + concept, "Ann")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))
