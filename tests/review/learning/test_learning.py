import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kw2rdf.annotator import Annotator
from kw2rdf.errors import ModelError
from kw2rdf.review.learning.corrector import GAMMA, Lesson, LessonSums
from kw2rdf.review.learning.features import FEATURES
from kw2rdf.review.learning.learner import FILE_NAME, Learner, load_corrector
from tests.review.library import DOCUMENT, PAPER, SVM, annotations, annotator

PROBES = np.random.default_rng(0).random((50, len(FEATURES)))


def lesson(seed):
    random = np.random.default_rng(seed)
    verdicts = {f"key {number}": bool(random.integers(2)) for number in random.integers(6, size=3)}
    return Lesson(random.random((8, len(FEATURES))), random.uniform(-1, 1, 8), random.random(8), verdicts)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=1, max_size=12))
def test_adding_and_taking_back_equals_fitting_the_standing_lessons_at_once(history):
    tally, standing = LessonSums(), [lesson(seed) for seed, stays in history if stays] + [lesson(10)]
    for seed, _ in [*history, (10, True)]:
        tally.add(lesson(seed))
    for seed, stays in history:
        if not stays:
            tally.add(lesson(seed), -1)
    correction = tally.correction()

    # The same machine by another route: the dual problem, on the kernel that the landmarks span.
    basis = correction.machine.basis
    X, y, weights = (
        np.concatenate([getattr(one, name) for one in standing]) for name in ("features", "errors", "weights")
    )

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
        for ours, theirs in ((stepwise.keywords, other.keywords), (stepwise.concepts, other.concepts)):
            assert (ours.counts, ours.trust) == (theirs.counts, theirs.trust)
            assert_allclose(ours.machine.predict(PROBES), theirs.machine.predict(PROBES), atol=1e-8)


def test_what_reviewers_keep_rejecting_sinks_in_other_papers(desk):
    def scores(using):
        annotation = using.using(settings=replace(using.settings, top=40)).annotate(unseen)
        return {one.text.lower(): one.score for one in annotation.keywords} | {
            s.iri: s.score for s in annotation.concepts
        }

    unseen = replace(DOCUMENT, keywords=(), identifiers={})
    for year in range(2001, 2007):
        paper, _ = desk.add(replace(unseen, year=year))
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
