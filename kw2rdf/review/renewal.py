"""Keeping what was learnt true when something other than a desk changes papers or their decisions."""

from collections.abc import Collection

from kw2rdf.rdf.terms import is_iri
from kw2rdf.review.learning.learner import FILE_NAME, Learner
from kw2rdf.review.live_store import LiveStore
from kw2rdf.stores import Store


def renew_lessons(store: Store, papers: Collection[str] | None = None) -> None:
    """Learn again from these papers, or from all, with the store's set-up. What a reset has forgotten stays so."""
    if not (store.folder and (store.folder / FILE_NAME).exists()):
        return
    with store.paused():
        learner = Learner(store.folder)
        stale = [paper for paper in learner.papers if is_iri(paper) and (papers is None or paper in papers)]
        if not stale:
            return
        learner.expect(stale)
    LiveStore(store)  # it begins by learning what is expected
