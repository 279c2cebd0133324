"""Where a text has the words of a label: whole, inflected, in a compound or as cognates."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import (
    BY_MODEL,
    DOUBTFUL,
    EXACT,
    IN_TITLE,
    INFERRED,
    LABEL,
    PART,
    PHRASE,
    WHOLE_KEYWORD,
    Conditions,
    Having,
    have,
    have_any,
    rows_with,
)
from kw2rdf.language.tokens import ACRONYM, CAPITAL, JOINED, LETTER, NUMBER, PUNCTUATION, SENTENCE_END, STOP, word_key
from kw2rdf.support.keys import Indices, constant, paired, ranges
from kw2rdf.vocabulary.matching.index import FOREIGN, NEEDS_CAPITALS, LabelIndex
from kw2rdf.vocabulary.matching.word_parts import SHORTEST_WORD, pair_key

_SHORTEST_LOAN_WORD = 6
_PARTICLES = {int(word_key(word)) for word in ("down", "in", "off", "on", "out", "over", "up")}
# A match must be one of these.
_VALID = Conditions(
    Having(PHRASE, but_no=NEEDS_CAPITALS),
    Having(but_no=STOP | NEEDS_CAPITALS),
    Having(NEEDS_CAPITALS | EXACT | ACRONYM),
    Having(NEEDS_CAPITALS | EXACT | LETTER | CAPITAL, but_no=STOP),
    Having(NEEDS_CAPITALS | EXACT | WHOLE_KEYWORD, but_no=STOP | BY_MODEL),
)


class LabelMentions(NamedTuple):
    """Columns of shape (n_mentions,), in the order of their first and last tokens."""

    firsts: Indices
    lasts: Indices
    documents: Indices
    concepts: Indices
    patterns: Indices
    traits: Indices

    @classmethod
    def of(
        cls, firsts: Indices, lasts: Indices, patterns: Indices, text: BatchText, index: LabelIndex
    ) -> "LabelMentions":
        traits = text.span_traits(firsts, lasts) | index.traits[patterns]
        return cls(firsts, lasts, text.documents[firsts], index.concepts[patterns], patterns, traits)

    def only(self, chosen: NDArray[Any]) -> "LabelMentions":
        """The rows with these numbers, or with these flags."""
        rows = chosen.nonzero()[0] if chosen.dtype == np.bool_ else chosen
        firsts, lasts, documents, concepts, patterns, traits = self
        return LabelMentions(firsts[rows], lasts[rows], documents[rows], concepts[rows], patterns[rows], traits[rows])

    def joined(self, others: "LabelMentions") -> "LabelMentions":
        both = LabelMentions(*[np.concatenate(pair) for pair in zip(self, others, strict=True)])
        return both.only(paired(both.firsts, both.lasts).argsort(kind="stable"))


def match_labels(text: BatchText, index: LabelIndex) -> LabelMentions:
    firsts, lasts, patterns, is_exact = matches = index.match(text.stems, text.forms)
    mentions = LabelMentions.of(firsts, lasts, patterns, text, index)
    traits = mentions.traits
    traits[is_exact] |= constant(EXACT | LABEL)
    if text.batch.analyser.longest_ending:
        traits[index.is_inflected(matches, *text.bounds, text.words)] |= constant(LABEL)
    # One word with the stem of a label is often another word: "organization" and "organs".
    traits[rows_with(traits, but_no=PHRASE | LABEL)] |= constant(DOUBTFUL)

    is_valid = np.logical_or.reduce(_VALID(traits))
    # A word with a particle only begins another, as "trade" does "trade-off".
    if len(joined := rows_with(text.traits[1:][lasts], JOINED)):
        joined = joined[have(traits[joined], but_no=PHRASE | NEEDS_CAPITALS)]
        following = zip(joined.tolist(), text.forms[1:][lasts[joined]].tolist(), strict=True)
        is_valid[[row for row, form in following if form in _PARTICLES]] = False
    # "IT" is a function word after all, where its neighbours are in capitals too.
    if len(capitals := rows_with(traits, NEEDS_CAPITALS | ACRONYM | STOP)):
        is_valid[capitals] &= ~(text.has(firsts[capitals] - 1, ACRONYM) | text.has(firsts[capitals] + 1, ACRONYM))
    if index.has_foreign:
        foreign = rows_with(traits, FOREIGN, but_no=PHRASE | NEEDS_CAPITALS)
        is_valid[foreign] &= is_exact[foreign] & _is_international(text, firsts[foreign])
    return mentions.only(is_valid)


def _is_international(text: BatchText, positions: Indices) -> Flags:
    """Which words are names, or too long to be another language's word by chance, as "Gift" and "pain" are."""
    (starts, ends), traits = text.bounds, text.traits[positions]
    found: Flags = have_any(traits, ACRONYM) | (ends[positions] - starts[positions] >= _SHORTEST_LOAN_WORD)
    if not text.batch.analyser.capitalises_nouns:
        found |= have(traits, CAPITAL, but_no=IN_TITLE) & ~text.has(positions - 1, SENTENCE_END)
    return found


def with_word_parts(mentions: LabelMentions, text: BatchText, index: LabelIndex) -> LabelMentions:
    """Add the labels within compounds, and the cognates, among the words that no mention covers."""
    if not index.word_parts:
        return mentions
    starts, ends = text.bounds
    is_open = (ends - starts >= SHORTEST_WORD) & have(text.traits, but_no=STOP | PUNCTUATION | NUMBER | INFERRED)
    is_open[ranges(mentions.firsts, mentions.lasts - mentions.firsts + 1)] = False
    positions = is_open.nonzero()[0]
    found = np.array(list(map(index.word_parts.find, text.words(positions))), np.intp).reshape(-1, 2)
    rows, sides = (found >= 0).nonzero()
    added = LabelMentions.of(positions[rows], positions[rows], found[rows, sides], text, index)
    added.traits[rows_with(added.traits, but_no=FOREIGN)] |= PART
    return mentions.joined(added)


def with_cognate_pairs(mentions: LabelMentions, text: BatchText, index: LabelIndex) -> LabelMentions:
    """Add the foreign labels whose two words both have cognates, side by side in the text."""
    if not (pairs := index.word_parts.pairs):
        return mentions
    firsts = text.content[:-1][np.diff(text.content) == 1]
    keys = map(pair_key, zip(text.words(firsts), text.words(firsts + 1), strict=True))
    patterns = np.array([pairs.get(key, -1) for key in keys], np.intp)
    firsts = firsts[patterns >= 0]
    return mentions.joined(LabelMentions.of(firsts, firsts + 1, patterns[patterns >= 0], text, index))
