"""A new release of a thesaurus, or another vocabulary, for the papers of a store."""

import io
import json
from pathlib import Path

import pytest

from kw2rdf.errors import ModelError
from kw2rdf.rdf.local import keyword_iri
from kw2rdf.review.desk import Desk
from kw2rdf.review.learning.learner import load_corrector
from kw2rdf.stores import Decision, open_store
from kw2rdf.stores.history import LIBRARY, Change
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES, invoke

T, PAPER = "https://example.org/t/", "https://example.org/papers/1"
OLD = {"motorcar": "Motor cars", "wireless": "Wireless sets", "roads": "Highways", "trams": "Trams"}
OLD |= {"transport": "Transport and travel", "steam": "Steam engines"}
NEW = {"car": "Automobiles", "radio": "Radios", "roads": "Roads", "bus": "Buses", "tourism": "Tourism"}
NEW |= {"steam": "Steam engines"}
SUCCESSORS = {"motorcar": ["car"], "wireless": ["radio"], "transport": ["bus", "tourism"]}
RECORD = {"iri": PAPER, "title": "Radios and steam engines", "abstract": "Wireless sets and radios need steam engines."}
VERDICTS = dict.fromkeys(["motorcar", "roads", "trams", "transport"], "accepted") | {"wireless": "rejected"}


def thesaurus(name, labels, successors=()):
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", f"<{T}> a skos:ConceptScheme ."]
    lines += [f'<{T}{c}> a skos:Concept ; skos:inScheme <{T}> ; skos:prefLabel "{labels[c]}"@en .' for c in labels]
    for old in successors:
        lines += [f"<{T}{old}> <http://purl.org/dc/terms/isReplacedBy> <{T}{new}> ." for new in successors[old]]
    Path(name).write_text("\n".join(lines))


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thesaurus("old.ttl", OLD)
    thesaurus("new.ttl", {name: OLD[name] for name in SUCCESSORS} | NEW, SUCCESSORS)
    Path("paper.jsonl").write_text(json.dumps(RECORD))
    invoke("annotate", "paper.jsonl", "--store", "library", "--vocab", "old.ttl", "--top", 5)
    with open_store("library") as store:
        decisions = [Decision(PAPER, verdict, T + name, reviewer="Ada") for name, verdict in VERDICTS.items()]
        store.decide(decisions, map(Vocabulary.load("old.ttl").get, [T + name for name in VERDICTS]))


def state():
    """The labels of the paper's concepts, and the verdicts."""
    with open_store("library", mode="read") as store:
        rows = store.select(
            f"SELECT ?label {{ ?paper dcterms:subject [ skos:inScheme <{T}> ; skos:prefLabel ?label ] }}"
        )
        verdicts = {d.concept.removeprefix(T): (d.verdict, d.reviewer) for d in store.decisions()}
    return {row["label"].value for row in rows}, verdicts


def triples():
    with open_store("library", mode="read") as store:
        store.export(file := io.BytesIO(), "nt")
    return set(file.getvalue().decode().splitlines())


@pytest.mark.parametrize("command", ["reindex library", "annotate paper.jsonl --store library"])
def test_decisions_follow_successors_and_labels_are_renewed(command):
    invoke(*command.split(), "--vocab", "new.ttl")
    labels, verdicts = state()
    assert labels == {"Automobiles", "Roads", "Steam engines", "Trams", "Transport and travel"}
    accepted = dict.fromkeys(["car", "roads", "trams", "transport"], ("accepted", "Ada"))
    assert verdicts == accepted | {"radio": ("rejected", "Ada")}


def test_decisions_without_a_concept_are_listed_and_the_release_becomes_the_set_up():
    Path("paper.jsonl").rename("moved.jsonl")
    listed = invoke("reindex", "library", "--vocab", "new.ttl").stdout
    assert sorted(line.split()[-1] for line in listed.splitlines() if PAPER in line) == [T + "trams", T + "transport"]
    Path("new.ttl").unlink()
    assert invoke("reindex", "library").stderr.startswith("0 annotated, 1 unchanged")
    assert invoke("annotate", "moved.jsonl", "--store", "library").stderr.startswith("0 annotated, 1 unchanged")


@pytest.mark.parametrize("command", ["reindex library", "annotate paper.jsonl --store library"])
def test_a_dry_run_shows_exactly_what_the_run_then_changes(command):
    before, arguments = triples(), [*command.split(), "--vocab", "new.ttl"]
    shown = invoke(*arguments, "--dry-run")
    assert triples() == before and "2 decisions would move" in shown.stderr
    invoke(*arguments)
    changes = {f"- {line}" for line in before - triples()} | {f"+ {line}" for line in triples() - before}
    assert {line for line in shown.stdout.splitlines() if line[:2] in ("+ ", "- ")} == {
        line for line in changes if "/subject> " in line
    }


def test_a_dry_run_makes_no_store():
    assert "+ <" in invoke("annotate", "paper.jsonl", "--vocab", "none", "--store", "new", "--dry-run").stdout
    assert not Path("new").exists()


def test_another_vocabulary_takes_the_place_of_the_set_ups():
    result = invoke("reindex", "library", "--vocab", EXAMPLES / "thesaurus.ttl")
    assert state()[0] == {"Motor cars", "Highways", "Trams", "Transport and travel"}, "only the accepted ones"
    assert result.stdout.count(PAPER) == 5


def test_a_block_covers_the_successor():
    with open_store("library") as store:
        store.undo([Decision(PAPER, "rejected", T + "wireless")])
        store.record([Change(LIBRARY, "blocked", T + "wireless")])
    invoke("reindex", "library", "--vocab", "new.ttl")
    assert "Radios" not in state()[0]
    with open_store("library") as store:
        store.record([Change(LIBRARY, "unblocked", T + "radio")])
    invoke("annotate", "paper.jsonl", "--store", "library")
    assert "Radios" in state()[0], "until that is unblocked"


def test_a_remote_store_follows_a_release_while_it_is_reviewed(oxigraph_server, monkeypatch, tmp_path):
    monkeypatch.setenv("KW2RDF_COMPANIONS", str(tmp_path / "companions"))
    monkeypatch.setattr("kw2rdf.review.live_store._TRUSTED_SECONDS", 1e-6)
    url = oxigraph_server.url
    invoke("annotate", "paper.jsonl", "--store", url, "--vocab", "old.ttl", "--top", 5)
    with open_store(url) as store:
        desk = Desk(store)
        desk.decide(PAPER, T + "wireless", "rejected", "Ada")
        desk.block(T + "motorcar", "Ada")
        invoke("reindex", url, "--vocab", "new.ttl")
        assert desk.paper(PAPER).heading(T + "radio").verdict == "rejected" and T + "car" in desk.blocked
    assert T + "radio" in load_corrector(url).concepts.counts
    invoke("annotate", "paper.jsonl", "--store", url, "--corrector", url)
    monkeypatch.setenv("KW2RDF_COMPANIONS", str(tmp_path / "of another user"))
    assert "has no texts" in invoke("backup", url, "-o", "backup.zip").stderr


def test_a_librarys_own_resources_are_not_described():
    Path("own.ttl").write_text('<urn:own:1> <http://purl.org/dc/terms/title> "Radios in buses" .')
    invoke("enrich", "own.ttl", "--store", "library")
    assert invoke("reindex", "library", "--vocab", "new.ttl").stderr.startswith("2 annotated")
    own = [line for line in triples() if line.startswith("<urn:own:1>")]
    assert any(f"{T}bus" in line for line in own) and not any("/title>" in line for line in own)


def test_papers_without_a_kept_text_are_named():
    for path in Path("library").rglob("papers.sqlite*"):
        path.unlink()
    before = state()
    assert PAPER in invoke("reindex", "library", "--vocab", "new.ttl", status=1).stderr
    assert state() == before, "the rejected concept does not come back"


def test_a_rejection_holds_with_the_older_release_too():
    for _ in range(2):
        invoke("annotate", "paper.jsonl", "--store", "library", "--vocab", "new.ttl")
        labels, verdicts = state()
        assert "Radios" not in labels and "wireless" not in verdicts
        invoke("annotate", "paper.jsonl", "--store", "library")
        labels, verdicts = state()
        assert "Wireless sets" not in labels and verdicts["wireless"] == verdicts["radio"] == ("rejected", "Ada")


@pytest.mark.parametrize("command", ["reindex library", "annotate paper.jsonl --store library"])
def test_lessons_follow_their_decisions(command):
    invoke("review", "learn", "library")
    invoke(*command.split(), "--vocab", "new.ttl")
    learnt = load_corrector("library").concepts.counts
    assert T + "radio" in learnt and T + "wireless" not in learnt
    invoke("remove", "library", PAPER, "--decisions")
    with pytest.raises(ModelError, match="nothing has been learnt"):
        load_corrector("library")


def test_a_graph_without_papers_does_not_change_the_set_up():
    result = invoke("reindex", "library", "--graph", "urn:mistyped", "--vocab", "none", status=2)
    assert "--graph" in result.stderr
    assert invoke("reindex", "library").stderr.startswith("0 annotated, 1 unchanged")


def test_a_correction_outlives_a_run_with_other_settings_but_not_a_changed_record():
    def title_after(*options):
        invoke("annotate", "paper.jsonl", "--store", "library", *options)
        with open_store("library", mode="read") as store:
            return store.kept_document(PAPER).title

    with open_store("library") as store:
        Desk(store).correct(PAPER, title="Mended")
    assert title_after("--top", 2) == title_after("--vocab", "new.ttl") == title_after() == "Mended"
    Path("paper.jsonl").write_text(json.dumps(RECORD | {"year": 1920}))
    assert title_after() == RECORD["title"]


def test_hidden_keywords_of_the_author_come_back():
    Path("paper.jsonl").write_text(json.dumps(RECORD | {"keywords": ["valves"]}))
    invoke("annotate", "paper.jsonl", "--store", "library", "--no-author-keywords")
    assert not any('"valves"' in line for line in triples())
    invoke("reindex", "library")
    assert any('"valves"' in line for line in triples())


@pytest.mark.parametrize(("language", "options"), [("", ()), ("fr", ("--base", "https://example.org/"))])
def test_decisions_on_keywords_follow_their_language_and_the_base(language, options):
    record = {
        "iri": "urn:fr",
        "language": "fr",
        "title": "Les chevaux et les canaux",
        "keywords": ["chevaux", "canaux"],
    }
    Path("fr.jsonl").write_text(json.dumps(record))
    invoke("annotate", "fr.jsonl", "--store", "library")
    verdicts = {"chevaux": "accepted", "canaux": "rejected"}
    with open_store("library") as store:  # release 1 gave no language to a keyword that was not English
        store.decide(Decision("urn:fr", v, keyword_iri(k, language), k, language, "Ada") for k, v in verdicts.items())
    invoke("reindex", "library", "--force", *options)
    with open_store("library", mode="read") as store:
        (paper,) = store.index.get(["urn:fr"])
    headings = [one for one in paper.headings if one.label.startswith(("cheva", "cana")) and " " not in one.label]
    assert sorted((one.verdict, one.added, one.decision.reviewer) for one in headings) == [
        ("accepted", False, "Ada"),
        ("rejected", False, "Ada"),
    ]
