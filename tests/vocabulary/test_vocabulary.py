import os
import pickle
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.errors import VocabularyError
from kw2rdf.language import analyser_for
from kw2rdf.support.archive import load_archive
from kw2rdf.vocabulary import Vocabulary, loading
from kw2rdf.vocabulary.compiling import compile_listing
from kw2rdf.vocabulary.listing import Label, LabelKind, ListedConcept, Listing
from kw2rdf.vocabulary.matching.variants import variants
from kw2rdf.vocabulary.thesaurus import FORMAT, Thesaurus
from scripts import build_cso
from tests.helpers import EXAMPLES

EX = "https://example.org/thesaurus/"


@pytest.fixture(scope="module")
def example():
    return Vocabulary.load(EXAMPLES / "thesaurus.ttl")


def names(concepts):
    return [concept.iri.removeprefix(EX) for concept in concepts]


def same(parts, others):
    return parts.keys() == others.keys() and all(
        part.settings == others[name].settings
        and {key: array.tobytes() for key, array in part.arrays.items()}
        == {key: array.tobytes() for key, array in others[name].arrays.items()}
        for name, part in parts.items()
    )


def test_looking_up(example):
    assert names(example.find("DIGITAL library")) == ["digital-libraries"]
    assert names(example.find("kernel")) == ["kernel-functions", "operating-system-kernels"]
    assert names([example.get(EX + "electronic-libraries")]) == ["digital-libraries"]
    assert names(example.ancestors(EX + "classification")) == [
        "machine-learning",
        "artificial-intelligence",
        "computing",
    ]
    assert names(example.narrower(EX + "cataloguing")) == ["subject-indexing"]
    assert (example.find(""), example.get(EX + "nothing"), EX + "sparql" in example) == ([], None, True)


def test_completing_and_searching(example):
    assert names(example.complete("Data", 3)) == ["databases", "data-mining", "linked-data"]
    assert example.complete("ata") == example.complete(" ") == []
    assert example.search("svm")[0] == (example.get(EX + "support-vector-machines"), 1)
    concept, score = example.search("suport vector machine")[0]
    assert concept.label == "Support vector machines" and 0.8 < score < 1


def test_several_at_once(example):
    both = pickle.loads(pickle.dumps(Vocabulary.load("cso", EXAMPLES / "thesaurus.ttl", "none", "cso")))
    assert both.schemes == ("https://cso.kmi.open.ac.uk/topics/", EX)
    assert len(both.find("data mining")) == 2
    assert not Vocabulary.load("none")


@pytest.mark.parametrize(
    ("name", "message"), [("nowhere.ttl", "does not exist"), ("stw", "vocab fetch stw"), (".", "one file")]
)
def test_a_missing_vocabulary(name, message):
    with pytest.raises(VocabularyError, match=message):
        Vocabulary.load(name)


def test_the_cache_goes_by_content_and_mends_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / "cache"))
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("maps\n")
        Vocabulary.load(tmp_path / name)
    [cached] = (tmp_path / "cache").rglob("*.compiled")
    written = cached.stat().st_ino
    assert Vocabulary.load(tmp_path / "a.txt").find("map") and cached.stat().st_ino == written
    cached.write_bytes(cached.read_bytes()[:500])
    assert Vocabulary.load(tmp_path / "a.txt").find("map")
    (tmp_path / "a.txt").write_text("mops\n")
    assert Vocabulary.load(tmp_path / "a.txt").find("mop")


def test_a_cache_that_cannot_be_written_is_only_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("KW2RDF_CACHE", str(Path(os.devnull) / "cache"))
    assert len(Vocabulary.load(EXAMPLES / "thesaurus.ttl")) == 31
    assert "KW2RDF_CACHE" in caplog.text


def test_the_shipped_cso_is_compiled_from_its_table():
    shipped = load_archive(loading.CSO_COMPILED, loading.KIND, FORMAT)
    fresh = build_cso.compiled()
    assert same(shipped, fresh), "run: python scripts/build_cso.py"


@pytest.mark.parametrize(
    ("label", "wanted"),
    [
        ("Libraries, Digital", "digital libraries"),
        ("security of data", "data security"),
        ("Java (island)", "java"),
        ("point spread function (psf)", "psf"),
        ("Adh (alcohol dehydrogenase)", "alcohol dehydrogenase"),
        ("colour quantisation", "color quantization"),
        ("behavior modeling", "behaviour modelling"),
        ("Haemoglobin", "hemoglobin"),
        ("micro-blogs", "microblogs"),
        ("multiagent systems", "multi agent systems"),
    ],
)
def test_variants(label, wanted):
    assert wanted in {variant.text.lower() for variant in variants(label, analyser_for("en"))}


@given(
    st.lists(st.tuples(st.text(max_size=12), st.lists(st.integers(0, 7), max_size=3)), max_size=8),
    st.integers(0, 99),
)
def test_any_labels_and_links_compile_the_same_in_any_order(rows, seed):
    def compiled(numbered):
        entries = {
            f"{EX}{number}": ListedConcept([Label(LabelKind.PREFERRED, text)], [f"{EX}{parent}" for parent in parents])
            for number, (text, parents) in numbered
        }
        return {"tables": compile_listing(Listing(entries), "test")}

    numbered = list(enumerate([("maps", [1]), *rows]))
    parts = compiled(numbered)
    assert same(parts, compiled(random.Random(seed).sample(numbered, len(numbered))))
    thesaurus = Thesaurus("test", parts["tables"])
    assert 0 in thesaurus.find("Map")
    assert all(concept not in ancestors for concept, ancestors in map(thesaurus.lineage, range(len(thesaurus))))
