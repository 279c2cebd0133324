"""The one call behind every front end: documents in, annotations out."""

import hashlib
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Protocol

import orjson

from kw2rdf import __version__
from kw2rdf.annotation import Annotation, Detail, Keyword, Provenance
from kw2rdf.concepts import ConceptMapper
from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import UsageError
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.text.batch import Batch
from kw2rdf.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

MOST_KEYWORDS = 10
BATCH_CHARACTERS = 400_000
_ABSOLUTE_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]*')


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    top: int | None = None  # this many keywords and concepts; without it the threshold chooses
    threshold: float | None = None  # the lowest score; by default the one that the model was calibrated to
    author_keywords: bool = True
    detail: Detail = "scores"
    base: str = DEFAULT_BASE
    exclude: tuple[str, ...] = ()  # concepts never to assign, by IRI or label
    exclude_branches: tuple[str, ...] = ()  # the same, with all their narrower concepts
    describe_papers: bool = True

    def __post_init__(self) -> None:
        if self.top is not None and self.top < 1:
            raise UsageError(f"top must be at least 1, not {self.top}")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"the threshold is a probability from 0 to 1, not {self.threshold}")
        if not _ABSOLUTE_IRI.fullmatch(self.base):
            raise UsageError(f"the base {self.base!r} is not an absolute IRI, such as https://example.org/subjects/")


class Corrector(Protocol):
    """What a library has learnt on top of a frozen model."""

    @property
    def fingerprint(self) -> str: ...

    @property
    def candidates(self) -> int:
        """How many of the model's best keywords it wants to see."""

    def correct(self, batch: Batch, keywords: list[list[Keyword]]) -> list[list[Keyword]]:
        """Each document's keywords, scored again and best first."""


class Annotator:
    """Selects keywords with a model and concepts from a vocabulary. The defaults are the built-in ones."""

    def __init__(
        self,
        model: Model | None = None,
        vocabulary: Vocabulary | None = None,
        settings: Settings | None = None,
        corrector: Corrector | None = None,
    ) -> None:
        self.model = model or Model.default()
        self.vocabulary = Vocabulary.load("cso") if vocabulary is None else vocabulary
        self.settings = settings or Settings()
        self.corrector = corrector
        self.provenance = self._provenance()
        self._mapper = ConceptMapper(self.vocabulary, self.model, exclude=self.settings.exclude)

    def annotate(self, document: Document) -> Annotation:
        return self.annotate_batch([document])[0]

    def annotate_all(self, documents: Iterable[Document]) -> Iterator[Annotation]:
        """Annotate any number of documents, in order and in bounded memory."""
        batch: list[Document] = []
        size = 0
        for document in documents:
            batch.append(document)
            size += _characters(document)
            if size >= BATCH_CHARACTERS:
                yield from self.annotate_batch(batch)
                batch, size = [], 0
        yield from self.annotate_batch(batch)

    def annotate_batch(self, documents: Sequence[Document]) -> list[Annotation]:
        raise NotImplementedError

    def _provenance(self) -> Provenance:
        settings = orjson.dumps(asdict(self.settings)).decode()
        learnt = self.corrector.fingerprint if self.corrector else ""
        causes = orjson.dumps([__version__, self.model.fingerprint, self.vocabulary.fingerprint, learnt, settings])
        return Provenance(
            fingerprint=hashlib.sha256(causes).hexdigest()[:16],
            method=self.model.method.name,
            model=self.model.fingerprint,
            schemes=tuple(self.vocabulary.schemes),
            settings=settings,
            base=self.settings.base,
            detail=self.settings.detail,
            describe_papers=self.settings.describe_papers,
        )


def _characters(document: Document) -> int:
    sections = sum(len(section.text) for section in document.sections)
    return len(document.title) + len(document.abstract) + len(document.text) + sections
