"""The history of review, and blocks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kw2rdf.annotation import Keyword
from kw2rdf.rdf.local import keyword_iri
from kw2rdf.stores import memory_store, open_store
from kw2rdf.stores.history import LIBRARY, Change
from tests.annotations import GRAPHS, NAMES_SVM, SVM, annotation, paper


def subjects(store, name="1"):
    rows = store.select(f"SELECT ?value {{ <{paper(name)}> dcterms:subject|dc:subject ?value }}")
    return {row["value"].value for row in rows}


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.sampled_from([SVM, GRAPHS]), st.sampled_from(["accepted", "rejected", "withdrawn", "undone"]))
    )
)
def test_every_step_is_kept_and_the_last_that_was_not_undone_holds(steps):
    store, changes, stacks = memory_store(), [], {SVM: [], GRAPHS: []}
    store.replace([annotation(keywords=[])])
    for concept, action in steps:
        changes.append(Change(paper(), action, concept.iri, reviewer=f"reviewer {len(changes)}"))
        store.record(changes[-1:], [concept])
        stacks[concept] = stacks[concept][:-1] if action == "undone" else [*stacks[concept], changes[-1]]
    assert store.history(paper()) == changes
    standing = {stack[-1].decision for stack in stacks.values() if stack} - {None}
    assert set(store.decisions()) == standing
    accepted, rejected = ({one.concept for one in standing if one.verdict == v} for v in ("accepted", "rejected"))
    assert subjects(store) == {SVM.iri} - rejected | accepted


def test_a_server_keeps_the_history_until_decisions_are_removed(server):
    with open_store(server.url) as store:
        store.replace([annotation()])
        steps = [("accepted", "Ann"), ("rejected", "Bob"), ("undone", "Bob")]
        for action, reviewer in steps:
            store.record([Change(paper(), action, keyword="lexical chains", language="en", reviewer=reviewer)])
        assert [(change.action, change.reviewer) for change in store.history(paper())] == steps
        assert [decision.reviewer for decision in store.decisions()] == ["Ann"]
        store.remove([paper()], decisions=True)
        assert not store.history(paper())


@pytest.mark.parametrize("blocked_first", [True, False])
def test_a_block_spares_only_accepted_uses_and_the_authors_words(blocked_first):
    store, extracted = memory_store(), Keyword("svm", 0.7, concept=SVM.iri)
    papers = [annotation("1", [NAMES_SVM]), annotation("2", [extracted, "trees"]), annotation("3", [])]
    block = Change(LIBRARY, "blocked", SVM.iri, reviewer="Ann")
    store.record([block] if blocked_first else [])
    store.replace(papers)
    store.record([Change(paper("3"), "accepted", SVM.iri)] + ([] if blocked_first else [block]))
    assert store.blocks() == {SVM.iri: block}
    trees = {"trees", keyword_iri("trees", "en")}
    assert [subjects(store, name) for name in "123"] == [{NAMES_SVM.text}, trees, {SVM.iri}]

    assert store.record([Change(LIBRARY, "unblocked", SVM.iri)]) == set(map(paper, "123"))
    assert subjects(store, "2") == {*trees, "svm", SVM.iri} and not store.blocks()
