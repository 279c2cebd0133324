"""Finding the author's keyword line, which must never be text to extract from."""

import re
from typing import NamedTuple

from kw2rdf.structure.roles import parse_heading

_OTHER_LABELS = (
    *("mots-clés", "mots clés", "mots-clefs", "schlüsselwörter", "schlagwörter", "schlagworte", "stichworte"),
    *("palabras clave", "palabras claves", "palavras-chave", "parole chiave", "trefwoorden", "anahtar kelimeler"),
    *("mots clefs", "schlüsselworte", "schlüsselbegriffe", "stichwörter", "palabras-clave", "palavras chave"),
    *("descritores", "descriptores", "unitermos", "paraules clau"),
    *("avainsanat", "nyckelord", "słowa kluczowe", "ключевые слова"),
)
_NAME = "|".join(
    [
        r"(?:additional |authors?(?:['’]s?)? )?key[ -]?(?:words?|phrases?|terms)"
        r"(?: (?:and|&) (?:key ?)?phrases|\(s\))?",
        "index terms",
        *_OTHER_LABELS,
    ]
)
_MARK = r"[ *_]*(?::|[—–]|-+(?!\w)|-{2,}|(?<=s)-(?!based)|\.(?!\w))[ *_]*"

# The label with its punctuation, where no doubt remains that it is one.
KEYWORD_LABEL = re.compile(rf"[\s#*_]*(?:{_NAME}){_MARK}", re.IGNORECASE)
# A label that may also be the first word of a sentence.
BARE_KEYWORD_LABEL = re.compile(rf"[\s#*_]*(?:{_NAME})(?![^\W_]|-based)(?P<mark>{_MARK})?[ *_]*", re.IGNORECASE)

# Where a label may be. `re` finds a pattern that starts with one fixed character many times faster than an alternation.
_CUES = (
    re.compile("K(?i:ey[ -]?(?:word|phrase|terms))"),
    re.compile("I(?i:ndex terms)"),
    re.compile("key ?words [-–—]"),
    re.compile(
        ":(?i:{})".format(
            "|".join(
                f"(?<=({label}){space}:)"
                for label in ("keywords", "key words", "index terms", *_OTHER_LABELS)
                for space in (("", " ") if label.startswith("mots") else ("",))
            )
        )
    ),
)
_LEAD_IN = re.compile(r"(?:^|\n)[ \t#*_]*(?:(?:additional|authors?(?:['’]s?)?) )?\Z", re.IGNORECASE)
SEPARATOR = re.compile(r"[,;·•∙⋅◦▪■●|]| [-–—/] ")
_PROSE = re.compile(r"\b(?:is|are|was|were|we|have|has|can|may|that|which|this|these)\b|\b(?:We|This|These)\b")
_LIST_END = re.compile(r"(?<=[^\sA-Z]{2})\. (?=[A-Z\d])| (?=(?:[1I] ?\.? )?(?:Introduction [A-Z]|INTRODUCTION))")
_NEXT_BLOCK = re.compile(
    r"#|[\dIVX]{1,2} ?\.?(?:[ \t]+[A-Z]|$)|[©∗*†]|(?i:abstract|a b s t|introduction$|acm reference|ccs concepts"
    r"|categories and subj|general terms|(?:\d{4} )?(?:mathematics subject|ams|msc|jel|pacs)\b|received|copyright)"
)
_LONE_KEYWORD = re.compile(r"(?:[-*•] )?(?:[^\s:@]+ ){0,5}[^\s:@]*[^\s:@.?!]|[a-z][^:@.]*\.")
_BLANK_LINES = re.compile(r"\n\s*\n")
_PARAGRAPH_LINE = re.compile(r"\n\s*\n *(?P<line>\S.*+)(?=\s*(?P<next>.*))")
_SURE_HEADINGS = ("introduction", "conclusion", "statement", "acknowledgements", "references", "appendix")
_OPEN_ENDS = (",", ";", "·", "•", "|", "-")
_LONGEST_LIST = 600
_LONGEST_KEYWORD = 60


class KeywordLine(NamedTuple):
    start: int  # of the label
    end: int
    keywords: str  # as written, with line breaks but no blank lines


def keyword_lines(text: str) -> list[KeywordLine]:
    """The keyword lines of a text, in order."""
    starts = [match.start(match.lastindex or 0) for cue in _CUES if cue.search(text) for match in cue.finditer(text)]
    lines: list[KeywordLine] = []
    for start in sorted(starts):
        if not (lines and start < lines[-1].end) and (line := _keyword_line_at(text, start)):
            lines.append(line)
    return lines


def _keyword_line_at(text: str, start: int) -> KeywordLine | None:
    label = BARE_KEYWORD_LABEL.match(text, start)
    if not label:
        return None
    before = text[max(0, start - 30) : start]
    lead_in = _LEAD_IN.search(before)
    opens_sentence = before.rstrip().endswith((".", "!", "?"))
    rest = text[label.end() : label.end() + _LONGEST_LIST]
    keywords = rest[: _list_length(rest)]
    mark = (label["mark"] or "").strip(" *_")
    if mark in (":", "—"):
        is_label = lead_in or opens_sentence or text[start].isupper()
    elif lead_in and (mark or rest.startswith(("\n", "\r"))):
        is_label = all(len(item.split()) <= 12 for item in re.split(r"[,;·•|\n]", keywords))
        is_label = is_label and (not _PROSE.search(keywords) or bool(SEPARATOR.search(keywords)))
    else:
        is_label = (lead_in or opens_sentence) and _is_list(keywords)
    if not is_label:
        return None
    if lead_in:
        start -= len(lead_in[0].lstrip("\n"))
    return KeywordLine(start, label.end() + len(keywords), _BLANK_LINES.sub("\n", keywords.strip()))


def _is_list(text: str) -> bool:
    items = SEPARATOR.split(text)
    return len(items) > 1 and all(0 < len(item.split()) <= 6 for item in items[:-1]) and not _PROSE.search(text)


def _list_length(text: str) -> int:
    """How much of the text after a label belongs to the list."""
    length = len(text) - len(text.lstrip())
    label_stands_alone = "\n" in text[:length]
    first, *others = text[length:].split("\n")
    if label_stands_alone and _NEXT_BLOCK.match(first.strip()):
        return 0
    end = _LIST_END.search(first)
    if end and (SEPARATOR.search(first, 0, end.start()) or _PROSE.search(first) or len(first) > _LONGEST_LIST / 2):
        return length + end.end()
    one_a_line = label_stands_alone and not SEPARATOR.search(first)
    last = first
    for line in others:
        if not _continues(last.strip(), line.strip(), one_a_line=one_a_line):
            break
        length += len(last) + 1
        last = line
    length += len(last)
    is_single = last is first and not SEPARATOR.search(first)
    return length + _spaced_length(last.strip(), text[length:], is_single, label_stands_alone)


def _spaced_length(previous: str, text: str, is_single: bool, label_stands_alone: bool) -> int:
    """How far the list goes on past blank lines. After a single keyword, each paragraph may be another."""
    length = 0
    for match in _PARAGRAPH_LINE.finditer(text):
        line = match["line"].strip()
        if match.start() > length or previous.endswith(".") or not _may_be_keywords(line):
            break
        is_like_the_list = label_stands_alone and not (previous[:1].islower() or parse_heading(line).name)
        is_next_item = is_single and (is_like_the_list or not _is_prose(match["next"].strip()))
        if not (is_next_item or line[0].islower() or previous.endswith(_OPEN_ENDS)):
            break
        length, previous = match.end(), line
    return length


def _is_prose(line: str) -> bool:
    """Whether the line above it could be a heading."""
    return not (_NEXT_BLOCK.match(line) or parse_heading(line).name or _may_be_keywords(line))


def _may_be_keywords(line: str) -> bool:
    if _NEXT_BLOCK.match(line) or _PROSE.search(line) or parse_heading(line).name in _SURE_HEADINGS:
        return False
    items = filter(None, map(str.strip, SEPARATOR.split(line)))
    return all(len(item) <= _LONGEST_KEYWORD and _LONE_KEYWORD.fullmatch(item) for item in items)


def _continues(previous: str, line: str, *, one_a_line: bool) -> bool:
    if not line or previous.endswith(".") or _NEXT_BLOCK.match(line):
        return False
    if previous.endswith(_OPEN_ENDS) or line[0].islower():
        return True
    if one_a_line:
        return len(line) <= _LONGEST_KEYWORD and not _PROSE.search(line)
    was_wrapped = len(previous) > 35
    return was_wrapped and (_is_list(line) or (len(line.split()) <= 3 and not _PROSE.search(line)))
