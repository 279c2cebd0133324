"""From a page's lines to its paragraphs, in reading order."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from kw2rdf.readers.papers.front_matter.abstracts import ABSTRACT_LABEL
from kw2rdf.readers.papers.pdf.lines import Line
from kw2rdf.readers.papers.pdf.page_text import Style
from kw2rdf.structure.roles import parse_heading

_LEFT, _ACROSS, _RIGHT = -1, 0, 1
_PROSE_LINE = 25  # characters


class BodyType(NamedTuple):
    """How the running text is set."""

    style: Style
    leading: float  # the distance between lines, in multiples of the type size


@dataclass(slots=True)
class Paragraph:
    text: str
    lines: list[Line]
    style: Style
    page: int
    left: float
    right: float

    @property
    def top(self) -> float:
        return self.lines[0].y

    @property
    def bottom(self) -> float:
        return self.lines[-1].y


class _Run(NamedTuple):
    """Paragraphs that the file draws one under the other. They stay together, apart from a side column's."""

    side: int
    top: float
    paragraphs: list[Paragraph]


def body_type(pages: Sequence[list[Line]]) -> BodyType:
    """Judged by the first half of the paper, as the references may outweigh a short one."""
    lines = [line for page in pages[: min(len(pages) // 2 + 1, 20)] for line in page]
    lengths: Counter[Style] = Counter()
    for line in lines:
        lengths[line.style] += len(line.text)
    style = max(lengths, key=lengths.__getitem__)
    steps = Counter(round(b.y - a.y) for a, b in pairwise(lines) if a.style == style == b.style and b.y > a.y + 1)
    return BodyType(style, max(steps, key=steps.__getitem__, default=style.size) / style.size)


def paragraphs(lines: list[Line], body: BodyType, page: int) -> list[Paragraph]:
    """A page's paragraphs in reading order."""
    groups: list[list[Line]] = []
    widest_step = max(1.45, 1.22 * body.leading)
    for line in lines:
        if groups and _continues(groups[-1], line, widest_step):
            groups[-1].append(line)
        else:
            groups.append([line])
    return _in_reading_order([_paragraph(group, page) for group in groups], lines)


def _paragraph(lines: list[Line], page: int) -> Paragraph:
    text = "\n".join([line.text for line in lines])
    left, right = min([line.left for line in lines]), max([line.right for line in lines])
    return Paragraph(text, lines, lines[len(lines) // 2].style, page, left, right)


def _continues(group: list[Line], line: Line, widest_step: float) -> bool:
    last = group[-1]
    size = last.style.size
    step = (line.y - last.y) / size
    if step <= 0 or line.left > last.right or line.right < last.left:
        return False
    if step > widest_step and not (step < 2.1 and _is_mid_sentence(last, line)):  # an abstract may be spaced wider
        return False
    if line.style is not last.style and not _has_same_type(group, line):
        return False
    if not line.text[0].islower() and _opens_heading(last, line):
        return False
    if len(group) == 1 and _is_heading_in_capitals(last):
        return line.text.isupper()
    if line.right - last.right > 4 * size and abs(line.left - last.left) < 3 * size:  # the last line was short
        return not (last.text.endswith(".") or (len(group) == 1 and _reads_as_heading(last)))
    return True


def _is_mid_sentence(last: Line, line: Line) -> bool:
    is_aligned = abs(line.left - last.left) < 2 * last.style.size
    return is_aligned and len(last.text) > 50 and (line.text[0].islower() or last.text[-1].islower())


def _has_same_type(group: list[Line], line: Line) -> bool:
    """A line of italics in the midst of a paragraph belongs to it."""
    style = group[-1].style
    is_in_midst = len(group) > 2 and line.text[0].islower()
    return abs(line.style.size - style.size) <= 0.06 * style.size and (line.style.font == style.font or is_in_midst)


def _opens_heading(last: Line, line: Line) -> bool:
    if line.style.is_bold and parse_heading(line.text).is_subsection:
        return True
    return _is_heading_in_capitals(line) and not last.text.isupper()


def _is_heading_in_capitals(line: Line) -> bool:
    return line.text.isupper() and _reads_as_heading(line)


def _reads_as_heading(line: Line) -> bool:
    heading = parse_heading(line.text)
    return bool(heading.name or heading.number)


def _in_reading_order(found: list[Paragraph], lines: list[Line]) -> list[Paragraph]:
    """One and two columns are ordered by place. For any other layout the file's own order is the best guess."""
    prose = [line for line in lines if len(line.text) > _PROSE_LINE]
    if len(prose) < 4:
        return sorted(found, key=lambda paragraph: paragraph.top)
    left, right = min(line.left for line in prose), max(line.right for line in prose)
    middle, width = (left + right) / 2, right - left
    crossing = [line for line in prose if line.left < middle - 5 and line.right > middle + 5]
    if sum(line.right - line.left < 0.36 * width for line in crossing) > len(prose) / 5:
        return found
    has_two_columns = sum(line.left > middle - 5 for line in prose) >= 2
    runs = _runs(found, [_side(paragraph, middle, width) if has_two_columns else _ACROSS for paragraph in found])
    # What goes across the page cuts it into bands, and each band is read column by column.
    cuts = [run.top - 1 for run in runs if run.side == _ACROSS]
    cuts += [run.top - 2 * run.paragraphs[0].style.size for run in runs if _ends_title_block(run.paragraphs[0])][:1]
    cuts.sort()
    runs.sort(key=lambda run: (bisect(cuts, run.top), run.side != _ACROSS, run.side, run.top))
    return [paragraph for run in runs for paragraph in run.paragraphs]


def _runs(found: list[Paragraph], sides: list[int]) -> list[_Run]:
    runs: list[_Run] = []
    for paragraph, side in zip(found, sides, strict=True):
        last = runs[-1] if runs else None
        follows = last and _is_just_below(paragraph, last.paragraphs[-1]) and not _ends_title_block(paragraph)
        if last and follows and last.side == side:
            last.paragraphs.append(paragraph)
        elif last and follows and side == _ACROSS and len(last.paragraphs) == len(last.paragraphs[0].lines) == 1:
            runs[-1] = _Run(side, last.top, [*last.paragraphs, paragraph])  # a short heading over wide text
        else:
            runs.append(_Run(side, paragraph.top, [paragraph]))
    return runs


def _ends_title_block(paragraph: Paragraph) -> bool:
    """The authors above the abstract may stand in columns, which are not those of the text."""
    return not paragraph.page and bool(ABSTRACT_LABEL.match(paragraph.text))


def _side(paragraph: Paragraph, middle: float, width: float) -> int:
    offset = (paragraph.left + paragraph.right) / 2 - middle
    if paragraph.left < middle - 5 and paragraph.right > middle + 5 and abs(offset) < 0.19 * width:
        return _ACROSS
    return _LEFT if offset < 0 else _RIGHT


def _is_just_below(paragraph: Paragraph, above: Paragraph) -> bool:
    overlaps = paragraph.left < above.right and above.left < paragraph.right
    return overlaps and 0 < paragraph.top - above.bottom < 3 * paragraph.style.size
