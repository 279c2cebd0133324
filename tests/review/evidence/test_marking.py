from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.document import Document
from kw2rdf.review.evidence.marking import cut, marked
from kw2rdf.stores.index import Phrase, SubjectHeading
from kw2rdf.vocabulary import Vocabulary


def test_evidence_is_marked_in_any_inflection_but_not_across_sentences():
    text = "😀 The ﬁle Ontologies use IT. We index the graph. Search it."
    headings = [SubjectHeading(None, (Phrase(name),)) for name in ("file ontology", "graph search", "IT")]
    (passage,) = marked(Document(abstract=text), headings, Vocabulary())
    assert [span for span in passage.spans if span[1]] == [
        ("ﬁle Ontologies", (0,)),
        ("IT", (2,)),
    ]


@given(st.sets(st.tuples(st.integers(0, 19), st.integers(1, 8), st.integers(0, 3))))
def test_runs_cover_the_text_and_exactly_the_spans(drawn):
    text = "abcdefghijklmnopqrstuvwxyz!"
    spans = {(start, start + length, number) for start, length, number in drawn}
    letters = [(letter, set(numbers)) for piece, numbers in cut(text, spans) for letter in piece]
    assert letters == [(letter, {n for start, end, n in spans if start <= at < end}) for at, letter in enumerate(text)]
