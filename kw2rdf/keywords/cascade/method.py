"""The trained cascade: selecting keywords, and its place in the model file."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.errors import ModelError, UsageError
from kw2rdf.keywords.cascade.database import KeywordDatabase
from kw2rdf.keywords.cascade.pool import CandidatePool
from kw2rdf.keywords.cascade.rankers import StageRanker, StageRankers
from kw2rdf.keywords.cascade.shortlist import PhraseShortlist
from kw2rdf.keywords.cascade.wording.keywords import keywords
from kw2rdf.keywords.cascade.words import EXTENTS
from kw2rdf.keywords.method import TrainingSettings
from kw2rdf.keywords.options import read_options
from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import words
from kw2rdf.support.archive import State
from kw2rdf.support.progress import Progress

_LEAST_DOCUMENTS = 3


@dataclass(frozen=True, eq=False)
class Cascade:
    name: ClassVar[str] = "cascade"

    database: KeywordDatabase
    rankers: Sequence[StageRankers]  # by extent
    threshold: float
    papers: NDArray[np.uint32]  # a checksum of each training document, so that adapting does not count one twice

    @classmethod
    def train(cls, documents: Sequence[Document], settings: TrainingSettings, progress: Progress) -> "Cascade":
        # Only training needs these, and annotating should start without them.
        from kw2rdf.keywords.cascade.training.fitting import own_share
        from kw2rdf.keywords.cascade.training.folds import make_folds
        from kw2rdf.keywords.cascade.training.rankers import train_rankers

        read_options(settings.options, cls.name, {})
        earlier = settings.start_from
        if earlier is not None and not isinstance(earlier, Cascade):
            raise UsageError(f"the method cascade cannot start from a model of the method {earlier.name}")
        papers = new_papers(documents, earlier)
        folds, database = make_folds(
            list(papers.values()), settings.language, earlier.database if earlier else None, progress
        )
        rankers, threshold = train_rankers(folds, earlier.rankers if earlier else None, settings, progress)
        if earlier:
            threshold = round(earlier.threshold + own_share(len(papers)) * (threshold - earlier.threshold), 2)
        checksums = np.array(sorted([*papers, *(earlier.papers.tolist() if earlier else ())]), np.uint32)
        return cls(database, rankers, threshold, checksums)

    def select(self, batch: Batch, *, limit: int, threshold: float, evidence: bool) -> list[list[Keyword]]:
        pool = CandidatePool(batch, self.database)
        first, of_present, of_absent = zip(*self.rankers, strict=True)
        shortlist = PhraseShortlist(pool, pool.probabilities(first, pool.rows))
        present = pool.probabilities(of_present, shortlist.present)
        absent = pool.probabilities(of_absent, shortlist.absent)
        return keywords(pool, shortlist, present, absent, limit=limit, threshold=threshold, evidence=evidence)

    def state(self) -> State:
        rankers = {
            f"{extent}-{stage}": ranker.state()
            for extent, own in zip(EXTENTS, self.rankers, strict=True)
            for stage, ranker in own._asdict().items()
        }
        state = State.join({"database": self.database.state(), **rankers})
        return State({**state.settings, "threshold": self.threshold}, {**state.arrays, "papers": self.papers})

    @classmethod
    def from_state(cls, state: State) -> Self:
        rankers = [
            StageRankers(*(StageRanker.from_state(state.part(f"{extent}-{stage}")) for stage in StageRankers._fields))
            for extent in EXTENTS
        ]
        database = KeywordDatabase.from_state(state.part("database"))
        return cls(database, rankers, state.settings["threshold"], state.arrays["papers"])


def checksum(document: Document) -> int:
    """The same for copies of a paper, also where one is a bare record and another the full text."""
    text = document.title
    if len(text) < 25:  # "Editorial" names many papers
        text += (document.abstract or document.text or "".join(section.text for section in document.sections[:1]))[:500]
    return zlib.crc32(" ".join(words(text)).encode())


def new_papers(documents: Sequence[Document], earlier: Cascade | None = None) -> dict[int, Document]:
    """One document for each paper that the earlier model has not seen, by checksum, whatever the order of input."""
    fullest_last = sorted(documents, key=lambda d: (EXTENTS.index(d.extent), d.keywords, d.abstract, d.text, d.id))
    papers = dict(sorted({checksum(document): document for document in fullest_last}.items()))
    if earlier:
        seen = set(earlier.papers.tolist())
        papers = {key: document for key, document in papers.items() if key not in seen}
    if len(papers) < _LEAST_DOCUMENTS:
        new = " that the starting model has not seen" if earlier else ""
        raise ModelError(
            f"training needs at least {_LEAST_DOCUMENTS} distinct documents with keywords{new}, not {len(papers)}"
        )
    return papers
