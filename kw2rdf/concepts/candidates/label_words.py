"""Candidates from the words of labels that the text does not have whole."""

from collections.abc import Iterator

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Pool, Proposals, Shortlisted, Spans
from kw2rdf.concepts.pairs import Pairs, at_rows, marked, maxima, shares, totals
from kw2rdf.concepts.traits import IN_KEYWORD, IN_SUMMARY, IN_TITLE, rows_with
from kw2rdf.language.tokens import SENTENCE_END
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, constant, ranks
from kw2rdf.support.links import expand

_SYNONYM_SHARE = 0.7
_MOST_HINTED = 10  # by one word, and in one document
# A sentence's multiple of this, plus a word's number, is a key for the two. It is odd, so that low bits are a hash.
_SENTENCE_STEP: Indices = constant(0x9E3779B1)


class LabelWords(CandidateSource):
    """Labels whose words all occur in one sentence of the title, abstract or keywords, though not together."""

    def __init__(self, labels: Labels) -> None:
        self._labels, self._text, self._index = labels, labels.text, labels.index

    def proposals(self) -> dict[str, Proposals]:
        index, text, found = self._index, self._text, self._labels.words
        chosen = rows_with(text.traits[self._labels.word_positions], IN_SUMMARY)
        positions, words = self._labels.word_positions[chosen], found.numbers[found.rows[chosen]]
        sentences = rows_with(text.traits, SENTENCE_END).searchsorted(positions) * _SENTENCE_STEP
        present = sentences + words
        rows, links = expand(index.anchored.starts, words)
        # Most phrases fail at their second word, which a sparse table of hashes shows sooner than a search.
        mask = constant((32 << len(present).bit_length()) - 1)
        is_present = marked(present & mask, mask.item() + 1)
        kept = is_present.take((sentences.take(rows) + index.second_words.take(links)) & mask).nonzero()[0]
        rows, phrases = rows[kept], index.anchored.targets[links[kept]]

        at, needed = index.phrase_words.follow(phrases)
        wanted = sentences[rows[at]] + needed
        present.sort()
        is_missing = present.take(present.searchsorted(wanted), mode="clip") != wanted
        whole = (~marked(at[is_missing], len(phrases))).nonzero()[0]
        documents, concepts = text.documents[positions[rows[whole]]], index.phrase_concepts[phrases[whole]]
        return {"scattered": Proposals(documents, concepts, np.ones(len(whole)))}

    def priority(self, pool: Pool) -> Floats:
        found: Floats = np.sign(pool.support["scattered"])
        return found

    def features(self, shortlist: Shortlisted) -> Columns:
        """Also how specific the concept's preferred label is, and how much of it the document has."""
        index, found, concepts = self._index, self._labels.words, shortlist.concepts
        at, links = expand(index.concept_words.starts, concepts)
        used = at_rows(
            _prominence(self._labels), found.find(shortlist.documents[at], index.concept_words.targets[links])
        )
        prominence = totals(at, index.word_shares[links] * used, len(concepts))
        return {
            "scattered": np.sign(shortlist.support["scattered"]),
            "label_rarity": index.rarities[concepts],
            # A concept that is mentioned by a synonym must not lose for lacking its preferred label's words.
            "word_prominence": np.maximum(prominence, _SYNONYM_SHARE * shortlist.support["mentioned"]),
        }

    def evidence(self, document: int, concept: int) -> Iterator[Spans]:
        index = self._index
        _, words = index.phrase_words.follow(np.arange(*index.phrase_concepts.searchsorted([concept, concept + 1])))
        words = np.union1d(words, np.array(index.concept_words[concept], np.intp))
        yield self._text.first_uses(document, index.stems[words])


class RarestWords(CandidateSource):
    """Labels whose rarest word is in the title or an author's keyword. A text seldom has a class's caption whole.

    These fill a ranking, and seldom reach a threshold. Rankers that learnt from them too chose worse by default.
    """

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def proposals(self) -> dict[str, Proposals]:
        labels, index, words = self._labels, self._labels.index, self._labels.words
        is_stressed = labels.text.has(labels.word_positions, IN_TITLE | IN_KEYWORD)
        is_telling = index.anchored.degrees(words.numbers) <= _MOST_HINTED
        stressed = (marked(words.rows[is_stressed], len(words)) & is_telling).nonzero()[0]
        at, phrases = index.anchored.follow(words.numbers[stressed])
        at = stressed[at]
        pairs = Pairs(words.documents[at], index.phrase_concepts[phrases])
        weights = _prominence(labels) * np.sqrt(index.word_weights[words.numbers])
        strengths = maxima(pairs.rows, weights[at], len(pairs))
        best = ranks(pairs.documents, strengths) < _MOST_HINTED
        return {"hinted": Proposals(pairs.documents[best], pairs.numbers[best], strengths[best])}

    def priority(self, pool: Pool) -> Floats:
        return 0.3 * pool.support["hinted"]


def _prominence(labels: Labels) -> Floats:
    """Of each of `labels.words` in its document, from 0 to 1."""
    return np.sqrt(shares(labels.words.documents, labels.words.sums(), labels.text.size))
