import json
import threading
import zipfile
from itertools import count

import pyoxigraph
import pytest

from kw2rdf import load_corrector, search
from kw2rdf.stores import Decision, open_store
from kw2rdf.stores.backup import backup, restore
from tests.annotations import SVM, annotation, paper
from tests.helpers import invoke
from tests.released import unpack
from tests.stores.test_contract import content


def everything(location):
    with open_store(location, mode="read") as store:
        papers = store.index.iris()
        return content(store), store.decisions(), list(store.index.get(papers)), list(map(store.kept, papers))


def test_a_store_of_release_1_comes_back_whole(tmp_path):
    store, copy, file = unpack(tmp_path) / "store", tmp_path / "copy", tmp_path / "backups/monday.zip"
    pyoxigraph.Store(store).load('<urn:theirs> <urn:note> [ <urn:text> "ours too" ] .', pyoxigraph.RdfFormat.TURTLE)
    invoke("backup", store, "-o", file)
    assert "Restored 7 papers" in invoke("restore", file, copy).stderr
    assert everything(copy) == everything(store)
    assert load_corrector(copy).fingerprint == load_corrector(store).fingerprint
    assert invoke("query", copy, "ASK { <urn:theirs> <urn:note>/<urn:text> 'ours too' }").stdout == "true\n"
    assert list(file.parent.iterdir()) == [file]
    assert "is not empty" in invoke("restore", file, copy, status=1).stderr
    assert "would lie in the store" in invoke("backup", store, "-o", store / "CURRENT2", status=2).stderr


def test_an_empty_store_does_not_replace_a_backup(tmp_path):
    open_store(tmp_path / "empty").close()
    (file := tmp_path / "good.zip").write_text("good")
    assert "stays as it is" in invoke("backup", tmp_path / "empty", "-o", file, status=1).stderr
    assert file.read_text() == "good"
    invoke("backup", tmp_path / "empty", "-o", "-", status=2)
    assert "no file" in invoke("restore", tmp_path / "typo.zip", tmp_path / "copy", status=1).stderr


def test_a_backup_under_load_shows_one_moment(tmp_path):
    def work():
        for number in map(str, count()):
            if done.is_set():
                return
            store.replace([annotation(number)])
            store.decide([Decision(paper(number), "rejected", SVM.iri)])

    done = threading.Event()
    with open_store(tmp_path / "store", share=True) as store:
        store.replace([annotation("first")])
        (worker := threading.Thread(target=work)).start()
        try:
            for number in range(3):
                backup(tmp_path / "store", tmp_path / f"{number}.zip")
        finally:
            done.set()
            worker.join()
    for number in range(3):
        papers = restore(tmp_path / f"{number}.zip", tmp_path / str(number))
        with open_store(tmp_path / str(number), mode="read") as copy:
            assert all(map(copy.kept, copy.index.iris()))
            assert not copy.kept(paper(str(papers - 1)))
            assert search(copy, SVM.iri).total == papers - len(copy.decisions()) <= 2


def test_a_servers_backup_goes_to_a_folder_or_back_to_the_server(server, tmp_path, monkeypatch):
    monkeypatch.setenv("KW2RDF_COMPANIONS", str(tmp_path / "before"))
    server.load("<urn:theirs> <urn:note> 'not ours' .")
    with open_store(server.url, graph="urn:chosen") as store:
        store.replace([annotation(detail="evidence")])
        store.decide([Decision(paper(), "rejected", SVM.iri, reviewer="Ada")])
    before = everything(server.url)
    invoke("backup", server.url, "-o", tmp_path / "file")
    invoke("restore", tmp_path / "file", tmp_path / "folder")
    assert everything(tmp_path / "folder") == before
    assert "replaces nothing" in invoke("restore", tmp_path / "file", server.url, status=1).stderr
    server.empty()
    monkeypatch.setenv("KW2RDF_COMPANIONS", str(tmp_path / "after"))
    invoke("restore", tmp_path / "file", server.url)
    assert everything(server.url) == before


@pytest.mark.parametrize(
    ("fault", "message"),
    [("cut", "damaged"), ("changed", "damaged"), ("later", "upgrade kw2rdf"), ("outside", "outside the store")],
)
def test_a_bad_file_is_refused_and_leaves_nothing(tmp_path, fault, message):
    with open_store(tmp_path / "store") as store:
        store.replace([annotation()])
    backup(tmp_path / "store", file := tmp_path / "file.zip")
    data = file.read_bytes()
    if fault in ("cut", "changed"):
        file.write_bytes(data[:-200] if fault == "cut" else data[:400] + b"noise" + data[405:])
    elif fault == "outside":
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr("kw2rdf/../../../stray", "")
    else:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("backup.json", json.dumps({"format": 2, "release": "9"}))
    assert message in invoke("restore", file, tmp_path / "copy", status=1).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file.zip", "store"]
