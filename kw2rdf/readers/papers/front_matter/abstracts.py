"""A paper's abstracts, each with its keyword line. There may be one for each of several languages."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from kw2rdf.readers.papers.blocks import OTHER_LABEL, Block
from kw2rdf.structure.furniture import letters_of
from kw2rdf.structure.roles import parse_heading

ABSTRACT_LABEL = re.compile(
    r"^[#* ]*(?i:a ?r ?t ?i ?c ?l ?e\s+i ?n ?f ?o\s+)?(?:(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|a b s t r a c t|abstract$)"
    r"(?:\**\s*(?:[.:—–]+|-+(?![a-z])|$)[*\s]*|(?P<unmarked>\**\s+)(?=[A-Z]))"
    r"|(?=[A-ZÀ-ÞА-Я])(?i:summary|r ?[ée] ?s ?u ?m ?[ée]|r ?e ?s ?u ?m(?: ?e ?n| ?o)?|zusammenfassung|kurzfassung"
    r"|riassunto|samenvatting|sammanfattning|tiivistelmä|streszczenie|abstrakt?|özet|аннотация)"
    r"(?:\s?[.:—–]\s*|$))",
    re.MULTILINE,
)
_PART_OF_ABSTRACT = re.compile(
    r"(?:background|context|objectives?|aims?|purpose|motivation|design|(?:materials? and )?methods?|methodology"
    r"|results|findings|(?:discussion|conclusion)s?)\W*",
    re.IGNORECASE,
)
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{2}\.) ?[\d∗†*]$")
_LONGEST_ABSTRACT = 5_000  # characters
_LONGEST_GAP = 2_000
_LONGEST_CITATION = 400
_CITATION_END = re.compile(r"\b(?:19|20)\d\d\.?$")


class Abstract(NamedTuple):
    """Indices of blocks."""

    paragraphs: list[int]
    keywords: int | None


def mark_abstract_labels(blocks: list[Block]) -> list[Block]:
    """Make each abstract's label, up to the first section, a block of its own."""
    marked: list[Block] = []
    for index, block in enumerate(blocks):
        heading = parse_heading(block.text) if block.is_heading else None
        is_in_abstract = any(earlier.kind == "abstract" for earlier in marked[-1:])
        if heading and heading.name and (heading.number or (heading.name == "introduction" and not is_in_abstract)):
            return marked + blocks[index:]
        label = ABSTRACT_LABEL.search(block.text)
        # Without punctuation it may also begin a phrase, as in "Abstract Data Types".
        if label and (not label["unmarked"] or (block.is_prose and not label.start())):
            before, after = (
                [block._replace(text=text.strip(), kind="text")] if text.strip() else []
                for text in (block.text[: label.start()], block.text[label.end() :])
            )
            marked += *before, block._replace(text=label[0].strip("#*.:—– \n"), kind="abstract"), *after
        else:
            marked.append(block)
    return marked


def find_abstracts(blocks: list[Block], title: str, *, is_thesis: bool) -> list[Abstract]:
    """In the paper's order. Without a label, the abstract is the first prose before the first section.

    A thesis begins with declarations, so there such prose counts only if keywords follow it.
    """
    labels = [index + 1 for index, block in enumerate(blocks) if block.kind == "abstract"]
    found = [paragraphs for label in labels if (paragraphs := _paragraphs(blocks, _start(blocks, label, title)))]
    found[1:] = [later for earlier, later in pairwise(found) if _is_another(blocks, earlier, later, is_thesis)]
    lists = [index for index, block in enumerate(blocks) if block.kind == "keywords"]
    # The first abstract may lack the label that its translation has.
    has_earlier_list = bool(found and len(lists) > 1 and lists[0] < found[0][0] < lists[1])
    if not labels or has_earlier_list:
        first = _paragraphs(blocks, _start(blocks, 0, title))
        if first and (first[-1] + 1 in lists or not (is_thesis or labels)) and first not in found:
            found.insert(0, first)
    return list(_with_keywords(found or [[]], lists))


def abstract_text(blocks: list[Block]) -> str:
    texts = (f"{b.text.rstrip(':.')}:" if _PART_OF_ABSTRACT.fullmatch(b.text) else b.text for b in blocks)
    return _FOOTNOTE_MARK.sub("", "\n".join(texts))


def _is_another(blocks: list[Block], earlier: list[int], later: list[int], is_thesis: bool) -> bool:
    """A paper's abstracts stand together. A "Summary" further on is a section, or the head of a table."""
    between = sum(len(block.text) for block in blocks[earlier[-1] + 1 : later[0]])
    return any(blocks[index].is_prose for index in later) and (is_thesis or between < _LONGEST_GAP)


def _with_keywords(abstracts: list[list[int]], lists: list[int]) -> Iterator[Abstract]:
    """Lists go with the abstracts in order. If some abstracts have none, a list belongs to the one before it."""
    if len(lists) == len(abstracts) or (lists and lists[0] > max(abstracts[-1], default=-1)):
        yield from (Abstract(paragraphs or [], index) for paragraphs, index in zip_longest(abstracts, lists))
        return
    starts = [0, *(paragraphs[0] for paragraphs in abstracts[1:]), float("inf")]
    for paragraphs, start, end in zip(abstracts, starts, starts[1:], strict=False):
        yield Abstract(paragraphs, next((index for index in lists if start <= index < end), None))


def _start(blocks: list[Block], label: int, title: str) -> int | None:
    """The first block of the abstract whose label ends at `label`, which is 0 where it has none."""
    for index, block in enumerate(blocks[label:], label):
        if label and _PART_OF_ABSTRACT.fullmatch(block.text):
            return index
        if block.opens_section or block.kind == "abstract":
            break
        if block.kind == "keywords" or OTHER_LABEL.match(block.text) or _is_citation(blocks, index, title):
            continue
        words = len(block.text.split())
        if label and index == label and words > (5 if block.is_heading else 2):  # bold type may run in
            return index
        if block.kind == "text" and block.is_prose:
            return index
    return None


def _is_citation(blocks: list[Block], index: int, title: str) -> bool:
    """Some universities have a thesis cite itself, or repeat its title, above its abstract."""
    text = blocks[index].text
    if len(text) > 15 and letters_of(text) in letters_of(title):
        return True
    is_short = len(text) < _LONGEST_CITATION and any(block.is_prose for block in blocks[index + 1 : index + 2])
    cites_title = len(title) > 15 and letters_of(title) in letters_of(text)
    return is_short and (cites_title or bool(_CITATION_END.search(text) and not blocks[index].is_prose))


def _paragraphs(blocks: list[Block], start: int | None) -> list[int]:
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
        elif index > start and (block.kind != "text" or OTHER_LABEL.match(block.text)):
            break
        elif block.has_size(size) and not ("@" in block.text and len(block.text) < 150):
            indices.append(index)
        elif block.has_size(1) and block.is_prose:
            break
    if sum(len(blocks[index].text) for index in indices) <= _LONGEST_ABSTRACT:
        return indices
    return [start] if len(blocks[start].text) <= _LONGEST_ABSTRACT else []  # no heading ends it
