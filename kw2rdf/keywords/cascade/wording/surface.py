"""The one spelling in which a candidate is shown."""

import numpy as np

from kw2rdf.keywords.cascade.candidates import CandidatePhrases
from kw2rdf.keywords.cascade.features import CandidateMentions
from kw2rdf.keywords.cascade.pool import CandidatePool
from kw2rdf.keywords.cascade.wording.casing import proper_texts
from kw2rdf.keywords.cascade.words import ALONE, BEGINS, DOCUMENTS, ENDS, RARITY, TOPICAL, VERBATIM, word_table_key
from kw2rdf.language.tokens import ACRONYM, CAPITAL
from kw2rdf.support.keys import Indices

_SELDOM = np.log(0.25)
_WELL_KNOWN = -np.log(100)  # in this many training documents
_OFTEN_ALONE = np.log(0.015)


def surface_forms(pool: CandidatePool, ids: Indices, mentions: CandidateMentions) -> list[str]:
    """Each candidate's best spelling. It is empty for a lone adjective that no noun can replace."""
    words, candidates = pool.words, pool.candidates
    firsts = _plainest(candidates, mentions)
    lasts = firsts + candidates.lengths.take(ids) - 1
    known = pool.known.take(ids)
    # Capitals that the author uses in mid-sentence mark a name, unless they only explain an acronym or a common term.
    is_defined = np.zeros(len(candidates) + 1, np.bool_)
    is_defined[pool.acronyms[1]] = True
    are_names = words.is_midsentence.take(firsts) & ~is_defined.take(ids) & (known < 0)
    texts = proper_texts(words, pool.database.word_rates, firsts, lasts, are_names)
    _borrow_usual_spellings(texts, pool, firsts, lasts, known)
    if words.batch.analyser.adjective_endings:
        _replace_adjectives(texts, pool, firsts, lasts, known)
    if words.batch.analyser.head_first:
        _replace_modifiers(texts, pool, mentions, known)
    if words.batch.analyser.declines:
        _uninflect(texts, pool, known)
    return [text.removesuffix("'s") for text in texts]


def _plainest(candidates: CandidatePhrases, mentions: CandidateMentions) -> Indices:
    """The first token of each phrase's best mention: without capitals, and inflected as keywords usually are."""
    words, firsts, lasts = candidates.words, mentions.firsts, mentions.lasts
    is_capital = words.has(CAPITAL)
    capitals = is_capital.take(firsts).astype(np.float32) + is_capital.take(lasts)
    fit = candidates.rates(firsts)[BEGINS] + candidates.rates(lasts)[ENDS]
    merit = fit + words.is_midsentence.take(firsts) * np.float32(0.5) - capitals
    if words.batch.analyser.declines:  # the shortest has the fewest endings
        merit -= words.tokens.ends.take(lasts) - words.tokens.starts.take(firsts)
    is_best = merit == mentions.highest(merit).take(mentions.rows)
    return -mentions.highest(np.where(is_best, -firsts, -len(words.tokens)))


def _borrow_usual_spellings(
    texts: list[str], pool: CandidatePool, firsts: Indices, lasts: Indices, known: Indices
) -> None:
    """A known keyword lends its spelling to a mention that has capitals, or is a verb that authors avoid."""
    rates, usual_texts = pool.candidates.rates(lasts), pool.database.known.texts
    verb_endings = pool.words.batch.analyser.verb_endings
    is_avoided = rates[VERBATIM] - rates[TOPICAL] < _SELDOM
    is_doubtful = is_avoided | (pool.words.flags.take(firsts) & (CAPITAL | ACRONYM) == CAPITAL)
    rows = (is_doubtful & (known >= 0)).nonzero()[0]
    for row, keyword, avoided in zip(rows.tolist(), known[rows].tolist(), is_avoided[rows].tolist(), strict=True):
        text, usual = texts[row], usual_texts[keyword]
        if text != usual and (text.lower() == usual.lower() or (avoided and text.endswith(verb_endings))):
            texts[row] = usual


def _replace_modifiers(texts: list[str], pool: CandidatePool, mentions: CandidateMentions, known: Indices) -> None:
    """Where nouns come first, a word that always follows another is an adjective: "fiscalité" replaces "fiscale"."""
    is_modifier = mentions.mean((mentions.firsts == mentions.lasts) & pool.words.is_content.take(mentions.firsts - 1))
    for row in (is_modifier == 1).nonzero()[0].tolist():
        if texts[row].islower() and texts[row].isalpha():
            texts[row] = pool.database.known.texts[known[row]] if known[row] >= 0 else ""


def _uninflect(texts: list[str], pool: CandidatePool, known: Indices) -> None:
    """Take off the endings of the cases. A known keyword has its authors' spelling, if that differs only in those."""
    analyser, database = pool.words.batch.analyser, pool.database

    def frequency(word: str) -> float:
        return float(database.words.get(word_table_key(word))[DOCUMENTS, 0])

    for row, (text, keyword) in enumerate(zip(texts, known.tolist(), strict=True)):
        usual = database.known.texts[keyword] if keyword >= 0 else ""
        pairs = zip(text.lower().split(), usual.lower().split(), strict=False)
        is_declined = all(word.startswith(plain[:-1]) and len(word) < len(plain) + 3 for word, plain in pairs)
        texts[row] = usual if usual and is_declined else analyser.uninflected(text, frequency)


def _replace_adjectives(texts: list[str], pool: CandidatePool, firsts: Indices, lasts: Indices, known: Indices) -> None:
    """Put "collaboration" for "collaborative". Stems also join "organic" to "organization", so that takes evidence."""
    analyser = pool.words.batch.analyser
    for row in (firsts == lasts).nonzero()[0].tolist():
        word = texts[row]
        if not (word.endswith(analyser.adjective_endings) and word.islower()) or word.endswith(analyser.noun_endings):
            continue
        rates = pool.candidates.rates(lasts[row]).tolist()
        if known[row] < 0:
            if rates[ENDS] - rates[BEGINS] < _SELDOM or word.endswith(analyser.sure_adjective_endings):
                texts[row] = ""
        elif (noun := pool.database.known.texts[known[row]]).lower() not in (word, f"{word}s"):
            texts[row] = noun if rates[RARITY] < _WELL_KNOWN and rates[ALONE] > _OFTEN_ALONE else ""
