"""Whether documents are in the language that a model reads."""

import numpy as np

from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import primary_language
from kw2rdf.language.tokens import CAPITAL, FOREIGN, LETTER, MAYBE_FOREIGN, NUMBER, PUNCTUATION, STOP

# Prose of this many words has more function words than this share, even when it is terse.
_PROSE_LENGTH = 40
_LEAST_STOP_SHARE = 0.04
# The kinds of token that are counted: the flags that decide, and which of them are set.
_DECIDING, _SET = np.array(
    [
        (PUNCTUATION | NUMBER | LETTER, 0),
        (STOP | LETTER, STOP),
        (FOREIGN, FOREIGN),
        (MAYBE_FOREIGN | CAPITAL, MAYBE_FOREIGN),
    ],
    np.uint16,
).T[:, :, None]


def in_language(batch: Batch) -> list[bool]:
    """For each document, whether it is in the batch's language.

    Its function words decide, since records often state the language of a paper whose abstract is translated.
    Where they say little, as in a title, a stated language does.
    """
    language = batch.analyser.language
    unstated = ("", "und", "mul", "zxx", language)
    stated_other = [primary_language(document.language) not in unstated for document in batch.documents]
    if not batch.analyser.stop_words:
        return [not other for other in stated_other]
    is_counted = batch.tokens.flags & _DECIDING == _SET
    counts = np.add.reduceat(is_counted, batch.document_starts[:-1], axis=1, dtype=np.intp)
    return [not other for other in map(_is_other, stated_other, *counts.tolist())]


def _is_other(stated_other: bool, words: int, own: int, surely_foreign: int, maybe_foreign: int) -> bool:
    foreign = surely_foreign + maybe_foreign / 2
    return (
        (foreign >= 1 and foreign > own and foreign > words / 12)
        or (words >= _PROSE_LENGTH and own < _LEAST_STOP_SHARE * words)
        or (stated_other and own <= foreign + words / 12)
    )
