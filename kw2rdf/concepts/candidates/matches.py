"""Where a text has the words of a label: whole, inflected, in a compound or as cognates."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.text import BatchText
from kw2rdf.language.tokens import (
    ACRONYM,
    CAPITAL,
    JOINED,
    LETTER,
    NUMBER,
    PUNCTUATION,
    SENTENCE_END,
    STOP,
    has_any,
    tokenize,
)
from kw2rdf.support.keys import Indices, positions_in, ranges
from kw2rdf.vocabulary.listing import LabelKind
from kw2rdf.vocabulary.matching.index import LabelIndex
from kw2rdf.vocabulary.matching.word_parts import SHORTEST_WORD, pair_key
from kw2rdf.vocabulary.thesaurus import Thesaurus

_SHORTEST_LOAN_WORD = 6
_PARTICLES = np.sort(tokenize(["down in off on out over up"]).forms[1:-1])


class LabelMentions(NamedTuple):
    """Columns of shape (n_mentions,), in the order of their first tokens."""

    firsts: Indices
    lasts: Indices
    documents: Indices
    concepts: Indices
    patterns: Indices
    is_exact: Flags  # the label's very words, but for case and an English plural
    is_label: Flags  # those words, perhaps inflected, in the text's own language or as a name
    is_part: Flags  # of a compound
    is_loose: Flags  # the label is only a broader or related term
    is_nested: Flags  # in a longer mention
    is_doubtful: Flags  # it counts only beside a mention of a neighbouring concept
    is_contextual: Flags  # in another document the same words could mean another concept

    def only(self, chosen: NDArray[Any]) -> "LabelMentions":
        """The rows with these numbers, or with these flags."""
        rows = chosen.nonzero()[0] if chosen.dtype == np.bool_ else chosen
        if chosen.dtype == np.bool_ and len(rows) == len(chosen):
            return self
        columns: tuple[NDArray[Any], ...] = self
        return LabelMentions(*[column.take(rows) for column in columns])

    def joined(self, others: "LabelMentions") -> "LabelMentions":
        columns: list[NDArray[Any]] = [np.concatenate(pair) for pair in zip(self, others, strict=True)]
        both = LabelMentions(*columns)
        return both.only(both.firsts.argsort(kind="stable"))


def match_labels(text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    index = thesaurus.index(text.language)
    matches = index.match(text.stems, text.forms)
    firsts, lasts, patterns, is_exact = matches
    is_label = index.is_inflected(matches, *text.bounds, text.words) if text.batch.analyser.longest_ending else is_exact
    is_word = firsts == lasts
    mentions = LabelMentions(
        firsts,
        lasts,
        text.documents.take(firsts),
        index.concepts.take(patterns),
        patterns,
        is_exact,
        is_label,
        is_part=np.zeros(len(firsts), np.bool_),
        is_loose=index.kinds.take(patterns) == LabelKind.LOOSE.value,
        is_nested=np.zeros(len(firsts), np.bool_),
        # One word with the stem of a label is often another word: "organization" and "organs".
        is_doubtful=is_word & ~is_label,
        is_contextual=index.needs_context.take(patterns),
    )
    is_valid = ~(is_word & (text.has(firsts, STOP) | _has_particle(text, lasts)))
    if len(foreign := (is_word & index.is_foreign.take(patterns)).nonzero()[0]):
        is_valid[foreign] &= is_exact.take(foreign) & _is_international(text, firsts.take(foreign))
    if len(strict := index.needs_capitals.take(patterns).nonzero()[0]):
        is_valid[strict] = is_exact.take(strict) & _is_in_capitals(text, firsts.take(strict))
    valid = is_valid.nonzero()[0]
    return mentions.only(valid.take(firsts.take(valid).argsort(kind="stable")))


def _is_international(text: BatchText, positions: Indices) -> Flags:
    """Which words are names, or too long to be another language's word by chance, as "Gift" and "pain" are."""
    starts, ends = (bounds.take(positions) for bounds in text.bounds)
    is_name = text.has(positions, CAPITAL) & ~text.has(positions - 1, SENTENCE_END) & ~text.is_title.take(positions)
    is_name &= not text.batch.analyser.capitalises_nouns
    is_international: Flags = is_name | text.has(positions, ACRONYM) | (ends - starts >= _SHORTEST_LOAN_WORD)
    return is_international


def with_word_parts(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    """Add the labels within compounds, and the cognates, among the words that no mention covers."""
    index = thesaurus.index(text.language)
    if not index.word_parts:
        return mentions
    starts, ends = text.bounds
    is_open = (ends - starts >= SHORTEST_WORD) & ~has_any(text.flags, STOP | PUNCTUATION | NUMBER) & ~text.is_inferred
    is_open[ranges(mentions.firsts, mentions.lasts - mentions.firsts + 1)] = False
    positions = is_open.nonzero()[0]
    found = np.array(list(map(index.word_parts.find, text.words(positions))), np.intp).reshape(-1, 2)
    rows, sides = (found >= 0).nonzero()
    return mentions.joined(_approximate(positions.take(rows), positions.take(rows), found[rows, sides], text, index))


def with_cognate_pairs(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    """Add the foreign labels whose two words both have cognates, side by side in the text."""
    index = thesaurus.index(text.language)
    if not (pairs := index.word_parts.pairs):
        return mentions
    firsts = text.content[:-1][np.diff(text.content) == 1]
    keys = map(pair_key, zip(text.words(firsts), text.words(firsts + 1), strict=True))
    patterns = np.array([pairs.get(key, -1) for key in keys], np.intp)
    firsts = firsts[patterns >= 0]
    return mentions.joined(_approximate(firsts, firsts + 1, patterns[patterns >= 0], text, index))


def _approximate(
    firsts: Indices, lasts: Indices, patterns: Indices, text: BatchText, index: LabelIndex
) -> LabelMentions:
    no, is_part = np.zeros(len(firsts), np.bool_), ~index.is_foreign.take(patterns)
    documents, concepts = text.documents.take(firsts), index.concepts.take(patterns)
    return LabelMentions(firsts, lasts, documents, concepts, patterns, no, no, no, no, no, no, no)._replace(
        is_part=is_part
    )


def _has_particle(text: BatchText, positions: Indices) -> Flags:
    """Which words only begin another, as "trade" does "trade-off"."""
    following = positions + 1
    has_particle = text.has(following, JOINED)
    has_particle[has_particle] = positions_in(_PARTICLES, text.forms.take(following[has_particle])) >= 0
    return has_particle


def _is_in_capitals(text: BatchText, positions: Indices) -> Flags:
    is_stop = text.has(positions, STOP)
    is_capitalised_text = is_stop & (text.has(positions - 1, ACRONYM) | text.has(positions + 1, ACRONYM))
    is_letter = text.has(positions, LETTER) & text.has(positions, CAPITAL)
    is_listed = text.is_whole_keyword(positions, positions) & ~text.in_model_keyword.take(positions)
    return (text.has(positions, ACRONYM) & ~is_capitalised_text) | ((is_letter | is_listed) & ~is_stop)
