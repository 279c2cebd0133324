"""Word's .docx files, whose styles tell the headings."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import docx
from docx.oxml.ns import qn
from lxml import etree

from kw2rdf.document import Document
from kw2rdf.errors import ReadError
from kw2rdf.readers.papers.blocks import Block
from kw2rdf.readers.papers.compose import compose
from kw2rdf.readers.papers.front_matter.abstracts import ABSTRACT_LABEL
from kw2rdf.readers.papers.front_matter.titles import MASTHEAD, is_thesis, is_thesis_formula
from kw2rdf.readers.source import Limits, ReadOptions, Source
from kw2rdf.readers.xml import Element
from kw2rdf.structure.cleanup import mend_characters
from kw2rdf.structure.keyword_line import KEYWORD_LABEL
from kw2rdf.structure.roles import parse_heading

_CHARACTERS = {qn("w:t"): "", qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, and moved text stays at its old place while changes are tracked.
_COPIES = ("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback", qn("w:moveFrom"), qn("w:del"))
# Built-in styles have English names in the file, whatever the language of the program.
_NOT_TEXT = re.compile(r"toc |index \d|table of |(?:image |table )?caption|source code")
_HEADING_STYLE = re.compile(r"heading (\d)")
_RAISED_MARK = re.compile(r"(?:[\d\s,*∗†‡§#–-]|\b[a-z]\b)+")
# python-docx checks nothing, so a missing part shows as whatever error it causes.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    etree.XMLSyntaxError,
    KeyError,
    ValueError,
    RuntimeError,
    AttributeError,
    TypeError,
)
_BODY_LEVEL = 9  # the outline level of what is no heading
_LONGEST_HEADING = 150  # characters
_LONGEST_TITLE = 350
_TITLE_PAGE_PARAGRAPHS = 40


class _Format(NamedTuple):
    """What a style, a paragraph or a run sets. The rest is inherited."""

    name: str = ""
    level: int = _BODY_LEVEL
    size: int = 20  # in half points
    is_bold: bool = False

    def overridden(self, element: Element | None) -> "_Format":
        if element is None:
            return self
        level, size, bold = (
            element.find(path, element.nsmap) for path in ("w:pPr/w:outlineLvl", "w:rPr/w:sz", "w:rPr/w:b")
        )
        return self._replace(
            level=_number(level, self.level),
            size=_number(size, self.size),
            is_bold=self.is_bold if bold is None else bold.get(qn("w:val")) not in ("0", "false", "off"),
        )


class _Paragraph(NamedTuple):
    text: str
    format: _Format
    is_in_table: bool


def read_word(source: Source, options: ReadOptions) -> Iterator[Document]:
    paragraphs = _read_paragraphs(source, options.limits)
    options.limits.check_length(sum(len(paragraph.text) for paragraph in paragraphs), source.name)
    front = list(takewhile(_may_precede_abstract, paragraphs[:_TITLE_PAGE_PARAGRAPHS]))
    # A title page may be laid out as a table. Later tables hold data, unless the whole text is in one.
    rest = [paragraph for paragraph in paragraphs[len(front) :] if not paragraph.is_in_table]
    title = _title(front)
    paragraphs = [each for each in front if each.text != title] + (rest or paragraphs[len(front) :])
    if not (title or paragraphs):
        raise ReadError(f"{source.name} has no text; if it holds scanned pages, run OCR on it first")
    yield compose(title, list(_blocks(paragraphs, title)), [], "word")


def _read_paragraphs(source: Source, limits: Limits) -> list[_Paragraph]:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            limits.check_size(sum(member.file_size for member in archive.infolist()), source.name)
        document = docx.Document(io.BytesIO(source.data))
        body, styles = document.element.body, document.styles.element
        etree.strip_elements(body, *_COPIES, with_tail=False)
    except _DAMAGE as error:
        raise ReadError(
            f"{source.name} is not a whole Word document, or has a password; save it again as .docx"
        ) from error
    by_id = {style.get(qn("w:styleId")): style for style in styles.iterfind(qn("w:style"))}
    default = _Format().overridden(styles.find("w:docDefaults/w:rPrDefault", styles.nsmap))

    @cache
    def format_of(style_id: str, depth: int = 0) -> _Format:
        style = by_id.get(style_id)
        if style is None or depth > 20:  # a damaged file may base a style on itself
            return default
        name = _value(style, "w:name").lower()
        own = format_of(_value(style, "w:basedOn"), depth + 1).overridden(style)._replace(name=name)
        return own._replace(level=int(level[1]) - 1) if (level := _HEADING_STYLE.fullmatch(name)) else own

    paragraphs = (
        _paragraph(element, format_of(_value(element, "w:pPr/w:pStyle") or "Normal"))
        for element in body.iter(qn("w:p"))
    )
    return [each for each in paragraphs if each.text and not _NOT_TEXT.match(each.format.name)]


def _value(element: Element, path: str) -> str:
    found = element.find(path, element.nsmap)
    return "" if found is None else found.get(qn("w:val"), "")


def _number(element: Element | None, default: int) -> int:
    value = "" if element is None else element.get(qn("w:val"), "")
    return int(value) if value.isdecimal() and len(value) < 5 else default


def _paragraph(element: Element, style: _Format) -> _Paragraph:
    """A paragraph has the type of its longest run. Marks of footnotes and affiliations are left out."""
    text, longest, main_run = "", 0, None
    for run in element.iter(qn("w:r")):
        if next(run.iterancestors(qn("w:p"))) is not element:  # in a text box, which is a paragraph of its own
            continue
        piece = "".join(part.text or _CHARACTERS[str(part.tag)] for part in run.iterchildren(*_CHARACTERS))
        is_raised = _value(run, "w:rPr/w:vertAlign") == "superscript"
        if not (is_raised and _RAISED_MARK.fullmatch(piece) and re.search(r"[^\W\d]{2}\W*$", text[-8:])):
            text += piece
        if len(piece) > longest:
            longest, main_run = len(piece), run
    text = "\n".join(filter(None, map(str.strip, mend_characters(text).split("\n"))))
    is_in_table = next(element.iterancestors(qn("w:tbl")), None) is not None
    return _Paragraph(text, style.overridden(element).overridden(main_run), is_in_table)


def _may_precede_abstract(paragraph: _Paragraph) -> bool:
    label = ABSTRACT_LABEL.match(paragraph.text)
    is_label = (label and not label["unmarked"]) or KEYWORD_LABEL.match(paragraph.text)
    return not (is_label or parse_heading(paragraph.text[:_LONGEST_HEADING]).name)


def _title(front: Sequence[_Paragraph]) -> str:
    """The paragraph in the style for titles, or else the first in the largest type."""
    thesis = is_thesis(paragraph.text for paragraph in front)
    if not thesis:  # a heading further down may be larger than the title
        front = [*front[:1], *takewhile(lambda paragraph: not Block(paragraph.text).is_prose, front[1:])]
    candidates = [
        paragraph
        for paragraph in front
        if len(paragraph.text) < _LONGEST_TITLE
        and not (MASTHEAD.match(paragraph.text) or (thesis and is_thesis_formula(paragraph.text)))
    ]
    best = max(candidates, key=lambda each: (each.format.name == "title", each.format.size), default=None)
    return best.text if best else ""


def _blocks(paragraphs: Sequence[_Paragraph], title: str) -> Iterator[Block]:
    lengths: Counter[int] = Counter()
    for paragraph in paragraphs:
        lengths[paragraph.format.size] += len(paragraph.text)
    body_size = max(lengths, key=lengths.__getitem__, default=0) or 1
    top_level = min((paragraph.format.level for paragraph in paragraphs), default=_BODY_LEVEL)
    for text, style, _ in paragraphs:
        block = Block(text, size=round(style.size / body_size, 2))
        if text == title:  # APA style repeats it in place of "Introduction"
            yield block._replace(kind="heading")
        elif len(text) > _LONGEST_HEADING:
            yield block
        elif style.level < _BODY_LEVEL:
            yield block._replace(kind="heading" if style.level == top_level else "subheading")
        else:
            yield block._replace(kind="heading") if _looks_like_heading(text, style, body_size) else block


def _looks_like_heading(text: str, style: _Format, body_size: int) -> bool:
    """Many authors set their headings by hand."""
    stands_out = len(text) > 5 and (style.is_bold or style.size > body_size or text.isupper())
    return bool(parse_heading(text).name) or (stands_out and not text.endswith((".", ",", ":")))
