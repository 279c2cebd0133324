"""Turning the verdicts on one paper into lessons."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.language.batch import Batch
from kw2rdf.review.learning.corrector import CANDIDATES, Lesson
from kw2rdf.review.learning.features import describe
from kw2rdf.review.papers import AnnotatedPaper, SubjectHeading

_UNSEEN_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Verdicts:
    """What was said about a paper's keywords, by their text, or about its concepts, by their IRI."""

    accepted: Mapping[str, bool] = field(default_factory=dict)
    undecided: Collection[str] = ()  # shown to the reviewer, and left open


@dataclass(frozen=True, slots=True)
class Review:
    document: Document
    keywords: Verdicts = field(default_factory=Verdicts)
    concepts: Verdicts = field(default_factory=Verdicts)


def review_of(paper: AnnotatedPaper, document: Document) -> Review:
    keywords = {phrase.text: heading for heading in paper.headings for phrase in heading.phrases}
    concepts = {heading.key: heading for heading in paper.headings if heading.is_controlled}
    # An added concept speaks for the keyword that would name it.
    keywords |= {heading.label: heading for heading in concepts.values() if heading.added and not heading.phrases}
    return Review(document, _verdicts(keywords), _verdicts(concepts))


def _verdicts(headings: Mapping[str, SubjectHeading]) -> Verdicts:
    accepted = {key: heading.verdict == "accepted" for key, heading in headings.items() if heading.decision}
    return Verdicts(accepted, headings.keys() - accepted)


def frozen_annotator(annotator: Annotator) -> Annotator:
    """One that gives all the candidates which a corrector would be shown, with the model's own scores."""
    settings = replace(annotator.settings, top=CANDIDATES, threshold=0, detail="scores")
    return Annotator(annotator.model, annotator.vocabulary, settings)


def lessons_of(reviews: Mapping[str, Review], frozen: Annotator) -> dict[str, dict[str, Lesson]]:
    """Each paper's lessons on "keywords" and on "concepts", where there is a verdict on any."""
    annotations = frozen.annotate_all(review.document for review in reviews.values())
    return {
        paper: _lessons(reviews[paper], annotation, frozen.model.language)
        for paper, annotation in zip(reviews, annotations, strict=True)
    }


def _lessons(review: Review, annotation: Annotation, language: str) -> dict[str, Lesson]:
    batch = Batch([review.document], language)
    stem_key = batch.analyser.stem_key
    by_key = Verdicts(
        {stem_key(text): verdict for text, verdict in review.keywords.accepted.items()},
        {stem_key(text) for text in review.keywords.undecided},
    )
    keywords = [(stem_key(k.text), k.text, k.score) for k in annotation.keywords if k.source != "author"]
    concepts = [(subject.iri, subject.label, subject.score) for subject in annotation.concepts]
    kinds = {"keywords": (keywords, by_key), "concepts": (concepts, review.concepts)}
    return {kind: _lesson(batch, *evidence) for kind, evidence in kinds.items() if evidence[1].accepted}


def _lesson(batch: Batch, candidates: Sequence[tuple[str, str, float]], verdicts: Verdicts) -> Lesson:
    keys = [key for key, _, _ in candidates]
    scores = np.array([score for _, _, score in candidates])
    # Candidates that were never shown count as wrong, by the share of the paper's subjects that is decided. Without
    # them the only low scores in a lesson would be those of subjects that a reviewer added, which are all right.
    unseen = _UNSEEN_WEIGHT * len(verdicts.accepted) / (len(verdicts.accepted) + len(verdicts.undecided))
    return Lesson(
        features=describe(batch, 0, [phrase for _, phrase, _ in candidates], scores),
        errors=np.array([verdicts.accepted.get(key, False) for key in keys]) - scores,
        weights=np.array(
            [1.0 if key in verdicts.accepted else unseen * (key not in verdicts.undecided) for key in keys]
        ),
        verdicts=verdicts.accepted,
    )
