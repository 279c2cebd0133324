import numpy as np
import pytest

from kw2rdf.language import LANGUAGES, analyser_for, first_edition
from kw2rdf.language.tokens import PUNCTUATION, STOP, tokenize


def marks(text, language):
    tokens = tokenize([text], language)
    return [tokens.quote(at, at) for at in np.flatnonzero(tokens.has(PUNCTUATION))[1:-1]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_a_stemmer_and_function_words(language):
    analyser = analyser_for(language)
    assert isinstance(analyser.stem("information"), str)
    assert len(analyser.stop_words) >= 10
    assert tokenize([" ".join(sorted(analyser.stop_words))], language).has(STOP).sum() >= 10


def test_an_elision_does_not_end_a_phrase_except_for_a_model_of_format_1():
    assert marks("histoire de l’art", "fr") == marks("storia dell'arte", "it") == []
    assert marks("histoire de l'art", first_edition("fr")) == ["'"]
    assert "selon" in analyser_for("fr").stop_words - analyser_for(first_edition("fr")).stop_words


def test_half_a_compound_is_no_word():
    assert marks("Arbeits-, Steuer- und Sozialrecht", "de") == ["Arbeits", "-", ",", "Steuer", "-"]


@pytest.mark.parametrize("damaged", ["classi\ufffdcation", "classi\ue001cation", "\uf001nancial", "e\ue000\ue001cient"])
def test_the_halves_of_a_damaged_word_are_no_words(damaged):
    assert marks(f"fast {damaged} methods", "en") == [damaged]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Mindestlohns", "Mindestlohn"),
        ("neuronalen Netzwerken", "neuronale Netzwerken"),
        ("künstlicher Intelligenz", "künstliche Intelligenz"),
        ("öffentlicher Raum", "öffentlicher Raum"),
        ("Branchenmindestlohns", "Branchenmindestlohn"),
        ("Ländern", "Länder"),
        ("Garten", "Garten"),
        ("Theorie des Romans", "Theorie des Romans"),
    ],
)
def test_german_phrases_lose_the_endings_of_their_cases(written, expected):
    frequencies = {"Mindestlohn": 9, "Mindestlohns": 2, "Länder": 9, "Garten": 5, "Roman": 9}
    assert analyser_for("de").uninflected(written, lambda word: frequencies.get(word, 0)) == expected
