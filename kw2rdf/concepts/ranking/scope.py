"""Which papers a vocabulary is for. Outside its field, its labels are mostly other words: "Java", "agents", "cells"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.hashed import HashedWeights, logistic
from kw2rdf.concepts.pairs import Flags, at_rows, totals
from kw2rdf.concepts.text import BatchText
from kw2rdf.language.batch import Batch
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, Keys, extend, in_document, run_starts
from kw2rdf.vocabulary.thesaurus import Thesaurus

DWELLING = 2  # of `Labels.summary_phrases`

_PHRASE_BITS, _PHRASE_MASK = np.uint64(44), np.uint64(2**44 - 1)  # as `in_document` lays out its keys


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
    positions = text.content[text.is_summary.take(text.content)]
    owners, stems = text.documents.take(positions), text.stems.take(positions)
    firsts = (positions[1:] - positions[:-1] == 1).nonzero()[0]
    pairs = extend(stems.take(firsts), stems.take(firsts + 1))
    keys = np.sort(in_document(np.append(stems, pairs), np.append(owners, owners.take(firsts))))
    keys = keys.take(run_starts(keys))
    documents = (keys >> _PHRASE_BITS).view(np.intp)
    values = np.bincount(documents, minlength=text.size).take(documents) ** -0.5
    # A bare title says little, and gets the benefit of the doubt through a feature of its own.
    titles = (totals(owners, ~text.is_title.take(positions), text.size) == 0).nonzero()[0]
    marks = np.ones(len(titles), np.uint64)
    return np.append(documents, titles), np.append(keys & _PHRASE_MASK, marks), np.append(values, marks)


def relevance(scope: Scope, is_telling: Flags, labels: Labels) -> Callable[[Indices, Indices], Floats]:
    """Gives for (documents, concepts) of a batch how likely it is that the label has the vocabulary's sense.

    A paper in another field keeps the telling concepts, if it dwells on any. `is_telling` is (n_concepts,).
    """
    in_field, mentioned = scope.probabilities(labels.text), labels.mentioned
    counts = labels.summary_phrases() * is_telling.take(mentioned.numbers)
    is_kept = (counts > 0) & (totals(mentioned.documents, counts, labels.text.size) >= DWELLING).take(
        mentioned.documents
    )

    def of(documents: Indices, concepts: Indices) -> Floats:
        found = in_field.take(documents)
        rows = is_telling.take(concepts).nonzero()[0]
        found[rows[at_rows(is_kept, mentioned.find(documents.take(rows), concepts.take(rows))) > 0]] = 1
        return found

    return of
