"""Acronyms that a text defines, as in "conditional random fields (CRFs)"."""

from typing import NamedTuple

from kw2rdf.language.tokens import ACRONYM, JOINED, OPENING, PUNCTUATION, STOP, Tokens

_LONGEST_ACRONYM = 10


class Definition(NamedTuple):
    """Where an acronym is defined, as positions among the tokens."""

    acronym: int
    first: int  # of the long form
    last: int


def definitions(tokens: Tokens) -> list[Definition]:
    """Every long form that is followed by its acronym in brackets, or follows it in brackets. In text order."""
    flags = tokens.flags
    brackets = tokens.has(OPENING).nonzero()[0]
    if not len(brackets):
        return []
    brackets = brackets[flags[brackets - 1] & PUNCTUATION == 0]
    inside = (flags[brackets + 1] & ACRONYM != 0) & (flags.take(brackets + 2, mode="clip") & PUNCTUATION != 0)
    outside = ~inside & (flags[brackets - 1] & ACRONYM != 0)
    found = [_long_form(tokens, bracket + 1, bracket - 1) for bracket in brackets[inside].tolist()]
    for bracket in brackets[outside].tolist():
        length = int((flags[bracket + 1 : bracket + _LONGEST_ACRONYM + 2] & PUNCTUATION).argmax())
        definition = _long_form(tokens, bracket - 1, bracket + length) if length > 1 else None
        if definition and definition.first == bracket + 1:
            found.append(definition)
    return sorted(filter(None, found))


def _long_form(tokens: Tokens, acronym: int, last: int) -> Definition | None:
    """The words up to `last` that spell the acronym: by their initials if any do, else by their letters in order."""
    letters = tokens.text[tokens.starts[acronym] : tokens.ends[acronym]].removesuffix("s").lower()
    if not 2 <= len(letters) <= _LONGEST_ACRONYM:
        return None
    window = slice(max(last - len(letters) - 2, 0), last + 1)
    flags, starts = tokens.flags[window].tolist(), tokens.starts[window].tolist()
    text = tokens.text[starts[0] : tokens.ends[last]]
    initials, best = "", None
    for at in reversed(range(len(flags))):
        if flags[at] & PUNCTUATION:
            break
        if flags[at] & STOP and not flags[at] & JOINED:
            continue
        phrase = text[starts[at] - starts[0] :].lower()
        initials = phrase[0] + initials
        rest = iter(phrase)  # consumed by each search, so the letters must come in order
        if phrase[0] == letters[0] and len(phrase) > len(letters) + 1 and all(letter in rest for letter in letters):
            if initials == letters:
                return Definition(acronym, window.start + at, last)
            best = best or Definition(acronym, window.start + at, last)
    return best
