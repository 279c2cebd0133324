"""A mixed collection, through the annotator and the commands."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import rdflib
from rdflib.namespace import DC, DCTERMS, SKOS

from kw2rdf import Annotator, Document, Model, Settings, Vocabulary, read, to_graph, train
from kw2rdf.document import Translation
from kw2rdf.evaluation.runs import evaluate
from tests.helpers import SHARED, invoke, needs_shared

ABSTRACTS = {
    "en": "We study the effect of soil erosion on farms in the hills. Soil erosion grows with the rainfall.",
    "de": "Wir untersuchen die Folgen der Bodenerosion für die Höfe im Hügelland. Die Bodenerosion nimmt mit Regen zu.",
    "fr": "Nous étudions les effets de l'érosion des sols sur les fermes. L'érosion des sols augmente avec la pluie.",
    "es": "Estudiamos los efectos de la erosión del suelo en las fincas. La erosión del suelo aumenta con la lluvia.",
    "it": "Studiamo gli effetti dell'erosione del suolo sulle fattorie. L'erosione del suolo aumenta con la pioggia.",
    "nl": "Wij onderzoeken de gevolgen van bodemerosie voor de boeren. De regen zorgt voor meer bodemerosie.",
}
EROSION = {
    "en": "soil erosion",
    "de": "Bodenerosion",
    "fr": "érosion des sols",
    "es": "erosión del suelo",
    "it": "erosione del suolo",
    "nl": "bodemerosie",
    "zh": "土壤侵蚀",
}
CHINESE = Document(id="zh", title="丘陵地区土壤侵蚀对农场的影响", keywords=("土壤侵蚀", "农场"))
MIXED = [*(Document(id=language, abstract=f"{text} " * 3) for language, text in ABSTRACTS.items()), CHINESE]
THREE = [MIXED[at] for at in (0, 1, 3)]


@pytest.fixture(scope="module")
def thesaurus(tmp_path_factory):
    labels = ", ".join(f'"{label}"@{language}' for language, label in EROSION.items())
    path = tmp_path_factory.mktemp("vocabulary") / "land.ttl"
    path.write_text(
        f"""@prefix skos: <{SKOS}> .
        <http://example.org/erosion> a skos:Concept ; skos:prefLabel {labels} .
        <http://example.org/rain> a skos:Concept ; skos:prefLabel "rainfall"@en .
        <http://example.org/gifts> a skos:Concept ; skos:prefLabel "Gifts"@en, "Geschenk"@de .""",
        encoding="utf-8",
    )
    return path


@pytest.fixture(scope="module")
def annotator(thesaurus):
    return Annotator(vocabulary=Vocabulary.load(thesaurus), settings=Settings(detail="evidence"))


def write(path, documents):
    fields = ("id", "title", "abstract", "keywords")
    path.write_text("".join(json.dumps({f: getattr(d, f) for f in fields}) + "\n" for d in documents))
    return path


def test_each_record_gets_keywords_and_concepts_in_its_language_alone_or_in_a_batch(annotator):
    annotations = annotator.annotate_batch(MIXED)
    assert annotations == list(map(annotator.annotate, MIXED))
    for annotation in annotations:
        language = annotation.document.id
        assert annotation.language == language and EROSION[language] in [k.text for k in annotation.keywords[:3]]
        assert {keyword.language for keyword in annotation.keywords} == {language}
        assert annotation.concepts[0].label == EROSION[language]


def test_a_text_without_an_analyser_keeps_its_authors_keywords_and_is_counted_apart(tmp_path, thesaurus):
    result = invoke("annotate", write(tmp_path / "all.jsonl", MIXED), "--vocab", thesaurus, "--format", "jsonl")
    last = json.loads(result.stdout.splitlines()[-1])
    assert [(keyword["text"], keyword["language"]) for keyword in last["keywords"]] == [
        ("土壤侵蚀", "zh"),
        ("农场", "zh"),
    ]
    assert "1 paper in" in result.stderr and "(zh)" in result.stderr


def test_a_german_keyword_names_no_english_label_and_keeps_its_capital(annotator):
    annotation = annotator.annotate(Document(abstract=ABSTRACTS["de"], keywords=("Gift", "ökologische Folgen")))
    assert "http://example.org/gifts" not in [subject.iri for subject in annotation.concepts]
    labels = set(to_graph([annotation]).objects(None, SKOS.prefLabel))
    assert {rdflib.Literal("Gift", "de"), rdflib.Literal("ökologische Folgen", "de")} <= labels


def test_both_versions_of_a_record_are_used_and_every_literal_has_its_tag(annotator):
    english = Translation("", "Farms in the hills", ABSTRACTS["en"], ("agriculture",))
    document = Document(
        title="Las fincas de las colinas", abstract=ABSTRACTS["es"], keywords=("agricultura",), translations=(english,)
    )
    annotation = annotator.annotate(document)
    graph = to_graph([annotation])
    tagged = {(str(keyword), keyword.language) for keyword in graph.objects(None, DC.subject)}
    assert {("agricultura", "es"), ("agriculture", "en"), ("erosión del suelo", "es"), ("soil erosion", "en")} <= tagged
    paper = rdflib.URIRef(annotation.iri)
    assert (graph.value(paper, DCTERMS.title).language, graph.value(paper, DCTERMS.alternative).language) == (
        "es",
        "en",
    )

    iris = [subject.iri for subject in annotation.concepts]
    assert iris.count("http://example.org/erosion") == 1
    mentions = [mention for item in (*annotation.keywords, *annotation.concepts) for mention in item.evidence]
    assert {mention.translation for mention in mentions} == {None, 0}
    for mention in mentions:
        source = document if mention.translation is None else english
        assert getattr(source, mention.section)[mention.start : mention.end] == mention.quote
    assert len(annotator.using(settings=Settings(top=3)).annotate(document).keywords) == 3


def test_a_model_loads_only_when_its_language_occurs():
    script = (
        "import sys, kw2rdf; from kw2rdf.keywords.model import _loaded;"
        f"kw2rdf.Annotator().annotate(kw2rdf.Document(abstract={ABSTRACTS['es']!r}));"
        "print(_loaded.cache_info().currsize)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "1\n"


def library(language, count=12):
    """Records whose authors always choose a word that no model would."""
    word = {"en": "farms", "de": "Höfe"}[language]
    return [
        Document(id=f"{language}{number}", abstract=f"{number}. {ABSTRACTS[language]} " * 3, keywords=(word,))
        for number in range(count)
    ]


def best_keywords(model, documents=THREE):
    return [a.keywords[0].text for a in Annotator(model, Vocabulary()).annotate_batch(documents)]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for language in ("en", "de"):
        train(library(language)).save(folder / language)
    return folder


def test_each_model_serves_its_languages_and_the_built_in_ones_the_rest(models, tmp_path):
    assert best_keywords(Model.load(models / "de")) == ["soil erosion", "Höfe", "erosión del suelo"]
    options = ("--model", models / "en", "--model", models / "de", "--vocab", "none", "--format", "jsonl")
    lines = invoke("annotate", write(tmp_path / "all.jsonl", THREE), *options).stdout.splitlines()
    assert [json.loads(line)["keywords"][0]["text"] for line in lines] == ["farms", "Höfe", "erosión del suelo"]


def test_an_english_and_then_a_german_model_leave_each_paper_of_a_store_its_subjects(models, tmp_path):
    source = write(tmp_path / "all.jsonl", THREE[:2])
    for language in ("en", "de"):
        invoke("annotate", source, "--model", models / language, "--vocab", "none", "--store", tmp_path / "store")
    exported = invoke("export", tmp_path / "store", "--format", "nt").stdout
    subjects = set(rdflib.Graph().parse(data=exported, format="nt").objects(None, DC.subject))
    assert {rdflib.Literal("farms", "en"), rdflib.Literal("Höfe", "de")} <= subjects


def test_one_file_holds_the_languages_that_training_finds(tmp_path, caplog):
    stray = replace(MIXED[2], keywords=("pluie",))
    train([*library("en", 110), *library("de", 120), stray, CHINESE]).save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    assert list(model.languages) == ["de", "en"] and "'fr'" in caplog.text
    assert best_keywords(model) == ["farms", "Höfe", "erosión del suelo"]


@needs_shared
@pytest.mark.parametrize(("corpus", "least"), [("theses-fr", 32), ("dhd-de", 28.5), ("psychology-es", 38.5)])
def test_accuracy_without_a_stated_language(corpus, least):
    documents = [replace(d, language="") for d in read(path=SHARED / "corpora/keyphrases" / corpus / "dev.jsonl.gz")]
    assert evaluate(documents, Model.default()).keywords.figure("F1@5").mean >= least
