"""The places in a document that speak for a concept."""

from collections.abc import Iterator

import numpy as np

from kw2rdf.annotation import Evidence
from kw2rdf.concepts.candidates import Candidates
from kw2rdf.concepts.mentions import Mentions
from kw2rdf.language.tokens import PUNCTUATION
from kw2rdf.support.keys import Indices, Keys
from kw2rdf.support.links import Links

MOST_MENTIONS = 10
_MOST_WORDS = 5
_OPENING_WORDS = 20

_Spans = tuple[Indices, Indices]  # first and last tokens


def evidence_for(candidates: Candidates, document: int, concept: int) -> tuple[Evidence, ...]:
    """Its own mentions. An implied concept has those of the concepts that imply it, or else the words that do."""
    batch = candidates.wording.batch
    for firsts, lasts in _sources(candidates, document, concept):
        if spans := sorted(set(zip(firsts[:MOST_MENTIONS].tolist(), lasts[:MOST_MENTIONS].tolist(), strict=True))):
            return tuple(batch.evidence(first, last) for first, last in spans)
    return ()


def _sources(candidates: Candidates, document: int, concept: int) -> Iterator[_Spans]:
    thesaurus, batch = candidates.thesaurus, candidates.wording.batch
    start, end = batch.document_starts[document : document + 2]
    rows = slice(*candidates.mentions.firsts.searchsorted([start, end]))
    mentions = candidates.mentions
    own = mentions.concepts[rows] == concept
    for chosen in (own & ~mentions.is_doubtful[rows], own):
        yield mentions.firsts[rows][chosen], mentions.lasts[rows][chosen]

    mentions = mentions.only(np.arange(rows.start, rows.stop))
    yield _leading_to(concept, mentions, thesaurus.broader)
    yield _leading_to(concept, mentions, thesaurus.broader, thesaurus.broader)
    yield _leading_to(concept, mentions, thesaurus.related)

    index = thesaurus.index
    _, words = index.phrase_words.follow(np.arange(*index.phrase_concepts.searchsorted([concept, concept + 1])))
    stems = batch.tokens.stems[start:end]
    yield _first_uses(index.stems[np.union1d(words, np.array(index.concept_words[concept], np.intp))], stems, start)
    if candidates.recollection:
        yield _first_uses(candidates.recollection.telling_stems(concept), stems, start)
    # Where the text as a whole speaks for a concept, its opening words stand for it.
    if candidates.similarity or candidates.inferred_scores(np.array([document]), np.array([concept])).any():
        words = start + np.flatnonzero(batch.tokens.flags[start:end] & PUNCTUATION == 0)[:_OPENING_WORDS]
        words = words[batch.tokens.text_ids[words] == batch.tokens.text_ids[words[:1]]]
        yield words[:1], words[-1:]


def _leading_to(concept: int, mentions: Mentions, *steps: Links) -> _Spans:
    rows, reached = np.arange(len(mentions.concepts)), mentions.concepts
    for links in steps:
        at, reached = links.follow(reached)
        rows = rows[at]
    rows = rows[reached == concept]
    return mentions.firsts[rows], mentions.lasts[rows]


def _first_uses(wanted: Keys, stems: Keys, start: int) -> _Spans:
    """Where the first few of the wanted stems first occur."""
    present = wanted[np.isin(wanted, stems)][:_MOST_WORDS]
    positions = np.array([start + np.argmax(stems == stem) for stem in present], np.intp)
    return positions, positions
