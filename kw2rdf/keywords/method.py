"""The interface behind which every keyword method stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Protocol, Self

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.language.batch import Batch
from kw2rdf.support.archive import State
from kw2rdf.support.progress import Progress


@dataclass(frozen=True, slots=True)
class TrainingSettings:
    language: str = DEFAULT_LANGUAGE
    seed: int = 0
    start_from: "Method | None" = None  # a trained method to adapt, for those that can
    options: Mapping[str, str] = field(default_factory=dict)  # the method's own, such as {"learner": "bayes"}


class Method(Protocol):
    """A trained way of selecting keywords. Other packages add one under the entry point group `kw2rdf.methods`."""

    name: ClassVar[str]

    @property
    def threshold(self) -> float:
        """The lowest score that is a keyword when the user gives no `top` or `threshold`."""

    @classmethod
    def train(cls, documents: Sequence[Document], settings: TrainingSettings, progress: Progress) -> Self:
        """Learn from documents that all have keywords. Raises `ModelError` if there is nothing to learn."""

    def select(self, batch: Batch, *, limit: int, threshold: float, evidence: bool) -> list[list[Keyword]]:
        """Each document's keywords, best first: at most `limit`, scoring `threshold` or more.

        The result for a document depends neither on its own keywords nor on the rest of the batch.
        """

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Self: ...
