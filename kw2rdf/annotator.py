"""The one call behind every front end: documents in, annotations out."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from itertools import chain, islice, repeat
from typing import Protocol, TypeVar

import orjson

from kw2rdf.annotation import Annotation, Detail, Keyword, Provenance, Subject
from kw2rdf.concepts import MOST_CONCEPTS, ConceptMapper
from kw2rdf.concepts.catalogue import vocabulary_for
from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import UsageError
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.cascade import Cascade
from kw2rdf.keywords.method import Method
from kw2rdf.keywords.model import Model
from kw2rdf.language import LANGUAGES
from kw2rdf.language.batch import Batch, batched, evenly_batched
from kw2rdf.language.versions import Version, versions
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.terms import is_iri
from kw2rdf.readers import Limits
from kw2rdf.version import VERSION
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.headings import HeadingResolver

MOST_KEYWORDS = 10
# A wrong keyword that the text lacks misleads more than one that it has, so by default it must be this much likelier.
INFERRED_MARGIN = 1.5

Subjects = tuple[tuple[Keyword, ...], tuple[Subject, ...]]
Item = TypeVar("Item", Keyword, Subject)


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
    """Selects keywords with a model and concepts from a vocabulary. The defaults are the built-in ones.

    Of several models, the first that has a document's language serves it. `limits` hold for documents that were made
    in Python, as a reader has held its own to them already.
    """

    def __init__(
        self,
        model: Model | Sequence[Model] | None = None,
        vocabulary: Vocabulary | None = None,
        settings: Settings | None = None,
        corrector: Corrector | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.limits = limits or Limits()
        self.models = (model,) if isinstance(model, Model) else tuple(model or [Model.default()])
        self.model = self.models[0]
        # Whoever gives a model for Dutch alone has a Dutch collection, which settles many a short title.
        languages = {language for own in self.models for language in own.languages}
        self._expected_language = languages.pop() if len(languages) == 1 else ""
        self.vocabulary = vocabulary_for(self.models) if vocabulary is None else vocabulary
        self.settings = settings or Settings()
        self.corrector = corrector
        self.provenance = self._provenance()
        exclude, branches = self.settings.exclude, self.settings.exclude_branches
        self._headings = HeadingResolver(self.vocabulary)
        self._mappers = [
            ConceptMapper(self.vocabulary, own, exclude=exclude, exclude_branches=branches, other_models=self.models)
            for own in self.models
        ]

    def using(self, *, settings: Settings | None = None, corrector: Corrector | None = None) -> "Annotator":
        """This annotator with other settings or another corrector. It is quick to make."""
        settings, corrector = settings or self.settings, corrector or self.corrector
        if (settings.exclude, settings.exclude_branches) != (self.settings.exclude, self.settings.exclude_branches):
            return Annotator(self.models, self.vocabulary, settings, corrector, self.limits)
        other = copy(self)
        other.settings, other.corrector = settings, corrector
        other.provenance = other._provenance()
        return other

    def annotate(self, document: Document) -> Annotation:
        return self.annotate_batch([document])[0]

    def annotate_all(self, documents: Iterable[Document], iris: Iterable[str] = ()) -> Iterator[Annotation]:
        """Annotate any number of documents, in order and in bounded memory."""
        remaining = iter(iris)
        for batch in evenly_batched(documents) if isinstance(documents, Sequence) else batched(documents):
            yield from self.annotate_batch(batch, islice(remaining, len(batch)))

    def annotate_batch(self, documents: Sequence[Document], iris: Iterable[str] = ()) -> list[Annotation]:
        """Annotate documents together, which is much faster than one by one and gives the same results.

        `iris` are the papers' IRIs, where these are settled already.
        """
        all_versions = []
        by_language: dict[str, list[Document]] = defaultdict(list)
        for document in documents:
            if not document.reader:
                self.limits.check_document(document)
            all_versions.append(own := versions(document, self._expected_language))
            for version in own:
                by_language[version.language].append(version.document)
        found = {language: iter(self._subjects(some, language)) for language, some in by_language.items()}
        annotations = []
        for document, own, iri in zip(documents, all_versions, chain(iris, repeat("")), strict=False):
            language = own[0].language
            if len(own) == 1 and not own[0].translations:
                keywords, concepts = next(found[language])
            else:
                keywords, concepts = self._merged(own, [next(found[version.language]) for version in own])
            iri = iri or paper_iri(document, self.settings.base)
            readable = language in LANGUAGES or not own[0].has_text or any(map(_is_readable, own))
            annotations.append(Annotation(document, iri, language, keywords, concepts, self.provenance, readable))
        return annotations

    def model_for(self, language: str) -> Model:
        """The model that selects keywords in that language."""
        return next((model for model in self.models if language in model.languages), Model.default())

    def _subjects(self, documents: list[Document], language: str) -> list[Subjects]:
        """For documents that are all in one language."""
        model = self.model_for(language)
        # Concepts come from the language's own model if it has learnt any, else from the first that has.
        at = max(range(len(self.models)), key=lambda at: (bool(self.models[at].parts), self.models[at] is model))
        keywords: list[list[Keyword]] = [[] for _ in documents]
        bar = 0.0
        if language in LANGUAGES:
            batch, method = Batch(documents, model.analyser_tag(language)), model.method_for(language)
            keywords, bar = self._keywords(batch, method), method.threshold
            if batch.language != language:  # an older model's analyser, which the vocabulary does not share
                batch = Batch(documents, language)
        else:  # without an analyser, only what a model has learnt from such texts makes sense of them
            batch = Batch(documents if self.models[at].parts else list(map(_without_text, documents)), language)
        if self.settings.author_keywords:
            keywords = with_author_keywords(batch, keywords, self.settings.detail == "evidence")
        return [
            (self._chosen([k if k.language else replace(k, language=language) for k in own], bar), tuple(concepts))
            for own, concepts in self._new_concepts(batch, keywords, self._mappers[at])
        ]

    def _keywords(self, batch: Batch, method: Method) -> list[list[Keyword]]:
        """The keywords in the running. Weak ones are among them where they may be chosen, or be corrected."""
        settings = self.settings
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
        return keywords

    def _new_concepts(
        self, batch: Batch, keywords: list[list[Keyword]], mapper: ConceptMapper
    ) -> list[tuple[list[Keyword], list[Subject]]]:
        """Without the concepts that an indexer's headings have given a record already, or our keywords for them."""
        top = self.settings.top
        if not any(document.headings for document in batch.documents):
            return self._concepts(batch, keywords, mapper, top)
        present = list(map(self._headings.concepts, batch.documents))
        found = self._concepts(batch, keywords, mapper, top and top + max(map(len, present)))
        return [
            (
                [keyword for keyword in linked if keyword.source == "author" or keyword.concept not in own],
                [subject for subject in subjects if subject.iri not in own][:top],
            )
            for (linked, subjects), own in zip(found, present, strict=True)
        ]

    def _concepts(
        self, batch: Batch, keywords: list[list[Keyword]], mapper: ConceptMapper, top: int | None
    ) -> list[tuple[list[Keyword], list[Subject]]]:
        threshold, evidence = self.settings.threshold, self.settings.detail == "evidence"
        if not self.corrector:
            return mapper.map(batch, keywords, top=top, threshold=threshold, evidence=evidence)
        candidates = max(top or MOST_CONCEPTS, self.corrector.candidates)
        mapped = mapper.map(batch, keywords, top=candidates, threshold=0, evidence=evidence)
        corrected = self.corrector.correct_concepts(
            batch, [subjects for _, subjects in mapped], mapper.find, evidence=evidence
        )
        if threshold is None:
            threshold = 0 if top else mapper.threshold
        return [
            (linked, [subject for subject in subjects[: top or MOST_CONCEPTS] if subject.score >= threshold])
            for (linked, _), subjects in zip(mapped, corrected, strict=True)
        ]

    def _merged(self, own: Sequence[Version], found: Sequence[Subjects]) -> Subjects:
        """The subjects of a record's versions together. A concept has the best score that any of them gave it."""
        keywords: list[Keyword] = []
        concepts: dict[str, Subject] = {}
        for version, (own_keywords, own_concepts) in zip(own, found, strict=True):
            keywords += [_placed(keyword, version) for keyword in own_keywords]
            for subject in (_placed(subject, version) for subject in own_concepts):
                first = concepts.setdefault(subject.iri, subject)  # its labels are in the main language, if possible
                if first is not subject:
                    evidence = first.evidence + subject.evidence
                    concepts[subject.iri] = replace(first, score=max(first.score, subject.score), evidence=evidence)
        keywords.sort(key=lambda keyword: (keyword.source != "author", -keyword.score))
        best = sorted(concepts.values(), key=lambda subject: (-subject.score, subject.iri))
        return tuple(keywords[: self.settings.top]), tuple(best[: self.settings.top or MOST_CONCEPTS])

    def choose_keywords(self, keywords: Sequence[Keyword]) -> tuple[Keyword, ...]:
        """Those of a document's ranked keywords in one language that the settings let through."""
        language = keywords[-1].language if keywords else self.model.language
        return self._chosen(keywords, self.model_for(language).method_for(language).threshold)

    def _chosen(self, keywords: Sequence[Keyword], bar: float) -> tuple[Keyword, ...]:
        """`bar` is the model's own threshold."""
        top, threshold = self.settings.top, self.settings.threshold
        if top is None and len(keywords) > MOST_KEYWORDS:  # only `top` cuts the author's own list
            keywords = keywords[: max(MOST_KEYWORDS, sum(keyword.source == "author" for keyword in keywords))]
        if top or threshold is not None:
            return tuple([keyword for keyword in keywords[:top] if keyword.score >= (threshold or 0)])
        chosen = [k for k in keywords if k.score >= (bar * INFERRED_MARGIN if k.source == "inferred" else bar)]
        # A paper's best phrase serves a catalogue better than none.
        return tuple(chosen or [keyword for keyword in keywords if keyword.source != "inferred"][:1])

    def _provenance(self) -> Provenance:
        settings = orjson.dumps(asdict(self.settings)).decode()
        learnt = self.corrector.fingerprint if self.corrector else ""
        models = " ".join(model.fingerprint for model in self.models)
        causes = orjson.dumps([VERSION, models, self.vocabulary.fingerprint, learnt, settings])
        return Provenance(
            fingerprint=hashlib.sha256(causes).hexdigest()[:16],
            method=" ".join(dict.fromkeys(m.name for model in self.models for m in model.methods.values()))
            or Cascade.name,
            model=models,
            schemes=tuple(self.vocabulary.schemes),
            settings=settings,
            base=self.settings.base,
            detail=self.settings.detail,
            describe_papers=self.settings.describe_papers,
        )


@cache
def default_annotator() -> Annotator:
    """The built-in models with CSO, loaded once."""
    return Annotator()


def _is_readable(version: Version) -> bool:
    return version.language in LANGUAGES and version.has_text


def _without_text(document: Document) -> Document:
    return replace(document, title="", abstract="", text="", sections=())


def _placed(item: Item, version: Version) -> Item:
    """With evidence that says which of the record's translations it is from."""
    if not (item.evidence and version.translations):
        return item
    mentions = (replace(mention, translation=version.translations.get(mention.section)) for mention in item.evidence)
    return replace(item, evidence=tuple(mentions))
