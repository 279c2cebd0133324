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
from kw2rdf.support.keys import Indices, constant, paired
from kw2rdf.vocabulary.matching.index import FOREIGN, NEEDS_CAPITALS, LabelIndex
from kw2rdf.vocabulary.matching.word_parts import SHORTEST_WORD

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


def approximate_matches(text: BatchText, index: LabelIndex) -> tuple[LabelMentions, LabelMentions]:
    """Foreign labels whose two words have cognates side by side; and single cognates and the parts of compounds."""
    positions = rows_with(text.traits, but_no=STOP | PUNCTUATION | NUMBER | INFERRED)
    found = index.word_parts.find(text.spellings[positions], lambda rows: text.words(positions[rows]))

    is_half = (found[:, 2] >= 0) & have(text.traits[positions], but_no=BY_MODEL)
    rows = (is_half[:-1] & is_half[1:] & (positions[1:] - positions[:-1] == 1)).nonzero()[0]
    patterns = index.word_parts.pairs(found[rows, 2], found[rows + 1, 2])
    firsts = positions[rows[patterns >= 0]]
    pairs = LabelMentions.of(firsts, firsts + 1, patterns[patterns >= 0], text, index)

    starts, ends = text.bounds
    rows, sides = ((found[:, :2] >= 0) & ((ends - starts)[positions, None] >= SHORTEST_WORD)).nonzero()
    words = LabelMentions.of(positions[rows], positions[rows], found[rows, sides], text, index)
    words.traits[rows_with(words.traits, but_no=FOREIGN)] |= PART
    return pairs, words
