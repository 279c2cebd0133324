"""The author's keyword lines among a paper's blocks."""

import re

from kw2rdf.readers.fields import split_keywords
from kw2rdf.readers.papers.blocks import Block
from kw2rdf.structure.cleanup import LineJoiner
from kw2rdf.structure.keyword_line import SEPARATOR, KeywordLine, keyword_lines

# The one shape in which a list needs no label, as in PNAS: "map retrieval | link analysis | atlases".
_UNLABELLED_KEYWORDS = re.compile(r"(?=(?:.*\|\s)?[a-z])(?:[^|.@:]{2,60}\s\|\s){2,9}[^|.@:]{2,60}", re.DOTALL)


def mark_keywords(blocks: list[Block]) -> list[Block]:
    """Make each keyword line a block of its own, without its label."""
    marked: list[Block] = []
    waiting = blocks[::-1]
    while waiting:
        block = waiting.pop()
        text, line = block.text, _first_keyword_line(block.text)
        while line and waiting and (gap := _gap_in_list(line, block._replace(text=text), waiting[-1])):
            longer = _first_keyword_line(text + gap + waiting[-1].text)
            if not longer or longer.keywords == line.keywords:
                break
            text, line = text + gap + waiting.pop().text, longer
        if line:
            pieces = (
                block._replace(text=text[: line.start].strip(), kind="text"),
                block._replace(text=line.keywords, kind="keywords"),
                block._replace(text=text[line.end :].strip(), kind="text"),
            )
            marked += (piece for piece in pieces if piece.text)
        else:
            is_list = not block.page and len(text) < 600 and _UNLABELLED_KEYWORDS.fullmatch(text)
            marked.append(block._replace(kind="keywords") if is_list else block)
    return marked


def _first_keyword_line(text: str) -> KeywordLine | None:
    return next(iter(keyword_lines(f"{text}\n")), None)


def _gap_in_list(line: KeywordLine, block: Block, following: Block) -> str:
    """What joins the following block to a keyword line that may go on there. Empty if it cannot."""
    if following.opens_section and following.text[0] in "1I":
        return ""
    ends_block = line.end >= len(block.text)
    if not line.keywords or (ends_block and line.keywords.endswith((",", ";", "·", "-"))):
        return "\n"
    return "\n\n" if ends_block and not following.is_heading and following.page == block.page else ""


def keywords_in(text: str, joiner: LineJoiner) -> tuple[str, ...]:
    text = text.removeprefix("[").removesuffix("]") if text.startswith("[") else text  # Markdown's metadata
    text = text.replace(" Á ", " · ")  # how the middle dot of Springer's fonts is often encoded
    if all(line.startswith(("- ", "* ")) for line in text.split("\n")):
        return split_keywords(*(line[2:] for line in text.split("\n")))
    text = text.removeprefix("- ")
    if SEPARATOR.search(text):
        return split_keywords(joiner.join(text))
    return split_keywords(*map(joiner.join, re.split(r"(?<!-)\n|\t|  |\. ", text)))
