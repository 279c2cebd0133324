"""A paper's text, cut where the evidence for its headings begins and ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kw2rdf.document import Document
from kw2rdf.language.batch import Batch
from kw2rdf.review.mentions import find_mentions
from kw2rdf.review.papers import SubjectHeading

_Mention = tuple[int, int, int]  # start, end, and which heading
MarkedSpan = tuple[str, tuple[int, ...]]  # a stretch of text, and the headings for which all of it is evidence


@dataclass(frozen=True, slots=True)
class MarkedPassage:
    section: str  # as in `Evidence`
    title: str
    spans: tuple[MarkedSpan, ...]


def marked(document: Document, headings: Sequence[SubjectHeading], language: str) -> list[MarkedPassage]:
    """The title, the abstract and the rest. Mentions are sought anew, as a store seldom holds the evidence."""
    names = [(name, number) for number, heading in enumerate(headings) for name in _names(heading)]
    batch = Batch([document], language)
    mentions: defaultdict[tuple[str, int | None], set[_Mention]] = defaultdict(set)
    for which, first, last in zip(*find_mentions(batch, 0, [name for name, _ in names]), strict=True):
        found = batch.evidence(first, last)
        mentions[found.section, found.index].add((found.start, found.end, names[which][1]))

    fields: list[tuple[str, int | None, str, str]] = [
        ("title", None, "", document.title),
        ("abstract", None, "Abstract", document.abstract),
        ("text", None, "Text", document.text),
        *((section.role, index, section.heading, section.text) for index, section in enumerate(document.sections)),
    ]
    return [
        MarkedPassage(section, title, tuple(cut(text, mentions[section, index])))
        for section, index, title, text in fields
        if text and section != "references"
    ]


def cut(text: str, mentions: set[_Mention]) -> Iterator[MarkedSpan]:
    """Pieces that add up to the text, however the mentions overlap."""
    changes = [(at, step, number) for start, end, number in mentions for at, step in ((start, 1), (end, -1))]
    active: list[int] = []
    done = 0
    for at, step, number in sorted(changes):
        if at > done:
            yield text[done:at], tuple(sorted(set(active)))
            done = at
        (active.append if step > 0 else active.remove)(number)
    if text[done:]:
        yield text[done:], ()


def _names(heading: SubjectHeading) -> set[str]:
    names = {name for phrase in heading.phrases for name in (phrase.text, *phrase.variants)}
    return names | {heading.label, *(heading.concept.alt_labels if heading.concept else ())}
