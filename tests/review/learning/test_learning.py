import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.review.desk import Desk
from kw2rdf.review.learning.features import FEATURES
from kw2rdf.review.learning.keywords import GAMMA, KeywordLesson, KeywordSums
from kw2rdf.review.learning.learner import FILE_NAME, Learner, forget, load_corrector
from kw2rdf.review.learning.lessons import Review, Verdicts
from tests.review.library import DOCUMENT, PAPER, SVM, annotations, annotator

PROBES = np.random.default_rng(0).random((50, len(FEATURES)))


def lesson(seed):
    random = np.random.default_rng(seed)
    verdicts = {f"key {number}": bool(random.integers(2)) for number in random.integers(6, size=3)}
    return KeywordLesson(verdicts, random.random((8, len(FEATURES) + 2)))


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=1, max_size=12))
def test_adding_and_taking_back_equals_fitting_the_standing_lessons_at_once(history):
    sums, standing = KeywordSums(), [lesson(seed) for seed, stays in history if stays] + [lesson(10)]
    for seed, _ in [*history, (10, True)]:
        sums.add(lesson(seed))
    for seed, stays in history:
        if not stays:
            sums.add(lesson(seed), -1)
    correction = sums.correction()

    # The same machine by another route: the dual problem, on the kernel that the landmarks span.
    basis = correction.machine.basis
    rows = np.concatenate([one.rows for one in standing])
    X, y, weights = rows[:, :-2], rows[:, -2], rows[:, -1]

    def kernel(A):
        return basis.kernel(A) @ np.linalg.solve(basis.kernel(basis.centres), basis.kernel(X).T) + 1

    expected = kernel(PROBES) @ np.linalg.solve(kernel(X) + np.diag(1 / (GAMMA * weights)), y)
    assert_allclose(correction.machine.predict(PROBES), expected, atol=1e-6)
    for key, (accepted, decided) in correction.counts.items():
        verdicts = [one.verdicts[key] for one in standing if key in one.verdicts]
        assert (accepted, decided) == (sum(verdicts), len(verdicts))


def test_deciding_one_by_one_equals_a_restart_and_learning_from_all_decisions(desk):
    for annotation in annotations()[:3]:
        for number, heading in enumerate(desk.paper(annotation.iri).headings[:3]):
            desk.decide(annotation.iri, heading.key, "accepted" if number % 2 else "rejected", "Ann")
    desk.decide(PAPER, SVM, "accepted", "Bob")
    desk.undo(PAPER, SVM)
    stepwise, restarted = desk.learner.corrector, load_corrector(desk.store.folder.parent)
    desk.learner.reset()
    assert desk.annotator.provenance == annotator().provenance
    assert desk.learn_again() == 3

    for other in (restarted, desk.learner.corrector):
        assert other.fingerprint == stepwise.fingerprint
        assert (other.keywords.counts, other.concepts.counts) == (stepwise.keywords.counts, stepwise.concepts.counts)
        assert_allclose(other.keywords.machine.predict(PROBES), stepwise.keywords.machine.predict(PROBES), atol=1e-8)


def test_what_reviewers_keep_rejecting_sinks_in_other_papers(desk):
    def scores(using):
        annotation = using.using(settings=replace(using.settings, top=40)).annotate(unseen)
        return {one.text.lower(): one.score for one in annotation.keywords} | {
            s.iri: s.score for s in annotation.concepts
        }

    unseen = replace(DOCUMENT, keywords=(), identifiers={})
    for year in range(2001, 2007):
        paper, _ = desk.add(replace(unseen, year=year, identifiers={"doi": f"10.5555/{year}"}))
        desk.decide(paper, SVM, "rejected", "Ann")
        desk.decide(paper, "backlog", "accepted", "Ann")
    learnt = Annotator(corrector=pickle.loads(pickle.dumps(desk.learner.corrector)))
    before, after = scores(annotator()), scores(learnt)
    assert after[SVM] < before[SVM] / 2
    assert after["backlog"] > 0.5 > before["backlog"]
    assert learnt.provenance.fingerprint != annotator().provenance.fingerprint
    assert learnt.provenance.model == annotator().provenance.model


def test_learning_again_forgets_decisions_that_were_removed(desk):
    desk.decide(PAPER, SVM, "rejected", "Ann")
    desk.store.remove([PAPER], decisions=True)
    assert desk.learn_again() == 0


def test_texts_from_outside_the_store_are_forgotten_by_a_reset_and_return_with_the_decisions(desk):
    desk.learn({"cso 1": Review(HIVES, concepts=Verdicts({SVM: True}))})
    desk.decide(PAPER, SVM, "rejected", "Ann")
    before = desk.learner.corrector.fingerprint
    desk.forget()
    desk.forget()
    assert desk.learner.corrector is None
    assert desk.learn_again() == 2 and desk.learner.corrector.fingerprint == before


def test_missing_newer_and_damaged_lessons_are_refused(tmp_path):
    with pytest.raises(ModelError, match="nothing has been learnt"):
        load_corrector(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ModelError, match="format 99"):
        Learner(tmp_path)
    (tmp_path / FILE_NAME).write_text("not a database at all")
    with pytest.raises(ModelError, match="review reset"):
        Learner(tmp_path)
    forget(tmp_path)
    assert not Learner(tmp_path).papers


def scores_by(annotator, document):
    found = annotator.using(settings=Settings(top=40)).annotate(document)
    return {one.text: one.score for one in found.keywords} | {one.iri: one.score for one in found.concepts}


def test_rejecting_one_concept_leaves_all_other_scores_alone(desk):
    unseen = replace(DOCUMENT, keywords=(), identifiers={})
    for year in range(2001, 2007):
        desk.decide(
            desk.add(replace(unseen, year=year, identifiers={"doi": f"10.5555/{year}"}))[0], SVM, "rejected", "Ann"
        )
    before, after = scores_by(annotator(), unseen), scores_by(desk.annotator, unseen)
    moved = {key for key in before.keys() & after.keys() if abs(after[key] - before[key]) > 0.001}
    assert SVM in moved
    assert all("support vector" in key.lower().replace("_", " ") or key == "SVM" for key in moved)


HIVES = Document(
    title="Counting bees in hives", abstract="We count the bees that enter and leave their hives in spring."
)
WINTER = Document(title="Bees and their hives in winter", abstract="Few bees leave the hives in winter, as we count.")


def test_an_added_concept_is_suggested_for_a_like_paper_until_it_is_undone(desk):
    def suggested(document, **settings):
        using = desk.annotator.using(settings=Settings(detail="evidence", **settings))
        return {subject.iri: subject for subject in using.annotate(document).concepts}

    paper, _ = desk.add(HIVES)
    desk.decide(paper, SVM, "accepted", "Ann")
    assert [record.iri for record in suggested(WINTER)[SVM].similar] == [paper]
    assert SVM not in suggested(Document(title="Counting the castles of Wales"), top=40)
    assert SVM not in suggested(WINTER, exclude=(SVM,))
    desk.undo(paper, SVM)
    assert SVM not in suggested(WINTER, top=40)


def test_many_acceptances_do_not_make_a_weak_concept_likely_everywhere(tmp_path):
    weak, score = list(scores_by(annotator(), DOCUMENT).items())[-1]
    learner = Learner(tmp_path)
    learner.learn({f"text {n}": Review(HIVES, concepts=Verdicts({weak: True})) for n in range(50)}, annotator())
    assert score <= scores_by(annotator().using(corrector=learner.corrector), DOCUMENT)[weak] <= 3 * score + 0.001


def test_a_decision_whose_lesson_was_lost_is_learnt_at_the_next_start(desk, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Learner, "learn", crash)
        desk.decide(PAPER, SVM, "rejected", "Ann")
    restarted = Desk(desk.store, annotator()).learner
    assert restarted.corrector.concepts.counts == {SVM: (0, 1)}
    assert not restarted.pending
