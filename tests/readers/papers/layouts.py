"""One invented paper, set in the ways that publishers, word processors and printers set theirs."""

import io
import textwrap
from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

TITLE = "Ranking Maps by the Company They Keep"
AUTHORS = ("Ada Example", "Bruno Invented")
ABSTRACT = (
    "We rank the maps of an atlas by the maps that readers open next. The method needs no description of a map, "
    "and it is fast enough for a national collection. Readers of a simulated library preferred its results."
)
KEYWORDS = ("map retrieval", "link analysis", "usage logs", "digital atlases")
RUNNING_HEAD = "Annals of Imaginary Cartography"
NOTICE = [
    "Permission to make digital or hard copies of",
    "this work is granted without fee provided that",
    "copies are not distributed for profit.",
]


def _text(topic):
    sentence = "The {} of the atlas is described in the {} sentence, which only fills the line with words."
    ordinals = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
    adverbs = ("very", "equally", "oddly")
    return " ".join(sentence.format(f"{topic} {adverb}", ordinal) for adverb in adverbs for ordinal in ordinals)


SECTIONS = {"Introduction": _text("purpose"), "Our Method": _text("ranking"), "Where This Leads": _text("future")}
BACK_MATTER = {
    "Acknowledgements": "We thank the Fictional Foundation for its generosity.",
    "References": "[1] A. Nobody. Tulip breeding by moonlight. Invented Results, 2019.",
}


@dataclass
class Layout:
    columns: int = 2
    drawing: str = "by column"  # or "by row", "right first", "bottom up"
    numbers: tuple[str, ...] = ("1 ", "2 ", "3 ")
    heading_type: tuple[str, int] = ("Times-Bold", 12)
    capitals: bool = False
    leading: int = 12
    abstract_label: str = "Abstract. "
    keyword_line: str = "Keywords: " + ", ".join(KEYWORDS)
    last_page_first: bool = False
    page_numbers: bool = True
    sideways: bool = False
    unit_font: bool = False  # the size is in the text matrix
    line_numbers: bool = False
    watermark: bool = False
    contents: bool = False
    cover: bool = False


def typeset(layout):
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(800, 800), invariant=True)
    pages = _pages(layout)
    if layout.cover:
        _draw(canvas, layout, _listing("Nowhere Research Online", ["Please cite this paper as:", f"{TITLE} (2019)"]))
    if layout.contents:
        entries = [f"{heading} {'. ' * 20}{page}" for page, heading in enumerate([*SECTIONS, *BACK_MATTER], 1)]
        pages.insert(1, _listing("Contents", entries))
        pages.append(_listing("Index", [f"{letter}ulip, 1, 3" for letter in "bcdfghjklmn"]))
    for number, lines in list(enumerate(pages, 1))[:: -1 if layout.last_page_first else 1]:
        margins = [(60, 770, "Times-Italic", 8, RUNNING_HEAD)]
        margins += [(280, 30, "Times-Roman", 9, str(number + 40))] if layout.page_numbers else []
        _draw(canvas, layout, margins + _in_drawing_order(lines, layout.drawing))
    canvas.save()
    return file.getvalue()


def _listing(heading, entries):
    lines = [(60, 710 - 14 * row, "Times-Roman", 10, entry) for row, entry in enumerate(entries)]
    return [(60, 735, "Times-Bold", 12, heading), *lines]


def _pages(layout):
    lines = [(130, 730, "Times-Bold", 17, TITLE), (200, 705, "Times-Roman", 11, " and ".join(AUTHORS))]
    y = 680
    for text in (layout.abstract_label + ABSTRACT, layout.keyword_line):
        for line in [line for row in text.split("\n") for line in textwrap.wrap(row, 105)]:
            lines.append((90, y, "Times-Roman", 9, line))
            y -= 11
        y -= 10
    lines += [(60, 85 - 8 * row, "Times-Roman", 7, line) for row, line in enumerate(NOTICE)]
    pages, top, column = [lines], y - 10, 0
    y = top
    for row, (font, size, text, space) in enumerate(_flow(layout), 1):
        y -= space
        if y < 110:
            column = (column + 1) % layout.columns
            if not column:
                pages.append([])
                top = 740
            y = top
        if layout.line_numbers:
            pages[-1].append((35, y, "Helvetica", 6, str(row)))
        pages[-1].append((60 + 240 * column, y, font, size, text))
    return pages


def _flow(layout):
    headings = [number + heading for number, heading in zip(layout.numbers, SECTIONS, strict=True)]
    for heading, text in zip([*headings, *BACK_MATTER], [*SECTIONS.values(), *BACK_MATTER.values()], strict=True):
        yield *layout.heading_type, heading.upper() if layout.capitals else heading, layout.leading + 12
        for line in textwrap.wrap(text, 52 if layout.columns == 2 else 110):
            yield "Times-Roman", 10, line, layout.leading


def _in_drawing_order(lines, drawing):
    keys = {
        "by column": lambda line: 0,
        "by row": lambda line: (-line[1], line[0]),
        "right first": lambda line: line[0] < 300,
        "bottom up": lambda line: line[1],
    }
    return sorted(lines, key=keys[drawing])


def _draw(canvas, layout, lines):
    if layout.watermark:
        canvas.saveState()
        canvas.rotate(45)
        canvas.setFont("Helvetica", 50)
        canvas.drawString(300, 0, "Draft for review only")
        canvas.restoreState()
    if layout.sideways:
        canvas.translate(800, 0)
        canvas.rotate(90)
    for x, y, font, size, line in lines:
        text = canvas.beginText()
        scale = size if layout.unit_font else 1
        text.setFont(font, size / scale)
        text.setTextTransform(scale, 0, 0, scale, x, y)
        text.textOut(line)
        canvas.drawText(text)
    canvas.showPage()
