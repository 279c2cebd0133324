"""The expected chains are worked out from WordNet's entries."""

import csv
import io
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kw2rdf.document import Document
from kw2rdf.keywords.published.chains import components as building
from kw2rdf.keywords.published.chains.growing import Grower
from kw2rdf.keywords.published.chains.wordnet import wordnet
from kw2rdf.keywords.published.chains.words import lexical_chains, look_up, read_words
from kw2rdf.language.batch import Batch
from tests.helpers import invoke


def chains(text):
    return [(chain.score, chain.words) for chain in lexical_chains(Document(text=text))]


def words_of(text):
    return read_words(Batch([Document(text=text)]))[0]


@pytest.mark.parametrize(
    ("word", "base"),
    [("Birds", "bird"), ("mice", "mouse"), ("computed", "compute"), ("queries", "query"), ("SPARQLs", "sparql")],
)
def test_base_forms(word, base):
    assert look_up(word).base == base


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A bird and the birds.", [(10, {"bird": 2})]),
        ("The car is an automobile.", [(10, {"car": 1, "automobile": 1})]),
        ("The victory and the defeat.", [(7, {"victory": 1, "defeat": 1})]),
        ("The poodle is a dog.", [(4, {"poodle": 1, "dog": 1})]),
        ("The poodle is an automobile.", []),
        ("The the the. Sparql and sparql.", []),
        ("Car, car, automobile, jeep.", [(10 + 2 * 10 + 3 * 4, {"car": 2, "automobile": 1, "jeep": 1})]),
        ("Poodle, car, dog, automobile.", [(10, {"car": 1, "automobile": 1}), (4, {"poodle": 1, "dog": 1})]),
    ],
)
def test_chains_of_short_texts(text, expected):
    assert chains(text) == expected


def test_the_window_is_80_words_with_stop_words_and_without_punctuation():
    assert chains("car " + "the, " * 79 + "automobile") == [(10, {"car": 1, "automobile": 1})]
    assert chains("car " + "the, " * 80 + "automobile") == []


def test_later_words_decide_the_sense_of_an_earlier_one():
    # A mouse is a rodent, or a black eye, but not both. Each rodent adds 4, and the synonym "shiner" 10.
    assert chains("mouse rodent") == [(4, {"mouse": 1, "rodent": 1})]
    assert chains("mouse rodent shiner") == [(10, {"mouse": 1, "shiner": 1})]
    assert chains("mouse shiner rodent rodent rodent") == [(3 * 4 + 3 * 10, {"mouse": 1, "rodent": 3})]


def test_features_sum_a_words_relations_over_all_components():
    words = words_of("The car automobile " + "the " * 94 + "car jeep Sparql")
    assert words.bases == ["car", "automobile", "jeep", "sparql"]
    assert_allclose(words.features(True), [[0.02, 0.01, 14], [0.01, 0.02, 10], [0.01, 0.98, 4], [0.01, 0.99, 0]])
    assert words.in_keywords(Document(keywords=("Cars of SPARQL",))) == [True, False, False, True]


@given(st.lists(st.sampled_from(["car", "machine", "automobile", "gondola", "device", "mouse", "rodent"]), max_size=7))
def test_without_pruning_the_best_interpretation_is_the_best_of_all_senses(text):
    net = wordnet()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "MOST_INTERPRETATIONS", 10**6)
        found = building.components(enumerate(text))
    for component in found:
        occurrences = [word for word, count in component.words.items() for _ in range(count)]
        weights = {
            (word, other, relation.sense, relation.other_sense): relation.weight
            for word, other in product(component.words, repeat=2)
            for relation in net.relations(word, other)
        }
        choices = product(*(range(net.sense_count(word)) for word in component.words))
        best = max(
            sum(weights.get((a, b, sense[a], sense[b]), 0) for a, b in combinations(occurrences, 2))
            for sense in (dict(zip(component.words, choice, strict=True)) for choice in choices)
        )
        assert sum(chain.score for chain in component.chains()) == best


@pytest.mark.parametrize(
    ("text", "word", "phrase"),
    [
        ("Neural networks. We like neural networks; networks.", "network", "neural networks"),
        ("quality of service; the quality of service", "quality", "quality of service"),
        ("the graph of; the graph of", "graph", "graph"),
        ("graph acyclic; graph acyclic", "graph", "graph"),
        ("at Stanford University; at Stanford University; a university; a university", "university", "university"),
        ("tree search; " * 7 + "tree; " * 13, "tree", "tree"),
        ("tree search; " * 8 + "tree; " * 12, "tree", "tree search"),
        ("the graph. Search", "graph", "graph"),
        ("It is acyclic.", "acyclic", None),
    ],
)
def test_growing(text, word, phrase):
    batch = Batch([Document(text=text)])
    [words] = read_words(batch)
    grower = Grower(batch, [words])
    grown = grower.grow(words.tokens[words.numbers == words.bases.index(word)])
    assert (grown if grown is None else grower.phrases.keyword(grown, 1, False).text) == phrase


def test_the_command_prints_chains_and_names_bad_inputs(tmp_path):
    records = tmp_path / "a.jsonl"
    records.write_text('{"id": "p", "title": "A poodle, a dog, an automobile, a car and more cars"}')
    result = invoke("chains", records, "missing.pdf", "--format", "csv", status=1)
    assert list(csv.reader(io.StringIO(result.stdout)))[1:] == [
        ["p", "30", "car (2), automobile"],
        ["p", "4", "poodle, dog"],
    ]
    assert "missing.pdf" in result.stderr
