"""The authors' names on a first page. In doubt there are none, since a wrong name misleads more than a missing one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from kw2rdf.readers.fields import one_line
from kw2rdf.readers.papers.blocks import Block
from kw2rdf.readers.papers.front_matter.titles import MASTHEAD, is_thesis_formula, unspaced
from kw2rdf.readers.records.names import ORGANISATION
from kw2rdf.structure.roles import parse_heading

_SEPARATOR = re.compile(r"[,;·•&|\t\d*∗†‡§¶⋆⋄♦♠♣♡♢✉()\[\]{}]+|\b(?:and|AND|und|et(?! al)|by|By)\b|  ")
_WORD = r"(?:d['’]|[ae]l-)?[^\W\d_a-zß-ÿа-яα-ω](?:[^\W\d_]|[-'’.])*"
_PARTICLE = r"(?:van|von|de[nrl]?|della|d[aiou]s?|l[aeo]s?|te[nr]|bint?i?|[ae]l|zu)"
_NAME = re.compile(rf"{_WORD}(?: (?:{_PARTICLE} )*{_WORD}){{1,4}}")
_AFFILIATION = re.compile(
    rf"@|{ORGANISATION.pattern}|stra(?:ss|ß)e\b|hochschule|\b(?:univ|institu|departm|dept\b|d[eé]part[ae]m|school|college|fa[ck]ul[td]|laborat|labs?\b|cent(?:er|re|ro)\b"
    r"|research|academy|hospital|inc\b|ltd\b|gmbh|corporation|division|group\b|sciences?\b|engineering|technolog"
    r"|track\b|journal|revista|revue|received|abstract|anonymous|street|avenue|united |usa\b|articles?\b"
    r"|papers?\b|note\b|support|box\b|correspond|word count|clinic|polyte|tech\b|company|press\b|studio"
    r"|google|microsoft|amazon|facebook|университет|институт)",
    re.IGNORECASE,
)
# What gives away a subtitle or a label in capitals: a function word, an abstract noun, or a kind of publication.
_NO_NAME = re.compile(
    r"\b(?:the|of|for|from|with|under|using|into|towards?|and|its|your|report|brief|draft|version|manuscript|review"
    r"|stud(?:y|ies)|approach|evidence|analysis|survey|summary|history|series|edition|volume|project|experience"
    r"|withheld|\w{3,}(?:[st]ions?|ology|ities|ectives?|ements?|pments?|nments?))\b",
    re.IGNORECASE,
)
_ACRONYM_AND_PLACE = re.compile(r"(?:[A-Z]{3,5}|[TKF]U|UC) [A-Z][a-zß-ÿ]|.* AI$")  # "ETH Zürich", but also "WANG Wei"
_END_OF_BYLINE = re.compile(
    r"[A-Z]{2,5} ?\d{3,4}:|(?i:supervis|instructor|dozent|betreuer)"
)  # a course, or its teacher
# What stands beside a name and is no part of it: honours, degrees, and a bracket with an address.
_ASIDE = re.compile(
    r"\b(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow),? IEEE\b"
    r"|(?<=[,\t]) ?(?:Ph\.? ?D|M\.?D|[MB]\.?(?:Sc?|A)|MPH|MBBS|MBA|RN|Pharm\.?D|DPhil|FRC[A-Z]+)\b\.?"
    r"|\([^()]*(?:@|,|[Uu]niv|[Ii]nstit)[^()]*\)|\biD\b|^(?i:authors?|autor(?:[ae]s?|en|in)?|auteure?s?)\s*:"
)
_ACADEMIC_TITLE = re.compile(
    r"\b(?:(?:Prof|Dra?|Dipl|Mag|Ing|Herrn?|Frau|Mr|Mrs|Ms|Mme|[BM]\. ?Sc)(?:\.[-.\w]*)? +)+(?![a-z])"
)
_BYLINE = re.compile(
    r"(?:^|\b(?:submitted|presented|written|vorgelegt\w*|eingereicht|pr[ée]sent[ée]+|soutenue?|presentad[oa]"
    r"|realizad[oa])\b.*\s)(?:by|von|par|por|door)\b\s*:?\s*|\bpresentan?\s*(?::\s*|$)"
    r"|^(?:author|autor(?:a|in)?|auteure?|verfasser(?:in)?|candidat[eoa]?|laureand[oa]|student|alumn[oa]|alun[oa]|name)"
    r"\s*(?:[:\t]\s*|$)",
    re.IGNORECASE,
)
_OTHER_ROLE = re.compile(
    r"supervis|advis[eo]r|examin|committee|betreu|gutacht|prüfer|referent|dekan|jury|rapporteu|direct(?:eur|rice|ora?|ion)"
    r"|dirig|encadr|orientador|\btutor|asesor|relator|promotor|dozent|berichter|instructor|approved|\bchair\b",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(r",| (?:aus|geb\.|geboren) ")
_SAME_ROW = 5  # points

IsWord = Callable[[str], bool]  # whether the paper uses a word in lower case


def paper_authors(blocks: Sequence[Block], is_word: IsWord) -> tuple[str, ...]:
    """Names are set in one size, and are read row by row. Those above the title count only if there are no others."""
    blocks = list(takewhile(lambda block: not _END_OF_BYLINE.match(block.text), blocks))
    named = [(block, names) for block in blocks if (names := _leading_names(block, is_word))]
    named = [(block, names) for block, names in named if block.top >= 0] or named
    if not named:
        return tuple(dict.fromkeys(_names_before_addresses(blocks, is_word)))
    size = max((block.size for block, _ in named), default=0)
    named = [(block, names) for block, names in named if block.has_size(size)]
    tops = [block.top for block, _ in named]
    named.sort(key=lambda item: (min(top for top in tops if top > item[0].top - _SAME_ROW), item[0].left))
    # What is repeated under several names is their common address.
    followers = Counter(name for _, names in named for name in names[1:])
    authors = tuple(dict.fromkeys(name for _, names in named for name in names if followers[name] < 2))
    if authors and not _ACRONYM_AND_PLACE.match(authors[0]):
        return tuple(name for name in authors if not _ACRONYM_AND_PLACE.match(name))
    return authors


def thesis_authors(blocks: Sequence[Block], is_word: IsWord) -> tuple[str, ...]:
    """The name after "by", or else the largest one that stands before those of the supervisors and the jury."""
    lines = [(block, unspaced(line.strip())) for block in blocks for line in block.text.split("\n")]
    for index, (_, line) in enumerate(lines):
        before = lines[index - 1][1] if index else ""
        if (byline := _BYLINE.search(line)) and not _OTHER_ROLE.search(line) and not _OTHER_ROLE.fullmatch(before):
            named = line[byline.end() :] or "".join(text for _, text in lines[index + 1 : index + 2])
            if names := _names(_AFTER_NAME.split(named)[0], is_word):
                return tuple(names)
    candidates = [
        (block.size, names)
        for block, line in takewhile(lambda item: not _OTHER_ROLE.search(item[1]), lines)
        if not block.page
        and block.text.startswith(line)
        and not (is_thesis_formula(block.text) or line.startswith(("Prof", "Dr.", "Dr ")) or re.search(r"\d", line))
        and (names := _names(line, is_word))
    ]
    return tuple(max(candidates, key=lambda item: item[0])[1]) if candidates else ()


def _leading_names(block: Block, is_word: IsWord) -> list[str]:
    """The names with which a block begins. Their address may follow in the same type."""
    if block.kind == "keywords" or MASTHEAD.match(block.text):
        return []
    lines = _unwrapped(_ASIDE.sub(",", block.text).split("\n"))
    rows = list(takewhile(bool, (_names(line, is_word) for line in lines)))
    is_address_card = len(rows) < len(lines) and rows and len(rows[0]) == 1 and not _ends_open(lines[0])
    return [name for names in (rows[:1] if is_address_card else rows) for name in names]


def _names_before_addresses(blocks: Sequence[Block], is_word: IsWord) -> Iterator[str]:
    """For lines such as "ADA EXAMPLE, University of Nowhere", as ACM's journals have them."""
    for block in blocks:
        rows = [line.split(",", 1) for line in block.text.split("\n")]
        names = [_names(row[0], is_word) for row in rows if len(row) == 2]
        has_address = all(row[0].isupper() or _AFFILIATION.search(row[-1]) for row in rows)
        if block.top >= 0 and has_address and len(names) == len(rows) and all(names):
            yield from (name for own in names for name in own)


def _unwrapped(lines: list[str]) -> list[str]:
    """Join the lines of a list that breaks in the middle of a name."""
    joined = lines[:1]
    for line in lines[1:]:
        *earlier, last = _SEPARATOR.split(joined[-1])
        first = _SEPARATOR.split(line)[0]
        has_half = len(last.split()) == 1 or len(first.split()) == 1 or last.endswith(("-", "."))
        if earlier and last.strip() and has_half and not _AFFILIATION.search(line):
            joined[-1] += line if last.endswith("-") else f" {line}"
        else:
            joined.append(line)
    return joined


def _ends_open(line: str) -> bool:
    return line.rstrip().endswith((",", " and", "&"))


def _names(line: str, is_word: IsWord) -> list[str]:
    """The names on a line that holds little else."""
    line = _ASIDE.sub(",", _ACADEMIC_TITLE.sub("", line))
    pieces = [piece for piece in map(one_line, _SEPARATOR.split(line)) if len(piece) > 3]
    names = [piece for piece in pieces if _is_name(piece, is_word)]
    return names if len(names) > len(pieces) / 2 and not _AFFILIATION.search(" ".join(pieces)) else []


def _is_name(text: str, is_word: IsWord) -> bool:
    """A subtitle or a label has the shape of a name too, but the paper uses all its words in lower case."""
    if not _NAME.fullmatch(text) or _NO_NAME.search(text) or parse_heading(text).name:
        return False
    return not all(is_word(word) for word in text.split() if word[0].isupper())
