"""Where the mentions of a concept stand, and how much room they take."""

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.source import CandidateSource, Columns, Shortlisted
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import IN_KEYWORD, IN_TITLE, NESTED, PART, have
from kw2rdf.language.tokens import PUNCTUATION, STOP
from kw2rdf.support.keys import Indices


class Placement(CandidateSource):
    optional_features = frozenset({"label_length", "earliness", "title_share", "alone_in_title"})

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def features(self, shortlist: Shortlisted) -> Columns:
        labels, text = self._labels, self._labels.text
        firsts, lasts, documents, _, patterns, traits = labels.mentions
        in_title = have(traits, IN_TITLE, but_no=NESTED | PART)
        stands_alone = text.has(firsts - 1, PUNCTUATION | STOP) & text.has(lasts + 1, PUNCTUATION | STOP)
        earliness = have(traits, but_no=IN_KEYWORD) / np.sqrt(1 + text.offsets.take(firsts, mode="clip"))
        of_mentions = {
            "label_length": np.log1p(labels.index.lengths[patterns], dtype=np.float64),
            "earliness": earliness,
            "title_share": np.sqrt(in_title * (lasts - firsts + 1) / (_title_lengths(text) + 1)[documents]),
            "alone_in_title": in_title & stands_alone,
        }
        return {name: labels.maxima(values)[shortlist.mentioned_rows] for name, values in of_mentions.items()}


def _title_lengths(text: BatchText) -> Indices:
    return np.bincount(text.documents[text.content[text.has(text.content, IN_TITLE)]], minlength=text.size)
