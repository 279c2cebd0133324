"""A document from a paper's blocks of text, whether they come from a PDF or a text file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from typing import Literal, NamedTuple

from kw2rdf.document import Document
from kw2rdf.readers.fields import split_keywords
from kw2rdf.readers.papers.front_matter import find_authors, find_identifiers, find_publication_year
from kw2rdf.structure.cleanup import LineJoiner
from kw2rdf.structure.headings import REFERENCE_LIST
from kw2rdf.structure.keyword_line import SEPARATOR, KeywordLine, keyword_lines
from kw2rdf.structure.roles import UnlabelledSection, assign_roles, closed_up, parse_heading

ABSTRACT_LABEL = re.compile(
    r"^[#* ]*(?i:a ?r ?t ?i ?c ?l ?e\s+i ?n ?f ?o\s+)?(?:(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|a b s t r a c t|abstract$)"
    r"(?:\**\s*(?:[.:—–]+|-+(?![a-z])|$)[*\s]*|(?P<unmarked>\**\s+)(?=[A-Z]))"
    r"|(?:Summary|SUMMARY|Résumé|Resumen|Resumo|Zusammenfassung|Kurzfassung)(?: ?[.:—–]\s*|$))",
    re.MULTILINE,
)
_OTHER_LABEL = re.compile(
    r"ccs concepts|categories and subject|general terms|acm (?:reference|classification)|subjects? (?-i:[A-Z])"
    r"|a ?r ?t ?i ?c ?l ?e\s+(?:i ?n ?f ?o|history)|(?:highlights|contents)$"
    r"|(?:\d{4} )?(?:mathematics subject|(?:ams|msc|jel|pacs)\b)"
    r"|citation:|(?:how )?to cite|received\b|corresponding author|(?:p?vldb )?reference format",
    re.IGNORECASE,
)
_PART_OF_ABSTRACT = re.compile(
    r"(?:background|context|objectives?|aims?|purpose|motivation|design|methods?|methodology|results|findings"
    r"|(?:discussion|conclusion)s?)\W*",
    re.IGNORECASE,
)
# The one shape in which a list needs no label, as in PNAS: "map retrieval | link analysis | atlases".
_UNLABELLED_KEYWORDS = re.compile(r"(?=(?:.*\|\s)?[a-z])(?:[^|.@]{2,60}\s\|\s){2,9}[^|.@]{2,60}", re.DOTALL)
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{2}\.) ?[\d∗†*]$")
_FRONT_MATTER_LENGTH = 15_000  # how far into a paper its abstract and keywords may lie
_LONGEST_ABSTRACT = 5_000
_SIZE_TOLERANCE = 0.07


class Block(NamedTuple):
    """A paragraph or a heading, with its line breaks."""

    text: str
    kind: Literal["text", "heading", "subheading", "keywords"] = "text"
    size: float = 1  # of its type, relative to that of the running text
    page: int = 0

    @property
    def is_heading(self) -> bool:
        return self.kind in ("heading", "subheading")

    @property
    def is_prose(self) -> bool:
        """Whether it is made of sentences, unlike names and addresses."""
        words = self.text[:1000].split()
        return len(words) >= 15 and sum(word.islower() for word in words) > 0.5 * len(words) and "." in self.text

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < _SIZE_TOLERANCE


def compose(title: str, blocks: list[Block], margins: Sequence[str], reader: str) -> Document:
    """`blocks` are all but the title, in reading order. `margins` are the lines taken off the first page."""
    joiner = LineJoiner("\n".join([title, *(block.text for block in blocks)]))
    blocks = _mark_references(_mark_keywords(blocks))
    blocks, label = _split_at_abstract_label(blocks)
    abstract = _abstract(blocks, label)
    body_start = _body_start(blocks, abstract[-1] + 1 if abstract else 0)
    notes = list(_notes(blocks, abstract, body_start))
    keywords = next((block.text for block in blocks if block.kind == "keywords"), "")
    return Document(
        title=" ".join(closed_up(joiner.join(title)).split()),
        abstract=" ".join(joiner.join(_abstract_text([blocks[index] for index in abstract])).split()),
        sections=assign_roles(_sections(blocks[body_start:], joiner)),
        keywords=_keywords(keywords, joiner),
        authors=_authors(blocks[: abstract[0] if abstract else body_start]) if title else (),
        year=find_publication_year([*margins, *notes]),
        identifiers=find_identifiers(margins, title, notes),
        reader=reader,
    )


def _front_length(blocks: list[Block]) -> int:
    """How many blocks may be front matter."""
    starts = accumulate((len(block.text) for block in blocks[:-1]), initial=0)
    return min(len(blocks), sum(start < _FRONT_MATTER_LENGTH for start in starts))


def _mark_keywords(blocks: list[Block]) -> list[Block]:
    """Make each keyword line of the front matter a block of its own, without its label."""
    marked: list[Block] = []
    unsearched = len(blocks) - _front_length(blocks)
    waiting = blocks[::-1]
    while len(waiting) > unsearched:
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
            is_list = len(text) < 600 and _UNLABELLED_KEYWORDS.fullmatch(text)
            marked.append(block._replace(kind="keywords") if is_list else block)
    return marked + waiting[::-1]


def _mark_references(blocks: list[Block]) -> list[Block]:
    """Give a heading to a list of references that has none."""
    if any(map(_opens_references, blocks)):
        return blocks
    for index, block in enumerate(blocks):
        start = f"\n{block.text}".find("\n[1] ")
        if start < 0:
            continue
        works = block._replace(text=block.text[start:])
        if REFERENCE_LIST.match("".join(f"\n{entry.text}" for entry in (works, *blocks[index + 1 : index + 4]))):
            before = [block._replace(text=block.text[: start - 1])] if start else []
            heading = block._replace(text="References", kind="heading")
            return [*blocks[:index], *before, heading, works, *blocks[index + 1 :]]
    return blocks


def _first_keyword_line(text: str) -> KeywordLine | None:
    return next(iter(keyword_lines(f"{text}\n")), None)


def _gap_in_list(line: KeywordLine, block: Block, following: Block) -> str:
    """What joins the following block to a keyword line that may go on there. Empty if it cannot."""
    ends_block = line.end >= len(block.text)
    if not line.keywords or (ends_block and line.keywords.endswith((",", ";", "·", "-"))):
        return "\n"
    return "\n\n" if ends_block and not following.is_heading and following.page == block.page else ""


def _keywords(text: str, joiner: LineJoiner) -> tuple[str, ...]:
    text = text.removeprefix("[").removesuffix("]") if text.startswith("[") else text  # Markdown's metadata
    text = text.replace(" Á ", " · ")  # how the middle dot of Springer's fonts is often encoded
    if all(line.startswith(("- ", "* ")) for line in text.split("\n")):
        return split_keywords(*(line[2:] for line in text.split("\n")))
    text = text.removeprefix("- ")
    if SEPARATOR.search(text):
        return split_keywords(joiner.join(text))
    return split_keywords(*map(joiner.join, re.split(r"(?<!-)\n|\t|  |\. ", text)))


def _split_at_abstract_label(blocks: list[Block]) -> tuple[list[Block], int | None]:
    """The blocks without the abstract's label, and the index of the block that followed it."""
    for index, block in enumerate(blocks[: _front_length(blocks)]):
        heading = parse_heading(block.text) if block.is_heading else None
        if heading and (heading.name == "introduction" or (heading.name and heading.number)):
            break
        label = ABSTRACT_LABEL.search(block.text)
        # Without punctuation it may also begin a phrase, as in "Abstract Data Types".
        if label and (not label["unmarked"] or (block.is_prose and not label.start())):
            before, after = (
                [block._replace(text=text.strip(), kind="text")] if text.strip() else []
                for text in (block.text[: label.start()], block.text[label.end() :])
            )
            return [*blocks[:index], *before, *after, *blocks[index + 1 :]], index + len(before)
    return blocks, None


def _abstract(blocks: list[Block], label: int | None) -> list[int]:
    """The indices of the abstract's blocks. Without a label it is the first prose before the first section."""
    start = _abstract_start(blocks, label)
    if start is None:
        return []
    is_structured = bool(_PART_OF_ABSTRACT.fullmatch(blocks[start].text))
    size = blocks[min(start + is_structured, len(blocks) - 1)].size
    indices: list[int] = []
    parts: set[str] = set()
    for index, block in enumerate(blocks[start:], start):
        if is_structured and _PART_OF_ABSTRACT.fullmatch(block.text) and block.text.lower() not in parts:
            parts.add(block.text.lower())
            indices.append(index)
        elif index > start and (block.kind != "text" or _OTHER_LABEL.match(block.text)):
            break
        elif block.has_size(size) and not ("@" in block.text and len(block.text) < 150):
            indices.append(index)
        elif block.has_size(1) and block.is_prose:
            break
    if sum(len(blocks[index].text) for index in indices) <= _LONGEST_ABSTRACT:
        return indices
    return [start] if len(blocks[start].text) <= _LONGEST_ABSTRACT else []  # no heading ends it


def _abstract_start(blocks: list[Block], label: int | None) -> int | None:
    for index in range(label or 0, _front_length(blocks)):
        block = blocks[index]
        if label is not None and _PART_OF_ABSTRACT.fullmatch(block.text):
            return index
        if _opens_section(block):
            break
        is_text = block.kind == "text" and not _OTHER_LABEL.match(block.text)
        if is_text and (block.is_prose or (index == label and len(block.text.split()) > 2)):
            return index
    return None


def _abstract_text(blocks: list[Block]) -> str:
    texts = (f"{b.text.rstrip(':.')}:" if _PART_OF_ABSTRACT.fullmatch(b.text) else b.text for b in blocks)
    return _FOOTNOTE_MARK.sub("", "\n".join(texts))


def _opens_section(block: Block) -> bool:
    """Whether a block is surely a section's heading, and not a name or a label in large type."""
    heading = parse_heading(block.text) if block.is_heading else None
    return bool(heading and (heading.number in ("1", "I") or heading.name not in (None, "abstract", "statement")))


def _opens_references(block: Block) -> bool:
    return block.is_heading and parse_heading(block.text).name == "references"


def _body_start(blocks: list[Block], start: int) -> int:
    """The first heading after the abstract, or prose that begins without one. Failing both, nothing is left out."""
    follows_label = False
    near = (parse_heading(block.text) for block in blocks[start : start + 12] if block.is_heading)
    has_sure_start = any(heading.name == "introduction" for heading in near)
    for index, block in enumerate(blocks[start : _front_length(blocks)], start):
        if _opens_references(block):
            break
        label = _OTHER_LABEL.match(block.text)
        if _opens_section(block) or (block.is_heading and start and not (label or has_sure_start)):
            return index
        if block.kind == "text" and block.is_prose and block.has_size(1) and not (label or follows_label):
            return index
        follows_label = bool(label) and len(block.text) < 40
    return start


def _notes(blocks: list[Block], abstract: list[int], body_start: int) -> Iterator[str]:
    """Where a paper speaks of itself: the rest of the front matter, and the first page's small print."""
    yield from (block.text for index, block in enumerate(blocks[:body_start]) if index not in abstract)
    for block in takewhile(lambda block: not (block.page or _opens_references(block)), blocks[body_start:]):
        if block.size < 1 and not block.has_size(1):
            yield block.text


def _authors(blocks: list[Block]) -> tuple[str, ...]:
    """Names are set in one size, and an address follows them in its block."""
    named = [
        (block, names)
        for block in blocks
        if block.kind != "keywords"
        and (names := find_authors(takewhile(lambda line: find_authors([line]), block.text.split("\n"))))
    ]
    size = max((block.size for block, _ in named), default=0)
    return tuple(dict.fromkeys(name for block, names in named if block.has_size(size) for name in names))


def _sections(blocks: list[Block], joiner: LineJoiner) -> Iterator[UnlabelledSection]:
    starts = [index for index, block in enumerate(blocks) if block.is_heading or not index]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        first = blocks[start]
        heading = joiner.join(first.text) if first.is_heading else ""
        text = joiner.join(_running_text([block for block in blocks[start:end] if block.kind == "text"]))
        if (heading or text) and heading.lower() not in ("contents", "table of contents", "index"):
            yield UnlabelledSection(heading, text, nested=first.kind == "subheading")


def _running_text(blocks: list[Block]) -> str:
    """A section's text without its footnotes and tables, which are set smaller than the rest of it."""
    lengths: Counter[float] = Counter()
    for block in blocks:
        lengths[block.size] += len(block.text)
    is_small_throughout = not any(block.has_size(1) and len(block.text) > 100 for block in blocks)
    smallest = min(1, max(lengths, key=lengths.__getitem__, default=1)) if is_small_throughout else 1
    pieces: list[str] = []
    for block in blocks:
        if block.size > smallest - _SIZE_TOLERANCE:
            goes_on = pieces and (pieces[-1].endswith("-") or block.text[0].islower())
            pieces += "\n" if goes_on else "\n\n", block.text
    return "".join(pieces)
