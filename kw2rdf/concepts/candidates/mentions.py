"""Which label matches really mention a concept: the rules for capitals, acronyms, nesting and homonyms."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.pairs import Flags, Pairs, at_rows, maxima, totals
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
from kw2rdf.support.keys import Indices, positions_in, ranges, run_starts
from kw2rdf.support.links import Links, expand
from kw2rdf.vocabulary.listing import LabelKind
from kw2rdf.vocabulary.matching.index import LabelIndex
from kw2rdf.vocabulary.matching.word_parts import SHORTEST_WORD, pair_key
from kw2rdf.vocabulary.thesaurus import Thesaurus

# The senses of a homonym compete by their clues, in the units of `LabelIndex.word_weights`.
_KIND_BONUS = np.array([0.7, 0.5, 0.4, 0.3])  # by `LabelKind`
_ENOUGH_CONTEXT = 0.55  # for a word that lacks its qualifier: one clue that at most three concepts share
_TOKENS_A_CLUE = 1000  # a long text has almost every word once, so a clue counts in full only if it is this frequent
_CLOSENESS_BONUS = 1000.0  # more than any clues
_SHORTEST_LOAN_WORD = 6
_GENERATIONS = 3  # how far above a label a nested one may be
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
    is_part: Flags  # of a compound, or a word that only resembles a label in another language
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


def find_mentions(text: BatchText, thesaurus: Thesaurus, words: Pairs) -> tuple[LabelMentions, LabelMentions]:
    """The mentions, and the rejected senses of homonyms. `words` pairs each document with its words of the index."""
    mentions = _with_cognate_pairs(_matches(text, thesaurus), text, thesaurus)
    mentions = _follow_definitions(mentions, text, thesaurus)
    mentions = _unnest(mentions, thesaurus)
    fits, is_homonym = _fitting_senses(mentions, text, thesaurus, words)
    mentions = mentions._replace(is_contextual=mentions.is_contextual | is_homonym)
    confirmed = _confirmed(mentions.only(fits), text, thesaurus)
    return _with_word_parts(confirmed, text, thesaurus), mentions.only(~fits & mentions.is_exact)


def _matches(text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    index = thesaurus.index(text.language)
    matches = index.match(text.stems, text.forms)
    firsts, lasts, patterns, is_exact = matches
    is_label = index.is_inflected(matches, *text.bounds) if text.batch.analyser.longest_ending else is_exact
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


def _with_word_parts(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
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
    return mentions.joined(_partial(positions.take(rows), positions.take(rows), found[rows, sides], text, index))


def _with_cognate_pairs(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    """Add the foreign labels whose two words both have cognates, side by side in the text."""
    index = thesaurus.index(text.language)
    if not (pairs := index.word_parts.pairs):
        return mentions
    firsts = text.content[:-1][np.diff(text.content) == 1]
    keys = map(pair_key, zip(text.words(firsts), text.words(firsts + 1), strict=True))
    patterns = np.array([pairs.get(key, -1) for key in keys], np.intp)
    firsts = firsts[patterns >= 0]
    return mentions.joined(_partial(firsts, firsts + 1, patterns[patterns >= 0], text, index))


def _partial(firsts: Indices, lasts: Indices, patterns: Indices, text: BatchText, index: LabelIndex) -> LabelMentions:
    no = np.zeros(len(firsts), np.bool_)
    documents, concepts = text.documents.take(firsts), index.concepts.take(patterns)
    return LabelMentions(firsts, lasts, documents, concepts, patterns, no, no, no, no, no, no, no)._replace(is_part=~no)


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


def _follow_definitions(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    """Give every use of an acronym that a document defines to the concept that its long form names."""
    if not text.batch.acronyms:
        return mentions
    table = np.array(text.batch.acronyms, np.intp)
    acronyms, firsts, lasts = table[:, 0], table[:, 1], table[:, 2]
    uses, meanings = _uses(text, acronyms)

    starts = mentions.firsts.searchsorted(firsts)
    counts = mentions.firsts.searchsorted(firsts, side="right") - starts
    rows, definitions = ranges(starts, counts), np.arange(len(acronyms)).repeat(counts)
    is_long_form = mentions.lasts.take(rows) == lasts.take(definitions)
    senses = Links.from_pairs(definitions[is_long_form], rows[is_long_form], len(acronyms))
    at, rows = senses.follow(meanings)
    added = mentions.only(rows)._replace(firsts=uses[at], lasts=uses[at], is_contextual=np.ones(len(at), np.bool_))

    # An acronym that is a concept's only kind of label cannot be checked against the long form.
    meaning_at = np.full(len(text.stems), -1)
    meaning_at[uses] = meanings
    meaning = np.where(mentions.firsts == mentions.lasts, meaning_at.take(mentions.firsts), -1)
    is_unchecked = (senses.counts.take(meaning) == 0) & ~thesaurus.index(text.language).has_phrase.take(
        mentions.concepts
    )
    has_neighbours = thesaurus.broader.degrees(mentions.concepts) > 0
    kept = mentions._replace(is_doubtful=mentions.is_doubtful | ((meaning >= 0) & has_neighbours))
    return kept.only((meaning < 0) | is_unchecked).joined(added)


def _uses(text: BatchText, acronyms: Indices) -> tuple[Indices, Indices]:
    """Every position of a defined acronym in the document that defines it, with the first such definition."""
    salts = np.uint64(0x9E3779B97F4A7C15) * np.arange(text.size, dtype=np.uint64)
    positions = (has_any(text.flags, ACRONYM) | (text.opens_keyword & text.closes_keyword)).nonzero()[0]
    defined = text.forms[acronyms] + salts[text.documents[acronyms]]
    order = defined.argsort(kind="stable")
    earliest = order[run_starts(defined[order])]
    found = positions_in(defined[earliest], text.forms[positions] + salts[text.documents[positions]])
    return positions[found >= 0], earliest[found[found >= 0]]


def _unnest(mentions: LabelMentions, thesaurus: Thesaurus) -> LabelMentions:
    """Drop the mentions inside a longer one, unless the vocabulary relates the two."""
    firsts, lasts = mentions.firsts, mentions.lasts
    phrases = (lasts > firsts).nonzero()[0]
    starts = firsts.searchsorted(firsts.take(phrases))
    counts = firsts.searchsorted(lasts.take(phrases), side="right") - starts
    outer, inner = phrases.repeat(counts), ranges(starts, counts)
    is_inside = (lasts[inner] <= lasts[outer]) & (lasts[inner] - firsts[inner] < lasts[outer] - firsts[outer])
    outer, inner = outer[is_inside], inner[is_inside]
    if not len(inner):
        return mentions

    is_nested = np.zeros(len(firsts), np.bool_)
    is_nested[inner] = True
    is_kept = ~is_nested
    # Either one may be the broader, and a vocabulary may state `related` in one direction only.
    ends, other_ends = np.concatenate([outer, inner]), np.concatenate([inner, outer])
    are_related = _are_related(thesaurus, mentions.concepts.take(ends), mentions.concepts.take(other_ends))
    is_kept[inner[are_related[: len(inner)] | are_related[len(inner) :]]] = True
    return mentions._replace(is_nested=is_nested).only(is_kept)


def _are_related(thesaurus: Thesaurus, concepts: Indices, others: Indices) -> Flags:
    """Which of the others are related to their concept, or among its nearer ancestors."""
    distinct = Pairs(concepts, others)
    concepts, others = distinct.documents, distinct.numbers
    are_related = np.zeros(len(concepts), np.bool_)
    rows, related = thesaurus.related.follow(concepts)
    are_related[rows[related == others.take(rows)]] = True
    rows, ancestors = np.arange(len(concepts)), concepts
    for _ in range(_GENERATIONS):
        at, ancestors = thesaurus.broader.follow(ancestors)
        rows = rows.take(at)
        are_related[rows[ancestors == others.take(rows)]] = True
    are_related[concepts == others] = False
    return are_related.take(distinct.rows)


def _fitting_senses(
    mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus, words: Pairs
) -> tuple[Flags, Flags]:
    """Which mentions are the sense that the document fits best (none, on a tie), and which had an exact rival."""
    index = thesaurus.index(text.language)
    spans = Pairs(mentions.firsts, mentions.lasts - mentions.firsts)
    needs_context = index.needs_context.take(mentions.patterns)
    fits = (spans.sums().take(spans.rows) == 1) & ~needs_context
    open_rows = (~fits).nonzero()[0]
    if not len(open_rows):
        return fits, np.zeros(len(fits), np.bool_)
    rivals, span_rows, needs_context = mentions.only(open_rows), spans.rows.take(open_rows), needs_context[open_rows]

    senses = Pairs(rivals.documents, rivals.concepts)
    at, clues = expand(index.clues.starts, senses.numbers)
    documents = senses.documents.take(at)
    counts = at_rows(words.sums(), words.find(documents, index.clues.targets.take(clues)))
    presence = np.minimum(counts * _TOKENS_A_CLUE / text.lengths.take(documents), 1)
    context = totals(at, presence * index.clue_weights.take(clues), len(senses)).take(senses.rows)
    kind_bonus = np.where(needs_context, 0, _KIND_BONUS.take(index.kinds.take(rivals.patterns)))
    # A label in the text's language beats one in another; its very words beat an inflection, and that a shared stem.
    closeness = 2 * rivals.is_label * (2 - index.is_foreign.take(rivals.patterns)) + rivals.is_exact
    merit = (1 + context + kind_bonus + _CLOSENESS_BONUS * closeness).round(4)
    is_best = merit == maxima(span_rows, merit, len(spans)).take(span_rows)

    # Several patterns of one concept may share the lead. The first of them stands for it.
    leaders = Pairs(span_rows[is_best], rivals.concepts[is_best])
    is_alone = totals(leaders.documents, None, len(spans)).take(span_rows) == 1
    winners = (is_best & is_alone & ((context >= _ENOUGH_CONTEXT) | ~needs_context)).nonzero()[0]
    winners = winners.take(span_rows.take(winners).argsort(kind="stable"))
    fits[open_rows.take(winners.take(run_starts(span_rows.take(winners))))] = True
    return fits, spans.sums(mentions.is_exact).take(spans.rows) > 1


def _confirmed(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    """Keep the mentions of a concept only if the document gives one of these reasons for it.

    - The text or an author's keyword has a mention of it that is not doubtful.
    - They have only doubtful ones, but surely mention a broader, narrower or related concept.
    - An inferred keyword names it.
    """
    pairs = Pairs(mentions.documents, mentions.concepts)
    is_original = ~text.in_model_keyword.take(mentions.firsts)
    is_sure = pairs.sums(is_original & ~mentions.is_doubtful) > 0
    if is_sure.all():
        return mentions
    is_backed = np.zeros(len(pairs), np.bool_)
    for links in (thesaurus.broader, thesaurus.related):
        sources, targets = links.follow(pairs.numbers)
        found = pairs.find(pairs.documents.take(sources), targets)
        linked = (found >= 0).nonzero()[0]
        sources, found = sources.take(linked), found.take(linked)
        is_backed[sources[is_sure.take(found)]] = True
        is_backed[found[is_sure.take(sources)]] = True
    is_inferred = text.is_inferred.take(mentions.firsts) & text.is_whole_keyword(mentions.firsts, mentions.lasts)
    is_inferred &= ~mentions.is_doubtful
    reasons = (is_original & is_backed.take(pairs.rows)) | (is_inferred & ~text.is_weak.take(mentions.firsts))
    return mentions.only((is_sure | (pairs.sums(reasons) > 0)).take(pairs.rows) | is_inferred)
