import sqlite3
from contextlib import closing

import pytest

from kw2rdf.batch import run_batch, to_store
from kw2rdf.document import Document
from kw2rdf.errors import StoreError
from kw2rdf.identity.paper_version import PaperVersion, source_name
from kw2rdf.stores import open_store
from kw2rdf.stores.ledger import FileLedger

AWKWARD = 'A "title" with \\u0041, 100%, } and 𝒳\n'


def entry(number, **fields):
    return PaperVersion(f"urn:p:{number}", {}, [f"id {number}"], AWKWARD, "Roß", abstract=[], place=[])._replace(
        **fields
    )


def check_contract(ledger):
    assert ledger.find(["urn:p:1"]) == []
    ledger.record([entry(number, recipe="r") for number in range(250)])
    assert ledger.find(["id 7", "urn:p:7", "urn:other"]) == [entry(7)]
    ledger.finish([entry(7, recipe="r"), entry(9, recipe="r")])
    assert ledger.find(["id 7"]) == [entry(7, recipe="r")]
    ledger.record([entry(9, clues=["id nine"])])
    assert (ledger.find(["id 9"]), ledger.find(["id nine"])) == ([], [entry(9, clues=["id nine"])])
    ledger.erase(["urn:p:7", "id 8"])
    assert {found.iri for found in ledger.find(f"id {n}" for n in range(250))} == {
        f"urn:p:{n}" for n in range(250) if n not in (7, 9)
    }
    ledger.set_harvests({"a": "2020-01-31"})
    ledger.set_harvests({"b": "2021-01-31"})
    assert ledger.harvests() == {"b": "2021-01-31"}
    ledger.erase(None)
    assert (ledger.find(["urn:p:1"]), ledger.harvests()) == ([], None)


def test_the_ledger_of_an_embedded_store(store):
    check_contract(store.ledger)


def test_the_ledger_of_a_remote_store_is_in_that_store(server, annotator):
    def annotated():
        with open_store(server.url) as store:
            return run_batch([Document(title="Graph mining")], annotator, to_store(store)).annotated

    assert [annotated(), annotated()] == [1, 0]
    with open_store(server.url) as store:
        store.remove()
        check_contract(store.ledger)
    assert annotated() == 1


def test_a_graph_that_was_dropped_on_the_server_is_filled_again(server, annotator):
    for _ in range(2):
        with open_store(server.url) as store:
            assert run_batch([Document(title="Graph mining")], annotator, to_store(store)).annotated == 1
            server.update(f"CLEAR GRAPH <{store.graph}>")


def test_a_second_run_on_a_server_is_told(server, annotator):
    def while_running():
        with open_store(server.url) as other, pytest.raises(StoreError, match="another run"):
            run_batch([], annotator, to_store(other))
        yield Document(title="Graph mining")

    with open_store(server.url) as store:
        assert run_batch(while_running(), annotator, to_store(store)).annotated == 1


def test_a_ledger_is_given_no_login_or_token():
    one, other = (source_name(f"https://ada:secret@example.org/get?key=secret&n={n}") for n in (1, 2))
    assert one.startswith("https://example.org/get?") and "secret" not in one and one != other


def test_each_graph_has_its_own_entries(tmp_path):
    with closing(FileLedger(tmp_path / "ledger", "urn:a")) as a, closing(FileLedger(tmp_path / "ledger", "urn:b")) as b:
        a.record([entry(1)])
        assert b.find(["urn:p:1"]) == []
        b.erase(None)
        assert a.find(["urn:p:1"]) == [entry(1)]


def test_a_newer_or_damaged_ledger_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 99")
    (tmp_path / "damaged").write_text("not a database, though long enough to be read as one" * 9)
    for name, remedy in [("newer", "upgrade"), ("damaged", "delete it")]:
        with pytest.raises(StoreError, match=remedy):
            FileLedger(tmp_path / name, "urn:a").find(["urn:p:1"])
