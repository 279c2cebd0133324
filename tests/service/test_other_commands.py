import pyoxigraph
import requests

from kw2rdf.stores import open_store
from tests.helpers import EXAMPLES, invoke
from tests.review.library import PAPER, annotations
from tests.service.process import server

RECORDS = EXAMPLES / "papers" / "records.jsonl"


def quads(store):
    return sorted(invoke("export", store, "--format", "nquads").stdout.splitlines())


def test_other_commands_work_beside_the_server_and_a_kill_loses_no_decision(tmp_path):
    pyoxigraph.Store(tmp_path).load(path=EXAMPLES / "thesaurus.ttl")
    with open_store(tmp_path) as store:
        store.replace(annotations()[:1])
    before = quads(tmp_path)

    with server(tmp_path, "--vocab", "none") as url:
        assert quads(f"{url}/sparql") == before
        assert "stop it" in invoke("annotate", RECORDS, "--store", f"{url}/sparql", status=1).stderr
        invoke("annotate", RECORDS, "--store", tmp_path, "--vocab", "none")
        (tmp_path / "d.csv").write_text(f"paper,label,verdict\n{PAPER},shelf marks,rejected\n")
        invoke("review", "import", tmp_path, tmp_path / "d.csv", "--reviewer", "Ann", "--vocab", "none")
        health = requests.get(f"{url}/health", timeout=60).json()
        assert (health["papers"], health["learnt_from"]) == (5, 1)
        decision = {"paper": PAPER, "subject": "atlases", "verdict": "accepted", "reviewer": "Bob"}
        assert requests.post(f"{url}/decisions", json=decision, timeout=60).ok

    with open_store(tmp_path, mode="read") as store:  # the server was killed
        assert [decision.reviewer for decision in store.decisions()] == ["Ann", "Bob"]
