"""A store that is filled through one of its doors, and what it then says of its papers."""

import json
from collections import defaultdict

from kw2rdf.batch import run_batch, to_store
from kw2rdf.readers import ReadOptions, read_inputs
from kw2rdf.stores import Decision

DOORS = ("batch", "replace", "identify")


class Library:
    def __init__(self, store, annotator, folder, door="batch"):
        self.store, self.annotator, self.folder, self.door = store, annotator, folder, door

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else "".join(json.dumps(item) + "\n" for item in content))
        return path

    def add(self, name, content):
        return self.run(self.file(name, content))

    def run(self, *inputs, **options):
        if self.door == "batch":
            return run_batch(inputs, self.annotator, to_store(self.store), workers=1, **options)
        documents = read_inputs(inputs, ReadOptions())
        if self.door == "replace":
            return self.store.replace(self.annotator.annotate_all(documents))
        return [self.store.replace([self.annotator.annotate(self.store.identify(each))]) for each in documents]

    def papers(self):
        """By IRI, the values of each property by its last name. Keywords and concepts are both under "subject"."""
        papers = defaultdict(lambda: defaultdict(set))
        for row in self.store.select("SELECT * { ?paper a dcterms:BibliographicResource ; ?property ?value }"):
            papers[row["paper"].value][row["property"].value.rpartition("/")[2]].add(row["value"].value)
        return dict(papers)

    def only_paper(self):
        ((iri, fields),) = self.papers().items()
        return iri, fields

    def reject(self, paper, keyword):
        assert keyword in self.papers()[paper]["subject"]
        self.store.decide([Decision(paper, "rejected", keyword=keyword, language="en")])
