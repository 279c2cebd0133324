"""The stretches of a document that keywords and concepts may come from."""

from bisect import bisect
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Literal

from kw2rdf.annotation import Evidence
from kw2rdf.document import Document, Role
from kw2rdf.structure.headings import HeadingLine, find_headings, nesting
from kw2rdf.structure.keyword_line import BARE_KEYWORD_LABEL, KeywordLine, keyword_lines
from kw2rdf.structure.roles import section_roles

Zone = Literal["title", "abstract", "introduction", "body", "conclusion"]

_ZONE_OF_ROLE: dict[Role, Zone] = {"introduction": "introduction", "body": "body", "conclusion": "conclusion"}
# In characters. A longer introduction, conclusion or early note of thanks includes sections whose headings were missed.
_LONGEST_ZONE = 12_000
_LONGEST_THANKS = 1_000
_LONGEST_NOTICE = 200


@dataclass(slots=True)  # not frozen, which takes four times as long to make
class Passage:
    zone: Zone
    text: str
    section: str  # as in `Evidence`
    index: int | None = None
    offset: int = 0  # of `text` in that field of the document

    def evidence(self, start: int, end: int) -> Evidence:
        return Evidence(self.section, self.offset + start, self.offset + end, self.text[start:end], self.index)


def passages(document: Document) -> list[Passage]:
    """The document's text in order, without references, acknowledgements and the author's keyword line."""
    found = [Passage("title", document.title, "title")] if document.title else []
    if abstract := _without_copyright(document.abstract):
        found += _cut(Passage("abstract", abstract, "abstract"), keyword_lines(abstract))
    if document.text:
        lines = keyword_lines(document.text)
        for passage in _divide(document.text, lines):
            found += _cut(passage, lines)
    for index, section in enumerate(document.sections):
        zone = _ZONE_OF_ROLE.get(section.role)
        if zone and section.text and not BARE_KEYWORD_LABEL.fullmatch(section.heading):
            found += _cut(Passage(zone, section.text, section.role, index), keyword_lines(section.text))
    return found


def _without_copyright(abstract: str) -> str:
    """Exports end an abstract with its publisher's notice."""
    start = max(abstract.rfind("©", -_LONGEST_NOTICE), abstract.rfind("(C) 20", -_LONGEST_NOTICE))
    if start > 0 and (text := abstract[:start].removesuffix("Copyright ").rstrip()).endswith("."):
        return text
    return abstract


def _cut(passage: Passage, lines: list[KeywordLine]) -> list[Passage]:
    """What is left of a passage without the keyword lines of its field."""
    if not lines:
        return [passage]
    first = bisect(lines, passage.offset, key=attrgetter("end"))
    lines = lines[first : bisect(lines, passage.offset + len(passage.text), key=attrgetter("start"))]
    starts = [0, *(max(line.end - passage.offset, 0) for line in lines)]
    ends = [*(max(line.start - passage.offset, 0) for line in lines), len(passage.text)]
    return [
        Passage(passage.zone, text, passage.section, passage.index, passage.offset + start)
        for start, end in zip(starts, ends, strict=True)
        if (text := passage.text[start:end]).strip()
    ]


def _divide(text: str, lines: list[KeywordLine]) -> list[Passage]:
    """The introduction, body and conclusion of an undivided text."""
    headings = [HeadingLine(0, 0, ""), *find_headings(text, lines)]
    roles = section_roles([heading.text for heading in headings], nesting(headings))
    starts = [(role, next(run)[1].start) for role, run in groupby(zip(roles, headings, strict=True), itemgetter(0))]
    ends = [*(start for _, start in starts[1:]), len(text)]
    found: list[Passage] = []
    for (role, start), end in zip(starts, ends, strict=True):
        if zone := _ZONE_OF_ROLE.get(role):
            is_overlong = zone != "body" and end - start > _LONGEST_ZONE
            cut = (text.find("\n", start + _LONGEST_ZONE // 2, end) + 1 or end) if is_overlong else end
            found += (
                Passage(zone, text[start:cut], "text", None, start),
                Passage("body", text[cut:end], "text", None, cut),
            )
        elif role == "acknowledgements" and start < len(text) / 4 and end - start > _LONGEST_ZONE:
            cut = text.find("\n", start + _LONGEST_THANKS, end) + 1 or end
            found.append(Passage("body", text[cut:end], "text", None, cut))
    return [passage for passage in found if passage.text]
