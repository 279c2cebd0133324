"""The trained cascade: selecting keywords, and its place in the model file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.keywords.cascade.counts import Values
from kw2rdf.keywords.cascade.database import KeywordDatabase
from kw2rdf.keywords.cascade.scorer import Scorer, Scorers
from kw2rdf.keywords.cascade.stages import Pool, Rows, Shortlist
from kw2rdf.keywords.cascade.wording import keywords
from kw2rdf.keywords.cascade.words import EXTENTS
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.language.batch import Batch
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices
from kw2rdf.support.progress import Progress


@dataclass(frozen=True, eq=False)
class Cascade:
    name: ClassVar[str] = "cascade"

    database: KeywordDatabase
    scorers: Sequence[Scorers]  # by extent
    threshold: float
    papers: NDArray[np.uint32]  # a checksum of each training document, so that adapting does not count one twice

    @classmethod
    def train(cls, documents: Sequence[Document], settings: TrainingSettings, progress: Progress) -> "Cascade":
        from kw2rdf.keywords.cascade.training import train_cascade

        return train_cascade(documents, settings, progress)

    def select(self, batch: Batch, *, limit: int, threshold: float, evidence: bool) -> list[list[Keyword]]:
        pool = Pool(batch, self.database)
        extents = pool.words.extents
        first, of_present, of_absent = zip(*self.scorers, strict=True)
        shortlist = Shortlist(pool, _probabilities(first, pool.rows, extents))
        present = _probabilities(of_present, shortlist.present, extents)
        absent = _probabilities(of_absent, shortlist.absent, extents)
        return keywords(pool, shortlist, present, absent, limit=limit, threshold=threshold, evidence=evidence)

    def state(self) -> State:
        scorers = {
            f"{extent}-{stage}": scorer.state()
            for extent, own in zip(EXTENTS, self.scorers, strict=True)
            for stage, scorer in own._asdict().items()
        }
        state = State.join({"database": self.database.state(), **scorers})
        return State({**state.settings, "threshold": self.threshold}, {**state.arrays, "papers": self.papers})

    @classmethod
    def from_state(cls, state: State) -> Self:
        scorers = [
            Scorers(*(Scorer.from_state(state.part(f"{extent}-{stage}")) for stage in Scorers._fields))
            for extent in EXTENTS
        ]
        database = KeywordDatabase.from_state(state.part("database"))
        return cls(database, scorers, state.settings["threshold"], state.arrays["papers"])


def _probabilities(scorers: Sequence[Scorer], rows: Rows, extents: Indices) -> Values:
    """Each row's probability, from the scorer for its document's extent."""
    distinct = set(extents.tolist())
    if len(distinct) == 1:
        return scorers[int(distinct.pop())].probabilities(rows.features)
    probabilities = np.empty(len(rows.ids), np.float32)
    for extent in distinct:
        own = (extents.take(rows.documents) == extent).nonzero()[0]
        probabilities[own] = scorers[extent].probabilities(rows.features.take(own, axis=1))
    return probabilities
