"""What PDFium knows of the characters on a page."""

import ctypes
import math
import re
import sys
from array import array
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

_BOLD = re.compile(
    r"bold|black|heavy|demi|medi(?!um)|cmb|sfbx|cmssbx|(?:lib|biolinum)\w*[to]b|[-.]bd?i?$", re.IGNORECASE
)
_LINE_END_HYPHEN = 2
_SMALLEST_TYPE = 1  # points
_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL = (1, 1)  # as watermarks are


class Style(NamedTuple):
    size: float
    font: str
    is_bold: bool
    direction: tuple[int, int] = (1, 0)  # of the baseline


def _unchecked(function: Any) -> Any:
    """The same function of PDFium's public API, but ctypes does not check its arguments.

    The checks cost about a fifteenth of the time for a paper, since each line of text takes several calls.
    """
    plain: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype))
    plain.argtypes = None
    return plain


_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_matrix = _unchecked(pdfium.FPDFText_GetMatrix)
_get_font = _unchecked(pdfium.FPDFText_GetFontInfo)
_get_size = _unchecked(pdfium.FPDFText_GetFontSize)
_get_code = _unchecked(pdfium.FPDFText_GetUnicode)
_is_hyphen = _unchecked(pdfium.FPDFText_IsHyphen)
_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
_FONT_BYTES = ctypes.c_ulong(128)


class PageText:
    """A page's text, which tells where each character stands and in what type."""

    def __init__(self, handle: Any) -> None:
        count = max(pdfium.FPDFText_CountChars(handle), 0)
        buffer = array("H", [0]) * (2 * count + 1)
        length = max(pdfium.FPDFText_GetText(handle, 0, count, ctypes.c_ushort.from_buffer(buffer)) - 1, 0)
        self.text = buffer[:length].tobytes().decode("utf-16-le", "surrogatepass")
        self._handle = ctypes.byref(handle.contents)
        if len(self.text) != count:
            # That text lacks some characters, such as Unicode's mathematical letters, so its indices are not PDFium's.
            self.text = "".join(map(self._character, range(count)))
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
        self._to_x, self._to_y, self._to_matrix = map(ctypes.byref, (self._x, self._y, self._matrix))
        self._font = ctypes.create_string_buffer(_FONT_BYTES.value)

    def place(self, index: int, style: Style) -> tuple[float, float]:
        """Where a character begins, along and down from the style's direction of writing."""
        _get_origin(self._handle, index, self._to_x, self._to_y)
        x, y, (cos, sin) = self._x.value, self._y.value, style.direction
        return x * cos + y * sin, x * sin - y * cos

    def style(self, index: int) -> Style:
        matrix = self._matrix
        _get_matrix(self._handle, index, self._to_matrix)
        _get_font(self._handle, index, self._font, _FONT_BYTES, None)
        style = _style(_get_size(self._handle, index), self._font.value, matrix.a, matrix.b, matrix.c, matrix.d)
        return style if style.size > _SMALLEST_TYPE else style._replace(size=self._height(index))

    def _character(self, index: int) -> str:
        code = _get_code(self._handle, index)
        is_junk = code > sys.maxunicode or (code == _LINE_END_HYPHEN and not _is_hyphen(self._handle, index))
        return "\0" if is_junk else chr(code)

    def _height(self, index: int) -> float:
        """A bitmap font may state its size in pixels, so it is measured."""
        box = pdfium.FS_RECTF()
        _get_box(self._handle, index, ctypes.byref(box))
        return max(round(float(box.top - box.bottom), 1), _SMALLEST_TYPE)


@lru_cache(maxsize=1024)
def _style(nominal_size: float, font_name: bytes, a: float, b: float, c: float, d: float) -> Style:
    """The text matrix (a, b, c, d) scales and turns the font."""
    font = font_name.decode("latin-1").rpartition("+")[2]
    size = round(abs(nominal_size) * math.hypot(c, d), 1)
    angle = math.degrees(math.atan2(nominal_size * b, nominal_size * a))
    quarter_turns = round(angle / 90)
    direction = _DIRECTIONS[quarter_turns % 4] if abs(angle - 90 * quarter_turns) < 10 else _DIAGONAL
    return Style(size, font, bool(_BOLD.search(font)), direction)
