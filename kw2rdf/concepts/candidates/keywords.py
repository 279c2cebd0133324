"""What a document's keywords say about its concepts."""

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Shortlisted
from kw2rdf.concepts.pairs import Pairs, at_rows, maxima
from kw2rdf.language.tokens import JOINED, PUNCTUATION, STOP, has_any
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices


class Keywords(CandidateSource):
    """Keywords are matched together with the text, so `Labels` has already proposed the concepts in them."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._text = labels, labels.text

    def features(self, shortlist: Shortlisted) -> Columns:
        text, mentions, mentioned = self._text, self._labels.mentions, self._labels.mentioned
        listed = (mentions.firsts >= text.text_end).nonzero()[0]
        rows, size = mentioned.rows.take(listed), len(mentioned)
        firsts = mentions.firsts.take(listed)
        keywords = text.keyword_ids.take(firsts - text.text_end)
        is_whole = text.is_whole_keyword(firsts, mentions.lasts.take(listed)) & ~mentions.is_part.take(listed)
        by_author = text.by_author.take(keywords)
        scores = np.sqrt(text.keyword_scores.take(keywords)) * ~by_author
        columns = {
            "author_keyword": maxima(rows, by_author & is_whole, size),
            "in_author_keyword": maxima(rows, by_author, size),
            "keyword_score": maxima(rows, scores * is_whole, size),
            "in_keyword_score": maxima(rows, scores, size),
        }
        return self._labels.shortlisted(columns, shortlist)

    def inferred_scores(self, documents: Indices, concepts: Indices) -> Floats:
        """For each pair, the score of an inferred keyword that names the concept, or 0."""
        text, mentions = self._text, self._labels.mentions
        naming = text.is_inferred.take(mentions.firsts) & text.is_whole_keyword(mentions.firsts, mentions.lasts)
        naming &= ~mentions.is_part
        if not naming.any():
            return np.zeros(len(documents))
        scores = text.keyword_scores[text.keyword_ids[mentions.firsts[naming] - text.text_end]]
        pairs = Pairs(mentions.documents[naming], mentions.concepts[naming])
        return at_rows(maxima(pairs.rows, scores, len(pairs)), pairs.find(documents, concepts))

    def links(self) -> tuple[Indices, Indices]:
        """Each (n_keywords,): the concept that a keyword names, and the one that its head names. -1 for none."""
        text, mentions = self._text, self._labels.all_mentions
        mentions = mentions.only((mentions.firsts >= text.text_end) & mentions.is_label & ~mentions.is_nested)
        firsts = mentions.firsts - text.text_end  # among the keywords' tokens
        keywords = text.keyword_ids.take(firsts)
        is_whole = text.is_whole_keyword(mentions.firsts, mentions.lasts)

        if text.batch.analyser.head_first:
            is_head = text.opens_keyword.take(mentions.firsts)
        else:
            # The head ends before the first stop word: "neural networks for vision" narrows "neural networks".
            flags = text.flags[text.text_end :]
            is_break = has_any(flags, STOP | PUNCTUATION) & ~has_any(flags, JOINED)
            latest_break = np.maximum.accumulate(np.arange(len(flags)) * is_break)
            opening = latest_break.take(firsts) + (text.text_end + 1)
            is_head = is_break.take(mentions.lasts - (text.text_end - 1)) & text.opens_keyword.take(opening)

        # All papers with a keyword share its local concept, so what it narrows must not depend on one paper.
        is_head &= ~mentions.is_contextual

        named, narrowed = np.full((2, len(text.keyword_documents)), -1)
        named[keywords[is_whole]] = mentions.concepts[is_whole]
        narrowed[keywords[is_head]] = mentions.concepts[is_head]
        return named, narrowed
