import json
from dataclasses import replace

from kw2rdf.annotation import Keyword
from kw2rdf.rdf.local import keyword_iri
from kw2rdf.stores import Decision, open_store
from tests.annotations import CHAINS, GRAPHS, RICE, SVM, TOPICS, annotation, paper
from tests.helpers import invoke


def test_the_report_counts_coverage_and_verdicts(tmp_path):
    with open_store(tmp_path) as store:
        assert not store.index.totals().papers
        store.replace(
            [
                annotation("1", [CHAINS], [SVM], venue="Trees"),
                annotation("2", [Keyword("bees", 0.3)], [SVM, GRAPHS], venue="Trees"),
                replace(annotation("3", [], [], reader="ris"), language="zh"),
                annotation("4", ["bees"], [], reader="ris"),
            ]
        )
        verdicts = [("1", "rejected", SVM.iri), ("2", "rejected", SVM.iri), ("2", "accepted", GRAPHS.iri)]
        verdicts += [("2", "accepted", keyword_iri("bees", "en")), ("1", "accepted", RICE.iri)]
        store.decide([Decision(paper(name), *rest) for name, *rest in verdicts], [RICE])
    state = json.loads(invoke("report", tmp_path, "--format", "json").stdout)

    def rows(name):
        return [tuple(item.values()) for item in state[name]]

    assert (state["papers"], state["without_subjects"], state["without_concepts"]) == (4, 1, 2)
    assert rows("by_language") == [("zh", 1, 1, 1), ("en", 3, 0, 1)]
    assert rows("by_source") == [("ris", 2, 1, 2), ("Trees", 2, 0, 0)]
    assert state["review"] == {"waiting": 2, "begun": 2, "reviewed": 1, "decisions": 5}
    assert rows("acceptance_by_score") == [("0.3-0.4", 1, 0, 1.0), ("0.9-1.0", 1, 2, 0.333)]
    assert rows("acceptance_by_vocabulary") == [(TOPICS, 1, 2, 0.333), ("keywords", 1, 0, 1.0)]
    assert rows("most_rejected") == [(SVM.label, SVM.iri, 2)]
    assert rows("most_added") == [("rice", RICE.iri, 1)]
    table = invoke("report", tmp_path).stdout
    assert "Papers: 4, of them 1 without subjects" in table
    assert "support vector machine" in table
