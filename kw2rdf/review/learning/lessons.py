"""All that was said about one paper."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kw2rdf.document import Document
from kw2rdf.review.learning.verdicts import Verdicts
from kw2rdf.stores.index import AnnotatedPaper, SubjectHeading

__all__ = ["Review", "Verdicts", "review_of"]


@dataclass(frozen=True, slots=True)
class Review:
    document: Document
    keywords: Verdicts = field(default_factory=Verdicts)
    concepts: Verdicts = field(default_factory=Verdicts)
    language: str = ""  # the one that the annotator found, if that is known


def review_of(paper: AnnotatedPaper, document: Document) -> Review:
    keywords = {phrase.text: heading for heading in paper.headings for phrase in heading.phrases}
    concepts = {heading.key: heading for heading in paper.headings if heading.is_controlled}
    # An added concept speaks for the keyword that would name it.
    keywords |= {heading.label: heading for heading in concepts.values() if heading.added and not heading.phrases}
    return Review(document, _verdicts(keywords), _verdicts(concepts), paper.language)


def _verdicts(headings: Mapping[str, SubjectHeading]) -> Verdicts:
    accepted = {key: heading.verdict == "accepted" for key, heading in headings.items() if heading.decision}
    return Verdicts(accepted, headings.keys() - accepted)
