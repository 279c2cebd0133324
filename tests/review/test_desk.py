import io

import pytest

from kw2rdf.annotator import Settings
from kw2rdf.errors import UsageError
from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import export
from kw2rdf.review.desk import Desk
from kw2rdf.review.requests import DecisionRequest, NotInStoreError, StaleError
from kw2rdf.review.shifts import shifts
from kw2rdf.stores import memory_store, open_store
from kw2rdf.stores.history import Change
from tests.released import unpack
from tests.review.library import DOCUMENT, PAPER, SVM, UNRELATED, annotations, annotator, subjects


def test_a_heading_joins_a_concept_with_the_keywords_that_name_it(desk):
    paper = desk.paper(PAPER)
    assert (paper.title, paper.year, paper.authors) == (DOCUMENT.title, 2021, ("Ada Example",))
    assert [(phrase.text, phrase.by_author) for phrase in paper.heading(SVM).phrases] == [
        ("support vector machines", True)
    ]
    assert not paper.heading("urn:kw2rdf:keyword/en/shelf-mark").is_controlled


def test_decisions_outlive_a_rerun_and_can_be_undone(desk):
    before = subjects(desk.store)
    desk.decide(PAPER, SVM, "rejected", "Ann")
    desk.decide(PAPER, "Cryptography", "accepted", "Ann")
    desk.decide(PAPER, "summary catalogues", "accepted", "Ann")
    added = {UNRELATED, "summary catalogues", "urn:kw2rdf:keyword/en/summary-catalogue"}
    desk.store.replace([annotator().annotate(DOCUMENT)], force=True)
    assert subjects(desk.store) == before - {SVM, "support vector machines"} | added
    assert desk.store.ask(f"ASK {{ <{UNRELATED}> skos:broader+ cso:computer_science }}")

    for subject in (SVM, UNRELATED, "summary catalogue"):
        desk.undo(PAPER, subject)
    assert subjects(desk.store) == before
    assert desk.learner.corrector is None


@pytest.mark.parametrize("subject", ["https://example.org/unknown", "?!"])
def test_what_is_no_subject_is_refused(desk, subject):
    with pytest.raises(UsageError):
        desk.decide(PAPER, subject, "accepted", "Ann")
    with pytest.raises(NotInStoreError):
        desk.decide("https://example.org/no> paper", SVM, "accepted", "Ann")
    assert not desk.store.decisions()


def test_of_requests_made_together_each_has_its_own_result(desk):
    papers = [one.iri for one in annotations()]
    desk.decide(papers[0], SVM, "rejected", "Ann")
    requests = [
        DecisionRequest("https://example.org/missing", SVM, "accepted"),
        DecisionRequest(papers[0], SVM, None),
        DecisionRequest(papers[1], "?!", "accepted"),
        DecisionRequest(papers[2], UNRELATED, "accepted", "Bob"),
        DecisionRequest(papers[2], UNRELATED, "rejected", "Bob"),
        DecisionRequest(papers[3], UNRELATED, None),
    ]
    results = desk.decide_each(requests)
    errors = [NotInStoreError, None, UsageError, None, UsageError, NotInStoreError]
    assert [result.error and type(result.error) for result in results] == errors
    assert (results[1].paper, results[3].paper) == (desk.paper(papers[0]), desk.paper(papers[2]))
    assert [(one.paper, one.concept) for one in desk.store.decisions()] == [(papers[2], UNRELATED)]
    assert desk.learner.papers == {papers[2]}


def test_a_decision_on_what_has_changed_is_refused_with_who_changed_it(desk):
    def decide(seen):
        return desk.decide_each([DecisionRequest(PAPER, SVM, "rejected", "Bob", seen)])[0].checked()

    time = desk.decide(PAPER, SVM, "accepted", "Ann").heading(SVM).decision.time
    with pytest.raises(StaleError, match="accepted by Ann"):
        decide("")
    desk.undo(PAPER, SVM, "Eve")
    with pytest.raises(StaleError, match="withdrawn by Eve"):
        decide(time)
    assert decide("") == decide("")
    with pytest.raises(StaleError, match="“card index” is no longer a subject"):
        desk.decide_each([DecisionRequest(PAPER, "urn:kw2rdf:keyword/en/card-index", "accepted", "Bob", "")])[
            0
        ].checked()
    assert len(desk.store.history(PAPER)) == 3


def test_undo_goes_back_through_my_actions_and_stops_at_a_colleagues(desk):
    desk.decide(PAPER, SVM, "accepted", "Ann")
    desk.decide(PAPER, UNRELATED, "accepted", "Ann")
    desk.undo(PAPER, UNRELATED, "Ann")
    desk.decide(PAPER, SVM, "rejected", "Bob")
    assert [change.action for change in desk.undo_last("Ann", [PAPER])] == ["withdrawn"]
    assert desk.store.ask(f"ASK {{ <{PAPER}> dcterms:subject ?c . ?c skos:prefLabel 'cryptography'@en }}")
    desk.undo_last("Ann", [PAPER])
    with pytest.raises(StaleError, match="rejected by Bob"):
        desk.undo_last("Ann", [PAPER])
    desk.undo_last("Bob", [PAPER])
    assert [(one.concept, one.verdict, one.reviewer) for one in desk.store.decisions()] == [(SVM, "accepted", "Ann")]
    with pytest.raises(NotInStoreError, match="nothing to undo"):
        desk.undo_last("Bob", [PAPER])


def test_released_decisions_are_a_history_that_can_be_continued(tmp_path):
    with open_store(unpack(tmp_path) / "store") as store:
        desk, released = Desk(store, annotator()), store.decisions()
        for decision in released:
            assert Change.of(decision) in store.history(decision.paper)
            desk.undo(decision.paper, decision.concept or decision.keyword, "Newcomer")
        assert released and not store.decisions()
        for decision in released:
            desk.undo_last("Newcomer", [decision.paper])
        assert store.decisions() == released


def test_a_blocked_concept_leaves_the_authors_keyword_to_be_decided(desk):
    desk.block(SVM, "Ann")
    paper = desk.paper(PAPER)
    assert not paper.heading(SVM) and paper.labelled("support vector machines") in paper.undecided
    assert SVM not in [one.iri for one in desk.suggest([DOCUMENT], desk.plain_annotator)[0].concepts]
    desk.decide(PAPER, "support vector machines", "rejected", "Ann")
    assert not {SVM, "support vector machines"} & subjects(desk.store)


def test_a_correction_replaces_fields_and_keeps_the_decisions(desk):
    desk.decide(PAPER, SVM, "rejected", "Ann")
    desk.correct("10.5555/svm", title="Sorting a Backlog", authors=(), year=None, keywords=("backlogs",))
    paper = desk.paper(PAPER)
    assert (paper.title, paper.authors, paper.year) == ("Sorting a Backlog", (), None)
    assert paper.heading(SVM).verdict == "rejected" and "backlogs" in subjects(desk.store)


def test_the_subjects_that_rose_and_fell_are_named(desk):
    desk.decide(PAPER, SVM, "rejected", "Ann")
    desk.decide(PAPER, "shelf marks", "accepted", "Ann")
    assert shifts(desk, 5) == ([("shelf marks", 1, 1)], [("support vector machine", 0, 1)])


def test_a_store_without_scores_can_be_reviewed():
    store = memory_store()
    store.replace([annotator().using(settings=Settings(detail="subjects")).annotate(DOCUMENT)])
    paper = Desk(store, annotator()).decide(PAPER, SVM, "rejected", "Ann")
    assert not {SVM, "support vector machines"} & subjects(store)
    assert "support vector machines" not in [heading.label for heading in paper.undecided]


def test_a_remote_store_gives_the_same_papers(desk, server):
    with open_store(server.url) as store:
        store.replace(annotations())
        remote = Desk(store, annotator())
        assert remote.paper(PAPER) == desk.paper(PAPER)
        assert remote.decide(PAPER, SVM, "rejected", "Ann").heading(SVM).verdict == "rejected"
        assert SVM not in subjects(store)
        published = io.BytesIO()
        export(store, published, "nt", Policy(min_score=0.5))
        assert b'"computer science"@en' in published.getvalue()
        assert f"<{PAPER}> <http://purl.org/dc/terms/subject> <{SVM}>".encode() not in published.getvalue()


def test_an_enriched_paper_has_the_title_that_the_library_gives_it(tmp_path):
    record = f'<{PAPER}> <https://dblp.org/rdf/schema#title> "Ours" ; <http://purl.org/dc/terms/date> "1999-05" .'
    (tmp_path / "library.ttl").write_text(f'{record} <{PAPER}> <http://purl.org/ontology/bibo/handle> "1/23" .')
    store = memory_store(tmp_path / "library.ttl")
    store.replace([annotator().using(settings=Settings(describe_papers=False)).annotate(DOCUMENT)])
    paper = Desk(store, annotator()).paper(PAPER)
    assert (paper.title, paper.year, paper.identifiers) == ("Ours", 1999, ("1/23",))

    with open_store(tmp_path / "apart") as store:
        store.replace([annotator().using(settings=Settings(describe_papers=False)).annotate(DOCUMENT)])
        assert Desk(store, annotator()).paper(PAPER).title == DOCUMENT.title
