"""Which label matches really mention a concept: the rules for acronyms, nesting and homonyms."""

import numpy as np

from kw2rdf.concepts.candidates.matches import LabelMentions, match_labels, with_cognate_pairs, with_word_parts
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows, maxima, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.language.tokens import (
    ACRONYM,
    has_any,
)
from kw2rdf.support.keys import Indices, positions_in, ranges, run_starts
from kw2rdf.support.links import Links, expand
from kw2rdf.vocabulary.thesaurus import Thesaurus

# The senses of a homonym compete by their clues, in the units of `LabelIndex.word_weights`.
_KIND_BONUS = np.array([0.7, 0.5, 0.4, 0.3])  # by `LabelKind`
_ENOUGH_CONTEXT = 0.55  # for a word that lacks its qualifier: one clue that at most three concepts share
_TOKENS_A_CLUE = 1000  # a long text has almost every word once, so a clue counts in full only if it is this frequent
_CLOSENESS_BONUS = 1000.0  # more than any clues
_GENERATIONS = 3  # how far above a label a nested one may be


def find_mentions(text: BatchText, thesaurus: Thesaurus, words: Pairs) -> tuple[LabelMentions, LabelMentions]:
    """The mentions, and the rejected senses of homonyms. `words` pairs each document with its words of the index."""
    mentions = with_cognate_pairs(match_labels(text, thesaurus), text, thesaurus)
    mentions = _follow_definitions(mentions, text, thesaurus)
    mentions = _unnest(mentions, thesaurus)
    fits, is_homonym = _fitting_senses(mentions, text, thesaurus, words)
    mentions = mentions._replace(is_contextual=mentions.is_contextual | is_homonym)
    confirmed = _confirmed(mentions.only(fits), text, thesaurus)
    return with_word_parts(confirmed, text, thesaurus), mentions.only(~fits & mentions.is_exact)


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
