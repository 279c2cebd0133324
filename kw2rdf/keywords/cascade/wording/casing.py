"""Writing a phrase in its proper case, whatever a title or the start of a sentence did to it."""

import numpy as np

from kw2rdf.keywords.cascade.counts import Mask
from kw2rdf.keywords.cascade.words import ACRONYM_BIT, PROPER, RARITY, BatchWords, WordRates
from kw2rdf.language.normalize import tidy
from kw2rdf.language.tokens import ACRONYM, CAPITAL, JOINED, LETTER, NUMBER, PUNCTUATION, SENTENCE_END, STOP, has_any
from kw2rdf.support.keys import Indices, ranges

_AS_WRITTEN, _LOWER, _CAPITALISED = range(3)
_SPELLERS = (str, str.lower, str.capitalize)
_MOSTLY = np.log(0.55)
_RARE = -np.log(6)  # in at most five documents
_LONGEST_NEW_ACRONYM = 5


def proper_texts(words: BatchWords, rates: WordRates, firsts: Indices, lasts: Indices, are_names: Mask) -> list[str]:
    """The text of each stretch of tokens. Those that `are_names` stay as they are written."""
    tokens, lengths = words.tokens, lasts - firsts + 1
    places, owners = ranges(firsts, lengths), np.arange(len(firsts)).repeat(lengths)
    marked = has_any(words.flags.take(places), CAPITAL | ACRONYM) & ~are_names.take(owners)
    places, owners = places[marked], owners[marked]
    cases = _cases(words, rates, places, places == lasts.take(owners))
    lowered = np.bincount(owners[cases == _LOWER], minlength=len(firsts))
    is_plain = (lowered > 0) & (lowered == np.bincount(owners, minlength=len(firsts)))

    text, starts = tokens.text, tokens.starts.take(firsts)
    spans = zip(starts.tolist(), tokens.ends.take(lasts).tolist(), is_plain.tolist(), strict=True)
    texts = [text[start:end].lower() if plain else text[start:end] for start, end, plain in spans]
    mixed = ((cases != _AS_WRITTEN) & ~is_plain.take(owners)).nonzero()[0]
    places, owners, cases = places.take(mixed), owners.take(mixed), cases.take(mixed)
    edits = (owners, tokens.starts[places] - starts[owners], tokens.ends[places] - starts[owners], cases)
    # From the right, since a change of case can change a word's length.
    for owner, start, end, case in zip(*(column[::-1].tolist() for column in edits), strict=True):
        phrase = texts[owner]
        texts[owner] = phrase[:start] + _SPELLERS[case](phrase[start:end]) + phrase[end:]
    return [
        phrase if phrase.isascii() and phrase.isprintable() and "  " not in phrase else tidy(phrase) for phrase in texts
    ]


def _cases(words: BatchWords, rates: WordRates, places: Indices, are_last: Mask) -> Indices:
    """How to write each of these tokens, which have capitals."""
    if not len(places):
        return np.zeros(0, np.intp)
    flags, keys = words.flags.take(places), words.keys.take(places)
    own = rates.of(keys)
    seen_lower = np.zeros(len(words.stem_counts), np.bool_)
    seen_lower[words.stem_ids.compress(~words.has(CAPITAL | ACRONYM))] = True
    seen_lower[-1] = True  # for function words
    is_proper = own[:, PROPER] > _MOSTLY
    # In a title that is written as a sentence, a rare word's capital is its own.
    is_plain_word = ~words.has(CAPITAL | ACRONYM | NUMBER | LETTER | JOINED | STOP | PUNCTUATION)
    in_sentence_case = words.tokens.count_by_text(is_plain_word) > 0
    is_inside = ~has_any(words.flags.take(places - 1), SENTENCE_END)
    is_proper |= (own[:, RARITY] > _RARE) & is_inside & in_sentence_case.take(words.tokens.text_ids.take(places))
    is_proper &= ~seen_lower.take(words.stem_ids.take(places))
    if words.batch.analyser.capitalises_nouns:  # a noun ends its phrase or is known as one, whatever shares its stem
        is_proper |= (own[:, PROPER] > _MOSTLY) | are_last
    cases = np.where(is_proper | has_any(flags, ACRONYM) | (flags & (LETTER | STOP) == LETTER), _AS_WRITTEN, _LOWER)

    all_capitals = (words.is_all_capitals.take(places) & ~has_any(flags, LETTER)).nonzero()[0]
    if len(all_capitals):
        as_word, as_acronym = own[all_capitals, RARITY], rates.of(keys[all_capitals] | ACRONYM_BIT)[:, RARITY]
        is_short = (words.tokens.ends - words.tokens.starts)[places[all_capitals]] <= _LONGEST_NEW_ACRONYM
        is_acronym = (as_acronym < as_word) | (as_acronym == as_word) & is_short
        cases[all_capitals] = np.where(is_acronym, _AS_WRITTEN, np.where(is_proper[all_capitals], _CAPITALISED, _LOWER))
    return cases
