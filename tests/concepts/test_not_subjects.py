"""Words that look like labels and are not subjects: in another field, as verbs, or as numbers."""

import pytest

from kw2rdf import read
from kw2rdf.annotator import Annotator, Settings, default_annotator
from kw2rdf.document import ClassMark, Document
from kw2rdf.errors import UsageError
from tests.concepts.conftest import EX
from tests.helpers import SHARED, needs_shared

OTHER_FIELDS = [
    Document(
        title="Coffee planters of colonial Java",
        abstract="We trace the networks of trade and kinship among Dutch planters in Java in the nineteenth century.",
    ),
    Document(
        title="Memory and exile in Polish poetry",
        abstract="This essay reads the late poems as an architecture of memory, framed by war and emigration.",
        keywords=("memory", "exile"),
    ),
    Document(
        title="Cutting edge: T cells in chronic infection",
        abstract="Cellular responses of mice to infection depend on the signalling of cytokines in the lymph nodes.",
    ),
    Document(title="Die Architektur der Klöster im Mittelalter", abstract="Eine Geschichte der Baukunst der Mönche."),
]


def labels(document, vocabulary=None, **settings):
    annotator = Annotator(vocabulary=vocabulary, settings=Settings(**settings))
    return {subject.label for subject in annotator.annotate(document).concepts}


@pytest.mark.parametrize("paper", OTHER_FIELDS, ids=lambda paper: paper.title[:12])
def test_a_paper_outside_computing_has_nothing_of_cso(paper):
    annotation = default_annotator().annotate(paper)
    assert annotation.concepts == ()
    assert not any(keyword.concept or keyword.narrows for keyword in annotation.keywords)
    ranked = default_annotator().using(settings=Settings(top=5)).annotate(paper).concepts
    assert all(subject.score < 0.2 for subject in ranked)


def test_the_same_word_is_a_concept_in_computing():
    assert "java" in labels(Document(title="A compiler for concurrent Java programs"))


def test_machine_learning_in_medicine_keeps_its_computing_concepts():
    paper = Document(
        title="Machine learning to predict sepsis in preterm infants",
        abstract="Sepsis is a leading cause of neonatal mortality. In a retrospective cohort of 812 infants admitted "
        "to intensive care, blood cultures, white cell counts and serum lactate were recorded. Neural networks "
        "identified infection earlier than clinicians, and antibiotic treatment could begin sooner.",
    )
    assert {"machine learning", "neural networks"} <= labels(paper)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "Drought can lead to the loss of orchards. Growers bear the cost, and must face the risk.",
            {"Drought", "Orchards"},
        ),
        ("We measured lead in the soil of orchards, and in the blood of brown bears.", {"Lead", "Orchards", "Bears"}),
        ("Drought plays a role in the decline, and we work in order to explain it.", {"Drought"}),
    ],
)
def test_verbs_and_idioms_name_no_concept(terms, text, wanted):
    vocabulary = terms("Lead", "Bears", "Faces", "Plays", "Orders", "Work", "Drought", "Orchards")
    assert labels(Document(abstract=text), vocabulary) == wanted


NUMBERED = """
:a skos:prefLabel "Forestry"; skos:altLabel "07", "F3"; skos:notation "07", "F3" . :b skos:prefLabel "1848" .
:c skos:prefLabel "Beekeeping"; skos:notation "638.1" .
:d skos:prefLabel "Oaks"; skos:notation "583" . :e skos:prefLabel "Beeches"; skos:notation "583" ."""


def test_a_number_in_the_text_names_no_concept(skos):
    paper = Document(title="Findings", abstract="Figure 07 and Table F3 show all 1848 samples.")
    assert labels(paper, skos(NUMBERED), top=5) == set()


def test_a_class_mark_names_the_one_concept_with_that_notation(skos):
    paper = Document(title="A handbook", class_marks=(ClassMark("638.1", "ddc"), ClassMark("583"), ClassMark("99")))
    assert labels(paper, skos(NUMBERED)) == {"Beekeeping"}
    assert labels(paper, skos(NUMBERED), exclude=("Beekeeping",)) == set()


def test_a_class_mark_is_not_a_running_number(skos):
    vocabulary = skos("".join(f':{n} skos:prefLabel "term {n}"; skos:notation "{n}" .' for n in (7, 330, 4100)))
    assert labels(Document(title="A handbook", class_marks=(ClassMark("330", "ddc"),)), vocabulary) == set()


@pytest.mark.parametrize("name", [EX + "animals", "Animal names"])
def test_a_whole_scheme_can_be_excluded(skos, name):
    vocabulary = skos(""":animals a skos:ConceptScheme; skos:prefLabel "Animal names" . :plants a skos:ConceptScheme .
        :a a skos:Concept; skos:prefLabel "insects"; skos:inScheme :animals .
        :b a skos:Concept; skos:prefLabel "bees"; skos:broader :a .
        :c a skos:Concept; skos:prefLabel "clover"; skos:inScheme :plants .""")
    paper = Document(title="Bees and other insects on clover")
    assert labels(paper, vocabulary) == {"bees", "insects", "clover"}
    assert labels(paper, vocabulary, exclude_branches=(name,)) == {"clover"}
    with pytest.raises(UsageError, match="cannot exclude"):
        labels(paper, vocabulary, exclude_branches=(EX + "fungi",))


@needs_shared
def test_a_medical_schools_repository_gets_cso_concepts_only_for_social_media_and_gps():
    records = read(path=SHARED / "samples" / "oai-pmh" / "eprints-lshtm.xml")
    best = {each.concepts[0].label for each in Annotator().annotate_all(records) if each.concepts}
    assert best <= {"social media", "gps"}
