"""Stores, ledgers, parts, lessons and models that release 1 saved still open, whole."""

import csv
import gzip
import io
import json

import pytest

from kw2rdf import load_corrector, open_store
from tests.helpers import invoke
from tests.released import unpack

THESAURUS = "https://example.org/thesaurus/"
REVIEWED = "https://doi.org/10.5555/invented.101"
VOCABULARY = ("--vocab", "thesaurus.ttl")


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(tmp_path))
    return tmp_path


def papers_in(lines):
    return sorted(line.split()[0] for line in lines if "/BibliographicResource>" in line)


def stored_lines():
    return invoke("export", "store", "--format", "nquads").stdout.splitlines()


def decisions_in(text):
    columns = ("paper", "verdict", "concept", "keyword", "reviewer", "time")
    return sorted(tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


@pytest.mark.parametrize("mode", ["read", "write"])
def test_a_store_keeps_its_triples_texts_and_decisions(saved, mode):
    expected = (saved / "expected/store.nq").read_text(encoding="utf-8").splitlines()
    with open_store("store", mode=mode) as store:
        assert len(papers_in(expected)) == 7
        for paper in papers_in(expected):
            kept = store.kept(paper[1:-1])
            assert kept.document.abstract
            assert any(keyword.evidence for keyword in kept.keywords)
    assert set(expected) <= set(stored_lines())
    decisions = decisions_in((saved / "expected/decisions.csv").read_text(encoding="utf-8"))
    assert len(decisions) == 5
    assert decisions_in(invoke("review", "export", "store").stdout) == decisions


def test_a_stores_ledger_knows_its_papers():
    with open_store("store", mode="read") as store:
        assert store.find_paper("10.5555/invented.101") == REVIEWED


def test_a_rerun_into_a_store_keeps_the_iris_and_the_decisions():
    before = papers_in(stored_lines())
    invoke("annotate", "papers", "--store", "store", "--top", 10, *VOCABULARY, "--workers", 1)
    lines = stored_lines()
    assert papers_in(lines) == before
    subjects = {
        line.split()[2] for line in lines if line.startswith(f"<{REVIEWED}> <http://purl.org/dc/terms/subject>")
    }
    assert f"<{THESAURUS}linked-data>" in subjects
    assert f"<{THESAURUS}sparql>" not in subjects


def test_a_store_is_migrated_whole_by_its_first_writer(saved):
    def state():
        answers = (("report", "store", "--format", "json"), ("search", "store", "semantic web"))
        return [invoke(*question).stdout for question in answers], stored_lines()

    before = state()
    assert json.loads(before[0][0])["review"]["decisions"] == 5
    assert REVIEWED in before[0][1]
    assert (saved / "store/kw2rdf/format").read_text() == "1\n"
    invoke("review", "import", "store", "expected/decisions.csv", *VOCABULARY)
    assert (saved / "store/kw2rdf/format").read_text() == "2\n"
    assert {"index.sqlite", "setup.json"} <= {path.name for path in saved.glob("store/kw2rdf/*")}
    assert state() == before
    assert load_corrector("store").fingerprint
    (saved / "thesaurus.ttl").unlink()
    invoke("reindex", "store", "--workers", 1)
    assert papers_in(stored_lines()) == papers_in(before[1])
    assert len(decisions_in(invoke("review", "export", "store").stdout)) == 5


def test_lessons_still_correct_scores():
    assert load_corrector("store").fingerprint
    command = ("annotate", "papers/records.jsonl", *VOCABULARY, "--format", "jsonl", "--top", 10)
    assert invoke(*command, "--corrector", "store").stdout != invoke(*command).stdout


def test_a_files_ledger_guards_the_file_and_serves_a_rerun(saved):
    def lines():
        return gzip.decompress((saved / "titles.nt.gz").read_bytes()).decode().splitlines()

    before, records = lines(), (saved / "titles.jsonl").read_text()
    command = ("annotate", "titles.jsonl", "-o", "titles.nt.gz", "--detail", "subjects", *VOCABULARY, "--workers", 1)
    (saved / "titles.jsonl").write_text(records[:1010])
    invoke(*command, status=1)
    assert lines() == before
    (saved / "titles.jsonl").write_text(records)
    invoke(*command)
    assert len(papers_in(lines())) == 1000


def test_parts_serve_a_rerun(saved):
    def papers():
        parts = (gzip.decompress(part.read_bytes()).decode() for part in saved.glob("parts/*.nq.gz"))
        return papers_in(line for part in parts for line in part.splitlines())

    before = papers()
    invoke("annotate", "papers", "--parts", "parts", *VOCABULARY, "--workers", 1)
    assert len(papers()) == len(before) == 7


@pytest.mark.parametrize("name", ["cascade", "wu", "kea", "chains", "german"])
def test_a_model_scores_as_it_did(saved, name):
    def scores(text):
        return [
            (
                [(k["text"].lower(), k["score"]) for k in result["keywords"]],
                [(c["iri"], c["score"]) for c in result["concepts"]],
            )
            for result in map(json.loads, text.splitlines())
        ]

    papers = "unseen-german.jsonl" if name == "german" else "unseen-english.jsonl"
    options = ("--vocab", "thesaurus.ttl" if name == "cascade" else "none", "--top", 5, "--no-author-keywords")
    printed = invoke("annotate", papers, "--model", f"{name}.kw2rdf", *options, "--format", "jsonl").stdout
    assert scores(printed) == scores((saved / f"expected/{name}.jsonl").read_text(encoding="utf-8"))
