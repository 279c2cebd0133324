import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kw2rdf.document import Document, Section, Translation
from kw2rdf.language.detection import detect
from kw2rdf.language.versions import by_language, versions

GERMAN = "Die Arbeit untersucht, wie sich die Imkerei in den Städten auf die Vielfalt der Wildbienen auswirkt."
ENGLISH = "This thesis studies how the keeping of bees in cities affects the diversity of wild pollinators."


def divided(document):
    return {v.language: (v.document.title, v.document.abstract, v.document.keywords) for v in versions(document)}


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("Compact de Bruijn graphs", "", "en"),
        ("Traffic in Los Angeles and at MIT", "", "en"),
        ("Graph mining", "en-GB", "en"),
        ("The effect of noise on the learning of words", "tr", "en"),
        ("Geschichte wissenschaftlicher Bibliotheken", "", "de"),
        ("Internet of Things in der Logistik: Grundlagen und Anwendungen", "", "de"),
        ("HISTORIA DE LAS BIBLIOTECAS POPULARES", "", "es"),
        ("Analyse automatique de la parole", "en", "fr"),
        ("Storia delle biblioteche popolari", "und", "it"),
        ("Pain", "fr", "fr"),
        ("Bildanalyse", "de-AT", "de"),
        ("Анализ изображений", "", "ru"),
        ("图像分析", "en", "zh"),
        ("Enthält: DIN 1230-1:1992 ; DIN 1230-3:1980 ; DIN 4032 ; DIN 4035 ; DIN 19850", "de", "de"),
        ("1984", "", "en"),
        ("", "sv", "sv"),
    ],
)
def test_the_text_decides_and_a_stated_language_helps_a_short_one(text, stated, expected):
    assert detect(text, stated) == expected


def test_the_language_of_the_collection_settles_only_a_doubtful_title():
    assert [detect(title, expected="nl") for title in ("Chemie", "Graph mining", GERMAN)] == ["nl", "en", "de"]
    assert detect("Chemie") != "nl"


def test_a_title_and_an_abstract_may_differ_in_language_and_keywords_follow_their_own():
    keywords = ("Imkerei", "wild pollinators", "Stadtökologie")
    assert divided(Document(title="Imkerei in der Stadt", abstract=ENGLISH, keywords=keywords, language="de")) == {
        "en": ("", ENGLISH, ("wild pollinators",)),
        "de": ("Imkerei in der Stadt", "", ("Imkerei", "Stadtökologie")),
    }


def test_a_word_that_looks_english_stays_in_its_list():
    assert list(divided(Document(abstract=GERMAN, keywords=("Imkerei", "Gift", "Art", "Boot")))) == ["de"]


def test_a_paper_with_an_english_abstract_is_in_the_language_of_its_text():
    sections = (Section("Einleitung", "introduction", GERMAN * 9), Section("Literatur", "references", ENGLISH * 30))
    main, other = versions(Document(abstract=ENGLISH, sections=sections))
    assert (main.language, main.document.sections, main.document.abstract) == ("de", sections, "")
    assert (other.language, other.document.sections, other.document.abstract) == ("en", (), ENGLISH)


@pytest.mark.parametrize("tag", ["en-US", "", "de"])
def test_a_translation_is_known_by_its_text_whatever_its_tag(tag):
    main, other = versions(Document(abstract=GERMAN, translations=(Translation(tag, abstract=ENGLISH),)))
    assert (main.language, other.language, other.translations) == ("de", "en", {"abstract": 0})


def test_a_second_abstract_in_the_same_language_is_a_note():
    note = Translation("", abstract="Submitted for the degree of Doctor of Philosophy at the University of Nowhere")
    assert divided(Document(abstract=ENGLISH, translations=(note,))) == {"en": ("", ENGLISH, ())}


def test_training_gets_each_version_with_text_and_an_analyser():
    both = Document(abstract=GERMAN, translations=(Translation("en", abstract=ENGLISH),))
    found = by_language([both, Document(abstract=GERMAN), Document(title="基于深度学习的图像分析")])
    assert [(language, len(own)) for language, own in found.items()] == [("de", 2), ("en", 1)]


@pytest.mark.parametrize("title", ["契約と訴訟", "恒星と惑星"])
def test_a_title_without_latin_letters_gets_no_language_that_has_them(title):
    record = Document(
        title=title, abstract="本書は契約と訴訟について解説するものである。日本の法律を詳しく説明します。"
    )
    assert {version.language for version in versions(record)} <= {"ja", "zh"}
    assert detect(title) in ("ja", "zh", "und")


TEXTS = st.sampled_from(["", " ", GERMAN, ENGLISH, "图像分析", "x\ud800\0\n"]) | st.text(max_size=20)
KEYWORDS = st.lists(TEXTS.filter(bool), max_size=3).map(tuple)
TAGS = st.sampled_from(["", "en", "de-CH", "und", "zh", "no tag"])


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS, KEYWORDS, TAGS, st.lists(st.builds(Translation, TAGS, TEXTS, TEXTS, KEYWORDS), max_size=2))
def test_dividing_loses_no_keyword_and_none_of_the_records_own_text(title, abstract, text, keywords, tag, others):
    document = Document(
        title=title, abstract=abstract, text=text, keywords=keywords, language=tag, translations=tuple(others)
    )
    parts = [version.document for version in versions(document)]
    given_keywords = [keyword for source in (document, *others) for keyword in source.keywords]
    assert sorted(keyword for part in parts for keyword in part.keywords) == sorted(given_keywords)
    for name in ("title", "abstract", "text"):
        assert not getattr(document, name) or getattr(document, name) in [getattr(part, name) for part in parts]
