"""A document from a paper's blocks of text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from kw2rdf.document import Document, Translation
from kw2rdf.readers.fields import one_line
from kw2rdf.readers.papers.blocks import OTHER_LABEL, Block
from kw2rdf.readers.papers.front_matter.abstracts import (
    ABSTRACT_LABEL,
    Abstract,
    abstract_text,
    find_abstracts,
    mark_abstract_labels,
)
from kw2rdf.readers.papers.front_matter.authors import paper_authors, thesis_authors
from kw2rdf.readers.papers.front_matter.identifiers import find_identifiers, find_publication_year
from kw2rdf.readers.papers.front_matter.keywords import keywords_in, mark_keywords
from kw2rdf.readers.papers.front_matter.titles import is_thesis
from kw2rdf.readers.papers.front_matter.translations import other_title, with_versions
from kw2rdf.structure.cleanup import LineJoiner
from kw2rdf.structure.headings import REFERENCE_LIST
from kw2rdf.structure.roles import UnlabelledSection, assign_roles, closed_up

# How many characters into a paper its abstract and keywords may lie, and how far from its end a translation of them.
_FRONT_MATTER_LENGTH = 15_000
_THESIS_FRONT_MATTER_LENGTH = 60_000
_BACK_PAGE_LENGTH = 6_000
_TITLE_PAGE_BLOCKS = 40
_LONGEST_FORMULA = 600


def compose(title: str, blocks: list[Block], margins: Sequence[str], reader: str) -> Document:
    """`blocks` are all but the title, in reading order. `margins` are the lines taken off the first page."""
    joiner = LineJoiner("\n".join([title, *(block.text for block in blocks)]))
    title = one_line(closed_up(joiner.join(title))).removeprefix("Title: ")
    thesis = is_thesis([*margins, *(block.text for block in _title_page(blocks))])
    cut = _count_within(blocks, _THESIS_FRONT_MATTER_LENGTH if thesis else _FRONT_MATTER_LENGTH)
    front = mark_abstract_labels(mark_keywords(blocks[:cut]))
    abstracts = find_abstracts(front, title, is_thesis=thesis)
    rest, closing_versions = _split_back_page(blocks[cut:], title, joiner)
    in_abstracts = {index for abstract in abstracts for index in abstract.paragraphs}
    body_start = _body_start(front, max(in_abstracts, default=-1) + 1, thesis)
    notes = list(_notes(front, in_abstracts, body_start))
    versions = [*(_version(front, abstract, joiner) for abstract in abstracts), *closing_versions]
    byline = front[: min(in_abstracts, default=body_start)]
    second_title = other_title(byline, versions) if len(versions) > 1 else None
    byline = [block for block in byline if block is not second_title]
    find_authors = thesis_authors if thesis else paper_authors
    document = Document(
        sections=assign_roles(_sections(_mark_references([*front[body_start:], *rest]), joiner)),
        authors=find_authors(_title_page(byline) if thesis else byline, joiner.has_lower_case) if title else (),
        year=find_publication_year([*margins, *notes]),
        identifiers=find_identifiers(margins, title, notes),
        reader=reader,
    )
    titles = [title, *([one_line(joiner.join(second_title.text))] if second_title else [])]
    return with_versions(replace(document, title=title), titles, versions)


def _count_within(blocks: Sequence[Block], length: int) -> int:
    """How many blocks begin within so many characters."""
    starts = accumulate((len(block.text) for block in blocks[:-1]), initial=0)
    return min(len(blocks), sum(start < length for start in starts))


def _title_page(blocks: list[Block]) -> list[Block]:
    """What stands before the abstract on the first page, or on the first two, since one may be a cover."""

    def is_on_it(block: Block) -> bool:
        return block.page < 2 and len(block.text) < _LONGEST_FORMULA and not ABSTRACT_LABEL.match(block.text)

    return [block for block in takewhile(is_on_it, blocks[:_TITLE_PAGE_BLOCKS]) if block.kind != "keywords"]


def _version(blocks: list[Block], abstract: Abstract, joiner: LineJoiner) -> Translation:
    text = one_line(joiner.join(abstract_text([blocks[index] for index in abstract.paragraphs])))
    keywords = () if abstract.keywords is None else keywords_in(blocks[abstract.keywords].text, joiner)
    return Translation("", abstract=text, keywords=keywords)


def _split_back_page(blocks: list[Block], title: str, joiner: LineJoiner) -> tuple[list[Block], list[Translation]]:
    """Take off the abstracts that some papers print last. Only their keywords tell them from a closing summary."""
    cut = len(blocks) - _count_within(blocks[::-1], _BACK_PAGE_LENGTH)
    cut = max([cut, *(index for index in range(cut, len(blocks)) if blocks[index].opens_section)])
    back = mark_abstract_labels(mark_keywords(blocks[cut:]))
    abstracts = [
        abstract
        for abstract in find_abstracts(back, title, is_thesis=True)
        if abstract.paragraphs and abstract.keywords is not None
    ]
    if not abstracts:
        return blocks, []
    before = [block for block in back[: abstracts[0].paragraphs[0]] if block.kind != "abstract"]
    return [*blocks[:cut], *before], [_version(back, each, joiner) for each in abstracts]


def _mark_references(blocks: list[Block]) -> list[Block]:
    """Give a heading to a list of references that has none."""
    if any(block.is_named("references") for block in blocks):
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


def _body_start(front: list[Block], start: int, thesis: bool) -> int:
    """The first heading after the abstract, or prose that begins without one. Failing both, nothing is left out."""
    # Before a thesis's introduction stand its declarations, thanks and lists of figures.
    introductions = [index for index, block in enumerate(front[start:], start) if block.is_named("introduction")]
    if thesis and introductions:
        return introductions[0]
    has_sure_start = bool(introductions) and introductions[0] < start + 12
    follows_label = False
    for index, block in enumerate(front[start:], start):
        if block.is_named("references"):
            break
        label = OTHER_LABEL.match(block.text)
        if block.opens_section or (block.is_heading and start and not (label or has_sure_start)):
            return index
        if block.kind == "text" and block.is_prose and block.has_size(1) and not (label or follows_label):
            return index
        follows_label = bool(label) and len(block.text) < 40
    return start


def _notes(blocks: list[Block], abstract: set[int], body_start: int) -> Iterator[str]:
    """Where a paper speaks of itself: the rest of the front matter, and the first page's small print."""
    yield from (block.text for index, block in enumerate(blocks[:body_start]) if index not in abstract)
    for block in takewhile(lambda block: not (block.page or block.is_named("references")), blocks[body_start:]):
        if block.is_smaller(1):
            yield block.text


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
        if not block.is_smaller(smallest):
            goes_on = pieces and (pieces[-1].endswith("-") or block.text[0].islower())
            pieces += "\n" if goes_on else "\n\n", block.text
    return "".join(pieces)
