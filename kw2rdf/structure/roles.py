"""The roles of a paper's sections, from their headings and their order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple, cast

from kw2rdf.document import Role, Section

# What a heading's words say. A "closing" heading may end a paper, but may also sum up one of its parts;
# a "statement" (funding, ethics) is no part of the argument, wherever it stands; nor is a "supplement", which may
# be a note in mid-paper or open the appendices.
Name = Literal[
    "abstract",
    "introduction",
    "methods",
    "discussion",
    "body",
    "closing",
    "conclusion",
    "statement",
    "acknowledgements",
    "references",
    "appendix",
    "supplement",
]

SECTION_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2}){0,3}(?: ?[.:|])?|[IVX]{1,5}(?: ?\.)?|[A-H](?:(?:\.\d{1,2})+\.?|[.)]))"

_NUMBERED = re.compile(rf"(?:(?i:chapter|section) |§ ?)?({SECTION_NUMBER})\s+(.*)", re.DOTALL)
_CLOSING = (
    r"(?:summary|outlook|perspectives?|(?:final|closing) (?:remarks|thoughts|words|considerations)|open (?:problems"
    r"|questions|issues)|(?:future|further) (?:works?|research|directions?|plans|scope)(?: directions)?|next steps"
    r"|ausblick)"
)
_ASIDE = rf"(?:{_CLOSING}|discussions?|limitations|recommendations|implications|related work|remarks|results)"
_AND = r"(?:,? and |, | & | ?/ ?| und | et | y )"
_CONCLUSION = (
    r"(?:(?:general |final )?conclusions?|concluding (?:remarks?|comments|discussion)|conclusion[ei]s?"
    r"|conclus(?:ão|ões|ión|ies?)|fazit|schluss(?:folgerung(?:en)?)?)"
)
_NAMES: dict[Name, str] = {
    "abstract": "abstract|résumé|resumen|resumo|kurzfassung",
    "introduction": rf"(?:\w+{_AND})?(?:introduction|einleitung|einführung|introducción|introdução|introduzione"
    rf"|inleiding)(?:{_AND}[\w ]{{1,25}})?",
    "methods": r"(?:(?:materials?|patients|data) (?:and|&) |online )?methods?|methodology|experimental section",
    "discussion": r"(?:results and )?discussions?",
    "body": r"background|motivation|related works?|preliminaries|experiments|evaluation|results|limitations",
    "conclusion": rf"(?:{_ASIDE}{_AND})*{_CONCLUSION}(?:{_AND}{_ASIDE})*",
    "closing": rf"(?:{_ASIDE}{_AND})*{_CLOSING}(?:{_AND}{_ASIDE})*",
    "acknowledgements": r"(?:funding and )?ac?knowledge?ments?(?: (?:and|&) [\w ]{1,30})?|danksagung|remerciements"
    r"|agradecimi?entos|ringraziamenti",
    "statement": r"(?:funding(?: sources?| information)?|financial support|(?:declarations? of )?(?:competing"
    r"|conflicting|conflicts? of) interests?"
    r"|(?:credit )?author(?:s?['’]?s?|ship) (?:contributions?|details|information)"
    r"|(?:data|code|data and code)[ -]availability|availability of data(?: and materials?)?|ethics(?= statement)"
    r"|ethics approval[\w ]*|consent for publication|disclosure(?: of interests)?|declarations|orcid(?: ids?)?"
    r"|additional information(?: and declarations)?|publisher['’]s note|abbreviations|(?:end|foot)?notes"
    r"|about the authors?"
    r"|(?:author )?biograph(?:y|ies))(?: statement)?",
    "references": r"(?:list of |notes and |cited |bibliographic(?:al)? |selected )?(?:references?|bibliograph(?:y|ie))"
    r"(?: (?:and|&) (?:notes|links|further readings?|bibliography)| list| cited)?|(?:literature|works|sources) cited"
    r"|cited literature|literatur(?:verzeichnis)?|(?:références|refer[eê]ncias)(?: bibliogr\w+)?|bibliograf[ií]a",
    "appendix": r"(?:appendix|annex|anhang)(?: [a-z\d]{1,4}\b.*|[:.].*)?|appendices",
    "supplement": r"(?:supplementa(?:ry|l)|supporting) (?:materials?|information|data|figures|tables)(?: \w+)?",
}
_NAME = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items()))
_SPACED_CAPITAL = re.compile(r"\b([A-Z]) (?=[A-Z])")
_MENTIONS_CONCLUSION = re.compile(r"\bconclu(?:sions?|ding)\b")
_MOST_LOST_HEADINGS = 5
_NEARBY_HEADINGS = 20
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_BACK_MATTER: dict[Name | None, Role] = {
    "statement": "acknowledgements",
    "acknowledgements": "acknowledgements",
    "references": "references",
    "appendix": "appendix",
    "supplement": "appendix",
}
_ASIDES = ("statement", "supplement")


class SectionHeading(NamedTuple):
    """A heading taken apart."""

    number: str  # "3.1", "IV", "B" or ""
    words: str
    name: Name | None  # if the words are a usual heading

    @property
    def is_lettered(self) -> bool:
        """Letters count the subsections of IEEE papers, and appendices."""
        return "A" <= self.number[:1] <= "H"

    @property
    def is_subsection(self) -> bool:
        return "." in self.number.removesuffix(".0") or self.is_lettered

    @property
    def numerals(self) -> tuple[int, ...]:
        """(3, 1) for "3.1", and (4,) for "IV". Empty for letters."""
        if self.number[:1].isdigit():
            return tuple(map(int, self.number.split(".")))
        return (_ROMAN.index(self.number) + 1,) if self.number in _ROMAN else ()


class UnlabelledSection(NamedTuple):
    """A section whose role is not known yet."""

    heading: str
    text: str
    nested: bool = False  # known to be a subsection, from markup or type size


def closed_up(text: str) -> str:
    """Mend small or spaced capitals, as in "R ELATED W ORK", but leave "VITAMIN D DEFICIENCY" alone."""
    if not text.isupper():
        return text
    closed, count = _SPACED_CAPITAL.subn(r"\1", text)
    words = closed.lower().split()
    is_named = count and any(_NAME.fullmatch(" ".join(words[start:])[:100]) for start in (0, 1))
    is_lettered = is_named and _NAME.fullmatch(text.lower())  # "APPENDIX B PROOFS"
    return closed if (is_named and not is_lettered) or count >= max(3, 0.6 * len(words)) else text


@lru_cache(maxsize=4096)
def parse_heading(heading: str) -> SectionHeading:
    heading = closed_up(heading)
    numbered = _NUMBERED.fullmatch(heading)
    number, words = (numbered[1].rstrip(" .):|"), numbered[2]) if numbered else ("", heading)
    named = _NAME.fullmatch(" ".join(words.lower().split()).rstrip(" .:")[:100])
    return SectionHeading(number, words, cast(Name, named.lastgroup) if named else None)


def assign_roles(unlabelled: Iterable[tuple[str, str] | UnlabelledSection]) -> tuple[Section, ...]:
    """Sections from pairs of heading and text, in the paper's order."""
    sections = [UnlabelledSection(*section) for section in unlabelled]
    roles = section_roles([section.heading for section in sections], [section.nested for section in sections])
    return tuple(Section(section.heading, role, section.text) for section, role in zip(sections, roles, strict=True))


def section_roles(headings: Sequence[str], nested: Sequence[bool]) -> list[Role]:
    """Each heading's role. A subsection has that of its section."""
    parsed = [parse_heading(heading) for heading in headings]
    if any(heading.number == "A" and heading.name == "introduction" for heading in parsed[:2]):
        parsed = [heading._replace(number="") if len(heading.number) == 1 else heading for heading in parsed]
    parsed = list(_named_by_place(parsed))
    starts = _section_starts(parsed, nested)
    role_at = dict(zip(starts, _top_roles([parsed[start] for start in starts]), strict=True))
    roles: list[Role] = []
    current: Role = "body"
    for index, heading in enumerate(parsed):
        current = role_at.get(index, current)
        if heading.name in _ASIDES and not heading.number:
            roles.append(_BACK_MATTER[heading.name])
        else:
            roles.append(current if heading.words or heading.number or not roles else roles[-1])
    return roles


def _named_by_place(headings: Sequence[SectionHeading]) -> Iterator[SectionHeading]:
    """A closing supplement is an appendix, and a numbered "References" before the real list is on that topic."""
    last = {heading.name: index for index, heading in enumerate(headings)}
    seen: set[Name | None] = set()
    for index, heading in enumerate(headings):
        if heading.name == "supplement":
            is_midway = _numbering_goes_on(headings, index) or (
                seen.isdisjoint(("discussion", "closing", "references"))
                and max(last.get("discussion", 0), last.get("closing", 0), last.get("references", 0)) > index
            )
            heading = heading if is_midway and "conclusion" not in seen else heading._replace(name="appendix")
        elif heading.name == "references" and heading.number and index < last["references"]:
            is_topic = "conclusion" not in seen and _numbering_goes_on(headings, index)
            heading = heading._replace(name=None) if is_topic else heading
        seen.add(heading.name)
        yield heading


def _numbering_goes_on(headings: Sequence[SectionHeading], index: int) -> bool:
    """Whether the next numbered heading is that of the main text's next section or subsection."""
    earlier = reversed(headings[max(0, index - _NEARBY_HEADINGS) : index + 1])
    before = next((heading.numerals for heading in earlier if heading.numerals), ())
    for heading in headings[index + 1 : index + _NEARBY_HEADINGS]:
        if heading.name in ("references", "appendix"):
            break
        if heading.numerals:
            return bool(before) and before < heading.numerals < (before[0] + 2,) and heading.name not in _BACK_MATTER
    return False


def _section_starts(headings: Sequence[SectionHeading], nested: Sequence[bool]) -> list[int]:
    """The indices of the headings that open a top-level section."""
    starts: list[int] = []
    last_number = 0
    for index, (heading, is_nested) in enumerate(zip(headings, nested, strict=True)):
        digits = heading.number.partition(".")[0]
        if digits.isdigit():
            # "3.1" opens section 3 if that one's own heading was lost. An item of a list is out of sequence.
            in_sequence = 0 < int(digits) - (last_number or heading.is_subsection) <= _MOST_LOST_HEADINGS + 1
            if in_sequence or _name_of(heading) or not starts:
                starts.append(index)
                last_number = int(digits)
        elif not starts or _opens_after(headings[starts[-1]], heading, is_nested):
            starts.append(index)
    return starts


def _opens_after(section: SectionHeading, heading: SectionHeading, is_nested: bool) -> bool:
    """Whether a heading without a numeral ends the section, or is part of it."""
    if heading.is_subsection:  # letters that follow the last section count appendices
        return section.name == "references" or (section.name == "conclusion" and section.number.isdigit())
    if heading.number or heading.name in ("acknowledgements", "references", "appendix"):
        return True
    if heading.name in ("introduction", "closing", "conclusion"):
        return not is_nested
    return bool(heading.words) and not (is_nested or section.number or heading.name in _ASIDES)


def _top_roles(headings: Sequence[SectionHeading]) -> list[Role]:
    names = [_name_of(heading) for heading in headings]
    names[1:] = ["appendix" if h.is_lettered else name for h, name in zip(headings[1:], names[1:], strict=True)]
    if len(headings) > 1 and headings[-1].words.lower() in ("literature", "sources"):  # earlier, it would be a review
        names[-1] = "references"
    end = _main_text_end(names, headings)
    roles: list[Role] = [
        _BACK_MATTER.get(name, "body" if index < end else "appendix") for index, name in enumerate(names)
    ]
    main = [index for index in range(end) if roles[index] == "body" and names[index] != "abstract"]
    titled = [index for index in main if headings[index].words]
    for index in _conclusion(titled, names):
        roles[index] = "conclusion"
    introduction = [index for index in main if names[index] == "introduction"] or (titled[:1] if len(main) > 2 else [])
    for index in introduction:
        roles[index] = "introduction"
    return roles


def _name_of(heading: SectionHeading) -> Name | None:
    if heading.is_subsection:
        return None
    return heading.name or ("conclusion" if _MENTIONS_CONCLUSION.search(heading.words.lower()) else None)


def _main_text_end(names: Sequence[Name | None], headings: Sequence[SectionHeading]) -> int:
    """Where the back matter begins. A table of contents or an early note of thanks does not end the paper."""
    start = max((index for index, name in enumerate(names) if name == "introduction"), default=0)
    start = next((index for index in range(start, len(names)) if names[index] == "conclusion"), start)
    is_concluded = "conclusion" in names[start : start + 1]
    for index in range(start, len(names)):
        match names[index]:
            case "references" if is_concluded or not (headings[index].number and _numbering_goes_on(headings, index)):
                return index
            case "appendix" if index:
                return index
            case "acknowledgements" if index and (is_concluded or not _goes_on(headings, index)):
                return index
    return len(names)


def _goes_on(headings: Sequence[SectionHeading], thanks: int) -> bool:
    """Theses give thanks after the abstract, and mathematicians after the introduction."""
    if thanks + 1 == len(headings):
        return False
    following = headings[thanks + 1]
    is_early = headings[thanks - 1].name in ("abstract", "introduction")
    return not following.is_lettered and (bool(following.number) or is_early)


def _conclusion(main: list[int], names: Sequence[Name | None]) -> list[int]:
    """The sections that say that they conclude, else the last one, whatever its heading (Wu et al., 2007)."""
    if named := [index for index in main if names[index] == "conclusion"]:
        return [named[-1], *(index for index in main if index > named[-1] and names[index] == "closing")]
    discussion = next((index for index in main if names[index] == "discussion"), len(names))
    # The life sciences print their methods after the paper's end.
    main = list(takewhile(lambda index: index < discussion or names[index] != "methods", main))
    if main and names[main[-1]] == "closing":
        return [index for index in main[-2:] if names[index] == "closing"]
    return main[-1:] if len(main) > 1 else []
