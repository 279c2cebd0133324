import io

import pytest

from kw2rdf.annotator import Settings
from kw2rdf.errors import UsageError
from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import export
from kw2rdf.review.desk import DecisionRequest, Desk, NotInStoreError
from kw2rdf.review.overview import by_year
from kw2rdf.stores import memory_store, open_store
from tests.review.library import CSO, DOCUMENT, PAPER, SVM, UNRELATED, annotations, annotator, subjects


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
        DecisionRequest(papers[3], UNRELATED, None),
    ]
    missing, undone, refused, accepted, undecided = desk.decide_each(requests)
    assert list(map(type, (missing, refused, undecided))) == [NotInStoreError, UsageError, NotInStoreError]
    assert (undone, accepted) == (desk.paper(papers[0]), desk.paper(papers[2]))
    assert [(one.paper, one.concept) for one in desk.store.decisions()] == [(papers[2], UNRELATED)]
    assert desk.learner.papers == {papers[2]}


def test_the_queue_begins_with_the_least_certain_and_drops_what_is_finished(desk):
    desk.refresh(desk.papers.iris())
    queue = desk.overview.queue(100)
    assert len(queue) == len(annotations())
    assert [summary.certainty for summary in queue] == sorted(summary.certainty for summary in queue)
    assert desk.overview.next_after(queue[1].iri) == queue[2]

    for heading in desk.paper(queue[1].iri).headings:
        desk.decide(queue[1].iri, heading.key, "accepted", "Ann")
    assert desk.overview.queue(100) == [queue[0], *queue[2:]]
    assert desk.overview.next_after(queue[1].iri) == queue[0]


def test_counts_along_the_hierarchy_agree_with_sparql(desk):
    desk.refresh(desk.papers.iris())
    desk.decide(PAPER, SVM, "rejected", "Ann")
    counted = desk.overview.narrower(CSO + "computer_science")
    assert counted
    for concept, count in counted:
        query = f"SELECT DISTINCT ?p {{ ?c (skos:broader|skos:broadMatch)* <{concept.iri}> . ?p dcterms:subject ?c }}"
        assert count == len(desk.store.select(query))
    assert sum(by_year(desk.overview.papers()).values()) == sum(bool(one.document.year) for one in annotations())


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
