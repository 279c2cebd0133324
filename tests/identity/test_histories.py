"""Records are edited, reordered, split and repeated at random, and every paper must stay itself."""

import json
import random

import pytest
from rdflib import DCTERMS, RDF, Graph

from kw2rdf.batch import run_batch, to_file
from kw2rdf.stores import memory_store
from tests.identity.library import DOORS, Library

WORDS = ["libraries", "catalogues", "ontologies", "thesauri", "archives", "museums"]
GLOBAL_IDENTIFIERS = {
    "doi": "10.5555/{}",
    "handle": "4711/{}",
    "oai": "oai:library.example:{}",
    "pmid": "9{}",
    "eid": "2-s2.0-{}",
    "marc": "(XX-1){}",
}


class Paper:
    """Its look-alikes have the same title and local id. Each record has its first identifier, and maybe more."""

    def __init__(self, number, chance):
        self.chance, self.mark = chance, f"mark {number}"
        self.title = f"Indexing {WORDS[number // 3]} with decision trees"
        self.identifiers = {scheme: form.format(number) for scheme, form in GLOBAL_IDENTIFIERS.items()}
        self.first = chance.choice([None, *self.identifiers])
        # Without identifiers of one kind, only their volumes tell look-alikes apart.
        self.core = {"id": "1", "volume": str(number), "authors": ["Ada Roe"], "keywords": [self.mark, "spurious"]}
        self.fields = {}  # all that its records have said, the latest first

    def records(self):
        """A new version, whole or split into two records, and perhaps repeated."""
        chance = self.chance
        new = {
            "abstract": f"We describe a new way of indexing {chance.choice(WORDS)}.",
            "year": chance.randrange(1990, 2020),
        }
        new = dict(chance.sample(sorted(new.items()), chance.randint(0, 2)))
        self.fields |= new
        records = [self._record(part) for part in ([new] if chance.random() < 0.6 else [*map(dict, zip(new.items()))])]
        return (records or [self._record({})]) * chance.choice([1, 1, 2])

    def _record(self, fields):
        chance = self.chance
        schemes = [self.first, *chance.sample(sorted(self.identifiers), chance.randint(0, 2))]
        title = chance.choice([self.title, self.title.upper(), self.title.replace("Indexing", "Indexnig")])
        identifiers = {scheme: self.identifiers[scheme] for scheme in schemes if scheme}
        padding = " " * chance.choice([0, 0, 200_000])  # so that a paper's records fall into different pieces
        return {**self.core, "title": title, "identifiers": identifiers, "padding": padding, **fields}


def month(papers, chance):
    records = [record for paper in chance.sample(papers, chance.randint(3, len(papers))) for record in paper.records()]
    chance.shuffle(records)
    cut = chance.randint(1, len(records))
    return [some for some in (records[:cut], records[cut:]) if some]


@pytest.mark.parametrize(("seed", "door"), list(enumerate(["batch", "batch", *DOORS])))
def test_each_paper_keeps_its_iri_its_fields_and_its_decisions(tmp_path, annotator, seed, door):
    chance = random.Random(seed)
    papers, iris = [Paper(number, chance) for number in range(9)], {}
    with memory_store() as store:
        library = Library(store, annotator, tmp_path, door)
        for _ in range(4):
            names = chance.sample(["a.jsonl", "b.jsonl", "c.jsonl"], 2)
            files = [*map(library.file, names, month(papers, chance))]
            library.run(*files)
            assert door != "batch" or library.run(*files).annotated == 0
            marks = []
            for iri, stored in library.papers().items():
                (paper,) = [paper for paper in papers if paper.mark in stored["subject"]]
                marks.append(paper.mark)
                if paper.mark not in iris:
                    iris[paper.mark] = iri
                    library.reject(iri, "spurious")
                else:
                    assert iri == iris[paper.mark] and "spurious" not in stored["subject"]
                document = store.kept(iri).document
                assert {name: getattr(document, name) for name in paper.fields} == paper.fields
                assert document.identifiers.items() <= paper.identifiers.items()
            assert sorted(marks) == sorted(iris)


@pytest.mark.parametrize("seed", range(3))
def test_a_file_has_each_paper_once_with_all_its_fields(tmp_path, annotator, seed):
    chance = random.Random(seed)
    papers, records = [Paper(number, chance) for number in range(9)], []
    for _ in range(3):
        records += [record for some in month(papers, chance) for record in some]
        (tmp_path / "in.jsonl").write_text("\n".join(["not JSON, which keeps the parts", *map(json.dumps, records)]))
        run_batch([tmp_path / "in.jsonl"], annotator, to_file(tmp_path / "out.nt"), workers=1)
        graph = Graph().parse(tmp_path / "out.nt")
        years = [
            [str(year) for year in graph.objects(p, DCTERMS.issued)]
            for p in graph.subjects(RDF.type, DCTERMS.BibliographicResource)
        ]
        met = [paper for paper in papers if any(paper.mark in record["keywords"] for record in records)]
        assert sorted(years) == sorted([str(paper.fields["year"])] if "year" in paper.fields else [] for paper in met)
