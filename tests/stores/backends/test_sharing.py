"""Commands on a folder that another process has open."""

import json
import os
import subprocess
import sys
import threading
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest

from kw2rdf import search
from kw2rdf.errors import StoreError
from kw2rdf.stores import Decision, open_store
from kw2rdf.stores.backends.interface import insert
from kw2rdf.stores.backends.sharing.guest import GuestBackend
from kw2rdf.stores.errors import StoreLockedError
from tests.annotations import GRAPHS, SVM, annotation, paper
from tests.helpers import EXAMPLES, ROOT, invoke
from tests.stores.test_contract import content, fresh

RECORD = "10.5555/invented.101"


@pytest.fixture
def host(tmp_path):
    with open_store(tmp_path / "store", share=True) as store:
        yield store


def test_every_command_works_and_the_host_sees_it(host, tmp_path):
    folder = host.location
    assert "4 annotated" in invoke("annotate", EXAMPLES / "papers/records.jsonl", "--store", folder).stderr
    assert "4 unchanged" in invoke("annotate", EXAMPLES / "papers/records.jsonl", "--store", folder).stderr
    assert search(host, "linked data").total == 1
    assert host.changes_by_others
    invoke("enrich", EXAMPLES / "catalogue.ttl", "--store", folder)
    (tmp_path / "decisions.csv").write_text(f"paper,verdict,label\nhttps://doi.org/{RECORD},rejected,linked data\n")
    invoke("review", "import", folder, tmp_path / "decisions.csv")
    assert [decision.verdict for decision in host.decisions()] == ["rejected"]
    assert "rejected" in invoke("review", "export", folder).stdout
    assert "invented.103" in invoke("search", folder, "--title", "handwriting").stdout
    assert "ontolog" in invoke("query", folder, "SELECT (kw:keywords('Ontology matching') AS ?k) {}").stdout
    assert len(invoke("export", folder, "--format", "nquads").stdout.splitlines()) == len(content(host))
    invoke("vocab", "gaps", folder)
    papers = host.index.totals().papers
    invoke("remove", folder, RECORD)
    assert json.loads(invoke("report", folder, "--format", "json").stdout)["papers"] == papers - 1
    invoke("remove", folder, "--all", "--decisions")
    assert (content(host), host.index.iris()) == (set(), [])


def test_host_and_guest_take_turns_and_lose_nothing(host):
    many = [annotation(str(number), [f"topic {number}"]) for number in range(400)]
    host.replace(many[:1])
    with open_store(host.location) as guest:
        (importing := threading.Thread(target=guest.replace, args=[many])).start()
        seen = set()
        while importing.is_alive():
            host.decide([Decision(paper("0"), "accepted", SVM.iri)])
            seen.add(host.index.totals().papers)
        assert guest.decisions() == host.decisions()
    assert seen - {1, 400}, "the host had no turn during the import"
    assert fresh(*many) <= content(host)
    assert search(host, "computing").total == 400


def test_the_host_mends_what_a_killed_guest_leaves(host):
    code = f"""if True:
        import os
        from kw2rdf.stores import open_store
        from tests.annotations import *
        store = open_store({host.location!r})
        store.backend.flush = lambda: os._exit(9)
        store.replace([annotation("2", [], [GRAPHS])])"""
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, timeout=120).returncode == 9
    host.replace([annotation()])
    assert [hit.iri for hit in search(host, GRAPHS.label).hits] == [paper("2")]


def test_host_and_guests_share_one_index_again_after_it_was_deleted(host):
    host.replace([annotation("1")])
    (host.folder / "index.sqlite").unlink()
    code = "import sys; from kw2rdf import *; from tests.annotations import *; store = open_store(sys.argv[1]); "
    code += "store.replace([annotation(sys.argv[2])]); print(search(store, 'svm').total); store.close()"
    for number in (2, 4):
        printed = subprocess.check_output([sys.executable, "-c", code, host.location, str(number)], cwd=ROOT)
        host.replace([annotation(str(number + 1))])
        assert (int(printed), search(host, "svm").total) == (number, number + 1)


def test_only_a_guest_that_has_shown_that_it_may_write_can_write(host):
    _, port, _ = json.loads((host.folder / "host.json").read_text())
    with pytest.raises(AuthenticationError):
        Client(("127.0.0.1", port), authkey=b"a guess")
    reader = GuestBackend(host.folder.parent, writable=False)
    reader._call("prove")  # without having made the file
    with reader.turn(), pytest.raises(StoreError, match="may not be written"):
        reader.write([insert("<urn:g>", [("<urn:s>", "<urn:p>", "<urn:o>")])])
    reader.close()
    assert not host.ask("ASK { ?s ?p ?o }")


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="only root can become another user")
def test_another_user_may_do_what_the_folders_permissions_allow(tmp_path):
    code = """if True:
        import os, platformdirs, kw2rdf.stores.backends.sharing.guest, kw2rdf.stores.index.words
        from kw2rdf import open_store, search
        from kw2rdf.errors import StoreError
        with open_store("store", mode="read") as store:
            search(store, "svm")  # imports the rest now, as the other user may be unable to read the checkout
        os.setuid(65534)
        for mode in ("read", "write"):
            try:
                with open_store(f"/proc/self/cwd/store", mode=mode) as store:
                    print(search(store, "svm").total)
            except (StoreError, OSError) as error:
                print(error)"""
    tmp_path.chmod(0o755)
    with open_store(tmp_path / "store", share=True) as store:
        store.replace([annotation()])
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert printed.splitlines()[0] == "1"
    assert "Permission denied" in printed.splitlines()[1]


def test_a_second_host_is_refused_and_a_guest_is_told_when_the_host_stops(tmp_path):
    with open_store(tmp_path, share=True):
        with pytest.raises(StoreLockedError):
            open_store(tmp_path, share=True)
        guest = open_store(tmp_path)
    with guest, pytest.raises(StoreError, match="has stopped"):
        guest.replace([annotation()])
    open_store(tmp_path).close()
