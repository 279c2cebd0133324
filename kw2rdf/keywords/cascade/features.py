"""What the rankers see of a candidate."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.keywords.cascade.candidates import LONGEST, CandidatePhrases
from kw2rdf.keywords.cascade.counts import Mask, Values
from kw2rdf.keywords.cascade.database import CHOSEN, CHOSEN_PRESENT, CHOSEN_PROMINENT, LEAST_KNOWN, PRESENT, PROMINENT
from kw2rdf.keywords.cascade.words import (
    ALONE,
    BEGINS,
    ENDS,
    FOLLOWS,
    PRECEDES,
    PROPER,
    RARITY,
    TOPICAL,
    VERBATIM,
    WITHIN,
)
from kw2rdf.language.batch import ABSTRACT, CONCLUSION, INTRODUCTION, TITLE
from kw2rdf.language.tokens import (
    ACRONYM,
    CAPITAL,
    COMMON,
    JOINED,
    LETTER,
    LINK,
    NUMBER,
    OPENING,
    PLURAL,
    PUNCTUATION,
    SENTENCE_END,
    STOP,
    has_any,
)
from kw2rdf.support.keys import Indices, constant, ranges

Features = Mapping[str, NDArray[Any]]

_PLACES = np.arange(LONGEST)[:, None]
_OFTEN, _KNOWN = np.log(3.5), np.log(LEAST_KNOWN)  # as the features "mentions" and "chosen" have them


def log(values: NDArray[Any], offset: float = 1.0) -> Values:
    logarithms: Values = np.log(values.astype(np.float32, copy=False) + constant(offset, np.float32))
    return logarithms


def first_features(candidates: CandidatePhrases, ids: Indices, counts: Values) -> Features:
    """What is cheap enough to work out for all the candidates `ids`, whose rows of the phrase table are `counts`."""
    words, rates = candidates.words, candidates.rates
    firsts, lengths, mentions = candidates.firsts.take(ids), candidates.lengths.take(ids), candidates.counts.take(ids)
    lasts = candidates.lasts.take(ids)
    first_rates, last_rates = rates(firsts), rates(lasts)
    is_bound = (~words.is_content).astype(np.float64)
    bounded = is_bound.take(candidates.mention_firsts - 1) + is_bound.take(candidates.mention_lasts + 1)
    return {
        "mentions": log(mentions, 0),
        "in title": candidates.zones.take(ids) == TITLE,
        "first position": log(words.positions(firsts), 10),
        "single word": lengths == 1,
        "length": lengths,
        "bounded": np.bincount(candidates.mention_ids, bounded, len(candidates)).take(ids) / mentions,
        "documents": log(counts[PRESENT]),
        "chosen": log(counts[CHOSEN], 0.5),
        "keyphraseness": log((counts[CHOSEN_PRESENT] + 0.1) / (counts[PRESENT] + 3), 0.002),
        "first begins": first_rates[BEGINS],
        "last ends": last_rates[ENDS],
        "first topical": first_rates[TOPICAL],
        "last topical": last_rates[TOPICAL],
        "first count": log(words.stem_counts.take(words.stem_ids.take(firsts))),
        "last count": log(words.stem_counts.take(words.stem_ids.take(lasts))),
    }


class CandidateMentions:
    """The mentions of some candidates, for sums and means over them."""

    def __init__(self, candidates: CandidatePhrases, ids: Indices) -> None:
        rows = np.full(len(candidates) + 1, -1)  # one more, so that the id -1 (no candidate) gets the row -1
        rows[ids] = np.arange(len(ids))
        self.candidate_rows = rows
        mention_rows = rows.take(candidates.mention_ids)
        kept = (mention_rows >= 0).nonzero()[0]
        self.rows = mention_rows.take(kept)
        self.firsts, self.lasts = candidates.mention_firsts.take(kept), candidates.mention_lasts.take(kept)
        self.counts = candidates.counts.take(ids).astype(np.float64)  # so that each mean need not convert them

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(self.rows, values, len(self.counts))

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        means: NDArray[Any] = self.sum(values) / self.counts
        return means

    def highest(self, values: NDArray[Any]) -> NDArray[Any]:
        found = np.empty(len(self.counts), values.dtype)
        found[self.rows] = values
        np.maximum.at(found, self.rows, values)
        return found


def mention_features(candidates: CandidatePhrases, ids: Indices, mentions: CandidateMentions) -> Features:
    """Where the phrase stands, and between which words."""
    words, rates = candidates.words, candidates.rates
    firsts, lasts = mentions.firsts, mentions.lasts
    previous, following = firsts - 1, lasts + 1
    zones = words.zones.take(firsts)
    size = words.lengths.take(candidates.documents.take(ids))
    positions = words.positions(firsts)
    at_first, at_last = rates(firsts), rates(lasts)
    before, after = rates(previous), rates(following)
    open_before, open_after = words.is_content.take(previous), words.is_content.take(following)
    flags_before, flags_after = words.flags.take(previous), words.flags.take(following)
    first_flags, last_flags = words.flags.take(firsts), words.flags.take(lasts)
    capitalised = has_any(first_flags & last_flags, CAPITAL) & words.is_midsentence.take(firsts)
    return {
        "in abstract": log(mentions.sum(zones == ABSTRACT)),
        "in introduction": log(mentions.sum((zones >= INTRODUCTION) & (positions < 1000))),
        "in conclusion": log(mentions.sum(zones == CONCLUSION)),
        "first after title": -log(-mentions.highest(np.where(zones == TITLE, -2000, -positions)), 10),
        "last position": mentions.highest(positions) / size,
        "mean position": mentions.mean(positions) / size,
        "document length": log(size),
        "whole": log(mentions.sum(~open_before & ~open_after)),
        "after mark": mentions.mean(has_any(flags_before, PUNCTUATION)),
        "before mark": mentions.mean(has_any(flags_after, PUNCTUATION)),
        "ends sentence": mentions.highest(flags_after & SENTENCE_END),
        "opens sentence": mentions.highest(flags_before & SENTENCE_END),
        "open before": mentions.mean(open_before),
        "open after": mentions.mean(open_after),
        "word before precedes": mentions.mean(np.maximum(before[PRECEDES], -6)),
        "word after follows": mentions.mean(np.maximum(after[FOLLOWS], -6)),
        "word before within": mentions.mean(np.exp(before[WITHIN] / 2)),
        "word after ends": mentions.mean(np.exp(after[ENDS] / 2)),
        "cuts hyphen before": mentions.mean(has_any(first_flags, JOINED)),
        "cuts hyphen after": mentions.mean(has_any(flags_after, JOINED)),
        "best begins": mentions.highest(at_first[BEGINS]),
        "best ends": mentions.highest(at_last[ENDS]),
        "best verbatim": mentions.highest(at_last[VERBATIM] - at_last[TOPICAL]),
        "plural": mentions.mean(has_any(last_flags, PLURAL)),
        "capitalised": mentions.mean(capitalised),
    }


def word_features(candidates: CandidatePhrases, ids: Indices, counts: Values) -> Features:
    """What is known of the phrase and its words."""
    words = candidates.words
    lengths = candidates.lengths.take(ids)
    places = candidates.firsts.take(ids) + np.minimum(_PLACES, lengths - 1)  # (LONGEST, n); padded with the last word
    weights = ((lengths > _PLACES) / lengths).astype(np.float32)
    rates = np.ascontiguousarray(candidates.rates(places))
    word_flags = words.flags.take(places)
    flags = np.bitwise_or.reduce(word_flags)
    stem_ids = words.stem_ids.take(places)
    in_title = np.zeros(len(words.stem_counts), np.bool_)
    in_title[words.stem_ids.compress(words.zones == TITLE)] = True
    in_title[-1] = True  # for function words
    return {
        "prominent keyphraseness": log((counts[CHOSEN_PROMINENT] + 0.3) / (counts[PROMINENT] + 2), 0.01),
        "plain keyphraseness": (counts[CHOSEN_PRESENT] + 0.1) / (counts[PRESENT] + 2),
        "passing keyphraseness": log(
            (counts[CHOSEN_PRESENT] - counts[CHOSEN_PROMINENT] + 0.1) / (counts[PRESENT] - counts[PROMINENT] + 5), 0.005
        ),
        "prominence": log((counts[PROMINENT] + 0.5) / (counts[PRESENT] + 2), 0),
        "chosen unseen": log(counts[CHOSEN] - counts[CHOSEN_PRESENT]),
        "two words": lengths == 2,
        "mean topical": (rates[TOPICAL] * weights).sum(axis=0),
        "least within": rates[WITHIN].min(axis=0),
        "most within": rates[WITHIN].max(axis=0),
        "first alone": rates[ALONE, 0],
        "last alone": rates[ALONE, -1],
        "first ends": rates[ENDS, 0],
        "last begins": rates[BEGINS, -1],
        "first rarity": rates[RARITY, 0],
        "last rarity": rates[RARITY, -1],
        "proper": rates[PROPER].max(axis=0),
        "acronym": has_any(flags, ACRONYM),
        "symbol": has_any(flags, NUMBER | LETTER),
        "hyphenated": has_any(np.bitwise_or.reduce(word_flags[1:]), JOINED) & (lengths > 1),
        "function word": (stem_ids < 0).any(axis=0),
        "words in title": (in_title.take(stem_ids) * weights).sum(axis=0),
        "word counts": (log(words.stem_counts.take(stem_ids)) * weights).sum(axis=0),
        "characters": log(words.tokens.ends.take(places[-1]) - words.tokens.starts.take(places[0])),
    }


# Every stretch of a phrase, as the words skipped at its start and the words kept. A phrase of n words has the first
# `_STRETCHES[n]` of them within it.
_SKIPPED, _KEPT = np.array([(skip, end - skip) for end in range(1, LONGEST + 1) for skip in range(end)[::-1]]).T
_STRETCHES = np.arange(LONGEST + 1).cumsum() - 1


def rival_features(
    candidates: CandidatePhrases, ids: Indices, mentions: CandidateMentions, scores: Values, places: Indices
) -> Features:
    """How the phrase stands among the others of the shortlist, by their first scores and places."""
    lengths, documents = candidates.lengths.take(ids), candidates.documents.take(ids)
    firsts, sizes = candidates.firsts.take(ids), _STRETCHES.take(lengths)
    outer, stretch = np.arange(len(ids)).repeat(sizes), ranges(np.zeros(len(sizes), np.intp), sizes)
    inner = mentions.candidate_rows.take(
        candidates.at(firsts.take(outer) + _SKIPPED.take(stretch), _KEPT.take(stretch))
    )
    listed = (inner >= 0).nonzero()[0]
    outer, inner = outer.take(listed), inner.take(listed)
    cover = (mentions.counts.take(outer) / mentions.counts.take(inner)).astype(np.float32)

    def highest(rows: Indices, values: Values, size: int = len(ids)) -> Values:
        found = np.zeros(size, np.float32)
        np.maximum.at(found, rows, values)
        return found

    words = candidates.words
    heads, leads = words.stem_ids.take(candidates.lasts.take(ids)), words.stem_ids.take(firsts)
    size = len(words.stem_counts)
    by_stem = np.bincount(heads % size, scores, size) + np.bincount(leads % size, scores * (lengths > 1), size)
    by_stem[-1] = 0
    outer_scores, inner_scores = scores.take(outer), scores.take(inner)
    return {
        "first score": scores,
        "first place": log(places),
        "best score": highest(documents, scores, len(words.lengths)).take(documents),
        "total score": np.bincount(documents, scores).take(documents),
        "best around": highest(inner, outer_scores),
        "best cover": highest(inner, cover * outer_scores),
        "most cover": highest(inner, cover),
        "best inside": highest(outer, inner_scores),
        "best longer inside": highest(outer, inner_scores * (lengths.take(inner) > 1)),
        "covers inside": highest(outer, cover),
        "head shared": by_stem.take(heads) - scores,
        "lead shared": by_stem.take(leads) - scores,
    }


def acronym_pairs(candidates: CandidatePhrases) -> tuple[Indices, Indices]:
    """The candidates that are a defined acronym, and those that are its long form; -1 where one is no candidate."""
    if not (definitions := candidates.words.batch.acronyms):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    acronyms, firsts, lasts = np.array(definitions, np.intp).T
    lengths = lasts - firsts + 1
    return candidates.at(acronyms, np.ones_like(acronyms)), candidates.at(firsts, lengths * (lengths <= LONGEST))


def acronym_features(candidates: CandidatePhrases, ids: Indices, pairs: tuple[Indices, Indices]) -> Features:
    acronyms, long_forms = pairs
    is_acronym, borrowed = np.zeros((2, len(candidates) + 1), np.float32)
    is_acronym[acronyms] = 1
    borrowed[long_forms] = np.concatenate([candidates.counts, [1]]).take(acronyms)
    return {"defined acronym": is_acronym.take(ids), "mentions by acronym": log(borrowed.take(ids))}


def setting_features(candidates: CandidatePhrases, ids: Indices, mentions: CandidateMentions) -> Features:
    """The phrase's place in the title, the kinds of word in and around it, and what its document is like."""
    words, tokens, analyser = candidates.words, candidates.words.tokens, candidates.words.batch.analyser
    documents, firsts, lasts = candidates.documents.take(ids), candidates.firsts.take(ids), candidates.lasts.take(ids)
    in_title = candidates.zones.take(ids) == TITLE
    title_lengths = np.bincount(words.documents.compress(words.zones[:-1] == TITLE), minlength=len(words.lengths))
    before, after = words.flags.take(firsts - 1), words.flags.take(lasts + 1)
    inner = words.flags.take([np.minimum(firsts + 1, lasts), np.maximum(lasts - 1, firsts)])
    last_rates = candidates.rates(lasts)
    sizes = np.bincount(documents).take(documents)

    def usual(values: NDArray[Any]) -> NDArray[Any]:
        """The mean over the document's shortlist, which tells a terse text from a wordy one, and fields apart."""
        means: NDArray[Any] = np.bincount(documents, values).take(documents) / sizes
        return means

    return {
        "title length": log(title_lengths).take(documents),
        "whole in title": in_title & has_any(before, PUNCTUATION | STOP) & has_any(after, PUNCTUATION | STOP),
        "opens title part": in_title & has_any(before, PUNCTUATION),
        "ends title part": in_title & has_any(after, PUNCTUATION),
        "usual mentions": usual(log(mentions.counts, 0)),
        "usual rarity": usual(last_rates[RARITY]),
        "usual topical": usual(last_rates[TOPICAL]),
        "first common": has_any(words.flags.take(firsts), COMMON),
        "last common": has_any(words.flags.take(lasts), COMMON),
        "common before": has_any(before, COMMON),
        "common after": has_any(after, COMMON),
        "first letters": log(tokens.ends.take(firsts) - tokens.starts.take(firsts)),
        "last letters": log(tokens.ends.take(lasts) - tokens.starts.take(lasts)),
        "loose": (inner & (STOP | LINK | JOINED) == STOP).any(axis=0),
        "before bracket": has_any(after, OPENING),
        "head first": np.full(len(ids), analyser.head_first),
    }


def are_fragments(features: Features) -> Mask:
    """Which phrases are cut off: no known keyword, and only ever part of a compound or of a likelier phrase."""
    in_compound = (features["cuts hyphen before"] == 1) | (features["cuts hyphen after"] == 1) & ~features["acronym"]
    # A phrase that lacks its last word reads worse than one that lacks its first.
    rival = features["first score"] * np.where(features["open after"] == 1, 0.4, 1)
    in_phrase = (features["most cover"] == 1) & (features["best cover"] > rival)
    is_one_word = features["single word"].astype(np.bool_) | features["two words"] & features["hyphenated"]
    is_modifier = is_one_word & (features["open after"] > 0.9) & (features["mentions"] > _OFTEN)
    fragments: Mask = (features["chosen"] < _KNOWN) & (in_compound | in_phrase | is_modifier)
    return fragments
