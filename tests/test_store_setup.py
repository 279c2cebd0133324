"""A store remembers its models, vocabularies and settings."""

import json
import shutil

import pytest

from kw2rdf import open_store
from kw2rdf.store_setup import save_setup, stored_annotator
from tests.helpers import invoke
from tests.released import unpack

THESAURUS = "https://example.org/thesaurus/"
RECORDS = "papers/records.jsonl"
ONE = ("--workers", 1)


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(tmp_path))
    monkeypatch.setenv("KW2RDF_COMPANIONS", str(tmp_path / "companions"))
    return tmp_path


def triples(store):
    return sorted(invoke("export", store, "--format", "nquads").stdout.splitlines())


def test_later_runs_need_neither_the_options_nor_the_files(saved):
    options = ("--model", "cascade.kw2rdf", "--vocab", "thesaurus.ttl", "--top", 3, "--exclude", "SPARQL", *ONE)
    invoke("annotate", "papers", "--store", "all-at-once", *options)
    assert "warning" not in invoke("annotate", RECORDS, "--store", "library", *options).stderr
    assert "warning" not in invoke("annotate", RECORDS, "--store", "library", *options).stderr
    (saved / "cascade.kw2rdf").unlink()
    (saved / "thesaurus.ttl").unlink()
    invoke("backup", "library", "-o", "file")
    invoke("restore", "file", "moved")
    assert "3 annotated, 4 unchanged" in invoke("annotate", "papers", "--store", "moved", *ONE).stderr
    assert triples("moved") == triples("all-at-once")


def test_other_options_are_named_and_hold_for_one_run(saved):
    invoke("annotate", RECORDS, "--store", "library", "--vocab", "thesaurus.ttl", "--exclude", "Thesauri", "--top", 3)
    first = triples("library")
    (saved / "new.ttl").write_text((saved / "thesaurus.ttl").read_text().replace("Data mining", "Mining of data"))
    for options, named in [
        (("--vocab", "none"), f"the vocabulary {THESAURUS}"),
        (("--vocab", "new.ttl"), "another edition"),
        (("--threshold", 0.5), "--top 3"),
        (("--model", "kea.kw2rdf"), "the built-in models"),
    ]:
        assert named in invoke("annotate", RECORDS, "--store", "library", *options).stderr
    invoke("annotate", RECORDS, "--store", "library")
    assert triples("library") == first


def test_exclusions_follow_their_concepts_into_a_new_edition(saved):
    excluded = ("Ontologies", f"{THESAURUS}sparql", "Thesauri", "Metadata")
    options = (part for name in excluded for part in ("--exclude", name))
    invoke("annotate", RECORDS, "--store", "library", "--vocab", "thesaurus.ttl", *options)
    text = (saved / "thesaurus.ttl").read_text().replace('"Ontologies"', '"Formal models"')
    text = text.replace(":sparql", ":queries").replace(":thesauri", ":lists").replace('"Thesauri"', '"Lists"')
    successor = ":sparql a skos:Concept ; skos:prefLabel 'Old' ; owl:deprecated true ; dcterms:isReplacedBy :queries ."
    (saved / "new.ttl").write_text(text + successor)
    invoke("reindex", "library", "--vocab", "new.ttl")
    with open_store("library", mode="read") as store:
        assert stored_annotator(store).settings.exclude == (f"{THESAURUS}ontologies", excluded[1], "Metadata")


def test_a_lost_copy_is_asked_for_once(saved):
    command = ("annotate", RECORDS, "--store", "library")
    invoke(*command, "--vocab", "thesaurus.ttl", "--model", "kea.kw2rdf")
    next(saved.glob("library/kw2rdf/setup/*.kw2vocab")).unlink()
    assert "give --vocab once" in invoke(*command, status=2).stderr
    invoke(*command, "--vocab", "thesaurus.ttl")
    assert "4 unchanged" in invoke(*command).stderr


def test_models_for_two_languages_do_not_undo_each_other():
    mixed = ("annotate", "unseen-english.jsonl", "unseen-german.jsonl", "--store", "library", *ONE)
    invoke(*mixed, "--model", "kea.kw2rdf")
    assert "gains a model" in invoke(*mixed, "--model", "german.kw2rdf").stderr
    both = {line for line in triples("library") if "subject>" in line}
    for options in (("--model", "kea.kw2rdf"), ()):
        assert "warning" not in invoke(*mixed, *options).stderr
        assert {line for line in triples("library") if "subject>" in line} == both


def test_a_store_without_papers_takes_the_options_of_its_first_real_run():
    invoke("annotate", "typo.jsonl", "--store", "library", status=1)
    assert "warning" not in invoke("annotate", RECORDS, "--store", "library", "--vocab", "thesaurus.ttl").stderr
    assert "4 unchanged" in invoke("annotate", RECORDS, "--store", "library").stderr


def test_a_store_of_release_1_tells_cso_and_its_settings(saved):
    assert "warning" not in invoke("annotate", "papers", "--store", "cso-store", *ONE).stderr
    setup = json.loads((saved / "cso-store/kw2rdf/setup.json").read_text())
    assert (setup["vocabularies"], setup["models"], setup["settings"]["top"]) == (["cso"], [], 4)


def test_a_store_of_release_1_asks_once_for_any_other_vocabulary(caplog):
    before = triples("store")
    for command in (("annotate", RECORDS, "--store", "store"), ("review", "learn", "store"), ("serve", "store")):
        assert f"{THESAURUS}, and has no copy; give --vocab once" in invoke(*command, status=2).stderr
    assert triples("store") == before
    shutil.copytree("store", "other")
    invoke("annotate", RECORDS, "--store", "other", "--ignore-setup")
    invoke("annotate", RECORDS, "--store", "store", "--vocab", "thesaurus.ttl")
    with open_store("store", mode="read") as store:
        annotator = stored_annotator(store)
    assert (annotator.vocabulary.schemes, annotator.settings.detail) == ((THESAURUS,), "evidence")
    with open_store("other") as store:
        assert stored_annotator(store).vocabulary.schemes != (THESAURUS,)
        assert "the built-in defaults are used" in caplog.text
        save_setup(store, annotator)
    invoke("review", "learn", "other")


def test_a_servers_setup_is_in_its_companion_folder_until_the_server_is_emptied(server):
    url = server.url
    invoke("annotate", RECORDS, "--store", url, "--vocab", "thesaurus.ttl")
    assert "4 unchanged" in invoke("annotate", RECORDS, "--store", url).stderr
    shutil.move("companions", "aside")
    assert "give --vocab once" in invoke("annotate", RECORDS, "--store", url, status=2).stderr
    shutil.rmtree("companions", ignore_errors=True)
    shutil.move("aside", "companions")
    server.empty()
    invoke("annotate", RECORDS, "--store", url)
    assert THESAURUS not in "".join(triples(url))
