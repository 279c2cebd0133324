"""Whether documents are in the language that a model reads."""

import numpy as np

from kw2rdf.text.batch import Batch
from kw2rdf.text.keys import Indices
from kw2rdf.text.normalize import primary_language
from kw2rdf.text.stopwords import stop_words
from kw2rdf.text.tokens import CAPITAL, FOREIGN, LETTER, MAYBE_FOREIGN, NUMBER, PUNCTUATION, STOP

# Prose of this many words has more function words than this share, even when it is terse.
_PROSE_LENGTH = 40
_LEAST_STOP_SHARE = 0.04


def in_language(batch: Batch) -> list[bool]:
    """For each document, whether it is in the batch's language.

    Its function words decide, since records often state the language of a paper whose abstract is translated.
    Where they say little, as in a title, a stated language does.
    """
    flags, starts = batch.tokens.flags, batch.document_starts[:-1]

    def count(wanted: int, among: int) -> Indices:
        return np.add.reduceat(flags & among == wanted, starts, dtype=np.intp)

    language = primary_language(batch.language)
    unstated = ("", "und", "mul", "zxx", language)
    stated_other = np.array([primary_language(d.language) not in unstated for d in batch.documents], np.bool_)
    if not stop_words(language):
        return [not other for other in stated_other.tolist()]
    words = count(0, PUNCTUATION | NUMBER | LETTER)
    own = count(STOP, STOP | LETTER)
    foreign = count(FOREIGN, FOREIGN) + count(MAYBE_FOREIGN, MAYBE_FOREIGN | CAPITAL) / 2
    is_other = (foreign >= 1) & (foreign > own) & (foreign > words / 12)
    is_other |= (words >= _PROSE_LENGTH) & (own < _LEAST_STOP_SHARE * words)
    is_other |= stated_other & (own <= foreign + words / 12)
    verdicts: list[bool] = (~is_other).tolist()
    return verdicts
