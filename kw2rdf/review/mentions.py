"""Where given phrases occur in a document, in any inflection."""

from collections.abc import Sequence

import numpy as np

from kw2rdf.language.batch import Batch
from kw2rdf.language.tokens import ACRONYM, tokenize
from kw2rdf.support.keys import Indices, phrase_keys


def find_mentions(batch: Batch, document: int, phrases: Sequence[str]) -> tuple[Indices, Indices, Indices]:
    """Of each mention, by phrase and then by place: which phrase it is, and its first and last token in the batch."""
    labels = tokenize(phrases, batch.language)
    separators = labels.text_ids.searchsorted(np.arange(len(phrases)))
    starts = separators + 1
    lengths = np.diff(separators, append=len(labels) - 1) - 1

    tokens = batch.tokens
    begin, end = batch.document_starts[document : document + 2]
    which, firsts = np.nonzero(labels.stems[starts, None] == tokens.stems[begin:end])
    firsts += begin
    fits = (lengths[which] > 0) & (firsts + lengths[which] <= end)
    which, firsts = which[fits], firsts[fits]

    same = phrase_keys(tokens.stems, firsts, lengths[which]) == phrase_keys(labels.stems, starts, lengths)[which]
    is_acronym = labels.has(ACRONYM)[starts] & (lengths == 1)
    same &= ~is_acronym[which] | (tokens.flags[firsts] & ACRONYM > 0)  # "IT" is not "it"
    return which[same], firsts[same], (firsts + lengths[which] - 1)[same]
