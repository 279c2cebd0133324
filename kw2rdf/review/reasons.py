"""Why a paper has a subject, where the marks in its text do not tell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator
from kw2rdf.concepts.catalogue import catalogues_of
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
    headings: Sequence[SubjectHeading],
    passages: Sequence[MarkedPassage],
    explain: Callable[[], Annotation],
    desk: Desk | None,
) -> dict[str, Reason]:
    """By `SubjectHeading.key`. `passages` are marked for these `headings`, and `explain` annotates their paper."""
    in_text = {number for passage in passages for _, numbers in passage.spans for number in numbers}
    unnamed = {
        heading.key: heading
        for number, heading in enumerate(headings)
        if not (number in in_text or heading.added or any(phrase.by_author for phrase in heading.phrases))
    }
    has_catalogue = desk and catalogues_of(*desk.plain_annotator.models)
    explained = explain() if has_catalogue or any(heading.is_controlled for heading in unnamed.values()) else None
    subjects = {subject.iri: subject for subject in explained.concepts} if explained else {}
    found = {}
    for heading in headings:
        subject, is_unnamed = subjects.get(heading.key), heading.key in unnamed
        quotes = [mention.quote for mention in subject.evidence] if subject and is_unnamed else []
        words = {quote.lower(): quote for quote in quotes if len(quote.split()) <= _LONGEST_QUOTE}
        records = (
            [one.iri for one in subject.similar if one.iri != explained.iri][:_MOST_SHOWN]
            if subject and explained
            else []
        )
        titles = {paper.iri: paper.title for paper in desk.papers.get(records)} if desk and records else {}
        if is_unnamed or records:
            similar = tuple((iri, titles.get(iri, "")) for iri in records)
            found[heading.key] = Reason(is_unnamed, tuple(islice(words.values(), _MOST_SHOWN)), similar)
    return found


def uses_of(desk: Desk, subject: str, iris: Sequence[str]) -> list[Use]:
    """In the order of `iris`. Only papers that do not name the subject are annotated again, as one batch."""
    annotator = desk.annotator
    uses: dict[str, Use] = {}
    unnamed: dict[str, Document] = {}
    for paper in desk.papers.get(iris):
        if heading := paper.heading(subject):
            kept = desk.store.kept(paper.iri)
            passages = marked(kept.document, [heading], annotator.vocabulary) if kept else []
            # The title is shown anyway, so a mention in the text tells more.
            shown = [*islice(excerpts(passages[1:]), 2)] or [*excerpts(passages[:1])]
            uses[paper.iri] = Use(paper, heading, shown, None)
            if kept and not shown:
                unnamed[paper.iri] = replace(kept.document, iri=paper.iri)
    explained = dict(zip(unnamed, explaining(annotator).annotate_all(unnamed.values()), strict=True))
    for iri in explained:
        found = reasons([uses[iri].heading], [], partial(explained.__getitem__, iri), desk)
        uses[iri] = uses[iri]._replace(reason=found.get(subject))
    return list(uses.values())
