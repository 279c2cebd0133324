"""What printing adds to a paper, found by its statistics: running heads, page numbers, notices, contents, index."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kw2rdf.structure.roles import parse_heading

_OUTER_NUMBER = re.compile(r"^\W{0,3}(?:[Pp]age )?(?:\d+:)?(\d{1,5})\b(?!\.\d)|(?<![\w.])(\d{1,5})\W{0,3}$")
_BARE_NUMBER = re.compile(r"\W*(?:[Pp]age )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/|:) ?\d+)?\W*")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_CONTENTS_ENTRY = re.compile(r"[^\W\d]{3}.*[ .](\d{1,4})$")
_INDEX_ENTRY = re.compile(r"[^\W\d][^,]*(?:, ?\d{1,3}(?:[-–]\d{1,3})?)+$")
_NOTICE = re.compile(
    r"©|[cⒸ] ?[○⃝]|\([cC]\) (?:19|20)\d\d|Copyright (?:©|\(|c ?[○⃝\d]|(?:19|20)\d\d|is held|held|for this|by )"
    r"|Permission to (?:make|copy)|All rights reserved|Authorized licensed use|Downloaded (?:from|by|on) "
    r"|(?:Open Access\.? )?This (?:work|article|paper|chapter) is (?:licen[sc]ed|distributed|published) under"
    r"|This is an [oO]pen[ -][aA]ccess|Licensed under|Personal use (?:is|of this material)|97[89]-\d[-\d]{9}"
    r"|\d{4}-\d{3}[\dX]\W+(?:\$|©|\d\d/\$)"
)
_NOTICE_WORDS = re.compile(
    r"copyright|licen[sc]|permi(?:ssion|t)|\bcopies\b|\bfee\b|isbn|doi\b|reproduc|redistribut|republi|creative ?commons"
    r"|\bacm\b|\bieee\b|rights|credit|commercial|original (?:work|author)",
    re.IGNORECASE,
)
_OPENING = {"abstract", "introduction"}
_LONGEST_HEADING = 40


class Page(NamedTuple):
    lines: Sequence[str]
    edges: Sequence[int]  # the indices of the topmost and the lowest lines


def is_reversed(pages: Sequence[Page]) -> bool:
    """Whether the last page comes first, as in PostScript made for printers that stack face up."""
    numbers = [_page_numbers(page) for page in pages]
    forward, backward = (_best_offset(numbers, step)[1] for step in (1, -1))
    if max(forward, backward) >= max(2, len(pages) / 2) and forward != backward:
        return backward > forward
    if len(pages) < 2 or not _heading_names(pages[-1]) & _OPENING:
        return False
    first = [_heading_names(page) for page in pages[:-1][:2]]
    is_title_page = len(first) == 1 and not first[0]
    return not is_title_page and not any(names & _OPENING for names in first)


def furniture(pages: Sequence[Page]) -> list[set[int]]:
    """For each page, the indices of the lines that are not the paper's text."""
    signatures = [{index: letters_of(page.lines[index]) for index in page.edges} for page in pages]
    counts = Counter(letters for page in signatures for letters in set(page.values()) if len(letters) > 3)
    least_repeats = 2 if len(pages) < 8 else 3
    return [
        {index for index, letters in edges.items() if counts[letters] >= least_repeats}
        | {index for index in page.edges if _BARE_NUMBER.fullmatch(page.lines[index])}
        | {*numbered, *_notices(page.lines), *_contents_or_index(page.lines)}
        for page, edges, numbered in zip(pages, signatures, _numbered_heads(pages), strict=True)
    ]


def unpaged_furniture(lines: Sequence[str]) -> set[int]:
    """The running heads and page numbers of a text that has lost its page breaks. They recur, and never closely."""
    places: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        letters = letters_of(line)
        if _BARE_NUMBER.fullmatch(line) or (len(letters) >= 15 and not line.endswith((".", ":", ","))):
            places.setdefault(letters, []).append(index)
    found: set[int] = set()
    for indices in places.values():
        gaps = [after - before for before, after in pairwise(indices)]
        if len(gaps) >= 2 and min(gaps) >= 12 and max(gaps) <= 2.5 * min(gaps):
            found.update(indices)
    return found


def letters_of(line: str) -> str:
    """What stays the same wherever a line is repeated."""
    return _NOT_A_LETTER.sub("", line.lower())


def _heading_names(page: Page) -> set[str]:
    return {name for line in page.lines if len(line) < _LONGEST_HEADING and (name := parse_heading(line).name)}


def _page_numbers(page: Page) -> set[tuple[int, int]]:
    """The numbers that begin or end a line at the page's edge, each with its line's index."""
    return {(int(m[1] or m[2]), index) for index in page.edges for m in _OUTER_NUMBER.finditer(page.lines[index])}


def _best_offset(numbers: Sequence[set[tuple[int, int]]], step: int) -> tuple[int, int]:
    """The first page's number if pages count by `step`, and how many pages agree."""
    offsets = Counter(
        offset for position, page in enumerate(numbers) for offset in {number - step * position for number, _ in page}
    )
    return max(offsets.items(), key=lambda item: item[::-1], default=(0, 0))


def _numbered_heads(pages: Sequence[Page]) -> list[list[int]]:
    """Running heads whose words change with the chapter are known by the page number in them."""
    numbers = [
        {(number, index) for number, index in _page_numbers(page) if not _is_head_or_number(page.lines[index])}
        for page in pages
    ]
    offset, support = _best_offset(numbers, 1)
    is_habit = support >= max(3, len(pages) / 2)
    return [
        [index for number, index in page if is_habit and number == offset + position]
        for position, page in enumerate(numbers)
    ]


def _is_head_or_number(line: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(line) or parse_heading(line).name)


def _notices(lines: Sequence[str]) -> Iterator[int]:
    """Licence and copyright notices, each for as long as its lines keep to that vocabulary."""
    end = 0
    for start in [index for index, line in enumerate(lines) if _NOTICE.match(line)]:
        if start < end:
            continue
        end = start + 1
        while end < len(lines) and lines[end] and _continues_notice(lines[end - 1], lines[end]):
            end += 1
        yield from range(start, end)


def _continues_notice(previous: str, line: str) -> bool:
    ends_sentence = line[0].islower() and line.endswith(".") and len(line) < len(previous) / 2
    return bool(_NOTICE_WORDS.search(line)) or (ends_sentence and not previous.endswith("."))


def _contents_or_index(lines: Sequence[str]) -> range:
    numbered = [index for index, line in enumerate(lines) if line[-1:].isdigit() and len(line) < 400]
    if len(numbered) < 3:
        return range(0)
    filled = sum(map(bool, lines))
    indexed = [index for index in numbered if "," in lines[index][-9:] and _INDEX_ENTRY.search(lines[index])]
    if len(indexed) >= 5:
        start, stop = indexed[0], indexed[-1] + 1
        if len(indexed) >= filled / 2:
            return range(len(lines))
        if len(indexed) >= (stop - start) / 2 and _has_heading(lines, start, "index"):
            return range(start - 1, stop)
    entries = [(index, int(match[1])) for index in numbered if (match := _CONTENTS_ENTRY.search(lines[index]))]
    return _contents(lines, entries) if len(entries) >= 3 else range(0)


def _contents(lines: Sequence[str], entries: list[tuple[int, int]]) -> range:
    """The longest run of lines that end in rising page numbers, if it has leaders or a heading or fills the page."""
    runs = [[entries[0][0]]]
    for (before, page_before), (index, page) in pairwise(entries):
        if page < page_before or index - before > 4:
            runs.append([])
        runs[-1].append(index)
    run = max(runs, key=len)
    has_leaders = sum("..." in lines[index] or ". . ." in lines[index] for index in run) >= 3
    has_heading = _has_heading(lines, run[0], "contents")
    if len(run) >= 3 and (has_leaders or has_heading or len(run) >= max(8, 0.6 * len(lines))):
        return range(run[0] - has_heading, run[-1] + 1)
    return range(0)


def _has_heading(lines: Sequence[str], start: int, word: str) -> bool:
    return any(line.lower().endswith(word) and len(line) < 20 for line in lines[max(0, start - 3) : start])
