"""Annotate the example papers from Python, and ask the resulting rdflib graph for a subject."""

from pathlib import Path

from kw2rdf import Annotator, Settings, read, to_graph

QUERY = """
SELECT DISTINCT ?title WHERE {
    ?paper dcterms:subject/skos:broader* cso:machine_learning ; dcterms:title ?title
} ORDER BY ?title"""

annotator = Annotator(settings=Settings(top=5))
annotations = list(annotator.annotate_all(read(path=Path(__file__).parent / "papers")))

for annotation in annotations:
    print(annotation.document.title)
    print("  keywords:", ", ".join(keyword.text for keyword in annotation.keywords))
    print("  concepts:", ", ".join(subject.label for subject in annotation.concepts))

print("\nOn machine learning, or on something narrower:")
for (title,) in to_graph(annotations).query(QUERY):
    print(" ", title)
