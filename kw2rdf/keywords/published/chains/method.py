"""Learning which words belong to keyphrases, and selecting the phrases that the best ones grow into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.keywords.published.chains.growing import Grower
from kw2rdf.keywords.published.chains.words import DocumentWords, read_words
from kw2rdf.keywords.published.phrases import batches
from kw2rdf.keywords.published.ranking import CalibratedMethod, Ranking, check_both_classes
from kw2rdf.language import ENGLISH
from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import primary_language
from kw2rdf.learners.bayes import NaiveBayes
from kw2rdf.learners.c45 import DecisionTree
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.archive import State
from kw2rdf.support.progress import Progress

LEARNERS: dict[str, type[DecisionTree | NaiveBayes]] = {"c45": DecisionTree, "bayes": NaiveBayes}
OPTIONS = {"learner": tuple(LEARNERS), "chain-score": ("yes", "no")}


@dataclass(frozen=True, slots=True)
class ChainRanker:
    learner: DecisionTree | NaiveBayes
    options: dict[str, str]

    @classmethod
    def fit(cls, documents: Sequence[Document], language: str, options: dict[str, str], progress: Progress) -> Self:
        if primary_language(language) != ENGLISH:
            raise UsageError(f"the method chains needs WordNet, which is English; use cascade for '{language}'")
        rows, labels = [], []
        for batch in batches(documents, ENGLISH, "Building chains", progress):
            for document, words in zip(batch.documents, read_words(batch), strict=True):
                rows.append(words.features(options["chain-score"] == "yes"))
                labels += words.in_keywords(document)
        positive = np.array(labels, np.bool_)
        check_both_classes(positive, Chains.name)
        progress("Learning", 0, None)
        return cls(LEARNERS[options["learner"]].fit(np.concatenate(rows), positive), options)

    def rank(self, batch: Batch, limit: int) -> Ranking:
        documents = read_words(batch)
        grower = Grower(batch, documents)
        rows = [words.features(self.options["chain-score"] == "yes") for words in documents]
        scores = self.learner.predict(np.concatenate(rows)) if rows else np.empty(0)
        own_scores = np.split(scores, np.cumsum([len(X) for X in rows], dtype=np.intp))[:-1]
        best = [_best_phrases(grower, *each, limit) for each in zip(documents, own_scores, strict=True)]
        return Ranking(grower.phrases, best)

    def state(self) -> State:
        return State.join({"options": State(self.options), "learner": self.learner.state()})

    @classmethod
    def from_state(cls, state: State) -> Self:
        options = dict(state.part("options").settings)
        return cls(LEARNERS[options["learner"]].from_state(state.part("learner")), options)


def _best_phrases(grower: Grower, words: DocumentWords, scores: Floats, limit: int) -> dict[int, float]:
    """Grow the words in order of score, then frequency, until there are enough distinct phrases."""
    best: dict[int, float] = {}
    for number in np.lexsort((-np.bincount(words.numbers), -scores)):
        if len(best) == limit:
            break
        if (phrase := grower.grow(words.tokens[words.numbers == number])) is not None:
            best.setdefault(phrase, float(scores[number]))
    return best


class Chains(CalibratedMethod[ChainRanker]):
    name: ClassVar[str] = "chains"
    ranker_class = ChainRanker
    known_options = OPTIONS
