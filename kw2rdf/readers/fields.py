"""Tidying the values that papers and records have in common."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from kw2rdf.structure.cleanup import mend_characters
from kw2rdf.structure.keyword_line import KEYWORD_LABEL

# Besides the semicolon, which they all become. Each branch begins with a fixed character, which `re` finds fast.
_SEPARATORS = "|".join([*map(re.escape, "·•∙⋅◦▪■●|\n—"), "---", *(rf"\{mark}(?<=\s.)\s" for mark in "-–/.")])
# A comma between digits or within brackets is part of a name, as in "1,3-butadiene" and "(k, l)-anonymity".
_COMMA = r",(?:(?<!\d,)|(?!\d))(?![^()\[\];]{0,40}[)\]])"
_SEPARATOR = re.compile(_SEPARATORS)
_SEPARATOR_OR_COMMA = re.compile(f"{_SEPARATORS}|{_COMMA}")
_PRIVATE_IN_WORD = re.compile(r"[\ue000-\uf8ff](?:(?<=[^\W\d_].)|(?=[a-z]))")
_PRINTABLE_ASCII = bytes(range(32, 127))
_LIGATURE_OR_HYPHEN = re.compile("[\ufb00-\ufb06\u2010\u2011]")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_DOI = re.compile(r'10\.(?<!\w10\.)\d{4,9}/[^\s"]{1,300}')
_OPENING = {")": "(", "]": "[", ">": "<", "}": "{"}
_TEMPLATE_DOI = re.compile(
    r"xxx|nnnn|^[^/]*/\D*$|\.doi$|/(?:0+|\d{7}\.0{7}|1122445\.1122456|1234567(?:890?|\.1234567)?|1235|123_4|access\.\d{4}\.(?:0\d+)?)$"
)
_ARXIV = re.compile(
    r"arxiv(?:\.org)?(?:/abs/|/pdf/|[:.]\s*)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?!\d)", re.IGNORECASE
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})*)")
_NO_LANGUAGE = frozenset({"und", "mul", "mis", "zxx", "unk", "na", "xx"})
# Databases write a language's name where a code belongs.
_LANGUAGE_NAMES = {
    "arabic": "ar", "catalan": "ca", "chinese": "zh", "croatian": "hr", "czech": "cs", "danish": "da", "deutsch": "de",
    "dutch": "nl", "english": "en", "español": "es", "finnish": "fi", "français": "fr", "french": "fr", "german": "de",
    "greek": "el", "hungarian": "hu", "indonesian": "id", "italian": "it", "japanese": "ja", "korean": "ko",
    "norwegian": "no", "persian": "fa", "polish": "pl", "portuguese": "pt", "português": "pt", "romanian": "ro",
    "russian": "ru", "spanish": "es", "swedish": "sv", "turkish": "tr", "ukrainian": "uk",
    "englisch": "en", "anglais": "en",
    "inglés": "en", "inglês": "en", "espanol": "es", "castellano": "es", "francais": "fr", "italiano": "it",
    "nederlands": "nl", "polski": "pl", "suomi": "fi", "svenska": "sv", "latin": "la", "hebrew": "he",
}  # fmt: skip


def mark_lost_letters(text: str) -> str:
    """A PDF's font may give a ligature a private code. In a word it becomes U+FFFD, which keeps the halves together."""
    return _PRIVATE_IN_WORD.sub("\ufffd", text) if may_have_lost_letters(text) else text


def may_have_lost_letters(text: str) -> bool:
    """In UTF-8, U+E000 to U+FFFF begin with one of two bytes, which are found far faster than by a pattern."""
    return not text.isascii() and (0xEE in (data := text.encode(errors="replace")) or 0xEF in data)


def one_line(text: str) -> str:
    """The text with composed accents, no ligatures or control characters, and single spaces."""
    # Deleting the plain characters is the quickest way to look at the others.
    if unusual := text.encode(errors="surrogatepass").translate(None, _PRINTABLE_ASCII):
        others = unusual.decode(errors="surrogatepass").replace("\n", "")
        if not others.isprintable() or _LIGATURE_OR_HYPHEN.search(others):
            return " ".join(unicodedata.normalize("NFC", mend_characters(text)).split())
        text = unicodedata.normalize("NFC", text.replace("\n", " "))
    return " ".join(text.split()) if "  " in text else text.strip()


def split_keywords(*lines: str, commas: bool = True) -> tuple[str, ...]:
    """The distinct keywords in the lines, whatever separates them. Without `commas`, "Neoplasms, Lung" is one."""
    separator = _SEPARATOR_OR_COMMA if commas else _SEPARATOR
    keywords: dict[str, str] = {}
    unlabelled = [line[label.end() :] if (label := KEYWORD_LABEL.match(line)) else line for line in lines]
    # All are tidied in one go, as an export may have dozens a record.
    for piece in one_line(separator.sub(";", ";".join(unlabelled))).split(";"):
        keyword = piece.lstrip(":,–— ").rstrip(".:,–— ")
        if keyword[:1].isalnum() or _ALPHANUMERIC.search(keyword):
            keywords.setdefault(keyword.casefold(), keyword)
    return tuple(keywords.values())


def find_doi(text: str) -> str:
    """The first DOI in a text or URL, bare and in lower case."""
    match = _DOI.search(unquote(text) if "%" in text and "://" in text else text)
    if not match:
        return ""
    doi = match[0].rstrip(".,;:'")
    # A DOI may hold brackets, but an unmatched last one closes the sentence around it.
    while doi[-1] in _OPENING and doi.count(_OPENING[doi[-1]]) < doi.count(doi[-1]):
        doi = doi[:-1].rstrip(".,;:'")
    return "" if doi.endswith("/") and doi.count("/") == 1 else doi.lower()


def own_doi(text: str) -> str:
    """The DOI that a paper prints as its own. Manuscripts keep their template's, which would merge them all."""
    doi = find_doi(text)
    return "" if _TEMPLATE_DOI.search(doi) else doi


def find_arxiv(text: str) -> str:
    """The first arXiv id that the text marks as one, without its version."""
    match = "arxiv" in text.lower() and _ARXIV.search(text)
    return match[1] if match else ""


def find_year(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[0]) if match else None


def language_named(word: str) -> str:
    """The tag, if a word surely names a language: "English", "eng" or "en", but not "id" or "url"."""
    tag = language_tag(word)
    return tag if tag.partition("-")[0] in _LANGUAGE_NAMES.values() and word.lower() not in ("id", "no") else ""


@lru_cache(maxsize=1024)
def language_tag(text: str) -> str:
    """The BCP 47 tag for a language's code or name, in lower case as RDF stores keep it. Empty if unknown."""
    text = unicodedata.normalize("NFKC", text).strip().lower().partition(";")[0].removesuffix(".").replace("_", "-")
    if not (match := _LANGUAGE_TAG.fullmatch(text)) or match[1] in _NO_LANGUAGE:
        return _LANGUAGE_NAMES.get(text, "")
    if len(match[1]) == 2:
        return text
    from langcodes import standardize_tag

    return standardize_tag(match[1]).lower() + match[2]
