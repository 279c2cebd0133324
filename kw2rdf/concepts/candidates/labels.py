"""Candidates whose labels are in the text: whole, or as words scattered over a sentence."""

from collections.abc import Iterator

import numpy as np

from kw2rdf.concepts.candidates.matches import LabelMentions
from kw2rdf.concepts.candidates.mentions import find_mentions
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows, maxima, shares, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.language.batch import BODY, CONCLUSION, INTRODUCTION, TITLE
from kw2rdf.language.tokens import ACRONYM, PUNCTUATION, STOP
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.listing import LabelKind
from kw2rdf.vocabulary.thesaurus import Thesaurus

_LEAST_WEIGHT = 1e-3  # of a concept that only an inferred keyword names
_SYNONYM_SHARE = 0.7


class Labels(CandidateSource):
    """The concepts that the text or its keywords mention. The other sources build on these."""

    def __init__(self, text: BatchText, thesaurus: Thesaurus) -> None:
        self.text, self.thesaurus = text, thesaurus
        self.index = thesaurus.index(text.language)
        self.word_positions, self.words = text.occurrences(self.index.words)
        self.all_mentions, wrong_senses = find_mentions(text, thesaurus, self.words)  # also those in weak keywords
        self.mentions = self.all_mentions.only(~text.is_weak.take(self.all_mentions.firsts))
        self._wrong_senses = wrong_senses.only(~text.is_weak.take(wrong_senses.firsts))
        self.mentioned = Pairs(self.mentions.documents, self.mentions.concepts)
        weights = self.mentioned.sums(self._weights()) + _LEAST_WEIGHT
        prominence = np.sqrt(shares(self.mentioned.documents, weights, text.size))
        self.proposed = Proposals(self.mentioned.documents, self.mentioned.numbers, prominence)

    def proposals(self) -> dict[str, Proposals]:
        return {"mentioned": self.proposed}

    def features(self, shortlist: Shortlisted) -> Columns:
        text, mentions, mentioned = self.text, self.mentions, self.mentioned
        in_text = mentions.firsts < text.text_end
        zones = np.where(in_text & ~mentions.is_doubtful, text.batch.token_zones.take(mentions.firsts, mode="clip"), -1)
        offsets, size = text.offsets.take(mentions.firsts), len(mentioned)
        emphasis = mentioned.sums(self._emphasis(offsets * (in_text & (zones != TITLE))))
        kinds = self.index.kinds.take(mentions.patterns)
        counts = mentioned.sums()
        columns: Columns = {
            "emphasis": np.sqrt(shares(mentioned.documents, emphasis, text.size)),
            "in_title": mentioned.sums(text.is_title.take(mentions.firsts)) > 0,
            "summary_count": np.log1p(mentioned.sums(in_text & text.is_summary.take(mentions.firsts))),
            "introduction_count": np.log1p(mentioned.sums(zones == INTRODUCTION)),
            "body_count": np.log1p(mentioned.sums(zones == BODY)),
            "conclusion_count": np.log1p(mentioned.sums(zones == CONCLUSION)),
            "preferred_share": mentioned.sums(kinds == LabelKind.PREFERRED.value) / counts,
            "nested_share": mentioned.sums(mentions.is_nested | mentions.is_part) / counts,
            "is_phrase": mentioned.sums(mentions.lasts > mentions.firsts) > 0,
            "label_length": np.log1p(maxima(mentioned.rows, self.index.lengths.take(mentions.patterns), size)),
            "earliness": maxima(mentioned.rows, in_text / np.sqrt(1 + offsets), size),
        }
        return self.shortlisted(columns | self._title_features(), shortlist)

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        mentions = self.mentions_in(document)
        is_own = mentions.concepts == concept
        for chosen in (is_own & ~mentions.is_doubtful, is_own):
            yield mentions.firsts[chosen], mentions.lasts[chosen]

    def shortlisted(self, columns: Columns, shortlist: Shortlisted) -> Columns:
        """Columns of shape (n_mentioned,) as (n_candidates,), with 0 for the concepts that are only implied."""
        table = np.zeros((len(columns), len(self.mentioned) + 1))
        table[:, :-1] = list(columns.values())
        return dict(zip(columns, table.take(shortlist.mentioned_rows, axis=1), strict=True))

    def mentions_in(self, document: int) -> LabelMentions:
        """Those in one document's text, without its keywords."""
        rows = slice(*self.mentions.firsts.searchsorted(self.text.batch.document_starts[document : document + 2]))
        return LabelMentions._make(column[rows] for column in self.mentions)

    def is_wrong_sense(self, pairs: Pairs) -> Flags:
        """Which pairs are a sense of a homonym that does not fit the document. Nothing may imply those."""
        documents, concepts = self._wrong_senses.documents, self._wrong_senses.concepts
        is_wrong = np.zeros(len(pairs), np.bool_)
        if len(documents):
            rows = pairs.find(documents, concepts)[self.mentioned.find(documents, concepts) < 0]
            is_wrong[rows[rows >= 0]] = True
        return is_wrong

    def is_lone_word(self, documents: Indices, concepts: Indices) -> Flags:
        """Which pairs are mentioned, but never by a phrase or an acronym."""
        mentions = self.mentions
        is_acronym = self.text.has(mentions.firsts, ACRONYM) & (mentions.firsts < self.text.text_end)
        is_lone = self.mentioned.sums((mentions.lasts > mentions.firsts) | is_acronym) == 0
        return at_rows(is_lone, self.mentioned.find(documents, concepts)) > 0

    def summary_phrases(self) -> Floats:
        """(n_mentioned,): how often the summary has a label of several words. The title and keywords count twice."""
        text, mentions = self.text, self.mentions
        is_counted = (mentions.lasts > mentions.firsts) & mentions.is_label & text.is_summary.take(mentions.firsts)
        is_counted &= ~text.in_model_keyword.take(mentions.firsts)
        is_stressed = (mentions.firsts >= text.text_end) | text.is_title.take(mentions.firsts)
        return self.mentioned.sums(is_counted * (1 + is_stressed))

    def is_foreign(self, documents: Indices, concepts: Indices) -> Flags:
        """Which pairs are mentioned only by a label in another language."""
        is_foreign = self.mentioned.sums(~self.index.is_foreign.take(self.mentions.patterns)) == 0
        return at_rows(is_foreign, self.mentioned.find(documents, concepts)) > 0

    def _title_features(self) -> Columns:
        """Whether the label is in the title as a phrase of its own, and how much of the title it is."""
        text, mentions, size = self.text, self.mentions, len(self.mentioned)
        chosen = (text.is_title.take(mentions.firsts) & ~mentions.is_part & ~mentions.is_nested).nonzero()[0]
        firsts, lasts, rows = (
            mentions.firsts.take(chosen),
            mentions.lasts.take(chosen),
            self.mentioned.rows.take(chosen),
        )
        title_words = text.content.compress(text.is_title.take(text.content))
        title_lengths = totals(text.documents.take(title_words), None, text.size) + 1
        shares_of_title = (lasts - firsts + 1) / title_lengths.take(text.documents.take(firsts))
        stands_alone = text.has(firsts - 1, PUNCTUATION | STOP) & text.has(lasts + 1, PUNCTUATION | STOP)
        return {
            "whole_in_title": totals(rows, None, size) > 0,
            "title_share": np.sqrt(maxima(rows, shares_of_title, size)),
            "alone_in_title": maxima(rows, stands_alone, size),
        }

    def _weights(self) -> Floats:
        """How many plain mentions each one is worth. Titles and authors' keywords count for more in a longer text."""
        text, mentions = self.text, self.mentions
        is_stressed = (mentions.firsts >= text.text_end) | text.is_title.take(mentions.firsts)
        weights = np.where(is_stressed, np.maximum(np.sqrt(text.lengths) / 6, 1).take(mentions.documents), 1.0)
        weights[mentions.is_nested | mentions.is_part] *= 0.5
        weights[mentions.is_doubtful | mentions.is_loose] *= 0.25
        weights[text.in_model_keyword.take(mentions.firsts)] = 0
        return weights

    def _emphasis(self, offsets: Indices) -> Floats:
        """The same by position. A long text repeats most of its words, so its opening and its phrases tell more."""
        text, mentions = self.text, self.mentions
        weights: Floats = 1 + 10 * np.sqrt(text.lengths).take(mentions.documents) / (5 + offsets)
        weights[mentions.lasts > mentions.firsts] *= 3
        weights[mentions.is_nested | mentions.is_doubtful | mentions.is_loose] *= 0.1
        weights[mentions.is_part] *= 0.25
        weights[text.in_model_keyword.take(mentions.firsts)] = 0
        return weights


class LabelWords(CandidateSource):
    """Labels whose words all occur in one sentence of the title, abstract or keywords, though not together."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._text, self._index = labels, labels.text, labels.index

    def proposals(self) -> dict[str, Proposals]:
        index, text, found = self._index, self._text, self._labels.words
        chosen = text.is_summary.take(self._labels.word_positions)
        positions = self._labels.word_positions[chosen]
        words = Pairs(text.sentences.take(positions), found.numbers.take(found.rows[chosen]))
        owners = np.zeros(len(words), np.intp)
        owners[words.rows] = text.documents.take(positions)
        rows, phrases = index.anchored.follow(words.numbers)
        # Most phrases fail at their second word. Each sentence has a bit for each of its words, which shows that early.
        second = index.phrase_words.targets[1:].take(index.phrase_words.starts.take(phrases))
        bits = np.zeros(text.sentences[-1] + 1, np.intp)
        np.bitwise_or.at(bits, words.documents, 1 << (words.numbers & 63))
        kept = (bits.take(words.documents).take(rows) >> (second & 63) & 1).nonzero()[0]
        kept = kept[words.find(words.documents.take(rows.take(kept)), second.take(kept)) >= 0]
        if not len(kept):
            return {"scattered": Proposals(kept, kept, np.zeros(0))}
        rows, phrases = rows.take(kept), phrases.take(kept)
        at, needed = index.phrase_words.follow(phrases)
        is_missing = words.find(words.documents.take(rows).take(at), needed) < 0
        whole = (totals(at, is_missing, len(phrases)) == 0).nonzero()[0]
        pairs = Pairs(owners.take(rows.take(whole)), index.phrase_concepts.take(phrases.take(whole)))
        return {"scattered": Proposals(pairs.documents, pairs.numbers, np.ones(len(pairs)))}

    def priority(self, pool: Pool) -> Floats:
        return pool.support["scattered"]

    def features(self, shortlist: Shortlisted) -> Columns:
        """How specific the concept is, and how much of its preferred label the document has."""
        text, thesaurus, found = self._text, self._labels.thesaurus, self._labels.words
        concepts, size = shortlist.concepts, len(shortlist.concepts)
        at, words = self._index.concept_words.follow(concepts)
        weights = self._index.word_weights.take(words)
        used = np.sqrt(shares(found.documents, found.sums(), text.size))
        used = at_rows(used, found.find(shortlist.documents.take(at), words))
        rarity = maxima(at, weights, size)
        prominence = totals(at, weights * used, size) / (totals(at, weights, size) + 1e-6)
        has_author_keywords = totals(text.keyword_documents, text.by_author, text.size) > 0
        return {
            "scattered": shortlist.support["scattered"],
            "has_author_keywords": has_author_keywords.take(shortlist.documents),
            "narrower_concepts": np.log1p(thesaurus.narrower.degrees(concepts)),
            "related_concepts": np.log1p(thesaurus.related.degrees(concepts)),
            "label_rarity": np.where(rarity > 0, rarity, 1),  # a label such as "IT" has only stop words
            # A concept that is mentioned by a synonym must not lose for lacking its preferred label's words.
            "word_prominence": np.maximum(prominence, _SYNONYM_SHARE * shortlist.support["mentioned"]),
        }

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        index = self._index
        _, words = index.phrase_words.follow(np.arange(*index.phrase_concepts.searchsorted([concept, concept + 1])))
        words = np.union1d(words, np.array(index.concept_words[concept], np.intp))
        yield self._text.first_uses(document, index.stems[words])
