"""Splitting a list of authors that was written as one text."""

import re
from collections.abc import Iterable
from unicodedata import normalize

_BETWEEN_NAMES = re.compile(r",? and | & |(?<=\.), (?=\w\w)(?!Jr)")
_BETWEEN_NAMES_OR_COMMA = re.compile(r",? and | & |,")
_SCOPUS_AUTHOR_ID = re.compile(r" \(\d+\)")
ORGANISATION = re.compile(
    r"\b(?:Organi[sz]ations?|Department|Ministry|Institutes?|University|Council|Cent(?:re|er)s?|Agency|Committee|"
    r"Society|Association|Office|Bureau|Commission|Group|Foundation|Administration|Authority|Academy|Academies|"
    r"Consortium|Collaboration|Laboratory|Library|Museum|Board|Fund|Union|Services?|School|College|Faculty|"
    r"Programme|Program|Network|Division|Bank|Inc|Ltd)\b"
)
# "García Márquez, Gabriel José" is one person and "Ann Lee, Bo Ray" two. Only the words themselves can tell.
_FAMILY_NAME_FIRST = re.compile(
    r"(?i:van|von|de[lnr]?|d[aio]s?|du|l[ae]|ten|ter|al|el) |\S+(?:ez|ía) |\S+ \S+, .* \w\.?$"
)
_GIVEN_NAMES = frozenset(
    """Alberto Alejandra Alejandro Alexander Alfonso Ana Andrea Andrés Andrew Angel Ángel Ann Anna Anne Antonia Antonio
    Augusto Beatriz Carlos Carmen Carolina Charles Christian Clara Claudia Cristina Daniel David Diego Dolores Eduardo
    Edward Elena Elizabeth Enrique Ernesto Fernanda Fernando Felipe Francisco Friedrich Gabriel Gabriela George Helena
    Henrique Henry Ignacio Inés Isabel James Jane Javier Jean Jesús João Johann Johannes John Jorge Jose José Joseph
    Juan Julia Julio Laura Louise Lucía Luis Luís Luisa Luiz Manuel Margaret Maria María Marie Mario Marta Mary Michael
    Miguel Pablo Patricia Paul Paula Paulo Pedro Peter Pierre Pilar Rafael Ramón Ricardo Richard Robert Roberto Rosa
    Sofía Teresa Thomas Victor Víctor Wilhelm William""".split()
)
_LETTER_PAIR = re.compile(r"(?<=[^\W\d_]{2})(?<!\bMc|\bDe|\bDi|\bLa|\bLe)(?<!\bMac)[^\W\d_]")


def split_names(text: str, inverted: bool = False) -> list[str]:
    """`inverted` says that the list's neighbours write "Family, Given", so that one comma parts no names."""
    text = text.replace("\xa0", " ")
    if "(" in text:
        text = _SCOPUS_AUTHOR_ID.sub("", text)
    if ";" in text or "|" in text or "\n" in text:
        return text.replace("|", ";").replace("\n", ";").split(";")
    names = [name.strip() for name in _BETWEEN_NAMES_OR_COMMA.split(text)]
    if len(names) == 1 or (ORGANISATION.search(text) and (" " not in names[0] or ORGANISATION.search(names[0]))):
        return [text]
    if len(names) == 2 and "," not in text and " " not in names[0] and " " in names[1]:  # "Fisheries and Oceans Canada"
        return [text]
    if len(names) == 2 and "," in text and "." not in names[0] and (inverted or _is_one_person(text)):
        return [text]
    # Commas stand between whole names in "Ann Lee, Bo Ray", but not in "Lee, Ann".
    return names if all(" " in name for name in names) else _BETWEEN_NAMES.split(text)


def are_inverted(lists: Iterable[str]) -> bool:
    """Whether some of these lists of authors surely write "Family, Given"."""
    return any("," in text and (";" in text or "|" in text or re.fullmatch(r"\S+, [^,]+", text)) for text in lists)


def _is_one_person(text: str) -> bool:
    words = text.split()
    if words[0] in _GIVEN_NAMES or re.match(r"\S+ [A-Z]{1,3},", text):  # PubMed's "Lee AB, Ray B"
        return False
    return words[-1] in _GIVEN_NAMES or bool(_FAMILY_NAME_FIRST.match(text))


def part_run_together(text: str) -> str:
    """Springer writes "Ann LeeBo Ray"."""

    def parted(letter: re.Match[str]) -> str:
        return f";{letter[0]}" if letter[0].isupper() and letter.string[letter.start() - 1].islower() else letter[0]

    return _LETTER_PAIR.sub(parted, normalize("NFC", text))
