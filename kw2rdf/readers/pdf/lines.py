"""The lines of a PDF page, with their place and type.

A call into PDFium costs as much as extracting several characters, so a line is probed at only a few of them.
"""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from kw2rdf.text.cleanup import attach_accents, mend_characters

# PDFium puts U+FFFE or U+0002 for a hyphen at a line's end, and goes on without a line break.
_LINE = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?[\ufffe\x02]?")
_WORD = re.compile(r"[^\W\d_]{3,}")
_LAST_WORD = re.compile(r".*\b([^\W\d_]{3})")
_UNKNOWN_SYMBOL = re.compile(r" [\x01-\x08] ")
_BOLD = re.compile(
    r"bold|black|heavy|demi|medi(?!um)|cmb|sfbx|cmssbx|(?:lib|biolinum)\w*[to]b|[-.]bd?i?$", re.IGNORECASE
)
_SAMPLED_LINES = 7
_SHORTEST_COLUMN = 18  # characters


class Style(NamedTuple):
    size: float
    font: str
    is_bold: bool
    direction: tuple[int, int] = (1, 0)  # of the baseline


@dataclass(slots=True)
class Line:
    """Coordinates are points, along and down from the direction of writing."""

    text: str
    left: float
    right: float
    y: float
    style: Style


class PageText:
    def __init__(self, handle: Any) -> None:
        self._handle = handle
        count = max(pdfium.FPDFText_CountChars(handle), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(handle, 0, count, buffer)
        self.text = bytes(buffer)[: 2 * max(written - 1, 0)].decode("utf-16-le", "surrogatepass")
        if len(self.text) < written - 1:  # keep PDFium's indices, which count a surrogate pair as two
            self.text = "".join(map(chr, buffer[: written - 1]))
        self._is_aligned = len(self.text) == count
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix = pdfium.FS_MATRIX()
        self._font = ctypes.create_string_buffer(128)
        self._styles: dict[tuple[object, ...], Style] = {}

    def lines(self, *, with_gaps: bool) -> tuple[list[Line], list[str]]:
        """The lines in the order that the file draws them, and apart from them the text that runs sideways.

        `with_gaps` puts a tab for a wide gap between capitalised words, as between authors' names.
        """
        spans = [match.span() for match in _LINE.finditer(self.text)]
        lines = self._measure(spans)
        direction = _main_direction(lines)
        sideways = [_mend(line.text) for line in lines if line.style.direction != direction]
        upright = [pair for pair in zip(spans, lines, strict=True) if pair[1].style.direction == direction]
        lines = self._split_at_gutter(upright)
        if with_gaps:
            for span, line in upright:
                self._mark_gaps(span[0], line)
        lines = _join_fragments(lines)
        for line in lines:
            if not (line.text.isascii() and line.text.isprintable()):
                line.text = "\t".join(map(_mend, line.text.split("\t")))
        return [line for line in lines if line.text.strip()], sideways

    def _measure(self, spans: list[tuple[int, int]], style: Style | None = None) -> list[Line]:
        lines = []
        for start, end in spans:
            text = self.text[start:end]
            style = self._line_style(text, start, style)
            left, y = self._place(start, style)
            last, last_y = self._place(end - 1, style)
            # A footnote mark at either end is raised, and a line's baseline is the lower one.
            lines.append(Line(text, left, last + style.size / 2, max(y, last_y), style))
        return lines

    def _line_style(self, text: str, start: int, previous: Style | None) -> Style:
        """The style of a line's words. A run-in heading, a symbol or a drop capital does not count."""
        first = _WORD.search(text)
        if not first:
            return previous or self._style(start)
        if text.isupper():  # small capitals are smaller capitals
            return max(self._style(start + word.start()) for word in _WORD.finditer(text, 0, first.end() + 40))
        style = self._style(start + first.start())
        if style is previous and not style.is_bold:
            return style
        last = _LAST_WORD.match(text)
        other = self._style(start + last.start(1)) if last else style
        is_minor = other.size < 0.85 * style.size < 2 * other.size or (other.is_bold and not style.is_bold)
        return style if is_minor else other

    def _style(self, index: int) -> Style:
        index, matrix = self._character(index), self._matrix
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        key = (pdfium.FPDFText_GetFontSize(self._handle, index), self._font.value, matrix.a, matrix.b, matrix.d)
        if key not in self._styles:
            font = self._font.value.decode("latin-1").rpartition("+")[2]
            size = round(abs(key[0]) * math.hypot(matrix.c, matrix.d), 1)
            is_level = abs(matrix.a) >= abs(matrix.b)
            sign = int(math.copysign(1, key[0] * (matrix.a if is_level else matrix.b)))
            style = Style(size or 1, font, bool(_BOLD.search(font)), (sign, 0) if is_level else (0, sign))
            self._styles[key] = style
        return self._styles[key]

    def _place(self, index: int, style: Style) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._handle, self._character(index), self._x, self._y)
        x, y, (cos, sin) = self._x.value, self._y.value, style.direction
        return x * cos + y * sin, x * sin - y * cos

    def _character(self, index: int) -> int:
        """PDFium leaves some characters out of a page's text."""
        return index if self._is_aligned else pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, index)

    def _split_at_gutter(self, lines: list[tuple[tuple[int, int], Line]]) -> list[Line]:
        """Some programs draw two columns row by row, and PDFium then reads straight across them."""
        long = [(span, line) for span, line in lines if len(line.text) > 3 * _SHORTEST_COLUMN]
        if len(long) >= 4:
            middle = (min(line.left for _, line in long) + max(line.right for _, line in long)) / 2
            crossing = [(span, line) for span, line in long if line.left < middle < line.right]
            sample = crossing[:: len(crossing) // _SAMPLED_LINES + 1]
            gaps = [(self._gap_at(middle, span, line), span) for span, line in sample]
            if sum(start + _SHORTEST_COLUMN < gap < end for gap, (start, end) in gaps) > max(2, len(sample) / 2):
                halves = [half for span, line in lines for half in self._halves(middle, span, line)]
                return sorted(halves, key=lambda line: line.left > middle)
        return [line for _, line in lines]

    def _halves(self, middle: float, span: tuple[int, int], line: Line) -> list[Line]:
        gap = self._gap_at(middle, span, line) if line.left < middle < line.right else 0
        return self._measure([(span[0], gap - 1), (gap, span[1])]) if gap else [line]

    def _gap_at(self, x: float, span: tuple[int, int], line: Line) -> int:
        """The index of the character that follows a wide gap around `x`, or 0."""
        low, high = span[0], span[1] - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self._place(middle, line.style)[0] < x else (low, middle)
        low += self.text[low] == " "
        return low if low - 2 >= span[0] and self._follows_gap(low, line.style) else 0

    def _follows_gap(self, index: int, style: Style) -> bool:
        if self.text[index - 1] != " ":
            return False
        return self._place(index, style)[0] - self._place(index - 2, style)[0] > 1.35 * style.size

    def _mark_gaps(self, start: int, line: Line) -> None:
        words = line.text.split()
        if sum(word[0].isupper() for word in words) > 0.7 * len(words) and self.text.startswith(line.text, start):
            line.text = re.sub(
                " (?=[A-Z])",
                lambda space: "\t" if self._follows_gap(start + space.end(), line.style) else " ",
                line.text,
            )


def _main_direction(lines: list[Line]) -> tuple[int, int]:
    lengths: Counter[tuple[int, int]] = Counter({(1, 0): 0})
    for line in lines:
        lengths[line.style.direction] += len(line.text)
    return max(lengths, key=lengths.__getitem__)


def _join_fragments(lines: list[Line]) -> list[Line]:
    """PDFium ends a line at an index, a raised mark or a drop capital."""
    joined = lines[:1]
    for line in lines[1:]:
        last = joined[-1]
        size, gap = line.style.size, line.left - last.right
        if len(last.text) == 1 and last.text.isupper() and 0 < last.y - line.y < 4 * size and 0 < gap < 4 * size:
            joined[-1] = Line(last.text + line.text, last.left, line.right, line.y, line.style)
        elif abs(line.y - last.y) < 0.6 * size and -size < gap < (3 if len(last.text) < 6 else 1) * size:
            main = line if len(line.text) > len(last.text) else last
            joined[-1] = Line(f"{last.text} {line.text}", last.left, line.right, main.y, main.style)
        else:
            joined.append(line)
    return joined


def _mend(text: str) -> str:
    if text.endswith(("\ufffe", "\x02", "\xad")):
        text = text[:-1] + "-"
        if text.isascii() and text.isprintable():
            return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return (
        attach_accents(mend_characters(_UNKNOWN_SYMBOL.sub(" · ", text))).replace("\n", " ").replace("\f", "").strip()
    )
