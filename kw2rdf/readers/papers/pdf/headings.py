"""Telling the title and the headings from the other paragraphs, by their type."""

import re
from collections.abc import Iterator, Sequence

from kw2rdf.readers.papers.blocks import Block
from kw2rdf.readers.papers.front_matter.titles import MASTHEAD, UNFINISHED_TITLE, is_thesis, is_thesis_formula
from kw2rdf.readers.papers.pdf.layout import Paragraph
from kw2rdf.readers.papers.pdf.page_text import Style
from kw2rdf.structure.roles import closed_up, parse_heading

_UNDER_MASTHEAD = re.compile(r"journal homepage|www\.elsevier", re.IGNORECASE)
_CAPTION = re.compile(
    r"(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Algorithm|Listing) ?[A-Z]?[\dIVX]+(?:\.\d+)?"
    r"(?:[.:|](?!\d)|\s+[A-Z|]|$)"
)
_STATEMENT = re.compile(r"(?:Theorem|Lemma|Proof|Corollary|Proposition|Definition|Example|Remark|Step|Case)\b ?[\d.]")
_RUN_IN = re.compile(r"((?:[\dIVX]{1,4}\.? )?[A-Z][A-Za-z ]{5,40}?)(?:[.:]\s+|(?<=ments) |(?<=ment) )(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]{3}")
_TITLE_MARK = re.compile(r"\s*[∗†‡⋆✩☆]+$|(?<=[a-z]{2}) ?\*+$|\n(?i:by)$")
_PAPER_NUMBER = re.compile(r"\S*\d{3}\S*")
_LONGEST_COVER = 600  # characters
_MAIN_NAMES = ("introduction", "conclusion", "references", "acknowledgements")


def find_title(paragraphs: Sequence[Paragraph], body: Style) -> list[Paragraph]:
    """The first page's paragraphs that make the title: the largest type that names no journal or university."""
    texts = [paragraph.text for paragraph in paragraphs]
    is_cover = sum(map(len, texts)) < _LONGEST_COVER or is_thesis(texts)
    ordered = sorted(paragraphs, key=lambda paragraph: paragraph.top)
    candidates = [
        paragraph
        for paragraph, below in zip(ordered, [*ordered[1:], None], strict=False)
        if _WORD.search(paragraph.text)
        and len(paragraph.text) < 350
        and not (MASTHEAD.match(paragraph.text) or _PAPER_NUMBER.fullmatch(paragraph.text))
        and not (is_cover and is_thesis_formula(paragraph.text))
        and not (below and _UNDER_MASTHEAD.match(below.text))
        and not _is_section_heading(paragraph.text)
    ]
    if not candidates:
        return []
    # Where a thesis has one size throughout, capitals after the author's name are those of a place or a degree.
    by = next((paragraph.top for paragraph in ordered if paragraph.text.lower().partition("\n")[0] == "by"), None)
    above = [paragraph for paragraph in candidates if by is not None and paragraph.top < by]
    if above and max(each.style.size for each in above) >= max(each.style.size for each in candidates):
        candidates = above
    title = [max(candidates, key=lambda paragraph: _title_weight(paragraph, body))]
    for paragraph in candidates:  # widely spaced lines are paragraphs of their own
        if _continues_title(title[-1], paragraph):
            title.append(paragraph)
    for paragraph in reversed(candidates):
        if _continues_title(paragraph, title[0]) and paragraph.style.size == title[0].style.size:
            title.insert(0, paragraph)
    return title


def title_text(title: Sequence[Paragraph]) -> str:
    return _TITLE_MARK.sub("", "\n".join(paragraph.text for paragraph in title))


def _is_section_heading(text: str) -> bool:
    heading = parse_heading(text)
    return bool(heading.name) or (bool(re.match(r"[123]\s|\d\.", text)) and len(heading.words.split()) < 4)


def _title_weight(paragraph: Paragraph, body: Style) -> float:
    """A logo is large too, but short. Where all type has one size, bold or capitals mark the title."""
    words = len(paragraph.text.split())
    size = paragraph.style.size * (1.12 if paragraph.style.is_bold or paragraph.text.isupper() else 1)
    if words > 2:
        return size
    return min(size, max(1.2 * body.size, 0.75 * size if words == 2 else 0))


def _continues_title(above: Paragraph, below: Paragraph) -> bool:
    same_type = above.style[:2] == below.style[:2] and above.text.isupper() == below.text.isupper()
    step = (below.top - above.bottom) / above.style.size
    if UNFINISHED_TITLE.search(above.text) and below.style.size > 0.7 * above.style.size:
        return 0 < step < 2.6
    is_last_word = above.style.size == below.style.size and below.text.isalpha()  # a name would have two
    return (same_type or is_last_word) and 0 < step < 1.9 and below.text.count(",") < 2


def blocks(paragraphs: Sequence[Paragraph], body: Style, title_top: float) -> Iterator[Block]:
    """The headings and the text, without captions, formulas and the cells of tables."""
    paragraphs = [paragraph for paragraph in paragraphs if _is_text(paragraph)]
    headings = _headings(paragraphs, body)
    top = _top_heading([paragraphs[index] for index in headings], list(headings.values()))
    for index, paragraph in enumerate(paragraphs):
        size = round(paragraph.style.size / body.size, 2)
        block = Block(paragraph.text, "text", size, paragraph.page, paragraph.top - title_top, paragraph.left)
        if index in headings:
            is_nested = top is not None and _ranks_below(paragraph, top)
            # On the first page a line break may end a name.
            text = headings[index] if paragraph.page or parse_heading(headings[index]).name else paragraph.text
            yield block._replace(text=text, kind="subheading" if is_nested else "heading")
        elif (run_in := _RUN_IN.match(paragraph.text)) and _may_run_in(run_in[1], paragraph.page):
            yield block._replace(text=run_in[1], kind="heading")
            yield block._replace(text=paragraph.text[run_in.end() :])
        else:
            yield block


def _is_text(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if _CAPTION.match(text):
        return False
    if len(text) > 300 or not paragraph.page:
        return True
    has_words = _WORD.search(text) or parse_heading(text).name
    return bool(has_words) and sum(map(str.isalpha, text)) > 0.45 * len(text)


def _may_run_in(words: str, page: int) -> bool:
    heading = parse_heading(words)
    return bool(heading.name and heading.number) or (page > 0 and heading.name in ("acknowledgements", "statement"))


def _heading_words(text: str) -> str:
    """The text on one line. A break after a hyphen stays, for `LineJoiner` to judge."""
    return closed_up("-\n".join(piece.replace("\n", " ") for piece in text.split("-\n")))


def _headings(paragraphs: Sequence[Paragraph], body: Style) -> dict[int, str]:
    """The headings' texts by index. Found from the end, as a heading must lead to running text."""
    short = {
        index: _heading_words(paragraph.text)
        for index, paragraph in enumerate(paragraphs)
        if len(paragraph.lines) <= 3 and len(paragraph.text) <= 150
    }
    prominent = _prominent_styles([(paragraphs[index].style, text) for index, text in short.items()], body)
    headings: dict[int, str] = {}
    leads_to_text = False
    for index, paragraph in reversed(list(enumerate(paragraphs))):
        style = paragraph.style
        if index in short and _is_heading(short[index], style, body, style in prominent, leads_to_text):
            headings[index] = short[index]
        else:
            leads_to_text = style.size > 0.85 * body.size and len(paragraph.lines[0].text) > 30
    return headings


def _prominent_styles(short: Sequence[tuple[Style, str]], body: Style) -> set[Style]:
    """Larger or bold type, and, as a font's name need not tell its weight, any other that a usual heading has."""
    return {
        style
        for style, text in short
        if style.size > 1.07 * body.size
        or (style.is_bold and not body.is_bold)
        or (style.font != body.font and parse_heading(text).name)
    }


def _is_heading(text: str, style: Style, body: Style, is_prominent: bool, leads_to_text: bool) -> bool:
    heading = parse_heading(text)
    stands_out = is_prominent or (heading.words.isupper() and len(heading.words) > 3)
    is_sentence = text.endswith(".")
    needs_no_capital = stands_out and (heading.number or heading.name in _MAIN_NAMES)
    if not (heading.words[:1].isupper() or (needs_no_capital and heading.words[:1].isalnum())):
        return False
    if heading.name in _MAIN_NAMES and heading.words.lower() != "reference":
        return (stands_out or not is_sentence) and style.size > 0.75 * body.size
    if style.size < 0.88 * body.size or _STATEMENT.match(text) or text.endswith((",", ";")) or "=" in text:
        return False
    if heading.name:
        return stands_out or (leads_to_text and (bool(heading.number) or not is_sentence))
    if heading.number and stands_out:
        return leads_to_text or not is_sentence
    if not leads_to_text or is_sentence or text.endswith(":"):
        return False
    if heading.number:
        return style.font != body.font or len(text) < 50
    return stands_out and style.size > 0.95 * body.size


def _top_heading(paragraphs: Sequence[Paragraph], texts: Sequence[str]) -> Paragraph | None:
    """A heading that shows how the top level is set."""
    names = [parse_heading(text).name for text in texts]
    for wanted in (("introduction",), ("body", "methods", "discussion", "conclusion"), ("references",)):
        if named := [paragraph for paragraph, name in zip(paragraphs, names, strict=True) if name in wanted]:
            return max(named, key=lambda paragraph: paragraph.style.size)
    return None


def _ranks_below(paragraph: Paragraph, top: Paragraph) -> bool:
    if abs(paragraph.style.size - top.style.size) > 0.3:
        return paragraph.style.size < top.style.size
    return paragraph.style.font != top.style.font or (top.text.isupper() and not paragraph.text.isupper())
