"""A paper's text, cut where the evidence for its headings begins and ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kw2rdf.document import Document
from kw2rdf.language.batch import Batch
from kw2rdf.language.versions import Version, versions
from kw2rdf.review.mentions import find_mentions
from kw2rdf.stores.index import SubjectHeading
from kw2rdf.vocabulary import Vocabulary

_Mention = tuple[int, int, int]  # start, end, and which heading
MarkedSpan = tuple[str, tuple[int, ...]]  # a stretch of text, and the headings for which all of it is evidence
_ORDER = {"title": 0, "abstract": 1}
_CONTEXT = 110  # characters on each side of a mention: about a line


@dataclass(frozen=True, slots=True)
class MarkedPassage:
    section: str  # as in `Evidence`
    title: str
    language: str
    spans: tuple[MarkedSpan, ...]


def marked(document: Document, headings: Sequence[SubjectHeading], vocabulary: Vocabulary) -> list[MarkedPassage]:
    """The titles, the abstracts and the rest. Mentions are sought anew, as a store seldom holds the evidence."""
    passages = [passage for version in versions(document) for passage in _passages(version, headings, vocabulary)]
    return sorted(passages, key=lambda one: (_ORDER.get(one.section, 2), one.title.endswith(f"({one.language})")))


def _passages(version: Version, headings: Sequence[SubjectHeading], vocabulary: Vocabulary) -> Iterator[MarkedPassage]:
    language, document = version.language, version.document
    labels = vocabulary.in_language(language)
    names = [(name, number) for number, heading in enumerate(headings) for name in _names(heading, labels)]
    batch = Batch([document], language)
    mentions: defaultdict[tuple[str, int | None], set[_Mention]] = defaultdict(set)
    for which, first, last in zip(*find_mentions(batch, 0, [name for name, _ in names]), strict=True):
        found = batch.evidence(first, last)
        mentions[found.section, found.index].add((found.start, found.end, names[which][1]))

    for name in ("title", "abstract", "text"):
        if text := getattr(document, name):
            title = f"{name.title()} ({language})" if name in version.translations else name.title()
            yield MarkedPassage(name, title, language, tuple(cut(text, mentions[name, None])))
    for index, section in enumerate(document.sections):
        if section.text and section.role != "references":
            spans = tuple(cut(section.text, mentions[section.role, index]))
            yield MarkedPassage(section.role, section.heading, language, spans)


def _names(heading: SubjectHeading, vocabulary: Vocabulary) -> set[str]:
    concept = vocabulary.get(heading.key) if heading.is_controlled else None
    names = heading.names | {concept.label, *concept.alt_labels} if concept else heading.names
    return names | {name.rpartition(" (")[0] for name in names if name.endswith(")")} - {""}  # "error rate (ER)"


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


def excerpts(passages: Sequence[MarkedPassage]) -> Iterator[tuple[str, str, str]]:
    """The first mention in each passage, between the words before and after it."""
    for passage in passages:
        if (at := next((at for at, (_, headings) in enumerate(passage.spans) if headings), None)) is not None:
            texts = [text for text, _ in passage.spans]
            before, after = "".join(texts[:at]), "".join(texts[at + 1 :])
            if len(before) > _CONTEXT:
                before = "… " + before[-_CONTEXT:].partition(" ")[2]
            if len(after) > _CONTEXT:
                after = after[:_CONTEXT].rpartition(" ")[0] + " …"
            yield before, texts[at], after
