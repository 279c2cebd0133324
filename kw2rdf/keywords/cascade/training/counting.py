"""Building the keyword database from documents that have keywords."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kw2rdf.keywords.cascade.candidates import CandidatePhrases
from kw2rdf.keywords.cascade.counts import Counts
from kw2rdf.keywords.cascade.database import (
    CHOSEN,
    LEAST_KNOWN,
    PRESENT,
    PROMINENT,
    CuePairs,
    KeywordDatabase,
    KnownKeywords,
    find_cues,
    find_keywords,
    pair_keys,
    vote_chances,
)
from kw2rdf.keywords.cascade.words import DOCUMENTS, BatchWords, WordRates
from kw2rdf.keywords.gold import Gold
from kw2rdf.language.batch import Batch
from kw2rdf.language.tokens import CAPITAL
from kw2rdf.support.keys import KeyIndex, extend, group, in_document, positions_in, ranges, ranks

_LONGEST_MARKED = 6
_LEAST_PAIR = 2  # two documents, or one in which the cue is prominent
_PAIRS_PER_CUE = 16
_LEAST_CHANCE = 0.01


def count_words(batch: Batch) -> Counts:
    words, gold = BatchWords(batch), Gold(batch.documents, batch.language)
    stems, documents = words.tokens.stems, words.documents
    begins, ends, within, alone = np.zeros((4, len(stems)), np.bool_)
    keys = stems
    for more in range(min(_LONGEST_MARKED, len(stems))):
        firsts = gold.has(keys, documents[: len(keys)]).nonzero()[0]
        begins[firsts] = ends[firsts + more] = True
        within[ranges(firsts, np.full(len(firsts), more + 1))] = True
        alone[firsts] |= more == 0
        keys = extend(keys[:-1], stems[more + 1 :])
    precedes, follows = np.roll(begins, -1) & ~within, np.roll(ends, 1) & ~within
    topical, verbatim = gold.has_word(stems, documents), gold.has_word(~words.tokens.forms, documents)
    events = (begins, ends, within, alone, precedes, follows, topical, verbatim)
    _, groups = group(in_document(extend(words.keys, words.keys), documents))
    fractions = 1 / np.bincount(groups)[groups]
    columns = (*events, words.is_midsentence, words.is_midsentence & words.has(CAPITAL), 1)
    return Counts.summed(words.keys, [column * fractions for column in columns])


@dataclass(frozen=True, slots=True)
class PhraseCounts:
    """The unpruned tables of some documents."""

    words: Counts
    phrases: Counts
    pairs: Counts

    def times(self, weight: float) -> "PhraseCounts":
        return PhraseCounts(self.words.times(weight), self.phrases.times(weight), self.pairs.times(weight))


def count_phrases(batch: Batch, rates: WordRates, common: KeyIndex, usage: Counter[str]) -> tuple[Counts, Counts]:
    """The batch's share of the phrase table and of the pairs. Adds to `usage` how its sentences write its keywords."""
    words, gold = BatchWords(batch), Gold(batch.documents, batch.language)
    candidates = CandidatePhrases(words, rates)
    chosen = gold.has(candidates.keys, candidates.documents)
    present, prominent = candidates.is_present, candidates.is_prominent
    columns = np.array([present, present & chosen, prominent, prominent & chosen, np.zeros_like(chosen)])
    of_keywords = np.zeros((len(columns), len(gold.keys)), np.float32)
    of_keywords[CHOSEN] = 1
    phrases = Counts.summed(np.r_[candidates.keys[present], gold.keys], np.hstack([columns[:, present], of_keywords]))

    used = (chosen[candidates.mention_ids] & words.is_midsentence[candidates.mention_firsts]).nonzero()[0]
    used = used[np.unique(candidates.mention_ids[used], return_index=True)[1]]
    usage.update(map(words.tokens.quote, candidates.mention_firsts[used], candidates.mention_lasts[used]))

    documents = candidates.documents[present]
    sizes = gold.sizes[documents]
    cues = candidates.keys[present].repeat(sizes)
    keywords = gold.keys[ranges((gold.sizes.cumsum() - gold.sizes)[documents], sizes)]
    kept = (cues != keywords) & (common.find(keywords) >= 0)
    weights = (1 + prominent[present]).repeat(sizes)
    return phrases, Counts.summed(pair_keys(cues, keywords)[kept], [weights[kept]])


def without_rare_pairs(shares: Sequence[PhraseCounts]) -> list[PhraseCounts]:
    """Most pairs occur once. No database keeps those, so they need not be added up for each."""
    pairs = Counts.total([share.pairs for share in shares])
    pairs = pairs.where(pairs.values[0] >= _LEAST_PAIR)
    return [
        replace(share, pairs=share.pairs.where(positions_in(pairs.keys, share.pairs.keys) >= 0)) for share in shares
    ]


def build_database(shares: Sequence[PhraseCounts], known: KnownKeywords) -> KeywordDatabase:
    """Add up the folds' shares, and drop what is too rare to be worth its space."""
    words = Counts.total([share.words for share in shares])
    words = words.where(words.values[DOCUMENTS] > 1.5)
    words = Counts(words.keys, (np.round(words.values * 8) / 8).astype(np.float32))  # round numbers compress

    phrases = Counts.total([share.phrases for share in shares])
    counts = phrases.values
    phrases = phrases.where((counts[CHOSEN] >= 1) | (counts[PRESENT] >= 4) | (counts[PROMINENT] >= 2))

    is_common = phrases.get(known.keys)[CHOSEN] >= LEAST_KNOWN
    texts = [text for text, kept in zip(known.texts, is_common, strict=True) if kept]
    known = KnownKeywords(known.keys[is_common], known.stems[is_common], texts)

    pairs = Counts.total([share.pairs for share in shares])
    pairs = _predictive_pairs(pairs, phrases, known, documents=words.values[DOCUMENTS].max(initial=1))
    return KeywordDatabase(words, phrases, known, CuePairs.of(pairs, phrases, known))


def _predictive_pairs(pairs: Counts, phrases: Counts, known: KnownKeywords, documents: float) -> Counts:
    """For each cue, the known keywords that it makes most likely."""
    pairs = pairs.where((pairs.values[0] >= _LEAST_PAIR) & (find_keywords(pairs.keys, known.keys) >= 0))
    cues = find_cues(pairs.keys, phrases.keys)
    pairs, cues = pairs.where(cues >= 0), cues[cues >= 0]
    seen = (phrases.values[PRESENT] + phrases.values[PROMINENT])[cues]
    # A popular keyword goes with every phrase now and then, which says nothing about this one.
    popularity = phrases.values[CHOSEN, find_keywords(pairs.keys, phrases.keys)] / documents
    excess = pairs.values[0] - seen * popularity
    return pairs.where((ranks(cues, excess) < _PAIRS_PER_CUE) & (vote_chances(excess, seen) >= _LEAST_CHANCE))
