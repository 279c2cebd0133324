"""A paper's own identifiers and year, from the lines around its title."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kw2rdf.readers.fields import find_arxiv, own_doi

_ARXIV_STAMP = re.compile(r"^(?:arXiv:\s*\S+)(?: +\[[\w.-]+\])?(?: +\d{1,2} \w{3} (\d{4}))?$", re.MULTILINE)
_WRAPPED_DOI = re.compile(r"(\b10\.(?:\d{4,9}(?:/(?:\S*[-/]|[\w-]*\.)?)?)?)\n\n?(?=[\d/a-z]\S*\d)")
_FOOTNOTE = re.compile(r"[\d*∗†‡]{1,2} ?(?:[A-Z][a-z]|http)")
# The words with which a comment, an erratum or a later version leads to another paper's DOI.
_OTHER_PAPER = re.compile(
    r"(?:^\W*|\b(?:an?|is|our|this|authors?['’]?s?|publisher)\s+)(?:(?:comment(?:s|ary)?|remarks?)\s+(?:on|to)\b"
    r"|(?:corrections?|retraction(?:\s+not(?:e|ice))?|reply|rejoinder)(?::|\s+(?:to|of)\b)"
    r"|(?:response\s+to|discussion\s+of|review\s+of):?\s+(?:[\"“‘']|(?:the\s+)?(?:comment|letter|article|paper)))"
    r"|\b(?:errat(?:um|a)|corrigend(?:um|a)|addendum|expression\s+of\s+concern)(?::|\s+(?:to|for|on)\b)"
    r"|\b(?:extended|expanded|preliminary|earlier|previous|short(?:er)?|longer|abridged|conference|workshop)"
    r"\s+(?:and\s+\w+\s+)?version\b"
    r"|\b(?:original|companion|related|linked|accompanying|corrected|retracted|conference|earlier|previous)"
    r"\s+(?:article|paper)(?::|s?\s+(?-i:[a-z(\[]))|\b(?:article|paper|work)\s+(?:extends|corrects|builds\s+on)"
    r"|\b(?:refers\s+to|see\s+also|(?:an\s+extension|a\s+translation)\s+of|in\s+(?:reply|response)\s+to)\b",
    re.IGNORECASE | re.MULTILINE,
)
# A DOI after such words is the paper's own after all if a new note, or the paper's own dates, stand between the two.
_DOI_APART = re.compile(
    r"(?:.*\.\n\n|.*\n\n\D*[^\d:,\n]\n+|.*\breceived\b.*\n)(?:doi\W*)?(?:https?://[\w.]+/)?\Z",
    re.IGNORECASE | re.DOTALL,
)
_NOTICE_TITLE = re.compile(
    r"\W*(?:errat(?:um|a)|corrigend(?:um|a)|addendum|(?:editorial )?expression of concern"
    r"|(?:(?:author|publisher)\S* )?(?:correction|retraction)(?: not(?:e|ice))?(?=:| to\b|$)|retraction not(?:e|ice)"
    r"|comments? on (?=[\"“‘'])|(?:authors?\S* )?(?:reply|rejoinder)(?=:| to\b)"
    r"|response to (?:the )?(?:comment|letter))",
    re.IGNORECASE,
)
_NOTICE_OPENING = re.compile(
    r"^\W*(?:erratum|corrigendum|correction)(?::| to:| to [\"“‘'])|version of the original article can be found",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_LONGEST_CITATION = 400
# Repositories of data and software, whose DOIs a first page cites and does not bear.
_DATA_REPOSITORIES = ("10.5281/", "10.6084/", "10.5061/", "10.17605/", "10.7910/", "10.17632/")
_YEAR = re.compile(r"(?:©|Copyright|Published)[^\d\n]{0,25}(?:\d{1,2},? [^\d\n]{0,10})?((?:19|20)\d\d)\b")


def is_notice(title: str, opening: str) -> bool:
    """Whether this is an erratum, a retraction or a reply, whose first page bears the DOI of the paper it is about."""
    return bool(_NOTICE_TITLE.match(title) or _NOTICE_OPENING.search(opening[:_LONGEST_CITATION]))


def find_identifiers(margins: Iterable[str], title: str, notes: Iterable[str]) -> dict[str, str]:
    """The paper's own DOI and arXiv id, from what its first page prints outside the text."""
    outer, inner = (_joined(texts) for texts in (margins, notes))
    announcement = title if _OTHER_PAPER.search(title) else ""
    dois = [*_uncited_dois(outer), *_uncited_dois(f"{announcement}\n\n{inner}")]
    dois = [doi for doi in dois if doi and not doi.startswith(_DATA_REPOSITORIES)]
    stamp = _ARXIV_STAMP.search(f"{outer}\n{inner}")
    identifiers = {"doi": _likeliest(dois), "arxiv": find_arxiv(stamp[0]) if stamp else ""}
    return {scheme: value for scheme, value in identifiers.items() if value}


def _joined(notes: Iterable[str]) -> str:
    text = "\n\n".join(note for note in notes if not _FOOTNOTE.match(note))
    return _WRAPPED_DOI.sub(r"\1", text)


def _uncited_dois(text: str) -> Iterator[str]:
    """In doubt a DOI is left out: a paper without one has a hash for its IRI, but a wrong one merges two papers."""
    start = 0
    for doi in _DOI.finditer(text):
        cues = list(_OTHER_PAPER.finditer(text, max(start, doi.start() - _LONGEST_CITATION), doi.start()))
        if not cues or _DOI_APART.match(text, cues[-1].end(), doi.start()):
            yield own_doi(doi[0])
        start = doi.end()


def _likeliest(dois: list[str]) -> str:
    """The most frequent DOI. One that another begins with was cut by a line break."""
    counts = Counter(dois[:20])
    whole = [doi for doi in counts if not any(other.startswith(doi) and other != doi for other in counts)]
    return max(whole, key=counts.__getitem__, default="")


def find_publication_year(notes: Iterable[str]) -> int | None:
    text = "\n".join(notes)
    match = _YEAR.search(text) or _ARXIV_STAMP.search(text)
    return int(match[1]) if match and match[1] else None
