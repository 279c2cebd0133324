from dataclasses import replace
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kw2rdf.annotation import Keyword
from kw2rdf.annotator import Annotator, Settings
from kw2rdf.concepts import ConceptMapper
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES

EX = "https://example.org/thesaurus/"
HOMONYMS = """
:os skos:prefLabel "operating systems" . :ml skos:prefLabel "machine learning" .
:svm skos:prefLabel "support vector machines"; skos:broader :ml .
:os-kernels skos:prefLabel "kernels"; skos:broader :os . :ml-kernels skos:prefLabel "kernels"; skos:broader :ml .
:island skos:prefLabel "Java (island)" . :language skos:prefLabel "Java (language)" ."""


@cache
def example():
    return Vocabulary.load(EXAMPLES / "thesaurus.ttl")


def annotate(vocabulary, text, keywords=(), **options):
    annotator = Annotator(vocabulary=vocabulary, settings=Settings(detail="evidence", **options))
    return annotator.annotate(Document(abstract=text, keywords=keywords, language="en"))


def quotes(vocabulary, text):
    """Every concept that has any support, with its evidence."""
    found = annotate(vocabulary, text, top=50).concepts
    return {subject.iri.removeprefix(EX): [evidence.quote for evidence in subject.evidence] for subject in found}


def labels(vocabulary, text, **options):
    return {subject.label for subject in annotate(vocabulary, text, **options).concepts}


@pytest.mark.parametrize("top", [None, 20])
@pytest.mark.parametrize(
    ("vocabulary", "text", "wanted"),
    [
        (["AI", "IT", "5G networks"], "AI helps it map social networks.", {"AI"}),
        (["IT", "maps"], "WHAT IT TAKES TO DRAW MAPS", {"maps"}),
        (["support vector machines", "vectors", "machines"], "support vector machines", {"support vector machines"}),
        (["machine learning"], "End-to-end machine-learning systems", {"machine learning"}),
        (["C++", "C#", ".NET"], "We port it to C++ with a Petri net.", {"C++"}),
        (["organs", "personality"], "The organization of personalization", set()),
        (["graph search", "search index"], "We index the graph. Search is fast.", set()),
        (
            ["Libraries, Digital", "colour spaces"],
            "Color space in a digital library",
            {"Libraries, Digital", "colour spaces"},
        ),
        (["trade", "ontologies"], "An ontology-based trade-off", {"ontologies"}),
        (["gene trees", "gene trees (rooted)"], "We compare gene trees.", {"gene trees"}),
        (["IT", "5G networks"], "The 5G networks are run by IT staff.", {"IT", "5G networks"}),
        (["Health care", "Café"], "Healthcare in a cafe", {"Health care", "Café"}),
        (["Research & development"], "We fund research and development.", {"Research & development"}),
        (["?!", "*"], "What?! A * is no word.", set()),
        (["WATER QUALITY", "IRRIGATION", "RICE"], "We grow rice.", {"RICE"}),
    ],
)
def test_what_counts_as_a_mention(terms, vocabulary, text, wanted, top):
    assert labels(terms(*vocabulary), text, top=top) == wanted


CROPS = ["rice", "cattle", "water", "farmers", "soil erosion", "climate change", "trade", "FAO", "methods"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(CROPS), min_size=1, unique=True), st.sampled_from([0, 3]))
def test_a_short_text_gets_every_concept_that_it_names_by_default(terms, named, sentences):
    opening = "We describe the study and report on what was found in the field over three seasons. " * sentences
    assert labels(terms(*CROPS), f"{opening}This paper is about {', '.join(named)}.") == set(named)


def test_a_synonym_or_spelling_is_nearly_as_good_as_the_preferred_label(skos):
    vocabulary = skos(':a skos:prefLabel "behaviour"; skos:altLabel "conduct" .')
    texts = [f"We study the {word} of children." for word in ("behaviour", "behavior", "conduct")]
    scores = [annotate(vocabulary, text).concepts[0].score for text in texts]
    assert min(scores) > max(scores) / 2


def test_a_long_text_is_about_what_opens_it_more_than_what_it_repeats(terms):
    filler = "The report goes on to describe what the visitors saw on their way through the country. " * 20
    text = (
        "Biogas digesters for villages. " + f"{filler} Some equipment and more equipment. " * 12 + "Biogas digesters."
    )
    annotator = Annotator(vocabulary=terms("biogas digesters", "equipment"), settings=Settings(top=1))
    assert [subject.label for subject in annotator.annotate(Document(text=text)).concepts] == ["biogas digesters"]


def test_an_everyday_word_of_cso_is_no_subject_of_a_full_text_unless_it_is_a_keyword():
    paper = Document(
        title="Query optimization in relational databases",
        abstract="We study query optimization. Our engineering and validation of it use SPARQL.",
        text="The engineering and validation of query optimization in relational databases take time. " * 80,
    )

    def labels(document):
        return {subject.label for subject in Annotator().annotate(document).concepts}

    assert {"query optimization", "sparql"} <= labels(paper)
    assert not {"engineering", "validation"} & labels(paper)
    assert "validation" in labels(replace(paper, keywords=("validation",)))


def test_a_nested_label_counts_if_related_or_also_alone(skos):
    vocabulary = skos(""":a skos:prefLabel "neural networks"; skos:broader :b . :b skos:prefLabel "networks" .
        :c skos:prefLabel "decision trees" . :d skos:prefLabel "trees" .""")
    found = quotes(vocabulary, "Neural networks beat decision trees at telling Trees from shrubs.")
    assert (found["b"], found["d"]) == (["networks"], ["Trees"])


@pytest.mark.parametrize("has_long_form", [True, False])
def test_an_acronym_means_what_the_text_defines(skos, has_long_form):
    body = ':renal skos:prefLabel "chronic renal failure"; skos:altLabel "CRF" .'
    vocabulary = skos(body + ':fields skos:prefLabel "conditional random fields" .' * has_long_form)
    found = quotes(vocabulary, "Conditional random fields (CRFs) label sequences. We train the CRF.")
    assert found == ({"fields": ["Conditional random fields", "CRFs", "CRF"]} if has_long_form else {})
    assert quotes(vocabulary, "Patients with CRF need dialysis.") == {"renal": ["CRF"]}


@pytest.mark.parametrize(
    ("text", "senses"),
    [
        ("We train support vector machines with new kernels.", {"ml-kernels"}),
        ("The kernel of an operating system schedules threads.", {"os-kernels"}),
        ("Machine learning tunes the kernels of operating systems, as in any operating system.", None),
        ("We count the kernels.", set()),
        ("Volcanoes of the island of Java", {"island"}),
        ("Java is a typed language.", {"language"}),
        ("We like Java.", set()),
    ],
)
def test_a_homonym_has_the_fitting_sense_or_none(skos, text, senses):
    found = quotes(skos(HOMONYMS), text).keys() & {"os-kernels", "ml-kernels", "island", "language"}
    assert len(found) <= 1 if senses is None else found == senses


def test_only_labels_in_the_language_match(skos):
    vocabulary = skos(
        ':a skos:prefLabel "bloom filters" . :b skos:prefLabel "colour spaces"@en-GB . :c skos:prefLabel "Gift"@de .'
    )
    assert quotes(vocabulary, "Bloom filters are a gift for colour spaces.").keys() == {"a", "b"}


def test_a_deprecated_concept_gives_its_successor():
    found = quotes(example(), "A survey of electronic libraries")
    assert found["digital-libraries"] == ["electronic libraries"] and "electronic-libraries" not in found


def test_an_implied_concept_has_the_evidence_of_those_that_imply_it():
    assert quotes(example(), "🙂 The ﬁrst SPARQL tool for ontologies")["semantic-web"] == ["SPARQL", "ontologies"]


def test_a_concept_that_is_barely_implied_must_be_likelier_than_the_threshold(skos):
    vocabulary = skos(""":a skos:prefLabel "cereals"; skos:narrower :b, :c; skos:related :d .
        :b skos:prefLabel "rice" . :c skos:prefLabel "wheat" . :d skos:prefLabel "bread" .""")
    assert labels(vocabulary, "Growing rice", top=5) == {"rice", "cereals"}
    assert labels(vocabulary, "Growing rice") == {"rice"}
    assert labels(vocabulary, "Growing cereals") == {"cereals"}


def test_in_a_large_vocabulary_a_title_hints_at_the_labels_with_its_rare_words(terms):
    vocabulary = terms("Empirical studies in ergonomics", *(f"Empirical studies {n}" for n in range(1000)))

    def found(document, top):
        annotator = Annotator(vocabulary=vocabulary, settings=Settings(top=top, detail="evidence"))
        return [(own.label, own.evidence[0].quote) for own in annotator.annotate(document).concepts]

    paper = Document(title="The ergonomics of standing desks")
    assert found(paper, 5) == [("Empirical studies in ergonomics", "ergonomics")]
    assert found(paper, None) == []
    assert found(Document(title="Empirical work on standing desks"), 5) == []


def test_a_broad_synonym_counts_for_less_than_an_exact_one(tmp_path):
    (tmp_path / "t.obo").write_text(
        '[Term]\nid: T:1\nname: alpha\nsynonym: "soil erosion" BROAD []\n'
        '[Term]\nid: T:2\nname: beta\nsynonym: "crop yield" EXACT []\n'
    )
    found = annotate(Vocabulary.load(tmp_path / "t.obo"), "On soil erosion and crop yield", top=5).concepts
    assert [subject.label for subject in found] == ["beta", "alpha"]


def test_excluded_concepts_make_room():
    def is_learning(concept):
        return example().get(EX + "machine-learning") in example().ancestors(concept.iri)

    text = "Machine learning with decision trees and neural networks uses metadata from databases in SPARQL."
    before = [subject.label for subject in annotate(example(), text, top=30).concepts]
    gone = {
        "Metadata",
        "Machine learning",
        *(label for label in before if is_learning(example().find(label)[0])),
    }
    after = annotate(example(), text, top=3, exclude=("metadata",), exclude_branches=(EX + "machine-learning",))
    assert [subject.label for subject in after.concepts] == [label for label in before if label not in gone][:3]
    with pytest.raises(UsageError, match="did you mean 'Metadata'"):
        annotate(example(), text, exclude=("metadate",))


def test_keywords_name_and_narrow_concepts():
    keywords = ("svm", "Triple stores (RDF)", "spiking neural networks for vision", "metadata quality", "fast kernels")
    annotation = annotate(example(), "A report on our operating system.", keywords)
    found = [
        (own.concept.removeprefix(EX), [parent.label for parent in own.narrows[:2]]) for own in annotation.keywords[:5]
    ]
    assert found == [
        ("support-vector-machines", []),
        ("triple-stores", []),
        ("", ["Neural networks", "Machine learning"]),
        ("", []),
        ("", []),
    ]
    assert {"Support vector machines", "Triple stores"} <= {subject.label for subject in annotation.concepts}
    assert "Triple stores" not in labels(example(), "A report.", keywords=keywords, author_keywords=False, top=20)


def test_an_extracted_keyword_brings_no_concept_that_the_text_does_not_mention(terms):
    mapper = ConceptMapper(terms("support vector machines", "vectors"), Model.default())
    batch = Batch([Document(title="Support vector machines")])
    [([keyword], subjects)] = mapper.map(batch, [[Keyword("vector", 0.9)]], top=5, threshold=None, evidence=False)
    assert (keyword.concept, [subject.label for subject in subjects]) == ("", ["support vector machines"])


def test_an_inferred_keyword_brings_its_concept_but_settles_no_homonym(skos):
    mapper = ConceptMapper(skos(HOMONYMS), Model.default())
    batch, keywords = Batch([Document(title="New kernels")]), [[Keyword("operating systems", 0.9, "inferred")]]
    [(_, subjects)] = mapper.map(batch, keywords, top=5, threshold=None, evidence=False)
    assert [(subject.label, subject.score) for subject in subjects] == [("operating systems", 0.9)]


def test_a_weak_keyword_is_linked_but_changes_no_score():
    mapper = ConceptMapper(example(), Model.default())
    batch = Batch([Document(title="Ontologies for digital libraries")] * 2)
    weak = [Keyword("ontologies", 0.01), Keyword("SPARQL", 0.01, "inferred")]
    (linked, found), (_, plain) = mapper.map(batch, [weak, []], top=20, threshold=None, evidence=False)
    assert [keyword.concept for keyword in linked] == [EX + "ontologies", EX + "sparql"]
    assert found == plain


def test_linking_a_phrase():
    mapper = ConceptMapper(example(), Model.default())
    assert mapper.link("ontology")[0].label == "Ontologies"
    assert mapper.link("medical ontologies")[1][0].label == "Ontologies"
    assert mapper.link("") == mapper.link("kernels") == (None, ())


def test_a_second_vocabulary_changes_nothing_in_the_first():
    text = "We mine linked data with support vector machines and SPARQL."
    both = annotate(Vocabulary.load("cso", EXAMPLES / "thesaurus.ttl"), text, top=100).concepts
    assert (
        tuple(subject for subject in both if subject.concept.scheme == EX)
        == annotate(example(), text, top=100).concepts
    )
    assert "support vector machine" in {subject.label for subject in both}


WORDS = "semantic web ontology neural networks kernel support vector machine (SVM) SVM data mining of the , . IT \0 é"
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=60).map(" ".join)
DOCUMENTS = st.builds(
    lambda title, text, times, keywords: Document(
        title=title, text=f"{text} " * times, keywords=keywords, language="en"
    ),
    TEXTS,
    TEXTS,
    st.sampled_from([1, 1, 40]),
    st.lists(TEXTS.map(lambda text: text[:20]), max_size=2).map(tuple),
)


@cache
def annotator():
    return Annotator(
        vocabulary=Vocabulary.load("cso", EXAMPLES / "thesaurus.ttl"), settings=Settings(detail="evidence")
    )


@settings(max_examples=25)
@given(st.lists(DOCUMENTS, min_size=1, max_size=4))
def test_results_do_not_depend_on_the_batch(documents):
    together = annotator().annotate_batch(documents)
    assert together == [annotator().annotate(document) for document in documents]
    for annotation in together:
        scores = [subject.score for subject in annotation.concepts]
        assert scores == sorted(scores, reverse=True) and len(scores) <= 20
        assert all(subject.evidence for subject in annotation.concepts if not annotation.document.keywords)
        for evidence in (evidence for subject in annotation.concepts for evidence in subject.evidence):
            assert getattr(annotation.document, evidence.section)[evidence.start : evidence.end] == evidence.quote
