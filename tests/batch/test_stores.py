from dataclasses import replace

import pytest

from kw2rdf.batch import run_batch, to_store
from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.readers import ReadOptions
from kw2rdf.stores import open_store
from tests.batch.helpers import exported, lines, record, write
from tests.helpers import EXAMPLES
from tests.readers.papers.grobid_stand_in import TEI, stand_in
from tests.stores.test_contract import Interrupted, interrupt_after

A = Document(iri="https://example.org/1", title="Lexical chains for digital libraries")
B = replace(A, title="Query optimisation with genetic algorithms")


def into(store, inputs, annotator, **options):
    return run_batch(inputs, annotator, to_store(store), workers=1, **options)


def test_a_rerun_does_only_the_new_records(store, dump, annotator):
    assert into(store, [dump], annotator).annotated == 140
    write(dump, map(record, [*range(60), 777, *range(60, 140)]))
    summary = into(store, [dump], annotator)
    assert (summary.annotated, summary.unchanged) == (1, 140)


def test_a_paper_that_changes_back_is_done_again(store, annotator):
    into(store, [A], annotator)
    first = lines(exported(store))
    assert [into(store, [version], annotator).annotated for version in (B, A, A)] == [1, 1, 0]
    assert lines(exported(store)) >= first
    assert B.title.encode() not in exported(store)


def test_work_done_past_the_ledger_is_noticed(store, annotator):
    into(store, [A], annotator)
    store.replace([annotator.annotate(B)])
    assert into(store, [A], annotator).annotated == 1
    store.remove([A.iri])
    assert into(store, [A], annotator).annotated == 1


def test_an_unchanged_pdf_is_not_parsed_again(store, annotator, monkeypatch):
    pdf = EXAMPLES / "papers" / "digital-libraries.pdf"
    into(store, [pdf], annotator)
    monkeypatch.delattr("kw2rdf.batch.task.read_source")
    assert into(store, [pdf], annotator).unchanged == 1


def test_a_poorer_text_replaces_a_richer_one_only_by_force(store, annotator):
    into(store, [replace(A, abstract="We index theses with support vector machines.")], annotator)
    assert into(store, [A], annotator).kept == 1
    assert b"support vector" in exported(store)
    assert into(store, [A], annotator, force=True).annotated == 1
    assert b"support vector" not in b"".join(line for line in lines(exported(store)) if A.iri.encode() in line)


@pytest.mark.parametrize("between", [0, 30])
def test_the_later_of_two_versions_wins_in_every_run(store, tmp_path, annotator, between):
    source = write(tmp_path / "in.jsonl", [record(0, year=1998), *map(record, range(1, between)), record(0, year=1999)])
    for _ in range(2):
        into(store, [source], annotator)
        assert b'"1999"' in exported(store)
        assert b'"1998"' not in exported(store)
    assert into(store, [source], annotator).annotated == 0
    write(source, [record(0, year=1998)])
    assert into(store, [source], annotator).annotated == 1
    assert b'"1999"' not in exported(store)


def test_only_pending_records_are_completed(store, annotator):
    asked = []

    def complete(document):
        asked.append(document.title)
        return replace(document, text="Decision trees.") if document.iri else Failure("x", "no full text")

    for _ in range(2):
        assert into(store, [A, Document(title="Unlinked")], annotator, complete=complete).failed == 1
    assert asked == [A.title, "Unlinked", "Unlinked"]


def test_a_rerun_asks_grobid_only_about_what_it_failed_on(store, tmp_path, annotator, monkeypatch):
    pdf = (EXAMPLES / "papers" / "digital-libraries.pdf").read_bytes()
    for name in ("one", "two"):
        (tmp_path / f"{name}.pdf").write_bytes(pdf + f"% {name}".encode())
    with stand_in(lambda sent: (500, b"[GENERAL]") if sent.endswith(b"two") else (200, TEI)) as server:
        for run in ("first", "second"):
            monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / run))  # so that only the ledger remembers
            server.requests.clear()
            run_batch(
                sorted(tmp_path.glob("*.pdf")), annotator, to_store(store), reading=ReadOptions(grobid=server.url)
            )
    assert {request["input"][-3:] for request in server.requests} == {b"two"}


def test_two_versions_give_the_same_triples_whenever_the_store_is_written(tmp_path, annotator, monkeypatch):
    source = write(tmp_path / "in.jsonl", [record(0, year=1998), *map(record, range(1, 20)), record(0)])
    results = []
    for seconds in (0, 1000):
        monkeypatch.setattr("kw2rdf.batch.destinations.store_writer._HOLD_SECONDS", seconds)
        with open_store(tmp_path / str(seconds)) as store:
            into(store, [source], annotator)
            results.append(lines(exported(store)))
    assert results[0] == results[1]


@pytest.mark.parametrize("triples", [0, 25])
def test_a_write_that_fails_in_the_background_ends_the_run_and_is_made_up_for(tmp_path, dump, annotator, triples):
    with open_store(tmp_path / "whole") as whole, open_store(tmp_path / "cut") as cut:
        into(whole, [dump], annotator)
        cut.backend.batch_triples = 50
        interrupt_after(cut, triples)
        with pytest.raises(Interrupted):
            into(cut, [dump], annotator)
        into(cut, [dump], annotator)
        assert lines(exported(cut)) == lines(exported(whole))
        assert cut.index.papers() == whole.index.papers()
