"""What a document's keywords say about its concepts."""

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Shortlisted
from kw2rdf.concepts.pairs import marked
from kw2rdf.concepts.traits import (
    BY_MODEL,
    CONTEXTUAL,
    IN_KEYWORD,
    INFERRED,
    LABEL,
    NESTED,
    OPENS_KEYWORD,
    PART,
    WHOLE_KEYWORD,
    have,
    have_any,
    rows_with,
)
from kw2rdf.language.tokens import JOINED, PUNCTUATION, STOP
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.matching.index import NEEDS_CONTEXT


class Keywords(CandidateSource):
    """Keywords are matched together with the text, so `Labels` has already proposed the concepts in them."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._text = labels, labels.text
        text, mentions = labels.text, labels.mentions
        rows = rows_with(mentions.traits, BY_MODEL)
        self._scores = np.zeros(len(mentions.traits))  # of the model's keyword that each mention is in
        self._scores[rows] = text.keyword_scores[text.keyword_ids[mentions.firsts[rows] - text.text_end]]

    def features(self, shortlist: Shortlisted) -> Columns:
        labels, text, roots = self._labels, self._text, np.sqrt(self._scores)
        is_whole = have(labels.mentions.traits, WHOLE_KEYWORD, but_no=PART)
        return {
            "keyword_score": labels.maxima(roots * is_whole)[shortlist.mentioned_rows],
            "in_keyword_score": labels.maxima(roots)[shortlist.mentioned_rows],
            "has_author_keywords": marked(text.keyword_documents[text.by_author], text.size)[shortlist.documents],
        }

    def inferred_scores(self) -> Floats:
        """(n_mentioned + 1,): the score of an inferred keyword that names the concept, or 0."""
        is_naming = have(self._labels.mentions.traits, INFERRED | WHOLE_KEYWORD, but_no=PART)
        return self._labels.maxima(self._scores * is_naming)

    def links(self) -> tuple[Indices, Indices]:
        """Each (n_keywords,): the concept that a keyword names, and the one that its head names. -1 for none."""
        text, mentions = self._text, self._labels.all_mentions
        rows = rows_with(mentions.traits, IN_KEYWORD | LABEL, but_no=NESTED)
        firsts, concepts, traits = mentions.firsts[rows] - text.text_end, mentions.concepts[rows], mentions.traits[rows]
        keywords, is_whole = text.keyword_ids[firsts], have(traits, WHOLE_KEYWORD)

        # All papers with a keyword share its local concept, so what it narrows must not depend on one paper.
        is_head = have(traits, but_no=CONTEXTUAL | NEEDS_CONTEXT)
        if text.batch.analyser.head_first:
            is_head &= have_any(traits, OPENS_KEYWORD)
        else:
            # The head ends before the first stop word: "neural networks for vision" narrows "neural networks".
            tokens = text.traits[text.text_end :]
            is_break = have_any(tokens, STOP | PUNCTUATION) & have(tokens, but_no=JOINED)
            latest_break = np.maximum.accumulate(np.arange(len(tokens)) * is_break)
            is_head &= have_any(tokens[1:][latest_break[firsts]], OPENS_KEYWORD)
            is_head &= is_break[mentions.lasts[rows] - (text.text_end - 1)]

        named, narrowed = np.full((2, len(text.keyword_documents)), -1)
        named[keywords[is_whole]] = concepts[is_whole]
        narrowed[keywords[is_head]] = concepts[is_head]
        return named, narrowed
