"""What a cataloguer expects of the built-in model's keywords."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.annotator import INFERRED_MARGIN, Annotator, Settings
from kw2rdf.document import Document, Section
from kw2rdf.evaluation import score_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language import analyser_for
from kw2rdf.language.batch import Batch, batched
from kw2rdf.readers import read
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES, SHARED, needs_shared
from tests.keywords.invented import papers

stem_key = analyser_for("en").stem_key

TAGGING = Document(
    title="Conditional Random Fields for Named Entity Recognition in Digital Libraries",
    abstract="We train conditional random fields (CRFs) for named entity recognition. The CRF beats a hidden Markov "
    "model on three data sets, and each dataset comes from a digital library. Unlike Okonkwo et al., the proposed "
    "method needs no ontology. Ontologies are queried with SPARQL.",
)


def select(documents, limit=15, threshold=0.0):
    return Model.default().method.select(Batch(documents), limit=limit, threshold=threshold, evidence=True)


def texts(limit=15, **fields):
    return [keyword.text for keyword in select([Document(**fields)], limit)[0]]


def annotate(document, **settings):
    return Annotator(vocabulary=Vocabulary.load(), settings=Settings(**settings)).annotate(document).keywords


def test_the_subject_comes_first_and_no_idea_twice():
    keywords = select([TAGGING], limit=40)[0]
    found = [keyword.text for keyword in keywords]
    assert {"named entity recognition", "conditional random fields"} <= set(found[:4])
    for twins in ({"crf", "condit random field"}, {"data set", "dataset"}, {"ontolog"}):
        assert sum(stem_key(text) in twins for text in found) <= 1
    assert keywords[found.index("conditional random fields")].variants == ("CRFs",)
    assert [keyword.score for keyword in keywords] == sorted((keyword.score for keyword in keywords), reverse=True)


def test_an_undefined_acronym_does_not_stand_beside_its_long_form():
    found = texts(title="SVM kernels", abstract="Support vector machines classify. The SVM is a fast SVM.")
    assert len({"SVM", "support vector machines"} & set(found)) == 1


def test_names_and_filler_are_no_keywords():
    assert not [text for text in texts(40, abstract=TAGGING.abstract) if "Okonkwo" in text or "et al" in text]
    assert "proposed method" not in texts(10, title=TAGGING.title, abstract=TAGGING.abstract)
    about = {"title": "A tribute to Ada Zorblat", "abstract": "Ada Zorblat built compilers. We thank Ada Zorblat."}
    assert "Ada Zorblat" in texts(**about)
    assert not {"Ada Zorblat", "Zorblat"} & set(texts(**about, authors=("Zorblat, Ada",)))


@pytest.mark.parametrize("spell", [str, str.upper])
def test_keywords_have_their_proper_case(spell):
    found = texts(title=spell("Hidden Markov Models for Query Optimization in SPARQL"))
    assert {"query optimization", "SPARQL"} <= set(found)
    assert any(text.startswith("hidden Markov model") for text in found)


def test_a_phrase_crosses_no_punctuation_and_cuts_no_compound():
    keywords = select([Document(abstract="We index the graph. Search is fast. End-to-end machine-learning wins.")], 40)[
        0
    ]
    found = {stem_key(keyword.text) for keyword in keywords if keyword.source == "extracted"}
    assert "machin learn" in found
    assert not found & {"index graph", "graph search", "end", "to end", "end to", "end machin learn"}


def test_a_lone_adjective_is_no_keyword():
    assert not {"cultural", "personal"} & set(texts(title="Cultural and personal aspects of cultural collections"))


def test_evidence_cuts_out_the_phrase():
    abstract = "😀 ﬁne digital libraries hold classifi-\ncation schemes."
    found = {keyword.text: keyword.evidence for keyword in select([Document(abstract=abstract)])[0]}
    assert [abstract[quote.start : quote.end] for quote in found["digital libraries"]] == ["digital libraries"]
    assert any("classification" in text for text in found)


def test_a_keyword_that_the_text_lacks_is_marked_and_must_be_likelier():
    title = Document(title="Matrix Factorization for Collaborative Filtering")
    inferred = {keyword.text: keyword for keyword in select([title])[0] if keyword.source == "inferred"}
    assert inferred["recommender systems"].evidence == ()
    assert not [text for text in inferred if stem_key(text) in stem_key(title.title)]
    bar = Model.default().method.threshold * INFERRED_MARGIN
    assert [k.text for k in annotate(title) if k.source == "inferred"] == [
        t for t, k in inferred.items() if k.score >= bar
    ]


def test_a_document_without_a_likely_keyword_still_gets_its_best_phrase():
    document = Document(abstract="Some further remarks follow on the number of the problems in this case.")
    [keyword] = annotate(document)
    assert keyword.source == "extracted"
    assert keyword.score < Model.default().method.threshold


def test_own_keywords_come_first_and_do_not_reach_the_features():
    labelled = replace(TAGGING, keywords=("Named-Entity Recognition", "cooking"))
    assert select([labelled]) == select([TAGGING])
    found = annotate(labelled)
    assert [(keyword.text, keyword.source) for keyword in found[:2]] == [(text, "author") for text in labelled.keywords]
    assert "named entity recognition" not in [keyword.text for keyword in found]


def test_a_book_is_ranked_like_a_paper():
    text = "We compress it with wavelet transforms. The other remarks are about a table. " * 3000
    assert "wavelet transforms" in texts(3, title="Wavelet transforms", sections=(Section("", "body", text),))


PIECES = [
    "graph mining",
    "SVM",
    "(",
    ")",
    "support vector machine",
    "of",
    "The",
    ".",
    "-",
    "\n",
    "IT",
    "3",
    "é",
    "ﬁ",
    " ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join) | st.text(max_size=20)


@given(st.lists(st.builds(Document, title=TEXTS, abstract=TEXTS), max_size=4))
def test_any_text_has_the_same_keywords_in_any_company(documents):
    assert select(documents) == [select([document])[0] for document in documents]


def test_real_papers_have_the_same_keywords_in_any_batch():
    documents = [*read(path=EXAMPLES / "papers"), TAGGING, Document(), *papers(5)]
    assert select(documents) == select(documents[::-1])[::-1] == [select([document])[0] for document in documents]


def dev(corpus, count=None):
    return list(islice(read(path=SHARED / "corpora" / "keyphrases" / corpus / "dev.jsonl.gz"), count))


def ranked(documents):
    method = Model.default().method
    return [
        own for some in batched(documents) for own in method.select(Batch(some), limit=10, threshold=0, evidence=False)
    ]


@needs_shared
@pytest.mark.parametrize(("corpus", "least"), [("acm", 32), ("krapivin", 31), ("semeval", 24), ("pubmed", 33.5)])
def test_accuracy(corpus, least):
    documents = dev(corpus)
    assert score_keywords(documents, ranked(documents), threshold=0).figure("F1@5").mean >= least


@needs_shared
def test_scores_are_probabilities():
    documents = dev("acm")
    scores, right = np.array(
        [
            (keyword.score, stem_key(keyword.text) in map(stem_key, document.keywords))
            for document, keywords in zip(documents, ranked(documents), strict=True)
            for keyword in keywords
        ]
    ).T
    for middle in (0.2, 0.4, 0.6):
        assert right[abs(scores - middle) < 0.05].mean() == pytest.approx(middle, abs=0.05)
