import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.document import Document
from kw2rdf.language import analyser_for
from kw2rdf.language import tokens as tokenizer
from kw2rdf.language.batch import Batch
from kw2rdf.language.tokens import PUNCTUATION, STOP, tokenize

stem_key, singular_form = analyser_for("en").stem_key, analyser_for("en").singular_form
AWKWARD = st.text(st.sampled_from("ab Z3-\n\r\t.+#'\0\u00ad\u0301ﬁİ😀(") | st.characters(codec="utf-8"), max_size=40)


def words_of(text, language="en"):
    tokens = tokenize([text], language)
    return [tokens.quote(at, at) for at in np.flatnonzero(~tokens.has(PUNCTUATION))]


def key_of(text, language="en"):
    tokens = tokenize([text], language)
    return tokens.text_keys(tokens.stems)[0][0]


def test_a_broken_word_is_mended_and_a_real_hyphen_stays():
    tokens = tokenize(["We use 3-\nway classifi-\ncation. Classification helps."])
    assert tokens.quote(3, 5) == "3-way classification"
    assert np.count_nonzero(tokens.stems == key_of("classification")) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("classiﬁcation", "classification"),
        ("classi\u00adfication", "classification"),
        ("classifi-\r\ncation", "classification"),
        ("machine-learning", "Machine Learning"),
        ("machine\nlearning", "machine\u00a0learning"),
        ("Ontologies", "ontology"),
        ("sparse matrices", "sparse matrix"),
        ("children's", "child"),
        ("cafe\u0301", "café"),
        ("Moore’s law", "Moore's law"),
    ],
)
def test_spellings_of_a_phrase_meet(one, other):
    assert key_of(one) == key_of(other)
    assert stem_key(one) == stem_key(other)


def test_programming_languages_stay_apart():
    found = words_of("We port C to C++ and C# on .NET with a Petri net.")
    assert [word for word in found if word[0] in "C.n"] == ["C", "C++", "C#", ".NET", "net"]
    assert len({key_of(word) for word in ("C", "C++", "C#", ".NET", "net")}) == 5
    assert len({singular_form(word) for word in ("C", "C++", "C#", ".NET", "net")}) == 5


def test_a_slash_joins_capitals_only():
    tokens = tokenize(["TCP/IP and/or"])
    assert tokens.has(PUNCTUATION).tolist() == [True, False, False, False, True, False, True]


def test_other_languages_have_their_own_stems_and_letters():
    assert key_of("neuronale Netze", "de") == key_of("neuronalen Netzen", "de")
    assert words_of("हिन्दी भाषा", "hi") == ["हिन्दी", "भाषा"]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Lexical-Chains", "lexical chain"),
        ("ontologies", "ontology"),
        ("degrees of freedom", "degree of freedom"),
        ("operating systems", "operating system"),
        ("caches", "cache"),
        ("approaches", "approach"),
        ("databases", "database"),
        ("time series", "time series"),
        ("robotics", "robotics"),
        ("heuristics", "heuristic"),
        ("data analysis", "data analysis"),
        ("biases", "bias"),
        ("GPUs", "gpu"),
    ],
)
def test_singular_form(phrase, expected):
    assert singular_form(phrase) == expected


@given(st.lists(AWKWARD, max_size=4))
def test_a_text_has_the_same_tokens_alone_and_among_others(texts):
    together = tokenize(texts)
    for position, text in enumerate(texts):
        alone = tokenize([text])
        own = np.flatnonzero((together.text_ids == position) & ~together.has(PUNCTUATION))
        expected = np.flatnonzero(~alone.has(PUNCTUATION))
        assert together.stems[own].tolist() == alone.stems[expected].tolist()
        assert (together.starts[own] - together.text_starts[position]).tolist() == (alone.starts[expected] - 2).tolist()


@given(AWKWARD)
def test_offsets_cut_out_the_words_whatever_comes_before(noise):
    title = f"{noise} ; digital libraries"
    batch = Batch([Document(title="First"), Document(title=title)])
    evidence = batch.evidence(len(batch.tokens) - 3, len(batch.tokens) - 2)
    assert title[evidence.start : evidence.end] == evidence.quote == "digital libraries"


def test_german_conjunctions_are_function_words():
    tokens = tokenize(["ob Lernen hilft, wenn Daten fehlen"], "de")
    assert [tokens.quote(at, at) for at in np.flatnonzero(tokens.has(STOP))] == ["ob", "wenn"]


def test_the_cache_is_bounded_and_changes_nothing(monkeypatch):
    text = " ".join(f"word{number}" for number in range(500))
    monkeypatch.setattr(tokenizer, "_CACHE_SIZE", 50)
    tokenizer._tokenizer.cache_clear()
    small = tokenize([text], "eo").stems
    assert len(tokenizer._tokenizer(analyser_for("eo"))._pieces) <= 50
    monkeypatch.undo()
    assert tokenize([text], "eo").stems.tolist() == small.tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We train conditional random fields (CRFs) here.", [("CRFs", "conditional random fields")]),
        ("The quality of service (QoS) drops.", [("QoS", "quality of service")]),
        ("An SVM (support vector machine) learns.", [("SVM", "support vector machine")]),
        ("With electroencephalography (EEG) data", [("EEG", "electroencephalography")]),
        ("A simple smart scheduling system (SSS)", [("SSS", "smart scheduling system")]),
        ("We thank our funder (NSF).", []),
        ("(SVM) (", []),
    ],
)
def test_acronyms_are_found_with_their_long_forms(text, expected):
    batch = Batch([Document(abstract=text)])
    quote = batch.tokens.quote
    assert [
        (quote(found.acronym, found.acronym), quote(found.first, found.last)) for found in batch.acronyms
    ] == expected
