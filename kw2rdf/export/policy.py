"""Which subjects may be published. Rejected ones never are."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from kw2rdf.document import Document
from kw2rdf.errors import Failure
from kw2rdf.stores import Store
from kw2rdf.stores.index import AnnotatedPaper, SubjectHeading

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Policy:
    """Which undecided subjects are published: by default all. Accepted ones always are."""

    accepted_only: bool = False
    min_score: float = 0
    language: str = ""  # of concepts' labels; by default each paper's own

    def published(self, heading: SubjectHeading) -> SubjectHeading | None:
        if heading.decision or self.accepted_only:
            return heading if heading.verdict == "accepted" else None
        if not self.min_score:
            return heading
        phrases = tuple(phrase for phrase in heading.phrases if (phrase.score or 0) >= self.min_score)
        if (heading.score or 0) >= self.min_score:
            return replace(heading, phrases=phrases)
        # A keyword may be sure enough although the concept that it names is not.
        return SubjectHeading(None, phrases, phrases[0].score) if phrases else None


@dataclass(frozen=True)
class Publication:
    """What an export may say of one paper, and what it must take back."""

    paper: AnnotatedPaper  # with only the subjects to publish
    headings: tuple[SubjectHeading, ...]  # all of its subjects
    blocked: Collection[str]  # the concepts that the library has rejected for all papers
    store: Store

    @cached_property
    def document(self) -> Document | None:
        """As the store read it."""
        return self.store.kept_document(self.paper.iri)

    def is_rejected(self, key: str) -> bool:
        """`key` is a concept's IRI, or a keyword that has no concept."""
        heading = next((heading for heading in self.headings if heading.key == key), None)
        return heading.verdict == "rejected" if heading else key in self.blocked

    @property
    def rejected_labels(self) -> set[str]:
        """A label that a published subject has too is not among them."""
        rejected = _labels(heading for heading in self.headings if heading.verdict == "rejected")
        return rejected and rejected - {heading.label for heading in self.paper.headings}

    @property
    def all_labels(self) -> set[str]:
        return _labels(self.headings)


def is_authors(heading: SubjectHeading) -> bool:
    return any(phrase.by_author for phrase in heading.phrases) and not heading.is_controlled


def _labels(headings: Iterable[SubjectHeading]) -> set[str]:
    return {text for heading in headings for text in (heading.label, *(phrase.text for phrase in heading.phrases))}


@dataclass(slots=True)
class Exported:
    is_empty: bool = True  # of the store's papers
    failures: list[Failure] = field(default_factory=list)  # records of `Marc.records` that are not in the output
    without_row: list[tuple[str, str]] = field(default_factory=list)  # IRI and title of papers that are no known item


class Publisher:
    """Applies a policy to a store's papers."""

    def __init__(self, store: Store, policy: Policy) -> None:
        self._store, self._policy = store, policy
        self._blocked = store.blocks()
        self._has_warned = False

    def publications(self, iris: Sequence[str] | None = None) -> Iterator[Publication]:
        """Of these papers, or of all."""
        needs_scores = self._policy.min_score and not self._policy.accepted_only
        index = self._store.index
        for paper in index.get(index.iris() if iris is None else iris, self._policy.language):
            if not paper.annotated:
                continue
            if needs_scores and not self._has_warned and any(heading.score is None for heading in paper.undecided):
                logger.warning("subjects without a score are left out; annotate again with `detail` scores")
                self._has_warned = True
            published = tuple(filter(None, map(self._policy.published, paper.headings)))
            yield Publication(replace(paper, headings=published), paper.headings, self._blocked, self._store)
