"""Tidying what exports put in a record's fields: markup, publishers' notices, lists and links."""

import html
import re
from collections.abc import Iterable
from urllib.parse import unquote

from kw2rdf.errors import ReadError
from kw2rdf.rdf.terms import iri, is_iri
from kw2rdf.readers.fields import find_arxiv, find_doi, mark_lost_letters, one_line, split_keywords

# Only known tags, as "a<b and c>d" is mathematics.
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
_INLINE_TAG = re.compile(
    rf"</?(?:(?:jats:)?(?:i|b|u|a|em|tt|sc|scp|sub|sup|inf|span|font|strong|italic|bold|code|uri)|tex-math|inline-formula|mml:\w+){_ATTRIBUTES}",
    re.I,
)
_BLOCK_TAG = re.compile(rf"</?(?:p|br|div|pre|blockquote|li|ul|ol|h[1-6]|jats:[\w-]+){_ATTRIBUTES}", re.I)
_ABSTRACT_HEADING = re.compile(r"^\s*<jats:title>\s*(?:abstract|summary)\W*</jats:title>", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_NO_ABSTRACT = re.compile(r"\[?(?:no abstract(?: available)?|abstract not available|n/?a|none|null)\.?\]?", re.I)
# Each runs to the end of the abstract. EBSCO's has some 550 characters, and the others seldom 200.
_NOTICE = re.compile(
    r"\[(?:ABSTRACT FROM [A-Z]+|PUBLICATION ABSTRACT|Copyright )|Copyright of .{1,200}? is the property of "
    r"|This article is protected by copyright|\[The dissertation citations contained here"
    r"|(?<=[.!?)\]”\"] )(?:(?:(?:Crown )?Copyright:? ?)?©|This is an [Oo]pen[ -][Aa]ccess article"
    r"|(?:(?:Crown )?Copyright:? ?(?:\([Cc]\)|\d{4}(?! (?!by )[a-z]))|\([Cc]\) ?\d{4}(?! (?!by )[a-z])"
    r"|Published by [A-Z](?=.*(?:Ltd|Inc|B\.V|rights reserved))|All rights reserved|Reprinted (?:by|with) permission)"
    r".{0,250}$)"
)
# The pattern is slow, so it is tried only near these. Each has the most characters from it to the abstract's end.
_NOTICE_CUES = {
    **dict.fromkeys(("©", "opyright", "ABSTRACT", "ccess article", "dissertation citations"), 900),
    **dict.fromkeys(("(c)", "(C)", "reserved", "permission", "Published by"), 280),
}
_LONGEST_LEAD_IN = 32  # from a notice's start to its cue
_APA_NOTICE = re.compile(r"\( ?Psyc\w+ Database Record(?: \( ?c\))?[^)]{0,60}\)?\.? ?")  # more may follow it
_COMMA_BETWEEN_HEADINGS = re.compile(r", ?\*|/[^,/]*,")  # before a MeSH heading's star, or after its qualifier
# Five terms, or three that begin with two phrases, unlike "Microscopy, Electron, Scanning".
_LIST = re.compile(r"(?:[^,/\[*]{1,60},){4}|(?: ?[^,/\[*\s]++ [^,/\[*]{1,60},){2} ?[^\W\d]")
_DBLP_RECORD = re.compile(r"dblp\.[\w.-]{1,30}/rec/(?:bib(?:tex)?/)?([^\s?]{1,200}?)(?:\.bib|\.html|\.xml)?(?:\?|$)")
_HANDLE = r"(\d[\w.]*/[^\s?#]*[^\s?#.,;/])"
_EID = re.compile(r"(2-s2\.0-\d+)")  # Scopus's id
# Each scheme, a part of the link that is quick to find, and its pattern.
_IN_LINKS = (
    ("handle", "hdl", re.compile(rf"(?:hdl\.handle\.net/|^hdl: ?){_HANDLE}")),
    ("handle", "/handle/", re.compile(f"/handle/{_HANDLE}")),
    ("pmid", "pubmed", re.compile(r"pubmed(?:\.ncbi\.nlm\.nih\.gov)?/(\d+)")),
    ("pmid", "pmid", re.compile(r"^(?:info:)?pmid[:/] ?(\d+)")),
    ("eid", "2-s2.0-", _EID),
)
# What a field of each scheme's own may hold.
IDENTIFIER_FIELDS = {
    "pmid": re.compile(r"(?:\D*[ /:])?([1-9]\d*)(?:\.0|/)?"),
    "handle": re.compile(r"(?:\S*handle(?:\.net)?/|hdl:)?(\d[\w.]*/\S+)"),
    "eid": _EID,
    "uuid": re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})", re.IGNORECASE),
    **dict.fromkeys(("oai", "marc", "openalex"), re.compile("(.+)", re.DOTALL)),
}


def without_markup(text: str) -> str:
    """The text on one line, without HTML's and JATS's tags and entities."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", _ABSTRACT_HEADING.sub("", text)))
    return one_line(text if text.isascii() else mark_lost_letters(text))


def tidy_abstract(text: str) -> str:
    """The abstract without markup, and without the rights notice that a database appends."""
    text = without_markup(text)
    if "Database Record" in text:
        text = _APA_NOTICE.sub("", text).rstrip()
    cues = [text.find(cue, -reach) for cue, reach in _NOTICE_CUES.items() if cue in text[-reach:]]
    if cues and (notice := _NOTICE.search(text, min(cues) - _LONGEST_LEAD_IN)):
        text = text[: notice.start()].rstrip()
    return "" if _NO_ABSTRACT.fullmatch(text) else text


def keywords_of(*fields: str) -> tuple[str, ...]:
    """The keywords in a record's fields. Commas part them only where nothing else does: "Neoplasms, Lung" is one."""
    if not (line := without_markup(" ;".join(filter(str.strip, fields)))):
        return ()
    if len(fields) > 1 and line.count(",") > 1:  # a depositor may type a whole list into one of the fields
        line = ";".join([";".join(split_keywords(part)) if _LIST.match(part) else part for part in line.split(";")])
    is_one_heading = ("/*" in line or line[0] == "*") and not _COMMA_BETWEEN_HEADINGS.search(line)
    return split_keywords(line, commas=not (";" in line or "|" in line or is_one_heading))


def find_identifiers(doi: str, links: Iterable[str]) -> dict[str, str]:
    """A record's identifiers, from its DOI field and its links. A plain URL counts only where there is no other."""
    found = {"doi": doi} if (doi := doi and find_doi(doi)) else {}
    urls = []
    for link in links:
        link = link.strip()
        if "doi.org/" in link or link.lower().startswith(("doi:", "10.", "info:doi/")):
            if "doi" not in found and (doi := find_doi(link)):
                found["doi"] = doi
        elif "dblp" in link and (record := _DBLP_RECORD.search(link)):
            found.setdefault("dblp", unquote(record[1]))
        elif arxiv := find_arxiv(link):
            found.setdefault("arxiv", arxiv)
        else:
            for scheme, cue, pattern in _IN_LINKS:
                if cue in link and (match := pattern.search(link)):
                    found.setdefault(scheme, match[1])
            if link.startswith(("http://", "https://")):
                urls.append(link.split()[0])
    if urls and found.keys().isdisjoint(("doi", "dblp", "arxiv")):
        found["url"] = max(urls, key=lambda url: "handle" in url)
    return found


def names_the_work(link: str) -> bool:
    """A catalogue's other links, to covers, platforms and series, are shared among records."""
    return "doi.org/" in link or "handle" in link


def absolute_iri(text: str, field: str) -> str:
    """The text as an IRI that a strict parser accepts."""
    text = text.strip()
    if not is_iri(text):
        raise ReadError(f"{field} holds {text[:80]!r}; make it an absolute IRI, such as https://example.org/paper/1")
    return iri(text)[1:-1]


def subject_iris(cell: str) -> tuple[str, ...]:
    """The IRIs in a list, with or without angle brackets."""
    return tuple({iri: None for part in cell.replace("|", " ").split() if (iri := part.strip("<>;"))})
