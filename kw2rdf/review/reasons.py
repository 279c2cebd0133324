"""Why a paper has a subject, where the marks in its text do not tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.review.desk import Desk
from kw2rdf.review.marking import MarkedPassage, excerpts, marked
from kw2rdf.stores.index import AnnotatedPaper, SubjectHeading

_CANDIDATES = 40  # enough to hold what an earlier run chose, although scores have moved since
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


def explaining(annotator: Annotator) -> Annotator:
    """One that gives the evidence, which a store seldom holds, for every likely subject."""
    return annotator.using(settings=replace(annotator.settings, top=_CANDIDATES, threshold=0, detail="evidence"))


def reasons(
    headings: Sequence[SubjectHeading], passages: Sequence[MarkedPassage], explained: Annotation, desk: Desk | None
) -> dict[str, Reason]:
    """By `SubjectHeading.key`. `passages` are marked for these `headings`, and `explained` is from `explaining`."""
    in_text = {number for passage in passages for _, numbers in passage.spans for number in numbers}
    subjects = {subject.iri: subject for subject in explained.concepts}
    found = {}
    for number, heading in enumerate(headings):
        subject = subjects.get(heading.key)
        is_unnamed = not (number in in_text or heading.added or any(one.by_author for one in heading.phrases))
        quotes = [mention.quote for mention in subject.evidence] if subject and is_unnamed else []
        words = {quote.lower(): quote for quote in quotes if len(quote.split()) <= _LONGEST_QUOTE}
        records = [one.iri for one in subject.similar if one.iri != explained.iri][:_MOST_SHOWN] if subject else []
        titles = {paper.iri: paper.title for paper in desk.papers.get(records)} if desk and records else {}
        if is_unnamed or records:
            similar = tuple((iri, titles.get(iri, "")) for iri in records)
            found[heading.key] = Reason(is_unnamed, tuple(islice(words.values(), _MOST_SHOWN)), similar)
    return found


def uses_of(desk: Desk, concept: str, iris: Sequence[str]) -> list[Use]:
    """In the order of `iris`. Only papers that do not name the concept are annotated again, as one batch."""
    annotator, papers = desk.annotator, {paper.iri: paper for paper in desk.papers.get(iris)}
    uses: dict[str, Use] = {}
    unnamed: dict[str, Document] = {}
    for paper in filter(None, map(papers.get, iris)):
        if heading := paper.heading(concept):
            kept = desk.store.kept(paper.iri)
            passages = marked(kept.document, [heading], annotator.vocabulary) if kept else []
            # The title is shown anyway, so a mention in the text tells more.
            shown = [*islice(excerpts(passages[1:]), 2)] or [*excerpts(passages[:1])]
            uses[paper.iri] = Use(paper, heading, shown, None)
            if kept and not shown:
                unnamed[paper.iri] = replace(kept.document, iri=paper.iri)
    for iri, explained in zip(unnamed, explaining(annotator).annotate_all(unnamed.values()), strict=True):
        uses[iri] = uses[iri]._replace(reason=reasons([uses[iri].heading], [], explained, desk).get(concept))
    return list(uses.values())
