import pytest

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.document import Document, Translation
from tests.concepts.conftest import EX

BILINGUAL = """
:gifts skos:prefLabel "Gifts"@en, "Geschenk"@de . :poison skos:prefLabel "Poison"@en, "Gift"@de .
:wage skos:prefLabel "Minimum wage"@en, "Mindestlohn"@de . :law skos:prefLabel "Laws"@en, "Gesetz"@de .
:school skos:prefLabel "Schools"@en, "Schule"@de . :bees skos:prefLabel "Bees"@en ."""


def subjects(vocabulary, document, **settings):
    annotator = Annotator(vocabulary=vocabulary, settings=Settings(detail="evidence", **settings))
    return {subject.iri.removeprefix(EX): subject for subject in annotator.annotate(document).concepts}


def test_a_text_matches_the_labels_of_its_own_language(skos):
    vocabulary = skos(BILINGUAL)
    german = subjects(vocabulary, Document(title="Das Gift der Schlangen und seine Wirkung", keywords=("Gift",)))
    english = subjects(vocabulary, Document(title="The gift in the societies of the Pacific"))
    assert [(name, found.label, found.concept.language) for name, found in german.items()] == [("poison", "Gift", "de")]
    assert [(name, found.label) for name, found in english.items()] == [("gifts", "Gifts")]


@pytest.mark.parametrize(
    ("title", "wanted"),
    [
        ("Die Folgen des Mindestlohns für die Schulen", {"wage": "Mindestlohns", "school": "Schulen"}),
        ("Über die Höhe der Mindestlöhne", {"wage": "Mindestlöhne"}),
        ("Das Mindestlohngesetz in der Praxis", {"wage": "Mindestlohngesetz", "law": "Mindestlohngesetz"}),
        ("Das Schulwesen und die Geschichte", {"school": "Schulwesen"}),
        ("Die Zukunft der Grundschulen", {"school": "Grundschulen"}),
        ("Die Mitgift und die Vergiftung der Könige", {}),
    ],
)
def test_inflections_and_compounds(skos, title, wanted):
    found = subjects(skos(BILINGUAL), Document(title=title, language="de"))
    assert {name: subject.evidence[0].quote for name, subject in found.items()} == wanted


@pytest.mark.parametrize(
    ("language", "labels", "title"),
    [
        ("fr", ["Réseau social", "Bibliothèque"], "Les réseaux sociaux dans les bibliothèques"),
        ("es", ["Bibliotecas públicas", "Migración"], "Las migraciones y la biblioteca pública"),
        ("it", ["Biblioteca", "Lavoro"], "Il lavoro nelle biblioteche della città"),
    ],
)
def test_plurals_in_other_languages(terms, language, labels, title):
    found = subjects(terms(*labels, tag=language), Document(title=title, language=language))
    assert {subject.label for subject in found.values()} == set(labels)


@pytest.mark.parametrize(
    ("language", "label", "title"),
    [
        ("es", "Publicidad", "La intención de publicar los resultados"),
        ("fr", "Rom", "Une histoire de Rome et de ses dieux"),
        ("de", "Bauer", "Die Kunst am Bau und ihre Geschichte"),
    ],
)
def test_a_word_with_only_the_stem_of_a_label_is_no_inflection(terms, language, label, title):
    assert subjects(terms(label, tag=language), Document(title=title, language=language), top=5) == {}


@pytest.mark.parametrize(
    ("language", "title", "wanted"),
    [
        ("de", "Das Gift und die Psychologie der Inflation", {"Psychology", "Inflation"}),
        ("de", "Eine Einführung in Machine Learning mit SPARQL", {"Machine learning", "SPARQL"}),
        ("fr", "Le pain et la démocratie dans les villes", {"Democracy"}),
        ("es", "La psicología y la inflación en los años de la democracia", {"Psychology", "Inflation", "Democracy"}),
        ("es", "Las ciudades de América Latina y su historia", {"Latin America"}),
    ],
)
def test_cognates_and_names_stand_in_for_missing_labels(terms, language, title, wanted):
    labels = "Gifts, Pain, Psychology, Inflation, Democracy, Machine learning, SPARQL, Latin America, Latin"
    found = subjects(terms(*labels.split(", "), tag="en"), Document(title=title, language=language), top=9)
    assert {subject.label for subject in found.values()} == wanted


def test_cognates_do_not_depend_on_the_words_seen_before(terms):
    titles = ["La psicología en América Latina", "Latina y América", "PSICOLOGÍA", "Latina América"]
    papers = [Document(title=title, language="es") for title in titles]

    def fresh():
        return Annotator(vocabulary=terms("Psychology", "Latin America", tag="en"), settings=Settings(top=5))

    together = fresh().annotate_batch(papers)
    assert [len(own.concepts) for own in together] == [2, 0, 1, 1]
    annotator = fresh()
    assert [annotator.annotate(paper) for paper in reversed(papers)] == together[::-1]


def test_a_cognate_scores_less_than_a_label_in_the_language(terms):
    paper = Document(title="Die Ursachen der Inflation", language="de")
    [own], [foreign] = (subjects(terms("Inflation", tag=tag), paper).values() for tag in ("de", "en"))
    assert 0 < foreign.score < own.score


def test_a_record_in_two_languages_has_the_concepts_of_both(skos):
    paper = Document(
        title="Der Mindestlohn in der Landwirtschaft",
        language="de",
        translations=(Translation("en", title="The minimum wage and the keeping of bees"),),
    )
    found = subjects(skos(BILINGUAL), paper)
    assert {name: subject.label for name, subject in found.items()} == {"wage": "Mindestlohn", "bees": "Bees"}


def test_a_text_that_cannot_be_read_has_the_concepts_that_its_keywords_name(skos):
    vocabulary = skos(BILINGUAL + ':tea skos:prefLabel "Tea"@en, "茶叶"@zh .')
    paper = Document(
        title="中国农村的最低工资与茶叶生产研究", keywords=("茶叶", "minimum wage", "schools"), language="zh"
    )
    assert subjects(vocabulary, paper).keys() == {"tea", "wage", "school"}
