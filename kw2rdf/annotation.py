"""The results of annotating: plain values. Results share them, so change only a copy, with `replace`."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeVar, dataclass_transform

from kw2rdf.document import Document

Detail = Literal["subjects", "scores", "evidence"]
KeywordSource = Literal["author", "extracted", "inferred"]

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True)
def _value(cls: type[_Class]) -> type[_Class]:
    """A dataclass that only the type checker freezes: a frozen one takes four times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(cls)


@_value
class Evidence:
    """One mention. The offsets count code points in that part of the document."""

    section: str  # "title", "abstract", "text", or the role of one of `Document.sections`
    start: int
    end: int
    quote: str
    index: int | None = None  # which of `Document.sections`
    translation: int | None = None  # which of `Document.translations` has that title or abstract


class ConceptLabels(NamedTuple):
    """A concept's labels in one language."""

    language: str
    label: str  # the preferred one; empty where that language has only alternatives
    alt_labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Concept:
    """What the output says about a concept."""

    iri: str
    label: str
    language: str = ""  # of the labels; empty where the vocabulary leaves them untagged
    scheme: str = ""  # the IRI that stands for its vocabulary
    alt_labels: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    translations: tuple[ConceptLabels, ...] = ()  # its labels in the vocabulary's other languages

    @property
    def all_labels(self) -> list[ConceptLabels]:
        """In the order of their languages, and so the same whichever language it is shown in."""
        return sorted([ConceptLabels(self.language, self.label, self.alt_labels), *self.translations])

    def in_language(self, language: str) -> "Concept":
        """With `label` and `alt_labels` in this language, if it has a preferred label there."""
        wanted = language.lower().partition("-")[0]
        for own in self.translations:
            if own.label and own.language.partition("-")[0] == wanted:
                others = tuple(labels for labels in self.all_labels if labels != own)
                return replace(self, **own._asdict(), translations=others)
        return self


@dataclass(frozen=True, slots=True)
class SimilarRecord:
    """An indexed record or a reviewed paper that has a concept, and is like the paper that it is suggested for."""

    iri: str
    similarity: float  # a cosine, from 0 to 1
    id: str = ""  # the record's own, in its catalogue


@_value
class Subject:
    """A concept of a vocabulary, assigned to a paper."""

    concept: Concept
    score: float
    evidence: tuple[Evidence, ...] = ()
    ancestors: tuple[Concept, ...] = ()  # all of them, so that `skos:broader*` works on the output
    similar: tuple[SimilarRecord, ...] = ()  # the nearest first; filled like `evidence`

    @property
    def iri(self) -> str:
        return self.concept.iri

    @property
    def label(self) -> str:
        return self.concept.label


@_value
class Keyword:
    text: str
    score: float  # a probability with three decimals; 1 for the author's
    source: KeywordSource = "extracted"
    evidence: tuple[Evidence, ...] = ()
    variants: tuple[str, ...] = ()  # other spellings in the paper, and an acronym that it defines
    concept: str = ""  # the vocabulary's concept that it names; without one it joins the local scheme
    narrows: tuple[Concept, ...] = ()  # else the concept that its label narrows, followed by that one's ancestors
    language: str = ""  # a tag without region; the annotator gives every keyword one


@dataclass(frozen=True, slots=True)
class Provenance:
    """What produced an annotation. The same provenance and document give the same result."""

    fingerprint: str  # a hash of the release, the model, the vocabularies and the settings
    method: str
    model: str  # the fingerprint of each model
    schemes: tuple[str, ...]  # the vocabularies in the run, as in `Concept.scheme`
    settings: str  # as JSON
    base: str
    detail: Detail
    describe_papers: bool = True  # False where the type, title and authors are the library's business


@_value
class Annotation:
    """A paper's subjects, best first."""

    document: Document
    iri: str
    language: str  # of its longest text, and of any keyword that names none
    keywords: tuple[Keyword, ...]
    concepts: tuple[Subject, ...]
    provenance: Provenance
    readable: bool = True  # False if its text is in no language that has an analyser
