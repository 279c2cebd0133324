"""Why a paper has a subject, where the marks in its text do not tell."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from kw2rdf.annotation import Subject
from kw2rdf.concepts.catalogue import catalogues_of
from kw2rdf.document import Document
from kw2rdf.review.desk import Desk
from kw2rdf.review.evidence.marking import MarkedPassage, excerpts, marked
from kw2rdf.stores.index import AnnotatedPaper, SubjectHeading

_CANDIDATES = 40  # enough to hold what an earlier run chose, although scores have moved since
_NEARLY = 0.9
_MOST_SHOWN = 3
_LONGEST_QUOTE = 6  # words; longer evidence is a text's opening, which stands for all of it


@dataclass(frozen=True, slots=True)
class Reason:
    is_unnamed: bool  # whether the text has no mark for it
    words: tuple[str, ...] = ()  # those of the text that imply it
    similar: tuple[tuple[str, str], ...] = ()  # indexed records that have it: their IRIs, and titles where known


class Use(NamedTuple):
    """One paper's use of a concept, with its evidence."""

    paper: AnnotatedPaper
    heading: SubjectHeading
    excerpts: list[tuple[str, str, str]]
    reason: Reason | None


def reasons(
    headings: Sequence[SubjectHeading],
    passages: Sequence[MarkedPassage],
    explained: Iterable[Subject],
    desk: Desk | None,
) -> dict[str, Reason]:
    """By `SubjectHeading.key`. `passages` are marked for these `headings`, and the `explained` have their evidence."""
    subjects = {subject.iri: subject for subject in explained}
    unnamed = {heading.key for heading in _unnamed(headings, passages)}
    found = {}
    for key in (heading.key for heading in headings):
        subject = subjects.get(key)
        quotes = [mention.quote for mention in subject.evidence] if subject and key in unnamed else []
        words = {quote.lower(): quote for quote in quotes if len(quote.split()) <= _LONGEST_QUOTE}
        records = [record.iri for record in subject.similar[:_MOST_SHOWN]] if subject else []
        titles = {paper.iri: paper.title for paper in desk.papers.get(records)} if desk else {}
        if key in unnamed or records:
            similar = tuple((iri, titles.get(iri, "")) for iri in records)
            found[key] = Reason(key in unnamed, tuple(islice(words.values(), _MOST_SHOWN)), similar)
    return found


def stored_reasons(
    desk: Desk, paper: AnnotatedPaper, document: Document, passages: Sequence[MarkedPassage]
) -> dict[str, Reason]:
    """The same for a paper of the store. A catalogue's model has similar records for the named concepts too."""
    wanted = paper.headings if catalogues_of(*desk.plain_annotator.models) else _unnamed(paper.headings, passages)
    explained = _explained(desk, {paper.iri: (document, wanted)})
    return reasons(paper.headings, passages, explained[paper.iri], desk)


def uses_of(desk: Desk, subject: str, iris: Sequence[str]) -> list[Use]:
    """In the order of `iris`."""
    vocabulary = desk.plain_annotator.vocabulary
    uses: dict[str, Use] = {}
    unnamed = {}
    for paper in desk.papers.get(iris):
        if heading := paper.heading(subject):
            document = desk.store.kept_document(paper.iri)
            passages = marked(document, [heading], vocabulary) if document else []
            # The title is shown anyway, so a mention in the text tells more.
            shown = [*islice(excerpts(passages[1:]), 2)] or [*excerpts(passages[:1])]
            uses[paper.iri] = Use(paper, heading, shown, None)
            if document and not shown:
                unnamed[paper.iri] = document, [heading]
    for iri, explained in _explained(desk, unnamed).items():
        uses[iri] = uses[iri]._replace(reason=reasons([uses[iri].heading], [], explained, desk).get(subject))
    return list(uses.values())


def _unnamed(headings: Sequence[SubjectHeading], passages: Sequence[MarkedPassage]) -> list[SubjectHeading]:
    """Those that have no mark in the text, and come from neither the author nor a reviewer."""
    in_text = {number for passage in passages for _, numbers in passage.spans for number in numbers}
    return [
        heading
        for number, heading in enumerate(headings)
        if not (number in in_text or heading.added or any(phrase.by_author for phrase in heading.phrases))
    ]


def _explained(desk: Desk, wanted: Mapping[str, tuple[Document, Sequence[SubjectHeading]]]) -> dict[str, list[Subject]]:
    """These papers' concepts with their evidence, which a store seldom holds, so the papers are annotated again.

    Evidence is most of the cost. So the model alone is asked first, for concepts that score nearly as the store has
    it. Only what that leaves unexplained is sought among all candidates, with what has been learnt.
    """
    found: dict[str, list[Subject]] = {paper: [] for paper in wanted}
    missing = {
        paper: {one.key: one.score or 0 for one in headings if one.is_controlled and not one.added}
        for paper, (_, headings) in wanted.items()
    }
    for is_thorough in (False, True):
        if not (missing := {paper: scores for paper, scores in missing.items() if scores}):
            break
        annotator = desk.annotator if is_thorough else desk.plain_annotator
        threshold = 0 if is_thorough else _NEARLY * min(min(scores.values()) for scores in missing.values())
        settings = replace(annotator.settings, top=_CANDIDATES, threshold=threshold, detail="evidence")
        documents = [replace(wanted[paper][0], iri=paper) for paper in missing]
        for paper, annotation in zip(missing, annotator.using(settings=settings).annotate_all(documents), strict=True):
            for subject in annotation.concepts:
                others = tuple(record for record in subject.similar if record.iri != paper)
                if (subject.evidence or others) and missing[paper].pop(subject.iri, None) is not None:
                    found[paper].append(replace(subject, similar=others))
    return found
