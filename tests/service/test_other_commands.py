import pyoxigraph

from kw2rdf.stores import open_store
from tests.helpers import EXAMPLES, invoke
from tests.review.library import annotations
from tests.service.process import server

RECORDS = EXAMPLES / "papers" / "records.jsonl"


def quads(store):
    return sorted(invoke("export", store, "--format", "nquads").stdout.splitlines())


def test_other_commands_read_through_the_server_or_say_what_to_do(tmp_path):
    pyoxigraph.Store(tmp_path).load(path=EXAMPLES / "thesaurus.ttl")
    with open_store(tmp_path) as store:
        store.replace(annotations()[:1])
    before = quads(tmp_path)

    with server(tmp_path, "--vocab", "none") as url:
        assert quads(f"{url}/sparql") == before
        assert f"{url}/sparql" in invoke("annotate", RECORDS, "--store", tmp_path, status=1).stderr
        assert "stop it" in invoke("annotate", RECORDS, "--store", f"{url}/sparql", status=1).stderr
