"""From scored phrases to the keywords that a reader sees: one for each idea, in its best spelling."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kw2rdf.annotation import Evidence, Keyword
from kw2rdf.keywords.cascade.candidates import CandidatePhrases
from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.features import CandidateMentions
from kw2rdf.keywords.cascade.pool import CandidatePool
from kw2rdf.keywords.cascade.shortlist import PhraseShortlist
from kw2rdf.keywords.cascade.wording.surface import surface_forms
from kw2rdf.language import Analyser
from kw2rdf.language.normalize import words as split_words
from kw2rdf.support.keys import ranks

MOST_MENTIONS = 10
_SPARE = np.array([3, 7, 7])  # by extent: phrases worded beyond the limit, to take the place of those left out
_LONGEST_ACRONYM = 10


def keywords(
    pool: CandidatePool,
    shortlist: PhraseShortlist,
    present: Values,
    absent: Values,
    *,
    limit: int,
    threshold: float,
    evidence: bool,
) -> list[list[Keyword]]:
    """Each document's best keywords, from the probabilities of the shortlist's present and absent phrases."""
    batch = pool.words.batch
    documents = np.concatenate([shortlist.present.documents, shortlist.absent.documents])
    probabilities = np.concatenate([present * ~shortlist.is_fragment, absent])
    scores = probabilities.astype(np.float64).round(3)
    places = ranks(documents, probabilities)
    rows = (
        (places < limit + _SPARE.take(pool.words.extents).take(documents)) & (scores >= threshold) & (scores > 0)
    ).nonzero()[0]

    ids = shortlist.present.ids.take(rows[rows < len(present)])
    mentions = CandidateMentions(pool.candidates, ids)
    inferred = shortlist.absent.ids.take(rows[len(ids) :] - len(present)).tolist()
    texts = [*surface_forms(pool, ids, mentions), *map(pool.database.known.texts.__getitem__, inferred)]
    variants = _variants(pool, mentions, texts)
    ideas = _ideas(texts, batch.analyser)
    quotes = _evidence(pool.candidates, mentions) if evidence else {}

    documents = documents.take(rows)
    order = np.lexsort((places.take(rows), documents)).tolist()
    ends = np.bincount(documents, minlength=len(batch.documents)).cumsum().tolist()
    row_scores, extracted = scores.take(rows).tolist(), len(ids)
    found, language = [], batch.analyser.language
    for document, start, end in zip(batch.documents, [0, *ends], ends, strict=False):
        kept = _distinct(order[start:end], texts, ideas, variants, document.authors, batch.analyser)
        found.append(
            [
                Keyword(
                    texts[row],
                    row_scores[row],
                    "extracted",
                    quotes.get(row, ()),
                    variants.get(row, ()),
                    "",
                    (),
                    language,
                )
                if row < extracted
                else Keyword(texts[row], row_scores[row], "inferred", language=language)
                for row in kept[:limit]
            ]
        )
    return found


def _variants(pool: CandidatePool, mentions: CandidateMentions, texts: Sequence[str]) -> dict[int, tuple[str, ...]]:
    """For an acronym that the paper defines its long form, and the other way round."""
    tokens = pool.words.tokens
    acronyms, long_forms = (mentions.candidate_rows.take(ids).tolist() for ids in pool.acronyms)
    variants: dict[int, tuple[str, ...]] = {}
    for definition, acronym, long_form in zip(pool.words.batch.acronyms, acronyms, long_forms, strict=True):
        if acronym >= 0 and acronym not in variants:
            spelt_out = texts[long_form] if long_form >= 0 else tokens.quote(definition.first, definition.last)
            variants[acronym] = (spelt_out,)
        if long_form >= 0 and long_form not in variants:
            variants[long_form] = (tokens.quote(definition.acronym, definition.acronym),)
    return variants


def _ideas(texts: Sequence[str], analyser: Analyser) -> list[str]:
    """What stems miss: one string for "data sets" and "dataset", and for British and American spellings."""
    joined = "\n".join([*texts, ""]).lower()
    for old, new in ((" ", ""), ("-", ""), *analyser.interchangeable):
        joined = joined.replace(old, new)
    return joined.split("\n")


def _distinct(
    rows: list[int],
    texts: Sequence[str],
    ideas: Sequence[str],
    variants: dict[int, tuple[str, ...]],
    authors: Sequence[str],
    analyser: Analyser,
) -> list[int]:
    """The rows that neither repeat an earlier one's idea nor name an author."""
    best: dict[str, int] = {}
    for row in rows:
        text, idea = texts[row], ideas[row]
        if not text.islower():
            if not text or (authors and _names_author(text, authors)):
                continue
            if len(idea) <= _LONGEST_ACRONYM and " " not in text and not text.istitle():
                if row in variants:
                    idea = _ideas(variants[row], analyser)[0]
                else:
                    phrases = (other for other in rows if ideas[other][:1] == idea[:1] and " " in texts[other])
                    idea = next((ideas[other] for other in phrases if idea in _initials(texts[other], analyser)), idea)
        if idea not in best:
            best[idea] = row
    return list(best.values())


@lru_cache(maxsize=20_000)
def _initials(phrase: str, analyser: Analyser) -> list[str]:
    """The ideas of the acronyms that it may have: with its function words, and without."""
    words = phrase.replace("-", " ").split()
    return _ideas(
        ["".join(word[0] for word in words if word not in skipped) for skipped in ((), analyser.skipped_in_acronyms)],
        analyser,
    )[:2]


def _names_author(text: str, authors: Sequence[str]) -> bool:
    last = text.rpartition(" ")[2].lower()
    return any(last in author.lower() and set(split_words(text)) <= set(split_words(author)) for author in authors)


def _evidence(candidates: CandidatePhrases, mentions: CandidateMentions) -> dict[int, tuple[Evidence, ...]]:
    early = ranks(mentions.rows, np.zeros(len(mentions.rows))) < MOST_MENTIONS
    found: dict[int, tuple[Evidence, ...]] = {}
    rows, firsts, lasts = (column[early].tolist() for column in (mentions.rows, mentions.firsts, mentions.lasts))
    for row, first, last in zip(rows, firsts, lasts, strict=True):
        found[row] = (*found.get(row, ()), candidates.words.batch.evidence(first, last))
    return found
