"""Finding headings in text that has no markup but its line breaks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kw2rdf.structure.keyword_line import KeywordLine
from kw2rdf.structure.roles import SECTION_NUMBER, parse_heading

_LOWER_CASE_NAME = (
    r"(?:references|bibliography|(?:works|literature) cited|a(?:cknowledge?ments?|ppendix)|introduction|conclusions?)"
    r"[:* \t\r]*\n"
)
# One scan finds every line that has a heading's shape. A number may stand on a line of its own, as it does in
# tokenised text, and a heading may run into its paragraph.
_HEADING_SHAPE = re.compile(
    rf"\n[ \t]*+(?=[#*\dA-ZÀ-Ý]|{_LOWER_CASE_NAME})(?:(?P<hashes>#{{1,6}}) +(?P<marked>[^\n]{{1,200}})"
    rf"|\**(?P<plain>(?P<number>{SECTION_NUMBER}(?:[ \t]+|(?<=\.)\r?\n))?"
    rf"(?:[A-ZÀ-Ý]|(?={_LOWER_CASE_NAME}))[-A-Za-zÀ-ɏ ,&'’/]{{2,70}}+"
    r"(?:[\d:(][^\n.=]{0,50}+)??)"
    r"(?:[.:?*]*[ \t\r]*(?=\n)(?P<rule>\n(?:={3,}|-{3,})\r?(?=\n))?|(?P<run_in>[.:]\** )))"
)
_BACK_MATTER_IN_LINE = re.compile(
    r"REFERENCES|ACKNOWLEDGE?MENTS?|(?:References|Bibliography)(?=:? \[ ?1 ?\]|:? 1\. )"
    r"|(?<=\. )(?:Acknowledge?ments?(?=[.:]? [A-Z])|References(?=[.:] | [A-Z]\w+,)|references(?=:? \[1\]))"
)
# A numbered list of works, which physics journals print without a heading.
REFERENCE_LIST = re.compile(r"\n\[1\] [A-Z](?=[^\[]{10,500}?\b(?:19|20)\d\d\b)[^\[]{10,600}\n\[2\] [A-Z]")
_NOT_A_HEADING = re.compile(
    r"(?:Fig|Table|Theorem|Lemma|Proof|Corollary|Proposition|Definition|Example|Remark|Algorithm|Step|Case|Section"
    r"|We|If|Let|For|Then|This|It|There)(?:ure)?\b|.* (?:is|are|of|the|a|to|in|by|that|we)$|.*[-,]$"
)
_LOWER_CASE_WORD = re.compile(r" (?!with|from|over|into)[a-z]{4}")
_MOST_WORDS = 10


class HeadingLine(NamedTuple):
    start: int
    end: int
    text: str
    level: int = 0  # where markup gives one


def find_headings(text: str, keyword_lines: Sequence[KeywordLine] = ()) -> list[HeadingLine]:
    """The headings of a plain or Markdown text, in order. A keyword on a line of its own is none."""
    listed = {offset for line in keyword_lines for offset in range(line.start, line.end)}
    padded = f"\n{text}\n"  # so a match starts where its heading does in `text`
    headings: list[HeadingLine] = []
    for match in _HEADING_SHAPE.finditer(padded):
        hashes, marked, plain, number, rule, run_in = match.groups()
        if hashes and _is_marked_heading(match, padded):
            words, level = marked.strip(" #*\r"), len(hashes)
        elif rule:
            words, level = plain, 1 if "=" in rule else 2
        elif plain and (number or not _is_prose(plain, bool(run_in), match, padded)) and _is_heading(match, padded):
            words, level = plain, 0
        else:
            continue
        if match.start() not in listed:
            headings.append(HeadingLine(match.start(), match.end() - 1, " ".join(words.split()), level))
    if not headings:  # the text has lost its line breaks
        headings = [HeadingLine(*match.span(), match[0]) for match in _BACK_MATTER_IN_LINE.finditer(text)]
    return _with_references(headings, text)


def _with_references(headings: list[HeadingLine], text: str) -> list[HeadingLine]:
    if any(parse_heading(heading.text).name == "references" for heading in reversed(headings)):
        return headings
    works = REFERENCE_LIST.search(text, len(text) // 3)
    return sorted([*headings, HeadingLine(works.start(), works.start(), "References")]) if works else headings


def _is_marked_heading(match: re.Match[str], text: str) -> bool:
    """Converters also leave `#` for symbols that they do not know."""
    is_named = parse_heading(match["marked"].strip()).name is not None
    return is_named or len(match["hashes"]) > 1 or _follows_blank_line(match, text)


def _is_prose(words: str, runs_in: bool, match: re.Match[str], text: str) -> bool:
    """Most short lines are the ends of paragraphs, which shows before their words are looked up."""
    spaces = words.count(" ")
    if runs_in:
        return spaces > 0
    if spaces > 1 and match[0].endswith("."):
        return bool(_LOWER_CASE_WORD.search(words))
    return spaces > 4 and not _follows_blank_line(match, text) and bool(_LOWER_CASE_WORD.search(words))


def _is_heading(match: re.Match[str], text: str) -> bool:
    heading = parse_heading(match["plain"])
    if match["run_in"]:
        return heading.name == "acknowledgements" or bool(
            heading.name and (heading.number or (heading.name == "abstract" and match.start() < len(text) / 2))
        )
    if heading.name and heading.words[0].islower():  # a narrow column may also leave such a word alone on its line
        following = text[match.end() : match.end() + 12].lstrip()
        is_set_off = _opens_block(match, text) and (_follows_blank_line(match, text) or not following[:1].islower())
        return is_set_off or following.startswith("[1] ")
    if heading.name in ("introduction", "conclusion", "acknowledgements", "references", "abstract"):
        is_table_cell = heading.words.lower().strip() == "reference"
        return not is_table_cell and (bool(heading.number) or not match[0].endswith(".") or _opens_block(match, text))
    if not heading.name and (
        match[0].rstrip().endswith((".", ":"))
        or heading.words.count(" ") >= _MOST_WORDS
        or _NOT_A_HEADING.match(heading.words)
    ):
        return False
    following = text[match.end() : match.end() + 12].lstrip()[:1]
    if not (following.isupper() or following.isdigit() or following == "."):
        return False
    is_title_case = not _LOWER_CASE_WORD.search(heading.words)
    if heading.number:
        return is_title_case or _opens_block(match, text)
    if _follows_blank_line(match, text):
        return is_title_case or text.startswith(("\n\n", "\n\r\n"), match.end())
    return is_title_case and len(heading.words) > 5 and _opens_block(match, text)


def _opens_block(match: re.Match[str], text: str) -> bool:
    """Whether the line before ends a sentence or is blank."""
    return text[max(0, match.start() - 3) : match.start()].rstrip().endswith(".") or _follows_blank_line(match, text)


def _follows_blank_line(match: re.Match[str], text: str) -> bool:
    return match.start() == 0 or text[match.start() - 1] == "\n" or text.endswith("\n\r", 0, match.start())


def nesting(headings: list[HeadingLine]) -> list[bool]:
    """Which headings their markup puts under another. A lone heading at the top level is the title."""
    levels = sorted(heading.level for heading in headings if heading.level)
    top = levels[1] if len(levels) > 1 else 0
    return [0 < top < heading.level for heading in headings]
