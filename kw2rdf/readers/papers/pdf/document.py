"""The built-in PDF reader, from bytes to a document."""

from contextlib import closing
from itertools import pairwise

import pypdfium2

from kw2rdf.document import Document
from kw2rdf.errors import LimitError, ReadError
from kw2rdf.readers.papers.compose import compose
from kw2rdf.readers.papers.front_matter.titles import is_thesis, is_thesis_formula
from kw2rdf.readers.papers.pdf.headings import blocks, find_title, title_text
from kw2rdf.readers.papers.pdf.layout import BodyType, Paragraph, body_type, paragraphs
from kw2rdf.readers.papers.pdf.lines import Line, read_lines
from kw2rdf.readers.papers.pdf.page_text import PageText
from kw2rdf.readers.source import Limits
from kw2rdf.structure.furniture import Page, furniture, is_reversed, letters_of
from kw2rdf.structure.roles import parse_heading

_EDGE_LINES = 3
_TITLE_PAGE_LINES = 40
_LONGEST_COVER = 2_500  # characters


def parse_pdf(data: bytes, name: str, limits: Limits) -> Document:
    pages, sideways = _pages(data, name, limits)
    if not pages:
        raise _needs_ocr(name, "no text layer")
    body = body_type(pages)
    texts = [_page_texts(lines, body) for lines in pages]
    if not is_thesis(texts[0].lines[:_TITLE_PAGE_LINES]) and is_reversed(texts):
        pages, sideways, texts = pages[::-1], sideways[::-1], texts[::-1]
    cover = []
    if _has_cover(pages, body):
        cover, pages, sideways, texts = ["\n".join(texts[0].lines)], pages[1:], sideways[1:], texts[1:]
    dropped = furniture(texts)
    dropped[0] -= _title_block(pages, body.style.size)
    laid_out = [
        paragraphs([line for index, line in enumerate(lines) if index not in indices], body, number)
        for number, (lines, indices) in enumerate(zip(pages, dropped, strict=True))
    ]
    _check_text_layer(laid_out, name)
    title = find_title(laid_out[0], body.style)
    is_article = title and not is_thesis(paragraph.text for paragraph in laid_out[0])
    masthead = [paragraph for paragraph in laid_out[0] if is_article and _is_masthead(paragraph, title[0])]
    laid_out[0] = [paragraph for paragraph in laid_out[0] if paragraph not in (*title, *masthead)]
    taken_off = "\n".join(pages[0][index].text for index in sorted(dropped[0]))
    margins = [*sideways[0], taken_off, *(paragraph.text for paragraph in masthead), *cover]
    rest = blocks([paragraph for page in laid_out for paragraph in page], body.style, title[0].top if title else 0)
    return compose(title_text(title), list(rest), margins, "pdf")


def _open(data: bytes, name: str, limits: Limits) -> pypdfium2.PdfDocument:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise ReadError(f"{name} is encrypted; save a copy without the password") from error
        raise ReadError(f"{name} is a damaged or truncated PDF; fetch it again") from error
    if len(pdf) > limits.pages:
        raise LimitError(f"{name} has {len(pdf):,} pages, past the limit of {limits.pages:,}; raise `Limits.pages`")
    return pdf


def _pages(data: bytes, name: str, limits: Limits) -> tuple[list[list[Line]], list[list[str]]]:
    """The lines and the sideways text of each page that has any lines."""
    pages: list[list[Line]] = []
    sideways: list[list[str]] = []
    length = 0
    with closing(_open(data, name, limits)) as pdf:
        for number in range(len(pdf)):
            try:
                with closing(pdf[number]) as page, closing(page.get_textpage()) as handle:
                    lines, aside = read_lines(PageText(handle.raw), is_first=not pages)
            except pypdfium2.PdfiumError as error:
                raise ReadError(f"{name} is a damaged PDF, at page {number + 1}; fetch it again") from error
            length += sum(len(line.text) for line in lines)
            limits.check_length(length, name)
            if lines:
                pages.append(lines)
                sideways.append(aside)
    return pages, sideways


def _check_text_layer(pages: list[list[Paragraph]], name: str) -> None:
    """A scan may still bear a stamp on each page, and a font without a character map gives symbols."""
    sample = " ".join(paragraph.text for page in list(filter(None, pages))[:3] for paragraph in page)[:3000]
    if not sample:
        raise _needs_ocr(name, "no text layer")
    if sum(map(str.isalpha, sample)) < 0.25 * len(sample):
        raise _needs_ocr(name, "fonts whose text cannot be extracted")


def _needs_ocr(name: str, cause: str) -> ReadError:
    return ReadError(f"{name} has {cause}; run OCR on it first")


def _has_cover(pages: list[list[Line]], body: BodyType) -> bool:
    """A repository's cover sheet cites the title that the next page has in large type."""
    if len(pages) < 2 or sum(len(line.text) for line in pages[0]) > _LONGEST_COVER:
        return False
    title = find_title(paragraphs(pages[1], body, 0), body.style)
    if not title or title[0].style.size < 1.15 * body.style.size or len(title_text(title).split()) < 4:
        return False
    text = title_text(title)
    is_title = not (is_thesis_formula(text) or parse_heading(text).number)  # a table of contents cites headings too
    return is_title and letters_of(text) in letters_of("".join(line.text for line in pages[0]))


def _is_masthead(paragraph: Paragraph, title: Paragraph) -> bool:
    """A journal's name in large type would pass for an author's."""
    return paragraph.bottom < title.top and paragraph.style.size > 0.9 * title.style.size


def _title_block(pages: list[list[Line]], body_size: float) -> set[int]:
    """The first page's lines that running heads may repeat: the large ones, and the first below the top margin."""
    margin = min((line.y for page in pages[1:3] for line in page), default=0) + 2 * body_size
    top = sorted(range(len(pages[0])), key=lambda index: pages[0][index].y)[:_EDGE_LINES]
    large = {index for index, line in enumerate(pages[0]) if line.style.size > 1.15 * body_size}
    return large | {index for index in top if pages[0][index].y > margin}


def _page_texts(lines: list[Line], body: BodyType) -> Page:
    heights = [line.y for line in lines]
    order = sorted(range(len(lines)), key=heights.__getitem__)
    edges = {*_edge(lines, order, body), *_edge(lines, order[::-1], body)}
    return Page([line.text for line in lines], sorted(edges))


def _edge(lines: list[Line], inwards: list[int], body: BodyType) -> list[int]:
    """The outermost lines, as far as a gap or their type sets them off from the running text."""
    outermost = inwards[:_EDGE_LINES]
    limit = 1.3 * body.leading * body.style.size
    steps = (abs(lines[outer].y - lines[inner].y) for outer, inner in pairwise(inwards[: _EDGE_LINES + 1]))
    before_gap = max((count for count, step in enumerate(steps, 1) if step > limit), default=0)
    return [
        index
        for rank, index in enumerate(outermost)
        if rank < before_gap or lines[index].style != body.style or len(lines[index].text) < 10
    ]
