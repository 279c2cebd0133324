from dataclasses import replace

from kw2rdf.annotator import Settings
from kw2rdf.document import Document
from kw2rdf.review.evidence.marking import marked
from kw2rdf.review.evidence.reasons import reasons, uses_of
from kw2rdf.stores.index import Phrase, SubjectHeading
from tests.review.library import CSO, DOCUMENT, PAPER, SVM, UNRELATED, annotator


def test_a_subject_without_a_mark_says_what_implied_it():
    document = Document(
        title="Support Vector Machines", abstract="We train support vector machines and neural networks."
    )
    concepts = [annotator().vocabulary.get(iri) for iri in (SVM, CSO + "machine_learning")]
    headings = [*map(SubjectHeading, concepts), SubjectHeading(None, (Phrase("kernels"),))]
    explained = annotator().using(settings=Settings(top=40, detail="evidence")).annotate(document).concepts
    found = reasons(headings, marked(document, headings, annotator().vocabulary), explained, None)
    assert SVM not in found and found["kernels"].is_unnamed
    assert {"support vector machines", "neural networks"} & set(map(str.lower, found[concepts[1].iri].words))


def test_a_concept_from_a_reviewed_paper_names_it_and_a_named_one_shows_its_context(desk):
    desk.decide(PAPER, UNRELATED, "accepted", "Ann")
    sequel, _ = desk.add(replace(DOCUMENT, id="", year=2022, identifiers={"doi": "10.5555/sequel"}))
    (use,) = uses_of(desk, UNRELATED, [sequel])
    assert use.reason.similar == ((PAPER, DOCUMENT.title),)
    (use,) = uses_of(desk, SVM, [sequel])
    ((before, mention, after),) = use.excerpts
    assert (before, mention) == ("", "Support vector machines") and after.endswith("…")
