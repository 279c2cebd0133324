"""Plain text and Markdown, also as converters make them from printed pages."""

import re
from collections.abc import Iterator
from itertools import takewhile

from kw2rdf.document import Document
from kw2rdf.readers.papers.blocks import Block
from kw2rdf.readers.papers.compose import compose
from kw2rdf.readers.papers.front_matter.abstracts import ABSTRACT_LABEL
from kw2rdf.readers.papers.front_matter.titles import MASTHEAD, UNFINISHED_TITLE, is_thesis, is_thesis_formula
from kw2rdf.readers.source import ReadOptions, Source
from kw2rdf.structure.cleanup import mend_characters
from kw2rdf.structure.furniture import Page, furniture, is_reversed, unpaged_furniture
from kw2rdf.structure.headings import find_headings, nesting
from kw2rdf.structure.keyword_line import KEYWORD_LABEL, keyword_lines
from kw2rdf.structure.roles import closed_up, parse_heading

_TITLE_MARKUP = re.compile(r"^#+ +|\n[=-]{3,}$| +#+$|^\*\*|\*\*$")
_METADATA_BLOCK = re.compile(r"---\n(?=\w+:)((?:.*\n){1,60}?)---\n")
_METADATA_TITLE = re.compile(r"""^title: *(["']?)(.+)\1$""", re.MULTILINE)
_LONGEST_TITLE = 300
_EDGE_LINES = 2
_MASTHEAD_LINES = 20


def read_text(source: Source, options: ReadOptions) -> Iterator[Document]:
    text = source.text(options.encoding)
    options.limits.check_length(len(text), source.name)
    text, margins = _without_furniture(mend_characters(text))
    masthead, text = _split_masthead(text)
    title, text = _split_title(text)
    yield compose(title, list(_blocks(text)), [*margins, *masthead], "text")


def _without_furniture(text: str) -> tuple[str, list[str]]:
    """The text as one run of lines, and the lines taken off its first page."""
    pages = [_page(page) for page in text.split("\f") if page.strip()]
    if len(pages) == 1:
        lines = pages[0].lines
        dropped = [furniture([Page(lines, [])])[0] | unpaged_furniture(lines)]
    else:
        pages = pages[::-1] if is_reversed(pages) else pages
        dropped = furniture(pages)
    if not pages:
        return "", []
    if not any(map(str.isdigit, pages[0].lines[0])) and dropped[0] != set(range(len(pages[0].lines))):
        dropped[0].discard(0)  # the title, which the running heads repeat
    kept = (
        "\n".join(line for index, line in enumerate(page.lines) if index not in indices).strip()
        for page, indices in zip(pages, dropped, strict=True)
    )
    return "\n".join(kept).strip(), [pages[0].lines[index] for index in sorted(dropped[0]) if index < 100]


def _page(text: str) -> Page:
    lines = [line.strip() for line in text.strip().split("\n")]
    filled = [index for index, line in enumerate(lines) if line]
    return Page(lines, [*filled[:_EDGE_LINES], *filled[-_EDGE_LINES:]])


def _split_masthead(text: str) -> tuple[list[str], str]:
    """The lines about the journal or the university that stand above the title, and the rest."""
    *lines, rest = text.split("\n", _MASTHEAD_LINES)
    thesis = is_thesis(lines)

    def is_masthead(line: str) -> bool:
        return not line or (len(line) < 150 and bool(MASTHEAD.match(line) or (thesis and is_thesis_formula(line))))

    masthead = list(takewhile(is_masthead, lines))
    return masthead, "\n".join([*lines[len(masthead) :], rest])


def _split_title(text: str) -> tuple[str, str]:
    """The title, if the text begins with one, and the rest."""
    if (metadata := _METADATA_BLOCK.match(text)) and (stated := _METADATA_TITLE.search(metadata[1])):
        return stated[2], metadata[1].replace(stated[0], "") + "\n" + text[metadata.end() :]
    lines = text[: 4 * _LONGEST_TITLE].split("\n")
    count = 1
    while count < len(lines) and _continues_title(lines[count - 1], lines[count]):
        count += 1
    written = "\n".join(lines[:count])
    title, rest = _TITLE_MARKUP.sub("", written), text[len(written) :]
    label = ABSTRACT_LABEL.match(title)
    is_label = (label and not label["unmarked"]) or KEYWORD_LABEL.match(title)
    is_sentences = re.search(r"[a-z]{3}\. [A-Z]", title) and title.endswith(".")
    if not title or len(title) > _LONGEST_TITLE or (rest and parse_heading(title).name) or is_label or is_sentences:
        return "", text
    return title, rest


def _continues_title(previous: str, line: str) -> bool:
    if not line or parse_heading(line).name or KEYWORD_LABEL.match(line):
        return False
    return line[0].islower() or line.startswith(("===", "---")) or bool(UNFINISHED_TITLE.search(previous))


def _blocks(text: str) -> Iterator[Block]:
    headings = find_headings(text, keyword_lines(text))
    position = 0
    for heading, is_nested in zip(headings, nesting(headings), strict=True):
        yield from _paragraphs(text[position : heading.start])
        yield Block(closed_up(heading.text), "subheading" if is_nested else "heading")
        position = heading.end
    yield from _paragraphs(text[position:])


def _paragraphs(text: str) -> Iterator[Block]:
    """Without those that hold no letter, such as a section's number that has come loose."""
    return (Block(paragraph.strip()) for paragraph in text.split("\n\n") if any(map(str.isalpha, paragraph)))
