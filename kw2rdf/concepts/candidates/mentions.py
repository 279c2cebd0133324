"""Which label matches really mention a concept: the rules for acronyms, nesting and homonyms."""

import numpy as np

from kw2rdf.concepts.candidates.matches import LabelMentions, approximate_matches, match_labels
from kw2rdf.concepts.pairs import Flags, Pairs, at_rows, marked, maxima, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import (
    BY_MODEL,
    CONTEXTUAL,
    DOUBTFUL,
    EXACT,
    INFERRED,
    LABEL,
    NESTED,
    PHRASE,
    WEAK,
    WHOLE_KEYWORD,
    have,
    have_any,
    rows_with,
)
from kw2rdf.language.tokens import ACRONYM
from kw2rdf.support.keys import Indices, constant, paired, ranges, run_starts
from kw2rdf.support.links import expand
from kw2rdf.vocabulary.matching.index import FOREIGN, NEEDS_CONTEXT, LabelIndex
from kw2rdf.vocabulary.thesaurus import Thesaurus

# The senses of a homonym compete by their clues, in the units of `LabelIndex.word_weights`.
_KIND_BONUS = np.array([0.7, 0.5, 0.4, 0.3])  # by `LabelKind`
_ENOUGH_CONTEXT = 0.55  # for a word that lacks its qualifier: one clue that at most three concepts share
_TOKENS_A_CLUE = 1000  # a long text has almost every word once, so a clue counts in full only if it is this frequent


def find_mentions(text: BatchText, thesaurus: Thesaurus, words: Pairs) -> tuple[LabelMentions, LabelMentions]:
    """The mentions, and the rejected senses of homonyms. `words` pairs each document with its words of the index."""
    index = thesaurus.index(text.language)
    mentions, single_words = match_labels(text, index), None
    if index.word_parts:
        pairs, single_words = approximate_matches(text, index)
        mentions = mentions.joined(pairs)
    mentions = _unnest(_follow_definitions(mentions, text, thesaurus), thesaurus)
    fits = _fitting_senses(mentions, text, index, words)
    wrong_senses = mentions.only(have(mentions.traits, EXACT, but_no=WEAK) & ~fits)
    mentions = _confirmed(mentions.only(fits), thesaurus)
    if single_words:  # they count only where no other mention is
        is_covered = marked(ranges(mentions.firsts, mentions.lasts - mentions.firsts + 1), len(text.stems))
        mentions = mentions.joined(single_words.only(~is_covered[single_words.firsts]))
    return mentions, wrong_senses


def _follow_definitions(mentions: LabelMentions, text: BatchText, thesaurus: Thesaurus) -> LabelMentions:
    """Give every use of an acronym that a document defines to the concept that its long form names."""
    if not text.batch.acronyms:
        return mentions
    acronyms, firsts, lasts = np.array(text.batch.acronyms, np.intp).T
    uses, definitions = _uses(text, acronyms)
    spans, long_forms = paired(mentions.firsts, mentions.lasts), paired(firsts, lasts)[definitions]
    starts = spans.searchsorted(long_forms)
    counts = spans.searchsorted(long_forms, side="right") - starts
    index, rows, positions = thesaurus.index(text.language), ranges(starts, counts), uses.repeat(counts)
    added = LabelMentions.of(positions, positions, mentions.patterns[rows], text, index)
    added.traits[:] |= mentions.traits[rows] & constant(EXACT | LABEL | DOUBTFUL) | constant(CONTEXTUAL)

    # An acronym that is a concept's only kind of label cannot be checked against the long form.
    rows = (marked(uses, len(text.stems))[mentions.firsts] & have(mentions.traits, but_no=PHRASE)).nonzero()[0]
    is_kept = ~marked(rows, len(spans))
    if len(rows):
        concepts = mentions.concepts[rows]
        is_kept[rows] = (counts[uses.searchsorted(mentions.firsts[rows])] == 0) & ~index.has_phrase[concepts]
        mentions.traits[rows[thesaurus.broader.degrees(concepts) > 0]] |= DOUBTFUL
    return mentions.only(is_kept).joined(added)


def _uses(text: BatchText, acronyms: Indices) -> tuple[Indices, Indices]:
    """Every position of a defined acronym in the document that defines it, with the first such definition."""

    def keys(positions: Indices) -> list[tuple[int, int]]:
        return list(zip(text.documents[positions].tolist(), text.forms[positions].tolist(), strict=True))

    defined = {key: number for number, key in reversed(list(enumerate(keys(acronyms))))}
    positions = (have_any(text.traits, ACRONYM) | have(text.traits, WHOLE_KEYWORD)).nonzero()[0]
    found = np.array([defined.get(key, -1) for key in keys(positions)], np.intp)
    is_defined = found >= 0
    return positions[is_defined], found[is_defined]


def _unnest(mentions: LabelMentions, thesaurus: Thesaurus) -> LabelMentions:
    """Drop the mentions inside a longer one, unless the vocabulary relates the two."""
    firsts, lasts = mentions.firsts, mentions.lasts
    lengths = lasts - firsts
    phrases = lengths.nonzero()[0]
    starts = firsts.searchsorted(firsts[phrases])
    counts = firsts.searchsorted(lasts[phrases], side="right") - starts
    outer, inner = phrases.repeat(counts), ranges(starts, counts)
    inside = ((lasts[inner] <= lasts[outer]) & (lengths[inner] < lengths[outer])).nonzero()[0]
    if not len(inside):
        return mentions
    outer, inner = outer[inside], inner[inside]
    are_close = map(thesaurus.are_close, mentions.concepts[outer].tolist(), mentions.concepts[inner].tolist())
    is_kept = ~marked(inner, len(firsts))
    inner = inner[np.fromiter(are_close, np.bool_, len(inner))]
    is_kept[inner] = True
    mentions.traits[inner] |= constant(NESTED)
    return mentions.only(is_kept)


def _fitting_senses(mentions: LabelMentions, text: BatchText, index: LabelIndex, words: Pairs) -> Flags:
    """Which mentions are the sense of their words that the document fits best. Marks those with an exact rival."""
    traits, size = mentions.traits, len(mentions.traits)
    keys = paired(mentions.firsts, mentions.lasts)
    spans = keys.searchsorted(keys)  # the first mention with the same tokens
    exact = have_any(traits, EXACT)
    traits[(np.bincount(spans[exact], minlength=size) > constant(1))[spans]] |= constant(CONTEXTUAL)
    # A label in the text's language beats one in another; its very words beat an inflection, and that a shared stem.
    # `LABEL` is the higher bit.
    closeness = traits & constant(LABEL | EXACT)
    if index.has_foreign:
        closeness[have(traits, LABEL, but_no=FOREIGN)] += LABEL
    closest = np.zeros(size, np.intp)
    np.maximum.at(closest, spans, closeness)
    fits: Flags = closeness == closest[spans]

    has_rival = (np.bincount(spans[fits], minlength=size) > constant(1))[spans]
    open_rows = (fits & (has_rival | have_any(traits, NEEDS_CONTEXT))).nonzero()[0]
    if len(open_rows):
        fits[open_rows] = False
        fits[open_rows[_best_senses(mentions.only(open_rows), spans[open_rows], text, index, words)]] = True
    return fits


def _best_senses(rivals: LabelMentions, spans: Indices, text: BatchText, index: LabelIndex, words: Pairs) -> Indices:
    """The row of each span for which the document has the most clues. None, on a tie between concepts."""
    senses = Pairs(rivals.documents, rivals.concepts)
    at, clues = expand(index.clues.starts, senses.numbers)
    documents = senses.documents[at]
    counts = at_rows(words.sums(), words.find(documents, index.clues.targets[clues]))
    presence = np.minimum(counts * _TOKENS_A_CLUE / text.lengths[documents], 1)
    context = totals(at, presence * index.clue_weights[clues], len(senses))[senses.rows]
    is_clear = have(rivals.traits, but_no=NEEDS_CONTEXT)
    merit = (1 + context + _KIND_BONUS[index.kinds[rivals.patterns]] * is_clear).round(4)
    size = spans.item(-1) + 1
    best = (merit == maxima(spans, merit, size)[spans]).nonzero()[0]

    # Several patterns of one concept may share the lead. The first of them stands for it.
    spans, concepts = spans[best], rivals.concepts[best]
    is_tied = marked(spans[1:][(spans[1:] == spans[:-1]) & (concepts[1:] != concepts[:-1])], size)
    winners = (is_clear | (context >= _ENOUGH_CONTEXT))[best] & ~is_tied[spans]
    rows: Indices = best[winners][run_starts(spans[winners])]
    return rows


def _confirmed(mentions: LabelMentions, thesaurus: Thesaurus) -> LabelMentions:
    """Keep the mentions of a concept only if the document gives one of these reasons for it.

    - The text or an author's keyword has a mention of it that is not doubtful.
    - They have only doubtful ones, but surely mention a broader, narrower or related concept.
    - An inferred keyword names it.
    """
    pairs, traits = Pairs(mentions.documents, mentions.concepts), mentions.traits
    is_sure = marked(pairs.rows[have(traits, but_no=BY_MODEL | DOUBTFUL)], len(pairs))
    is_doubted = marked(pairs.rows[have(traits, but_no=BY_MODEL)], len(pairs)) & ~is_sure
    is_kept = is_sure.copy()
    if np.count_nonzero(is_doubted):
        sources, targets = thesaurus.broader_or_related.follow(pairs.numbers)
        found = pairs.find(pairs.documents[sources], targets)
        linked = (found >= constant(0)).nonzero()[0]
        sources, found = sources[linked], found[linked]
        is_kept[sources[is_sure[found] & is_doubted[sources]]] = True
        is_kept[found[is_sure[sources] & is_doubted[found]]] = True
    inferred = rows_with(traits, INFERRED | WHOLE_KEYWORD, but_no=DOUBTFUL)
    is_kept[pairs.rows[inferred[have(traits[inferred], but_no=WEAK)]]] = True
    is_kept = is_kept[pairs.rows]
    is_kept[inferred] = True
    return mentions.only(is_kept)
