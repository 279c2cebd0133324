"""Which papers a vocabulary is for. Outside its field, its labels are mostly other words: "Java", "agents", "cells"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.hashed import HashedWeights, logistic
from kw2rdf.concepts.pairs import Flags, marked, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import IN_SUMMARY, IN_TITLE, have
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, Keys, constant, extend, in_document, run_starts
from kw2rdf.vocabulary.thesaurus import Thesaurus

DWELLING = 2.0  # of `Labels.summary_phrases`

# As `in_document` lays out its keys.
_PHRASE_BITS: Keys = constant(44, np.uint64)
_PHRASE_MASK: Keys = constant(2**44 - 1, np.uint64)


@dataclass(frozen=True, slots=True)
class Scope:
    """What the ranker of one vocabulary knows of its field. `scripts/concept_models/tables.py` learns it."""

    namespace: str  # of its concepts' IRIs
    classifier: HashedWeights  # on `field_features`: whether a paper is in the field
    languages: Sequence[str]  # that the classifier has learnt; it reads any other text as the first
    telling_concepts: Sequence[str]  # whose phrases, such as "machine learning", mean the same in any field
    # A vocabulary that was mined from papers has topics such as "learning", which any long text mentions.
    has_everyday_words: bool

    def covers(self, thesaurus: Thesaurus) -> bool:
        return thesaurus.iris[len(thesaurus) // 2].startswith(self.namespace)

    def probabilities(self, text: BatchText) -> Floats:
        """(n_documents,): that each is in the field."""
        if text.language not in self.languages:
            text = BatchText(Batch(text.batch.documents, self.languages[0]), text.keywords)
        documents, keys, values = field_features(text)
        return logistic(totals(documents, values * self.classifier.of(keys), text.size) + self.classifier.bias)

    def state(self) -> State:
        names = ("namespace", "languages", "telling_concepts", "has_everyday_words")
        about = State({name: getattr(self, name) for name in names})
        return State.join({"about": about, "classifier": self.classifier.state()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(classifier=HashedWeights.from_state(state.part("classifier")), **state.settings["about"])


def field_features(text: BatchText) -> tuple[Indices, Keys, Floats]:
    """The distinct stems and pairs of stems in each document's summary and keywords, as (document, feature, value).

    Counting each once keeps one repeated word, such as "agents" in a paper on law, from deciding.
    """
    positions = text.content[text.has(text.content, IN_SUMMARY)]
    owners, stems = text.documents[positions], text.stems[positions]
    firsts = (positions[1:] - positions[:-1] == constant(1)).nonzero()[0]
    pairs = extend(stems[firsts], stems[1:][firsts])
    keys = in_document(np.concatenate([stems, pairs]), np.concatenate([owners, owners[firsts]]))
    keys.sort()
    keys = keys[run_starts(keys)]
    documents = (keys >> _PHRASE_BITS).view(np.intp)
    keys &= _PHRASE_MASK
    values = (np.maximum(totals(documents, None, text.size), 1.0) ** -0.5)[documents]
    # A bare title says little, and gets the benefit of the doubt through a feature of its own.
    titles = (~marked(owners[have(text.traits[positions], but_no=IN_TITLE)], text.size)).nonzero()[0]
    if not len(titles):
        return documents, keys, values
    marks = np.ones(len(titles), np.uint64)
    return np.concatenate([documents, titles]), np.concatenate([keys, marks]), np.concatenate([values, marks])


class Relevance:
    """How likely it is, in each document of a batch, that a label has the vocabulary's sense.

    A paper in another field keeps the telling concepts, if it dwells on any.
    """

    def __init__(self, scope: Scope, is_telling: Flags, labels: Labels) -> None:
        """`is_telling` is (n_concepts,)."""
        self.in_field, mentioned = scope.probabilities(labels.text), labels.mentioned
        counts = labels.summary_phrases() * is_telling[mentioned.numbers]
        dwells = totals(mentioned.documents, counts, labels.text.size) >= DWELLING
        self._floors = np.zeros(labels.size)
        self._floors[:-1] = np.logical_and(counts, dwells[mentioned.documents])

    def of(self, documents: Indices, mentioned_rows: Indices) -> Floats:
        return np.maximum(self.in_field[documents], self._floors[mentioned_rows])
