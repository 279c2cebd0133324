"""Which concept a keyword names, or else narrows."""

import numpy as np

from kw2rdf.concepts.candidates import Candidates
from kw2rdf.language.tokens import JOINED, PUNCTUATION, STOP, has_any
from kw2rdf.support.keys import Indices

_HEAD_FIRST_LANGUAGES = frozenset({"ar", "ca", "es", "fr", "ga", "id", "it", "pt", "ro"})


def named_concepts(candidates: Candidates) -> tuple[Indices, Indices]:
    """For each keyword of the batch: the concept that it names, and the one that its head names. -1 for none."""
    wording, mentions = candidates.wording, candidates.in_keywords
    firsts = mentions.firsts - wording.text_end  # among the keywords' tokens
    keywords = wording.keyword_ids.take(firsts)
    is_whole = wording.is_whole_keyword(mentions.firsts, mentions.lasts)

    if wording.batch.language in _HEAD_FIRST_LANGUAGES:
        is_head = wording.opens_keyword.take(mentions.firsts)
    else:
        # The head ends before the first stop word: "neural networks for vision" narrows "neural networks".
        flags = wording.flags[wording.text_end :]
        is_break = has_any(flags, STOP | PUNCTUATION) & ~has_any(flags, JOINED)
        latest_break = np.maximum.accumulate(np.arange(len(flags)) * is_break)
        opening = latest_break.take(firsts) + (wording.text_end + 1)
        is_head = is_break.take(mentions.lasts - (wording.text_end - 1)) & wording.opens_keyword.take(opening)

    is_head &= ~mentions.is_contextual  # all papers share the local concept, and so what it narrows

    named, narrowed = np.full((2, len(wording.keyword_documents)), -1)
    named[keywords[is_whole]] = mentions.concepts[is_whole]
    narrowed[keywords[is_head]] = mentions.concepts[is_head]
    return named, narrowed
