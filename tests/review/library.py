"""A small reviewed library, for the tests of review and of the service."""

from functools import cache

from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.readers import read
from tests.helpers import EXAMPLES

CSO = "https://cso.kmi.open.ac.uk/topics/"
PAPER = "https://doi.org/10.5555/svm"
SVM = CSO + "support_vector_machine"
UNRELATED = CSO + "cryptography"
ITEM = "0f8fad5b-d9cb-469f-a165-70867728950e"

DOCUMENT = Document(
    id="svm",
    title="Text Classification with Support Vector Machines",
    abstract="Support vector machines classify text well. We train support vector machines on shelf marks, and compare "
    "them with neural networks. Text classification by shelf marks helps digital libraries to sort their backlog.",
    keywords=("support vector machines", "shelf marks"),
    authors=("Ada Example",),
    year=2021,
    identifiers={"doi": "10.5555/svm"},
)
HOSTILE = Document(
    iri="javascript:alert(1)",
    title='=1+1 "Query Optimization" \\ <script>window.hacked = 1</script>',
    abstract="Query optimization <img src=x onerror='window.hacked = 1'> speeds up the query processing of databases.",
    keywords=("=cmd|' /C calc'!A0", "<b>bold</b> claims", "a||b::c"),
    identifiers={"dspace": ITEM},
)


@cache
def annotator():
    return Annotator()


@cache
def annotations():
    return annotator().annotate_batch([DOCUMENT, HOSTILE, *read(path=EXAMPLES / "papers" / "records.jsonl")])


def subjects(store, paper=PAPER):
    """The values of `dcterms:subject` and `dc:subject`."""
    rows = store.select(f"SELECT ?value {{ <{paper}> dcterms:subject|dc:subject ?value }}")
    return {row["value"].value for row in rows}
