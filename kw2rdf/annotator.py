"""The one call behind every front end: documents in, annotations out."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import asdict, dataclass
from functools import cache, partial
from typing import Protocol

import orjson

from kw2rdf.annotation import Annotation, Detail, Keyword, Provenance, Subject
from kw2rdf.concepts import MOST_CONCEPTS, ConceptMapper
from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import UsageError
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch, batched
from kw2rdf.language.detection import in_language
from kw2rdf.language.normalize import primary_language
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.terms import is_iri
from kw2rdf.version import VERSION
from kw2rdf.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

MOST_KEYWORDS = 10
MOST_WARNINGS = 5
# A wrong keyword that the text lacks misleads more than one that it has, so by default it must be this much likelier.
INFERRED_MARGIN = 1.5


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
        if not is_iri(self.base):
            raise UsageError(f"the base {self.base!r} is not an absolute IRI, such as https://example.org/subjects/")


class Corrector(Protocol):
    """What a library has learnt on top of a frozen model."""

    @property
    def fingerprint(self) -> str: ...

    @property
    def candidates(self) -> int:
        """How many of the best keywords and concepts it wants to see."""

    def correct_keywords(self, batch: Batch, keywords: list[list[Keyword]]) -> list[list[Keyword]]:
        """Each document's keywords, scored again and best first."""

    def correct_concepts(
        self, batch: Batch, subjects: list[list[Subject]], find: Callable[[str], Subject | None], *, evidence: bool
    ) -> list[list[Subject]]:
        """Each document's concepts, scored again and best first. It may add those that `find` gives for an IRI."""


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
        self._mapper = ConceptMapper(
            self.vocabulary, self.model, exclude=self.settings.exclude, exclude_branches=self.settings.exclude_branches
        )
        self._foreign_documents = 0

    def using(self, *, settings: Settings | None = None, corrector: Corrector | None = None) -> "Annotator":
        """This annotator with other settings or another corrector. It is quick to make."""
        settings, corrector = settings or self.settings, corrector or self.corrector
        if (settings.exclude, settings.exclude_branches) != (self.settings.exclude, self.settings.exclude_branches):
            return Annotator(self.model, self.vocabulary, settings, corrector)
        other = copy(self)
        other.settings, other.corrector = settings, corrector
        other.provenance = other._provenance()
        return other

    def annotate(self, document: Document) -> Annotation:
        return self.annotate_batch([document])[0]

    def annotate_all(self, documents: Iterable[Document]) -> Iterator[Annotation]:
        """Annotate any number of documents, in order and in bounded memory."""
        for batch in batched(documents):
            yield from self.annotate_batch(batch)

    def annotate_batch(self, documents: Sequence[Document]) -> list[Annotation]:
        """Annotate documents together, which is much faster than one by one and gives the same results."""
        if not documents:
            return []
        language = self.model.language
        batch = Batch(documents, language)
        readable = in_language(batch)
        if not all(readable):
            batch = Batch(
                [d if ok else self._without_text(d) for d, ok in zip(documents, readable, strict=True)], language
            )
        mapped = self._concepts(batch, self._keywords(batch))
        return [
            Annotation(
                document,
                paper_iri(document, self.settings.base),
                language if is_readable else _other_language(document, language),
                self.choose_keywords(keywords),
                tuple(concepts),
                self.provenance,
            )
            for document, is_readable, (keywords, concepts) in zip(documents, readable, mapped, strict=True)
        ]

    def _keywords(self, batch: Batch) -> list[list[Keyword]]:
        """The keywords in the running. Weak ones are among them where they may be chosen, or be corrected."""
        settings, method = self.settings, self.model.method
        evidence = settings.detail == "evidence"
        limit = max(MOST_KEYWORDS, settings.top or 0, self.corrector.candidates if self.corrector else 0)
        select = partial(method.select, limit=limit, evidence=evidence)
        if self.corrector:
            keywords = self.corrector.correct_keywords(batch, select(batch, threshold=0))
        elif settings.top or settings.threshold is not None:
            keywords = select(batch, threshold=0)
        else:
            keywords = select(batch, threshold=method.threshold)
            if weak := [at for at, own in enumerate(keywords) if all(k.source == "inferred" for k in own)]:
                again = select(Batch([batch.documents[at] for at in weak], batch.language), threshold=0)
                for at, own in zip(weak, again, strict=True):
                    keywords[at] = own
        return with_author_keywords(batch, keywords, evidence) if settings.author_keywords else keywords

    def _concepts(self, batch: Batch, keywords: list[list[Keyword]]) -> list[tuple[list[Keyword], list[Subject]]]:
        top, threshold, evidence = self.settings.top, self.settings.threshold, self.settings.detail == "evidence"
        if not self.corrector:
            return self._mapper.map(batch, keywords, top=top, threshold=threshold, evidence=evidence)
        candidates = max(top or MOST_CONCEPTS, self.corrector.candidates)
        mapped = self._mapper.map(batch, keywords, top=candidates, threshold=0, evidence=evidence)
        corrected = self.corrector.correct_concepts(
            batch, [subjects for _, subjects in mapped], self._mapper.find, evidence=evidence
        )
        if threshold is None:
            threshold = 0 if top else self._mapper.threshold
        return [
            (linked, [subject for subject in subjects[: top or MOST_CONCEPTS] if subject.score >= threshold])
            for (linked, _), subjects in zip(mapped, corrected, strict=True)
        ]

    def choose_keywords(self, keywords: Sequence[Keyword]) -> tuple[Keyword, ...]:
        """Those of a document's ranked keywords that the settings let through."""
        top, threshold = self.settings.top, self.settings.threshold
        if top is None and len(keywords) > MOST_KEYWORDS:  # only `top` cuts the author's own list
            keywords = keywords[: max(MOST_KEYWORDS, sum(keyword.source == "author" for keyword in keywords))]
        if top or threshold is not None:
            return tuple([keyword for keyword in keywords[:top] if keyword.score >= (threshold or 0)])
        bar = self.model.method.threshold
        chosen = [k for k in keywords if k.score >= (bar * INFERRED_MARGIN if k.source == "inferred" else bar)]
        # A paper's best phrase serves a catalogue better than none.
        return tuple(chosen or [keyword for keyword in keywords if keyword.source != "inferred"][:1])

    def _without_text(self, document: Document) -> Document:
        """What the model may see of a document in another language, where it would find only nonsense."""
        self._foreign_documents += 1
        if self._foreign_documents <= MOST_WARNINGS:
            logger.warning(
                "%s is not in the model's language (%s), so it gets only its author's keywords; "
                "train a model for it with `language`%s",
                document.source or document.id or repr(document.title[:60]),
                self.model.language,
                " (further such documents are not named)" if self._foreign_documents == MOST_WARNINGS else "",
            )
        return Document(keywords=document.keywords)

    def _provenance(self) -> Provenance:
        settings = orjson.dumps(asdict(self.settings)).decode()
        learnt = self.corrector.fingerprint if self.corrector else ""
        causes = orjson.dumps([VERSION, self.model.fingerprint, self.vocabulary.fingerprint, learnt, settings])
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


@cache
def default_annotator() -> Annotator:
    """The built-in model with CSO, loaded once."""
    return Annotator()


def _other_language(document: Document, model_language: str) -> str:
    """The language of a document that is not in the model's: the stated one, unless that is the model's after all."""
    return "" if primary_language(document.language) == primary_language(model_language) else document.language
