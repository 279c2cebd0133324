"""The lines of a PDF page, with their place and type.

Asking about a character costs more than extracting it, so a line is probed at only a few of them.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from kw2rdf.readers.papers.pdf.page_text import PageText, Style
from kw2rdf.structure.cleanup import attach_accents, mend_characters

_WORD = re.compile(r"[^\W\d_]{3,}")
_LAST_WORD = re.compile(r".*\b([^\W\d_]{3})")
_WORD_AND_SPACE = re.compile(r"(\S+)( ?)")
_LINE_NUMBER = re.compile(r"(\d{1,4})(?:\s+|$)")
_RULE = re.compile(r"(?:[-._] ?){20,}")  # drawn with characters
_UNKNOWN_SYMBOL = re.compile(r" [\x01-\x08] ")
# Bitmap fonts have no character map, so TeX's own codes (OT1, then T1) come through.
_TEX_CHARACTERS = dict(
    zip(
        "\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f\x13\x7f", [*["ff", "fi", "fl", "ffi", "ffl"] * 2, "´", "¨"], strict=True
    )
)
_TEX_CODE = re.compile("[{}](?:(?=[a-z]{{2}})|(?<=[A-Za-z][a-z].))".format("".join(_TEX_CHARACTERS)))
_SHORTEST_COLUMN = 18  # characters


@dataclass(slots=True)
class Line:
    """Coordinates are points, along and down from the direction of writing."""

    text: str
    left: float
    right: float
    y: float
    style: Style
    start: int  # in the page's text


def read_lines(page: PageText, *, is_first: bool) -> tuple[list[Line], list[str]]:
    """The lines in the order that the file draws them, and apart from them the text that runs sideways."""
    lines = _measure(page, _without_line_numbers(_stretches(page.text)))
    sideways: list[str] = []
    if len({line.style.direction for line in lines}) > 1:
        direction = _main_direction(lines)
        sideways = [_mend(line.text) for line in lines if line.style.direction != direction]
        lines = [line for line in lines if line.style.direction == direction]
    lines = _split_at_gutter(page, lines)
    if is_first:
        largest = max((line.style.size for line in lines if len(line.text) > 10), default=0)
        for line in lines:
            if line.style.size == largest or _is_capitalised(line.text):
                line.text = _without_marks(page, line)
    lines = _join_fragments(lines, is_first)
    for line in lines:
        if not (line.text.isascii() and line.text.isprintable()):
            line.text = "\t".join(map(_mend, line.text.split("\t")))
    return [line for line in lines if line.text and not _RULE.fullmatch(line.text)], sideways


def _stretches(text: str) -> list[tuple[int, str]]:
    """Each line's start and text. PDFium puts U+FFFE or U+0002, and no line break, for a hyphen that ends a line."""
    stretches = []
    start = 0
    for line in text.replace("\ufffe", "-\n").replace("\x02", "-\n").split("\n"):
        if stripped := line.rstrip().lstrip(" \t\xa0"):
            stretches.append((start + line.find(stripped[0]), stripped))
        start += len(line)
        start += text[start - 1 : start] not in ("\ufffe", "\x02") or not line
    return stretches


def _without_line_numbers(stretches: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """A manuscript for review counts its lines in the margin."""
    if sum([text[0].isdigit() for _, text in stretches]) < len(stretches) / 4:
        return stretches
    matches = [_LINE_NUMBER.match(text) for _, text in stretches]
    numbers = [int(match[1]) for match in matches if match]
    are_drawn_apart = sum(text.isdigit() for _, text in stretches) > len(numbers) / 2
    counted = sum(after == before + 1 for before, after in pairwise(numbers))
    may_be_a_list = not are_drawn_apart and min(numbers, default=0) < 20
    if counted < max(8 if may_be_a_list else 3, len(stretches) / 4):
        return stretches
    if are_drawn_apart:
        return [(start, text) for start, text in stretches if not text.isdigit()]
    known = set(numbers)
    lengths = (match.end() if match and known & {int(match[1]) - 1, int(match[1]) + 1} else 0 for match in matches)
    return [(start + cut, text[cut:]) for (start, text), cut in zip(stretches, lengths, strict=True) if text[cut:]]


def _measure(page: PageText, stretches: Iterable[tuple[int, str]]) -> list[Line]:
    lines: list[Line] = []
    style, last_y, step = Style(1, "", False), 0.0, 0.0
    for start, text in stretches:
        left, y = page.place(start, style)
        # Most lines go on with a sentence at an even step, and need no other probe of their type.
        if not (step and abs(y - last_y - step) < 0.1 and text[0].islower() and lines[-1].text[-1] != "."):
            previous, style = style, _line_style(page, text, start, style if lines else None)
            if style.direction != previous.direction:
                left, y = page.place(start, style)
            step = y - last_y if style == previous else 0
        right, end_y = page.place(start + len(text) - 1, style)
        last_y = y
        # A footnote mark at either end is raised, and the baseline is the lower one.
        lines.append(Line(text, left, right + style.size / 2, y if y > end_y else end_y, style, start))
    return lines


def _line_style(page: PageText, text: str, start: int, previous: Style | None) -> Style:
    """The style of a line's words. A run-in heading, a symbol or a drop capital does not count."""
    first = _WORD.search(text)
    if not first:
        return previous or page.style(start)
    if text.isupper():  # small capitals are smaller capitals
        return max(page.style(start + word.start()) for word in _WORD.finditer(text, 0, first.end() + 40))
    style = page.style(start + first.start())
    if style == previous and not style.is_bold:
        return style
    last = _LAST_WORD.match(text)
    other = page.style(start + last.start(1)) if last else style
    is_minor = other.size < 0.85 * style.size < 2 * other.size or (other.is_bold and not style.is_bold)
    return style if is_minor else other


def _main_direction(lines: list[Line]) -> tuple[int, int]:
    lengths: Counter[tuple[int, int]] = Counter()
    for line in lines:
        lengths[line.style.direction] += len(line.text)
    return max(lengths, key=lengths.__getitem__)


def _split_at_gutter(page: PageText, lines: list[Line]) -> list[Line]:
    """Some programs draw two columns row by row, and PDFium then reads straight across them."""
    long = [line for line in lines if len(line.text) > 3 * _SHORTEST_COLUMN]
    if len(long) < 4:
        return lines
    middle = (min([line.left for line in long]) + max([line.right for line in long])) / 2
    crossing = [line for line in long if line.left < middle < line.right]

    def joins_columns(line: Line) -> bool:
        gap = _gap_at(page, line, middle)
        return _SHORTEST_COLUMN < gap < len(line.text) - _SHORTEST_COLUMN and sum(map(str.islower, line.text)) > gap

    sample = crossing[len(crossing) // 2 :: len(crossing) // 3 + 1]
    if not any(map(joins_columns, sample)) or sum(map(joins_columns, crossing)) < max(4, len(crossing) / 3):
        return lines
    halves = [half for line in lines for half in _halves(page, line, middle)]
    return sorted(halves, key=lambda line: line.left > middle)


def _halves(page: PageText, line: Line, x: float) -> list[Line]:
    gap = _gap_at(page, line, x) if line.left < x < line.right else 0
    if not gap:
        return [line]
    return _measure(page, [(line.start, line.text[:gap].rstrip()), (line.start + gap, line.text[gap:])])


def _gap_at(page: PageText, line: Line, x: float) -> int:
    """The index in the line of the character that follows a wide gap around `x`, or 0."""
    index = bisect(range(len(line.text) - 1), x, key=lambda index: page.place(line.start + index, line.style)[0])
    index += line.text[index] == " "
    return index if _follows_gap(page, line, index) else 0


def _follows_gap(page: PageText, line: Line, index: int) -> bool:
    if index < 2 or line.text[index - 1] != " ":
        return False
    before, after = (page.place(line.start + offset, line.style)[0] for offset in (index - 2, index))
    return after - before > 1.35 * line.style.size


def _is_capitalised(text: str) -> bool:
    words = text.split()
    return len([word for word in words if word[0].islower()]) < 0.35 * len(words)


def _without_marks(page: PageText, line: Line) -> str:
    """The line without raised marks, and with a tab for each wide gap, since only that may separate names."""

    def mend(match: re.Match[str]) -> str:
        start, end = match.span(1)
        comma = "," if match[1].endswith(",") else ""  # it stands on the line again, after the marks
        end -= len(comma)
        while end > start and page.place(line.start + end - 1, line.style)[1] < line.y - line.style.size / 4:
            end -= 1
        word = line.text[start:end] + comma if end - start > 2 or end == start else match[1]  # "R2" has an exponent
        is_parted = match[2] and (word != match[1] or (len(word) > 1 and _follows_gap(page, line, match.end())))
        return word + ("\t" if is_parted else match[2])

    return _WORD_AND_SPACE.sub(mend, line.text).strip() or line.text


def _join_fragments(lines: list[Line], is_first: bool) -> list[Line]:
    """PDFium ends a line at an index, a raised mark or a drop capital."""
    joined = lines[:1]
    for line in lines[1:]:
        last = joined[-1]
        size, gap = line.style.size, line.left - last.right
        if gap < -size:
            joined.append(line)
        elif len(last.text) == 1 and last.text.isupper() and 0 < last.y - line.y < 4 * size and gap < 4 * size:
            joined[-1] = Line(last.text + line.text, last.left, line.right, line.y, line.style, last.start)
        elif abs(line.y - last.y) < 0.6 * size and gap < (3 if len(last.text) < 6 else 1) * size:
            main = line if len(line.text) > len(last.text) else last
            space = "\t" if is_first and gap > size / 2 and _is_capitalised(line.text) else " "
            joined[-1] = Line(f"{last.text}{space}{line.text}", last.left, line.right, main.y, main.style, last.start)
        else:
            joined.append(line)
    return joined


def _mend(text: str) -> str:
    if not text.isprintable():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        text = _TEX_CODE.sub(lambda code: _TEX_CHARACTERS[code[0]], text)
        text = _UNKNOWN_SYMBOL.sub(" · ", text[:-1] + "-" if text.endswith("\xad") else text)
        text = " ".join(mend_characters(text).split())
    return attach_accents(mend_characters(text)).strip()
