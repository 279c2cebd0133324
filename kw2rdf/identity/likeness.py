"""Whether two titles, authors or places of publication are the same but for their spelling."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

_WORD = re.compile(r"\w+[+#]*")  # C, C++ and C# are three words
_NUMBER = re.compile(r"\d+|[ivx]+")
_SUBTITLE = re.compile(r"[:.?!(\[–—]|\s-+\s")
_TELLING_WORDS = 4  # "Graphs" may begin many titles, but a beginning this long is one paper's
_SHORTEST_MISTYPED = 5  # letters; in a shorter word another letter makes another word: Iran, Iraq
_FIRST_IDEOGRAPH = "\u2e80"
_OFTEN_LEFT_OUT = frozenset("a an the of and on in for to".split())
# After a paper's title, these name another publication about it.
_FOLLOW_UPS = frozenset(
    "part vol volume erratum errata corrigendum correction retraction addendum reply response comment".split()
)


def like_titles(one: str, other: str, *, same_abstract: bool = False) -> bool:
    """Allows for case, accents, spacing, a subtitle and a slip in a word, but not for another word or number."""
    shorter, longer = sorted((words(one), words(other)), key=len)
    if "".join(shorter) == "".join(longer):
        return bool(shorter) or one == other
    if longer[: len(shorter)] == shorter:
        rest = longer[len(shorter) :]
        if _FOLLOW_UPS.intersection(rest[:2]) or all(map(_NUMBER.fullmatch, rest)):
            return False
        return len(shorter) >= _TELLING_WORDS or (bool(shorter) and _main_title(one) == _main_title(other))
    if len(set(shorter).difference(longer)) > 2 + len(shorter) // 8:  # the usual case, and quick to see
        return False
    first, second = sorted((shorter, longer))  # the alignment is not quite symmetric
    changes = SequenceMatcher(None, first, second, autojunk=False)
    return all(
        _are_slips(first[start:stop], second[other_start:other_stop], same_abstract)
        for change, start, stop, other_start, other_stop in changes.get_opcodes()
        if change != "equal"
    )


def like_openings(one: str, other: str) -> bool:
    """Whether the first lines of two texts differ in one word at most. The last word of each may be cut off."""
    ours, theirs = set(words(one)[:-1]), set(words(other)[:-1])
    return len(ours & theirs) >= 2 * _TELLING_WORDS and min(len(ours - theirs), len(theirs - ours)) <= 1


def are_counterparts(one: str, other: str) -> bool:
    """Whether two titles differ only as sister papers' do: by a number, a prefix, a symbol or "Erratum"."""
    ours, theirs = set(words(one)), set(words(other))
    differing = ours ^ theirs
    if len(differing) > 2 or not ours & theirs:
        return False
    short, long = sorted([*(word.rstrip("+#") for word in differing), "", ""][:2], key=len)
    return bool((short and long.endswith(short)) or _FOLLOW_UPS & differing or any(map(_NUMBER.fullmatch, differing)))


def is_follow_up(one: str, other: str) -> bool:
    """Whether only one of them has a word such as "Erratum"."""
    return not _FOLLOW_UPS.isdisjoint(set(words(one)).symmetric_difference(words(other)))


def has_title(text: str, title: str) -> bool:
    return not is_generic(title) and f" {' '.join(words(title))} " in f" {' '.join(words(text))} "


def is_generic(title: str) -> bool:
    """Whether many papers may have this title, as "Editorial" and "Book reviews"."""
    return len(words(title)) <= 2


def authors_differ(one: str, other: str) -> bool:
    """Whether two names have no word in common but initials."""
    names, others = ({word for word in words(name) if len(word) > 1} for name in (one, other))
    return bool(names and others) and not any(a == b or _is_slip(a, b, False) for a in names for b in others)


def places_differ(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether the venue, the volume, the issue or the first page differs, where both say it."""
    for part, ours, theirs in zip(
        ("venue", "volume", "issue", "pages"), map(words, one), map(words, other), strict=False
    ):
        if part == "pages":
            ours, theirs = ours[:1], theirs[:1]
        if ours and theirs and ours != theirs and not (part == "venue" and _are_slips(ours, theirs, False)):
            return True
    return False


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return tuple(_WORD.findall(text.casefold()))


def _main_title(title: str) -> tuple[str, ...]:
    return words(_SUBTITLE.split(title, maxsplit=1)[0])


def _are_slips(some: Sequence[str], others: Sequence[str], same_abstract: bool) -> bool:
    """Whether these words of one title can be a mistake for those that the other has in their place."""
    if not some or not others:
        return _OFTEN_LEFT_OUT.issuperset((*some, *others))
    if len(some) != len(others):
        return "".join(some) == "".join(others)
    return all(one == other or _is_slip(one, other, same_abstract) for one, other in zip(some, others, strict=True))


def _is_slip(one: str, other: str, same_abstract: bool) -> bool:
    """One letter more, less or mistyped, or two swapped."""
    short, long = sorted((one, other), key=len)
    if max(long) >= _FIRST_IDEOGRAPH:  # there one character is a word
        return False
    if not (short + long).isalpha() or _NUMBER.fullmatch(short) or len(long) < (2 if same_abstract else 3):
        return False
    if (long == f"a{short}" and len(short) >= _SHORTEST_MISTYPED) or {short[:5], long[:5]} == {"micro", "macro"}:
        return False  # an opposite: asymmetric
    at = next((at for at, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    if short[at + 1 :] == long[at + 1 :]:
        return same_abstract or len(short) >= _SHORTEST_MISTYPED
    return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
