"""Which concept a keyword names, or else narrows."""

import numpy as np

from kw2rdf.concepts.candidates import Candidates
from kw2rdf.text.keys import Indices
from kw2rdf.text.tokens import JOINED, PUNCTUATION, STOP

_HEAD_FIRST_LANGUAGES = frozenset({"ar", "ca", "es", "fr", "ga", "id", "it", "pt", "ro"})


def named_concepts(candidates: Candidates) -> tuple[Indices, Indices]:
    """For each keyword of the batch: the concept that it names, and the one that its head names. -1 for none."""
    wording, mentions = candidates.wording, candidates.in_keywords
    mentions = mentions.only(mentions.is_exact & ~mentions.is_nested)
    keywords = wording.keyword_ids.take(mentions.firsts - wording.text_end)
    is_whole = wording.is_whole_keyword(mentions.firsts, mentions.lasts)

    if wording.batch.language in _HEAD_FIRST_LANGUAGES:
        is_head = wording.opens_keyword.take(mentions.firsts)
    else:
        # The head ends before the first stop word: "neural networks for vision" narrows "neural networks".
        flags = wording.flags[wording.text_end :]
        is_break = (flags & (STOP | PUNCTUATION) != 0) & (flags & JOINED == 0)
        latest_break = np.maximum.accumulate(np.arange(len(flags)) * is_break)
        opening = latest_break.take(mentions.firsts - wording.text_end) + 1 + wording.text_end
        is_head = is_break.take(mentions.lasts + 1 - wording.text_end) & wording.opens_keyword.take(opening)

    is_head &= ~mentions.is_contextual  # all papers share the local concept, and so what it narrows

    named, narrowed = np.full((2, len(wording.keyword_documents)), -1)
    named[keywords[is_whole]] = mentions.concepts[is_whole]
    narrowed[keywords[is_head]] = mentions.concepts[is_head]
    return named, narrowed
