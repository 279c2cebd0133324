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
    keys = phrase_keys(labels.stems, starts, lengths)
    openings = begin + np.flatnonzero(np.isin(tokens.stems[begin:end], labels.stems[starts]))
    found = [np.empty((2, 0), np.intp)]
    for length in np.unique(lengths[lengths > 0]):  # a sorted join, since a paper may have thousands of keywords
        firsts = openings[openings + length <= end]
        in_text = phrase_keys(tokens.stems, firsts, np.full(len(firsts), length))
        order = np.argsort(in_text, kind="stable")
        in_text, firsts = in_text[order], firsts[order]
        for phrase in np.flatnonzero(lengths == length):
            own = firsts[in_text.searchsorted(keys[phrase]) : in_text.searchsorted(keys[phrase], "right")]
            found.append(np.stack([np.full(len(own), phrase), own]))
    which, firsts = np.hstack(found)
    is_acronym = labels.has(ACRONYM)[starts] & (lengths == 1)
    kept = np.flatnonzero(~is_acronym[which] | (tokens.flags[firsts] & ACRONYM > 0))  # "IT" is not "it"
    kept = kept[np.argsort(which[kept], kind="stable")]
    return which[kept], firsts[kept], (firsts + lengths[which] - 1)[kept]
