"""Telling the kind of a source from its name and its first bytes."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from kw2rdf.errors import ReadError
from kw2rdf.readers.kinds import KINDS, Kind, installed_kinds, kind_name
from kw2rdf.readers.source import ReadOptions, Source, explaining, is_url, plain_name

_HEAD_BYTES = 1 << 15
REMEDIES = {
    **dict.fromkeys((".epub", ".odt", ".doc", ".rtf", ".pages"), "convert it to PDF, Word (.docx) or plain text"),
    **dict.fromkeys((".zip", ".tar", ".tgz"), "unpack it first"),
    ".numbers": "save it as CSV",
    ".enl": "export the library from EndNote as XML or RIS",
}
# A paper has one title. These lines begin each record of a list in some layout that no kind knows.
_TITLE_LINE = re.compile(
    r"^[ \t]*(?:\d+\. )?(?:(?:(?:Document|Article) )?Title ?:|TITLE ?:?$|TITLE ?:|TI ?[:-])",
    re.MULTILINE | re.IGNORECASE,
)
_DETAIL_LINE = re.compile(
    r"^[ \t]*(?:Abstract|Authors?(?:\(s\))?|Author names|Source|Year|DOI|AB|AU|SO|YR)(?: ?[:-]|\s*$)",
    re.MULTILINE | re.IGNORECASE,
)
# Other lists leave their titles unlabelled, as ProQuest's, IEEE's and ScienceDirect's do, or are not in English.
_LABELLED_VALUE = re.compile(
    r"^(Abstract|Authors?|Keywords|Subjects?|URL|DOI|Titel|Verfasser|Titre|Auteurs?|Título|Autor(?:es)?)"
    r" ?: *(\S.{0,60})",
    re.MULTILINE | re.IGNORECASE,
)
_CITATION = re.compile(r"(?:\[?\d+[.\]]\s+)?(?:[\w'’ -]{2,30},? [A-Z]{1,3}[.,]|[A-Z]\. ).*\b(?:19|20)\d\d\b")
_LEAST_CITATIONS = 3
_LONGEST_CITATION = 600  # characters
# MARC and PICA as catalogues display them, and Aleph's sequential format
_CATALOGUE_DISPLAY = re.compile(
    r"\s*+(?:(?:\d{9} )?(?:LDR|LEADER|FMT)\s|(?:000\s+)?\d{5}[a-z]{2}.{13}45.*\n|00\d[@A-Z] [$ƒ\x1f])"
)
_PUBMED_TEXT = re.compile(r"\s*1[.:] (?s:.*?)PMID: ?\d(?s:.*?)\n\n+2[.:] (?s:.*?)PMID: ?\d")
_TABLE = re.compile(r'(?:[\w "]{1,40}+([,;])(?! )){2,}+[\w "]{1,40}\n.*?\1.*?\1')  # short headings, and a row
_FIRST_TITLE_WITHIN = 1500  # characters


class UnknownKindError(ReadError):
    """No reader is meant for an input. In a folder that is no failure."""


def identify(source: Source, options: ReadOptions, *, in_folder: bool = False) -> Source:
    """The source with its kind, which comes from the options, the extension or the first bytes.

    `in_folder`, a file with an unknown extension is not opened, since it may be an editor's copy of the one beside it.
    """
    if source.kind:
        return source
    with explaining(source.name):
        return replace(source, kind=kind_name(options.kind) if options.kind else _detect(source, in_folder))


@lru_cache(maxsize=256)
def kind_of_record(tag: str) -> Kind | None:
    """The kind that reads such an element within a wrapper. A tag without a namespace must be its root too."""
    local_name = tag.rpartition("}")[2]

    def reads_it(kind: Kind) -> bool:
        is_record = tag in kind.xml_records or f"{{*}}{local_name}" in kind.xml_records
        return bool(kind.from_element) and is_record and (tag != local_name or _is_root(tag, kind))

    name = _claimed(reads_it)
    return KINDS.get(name) or installed_kinds().get(name) if name else None


def _claimed(claims: Callable[[Kind], bool]) -> str:
    """The first such kind. Other packages are imported only if none of ours is."""
    ours = next((name for name, kind in KINDS.items() if claims(kind)), "")
    return ours or next((name for name, kind in installed_kinds().items() if claims(kind)), "")


def _detect(source: Source, in_folder: bool) -> str:
    extension = plain_name(source.name).suffix.lower()
    name = ""
    if extension not in ("", ".xml"):
        name = _claimed(lambda kind: extension in kind.extensions)
        if name and name not in KINDS:
            return name
        if not name and (in_folder or extension in REMEDIES) and not is_url(source.name):
            raise _unknown(source, extension)
    head = source.head(_HEAD_BYTES)
    start = re.sub(r"\r\n?", "\n", head.decode(json.detect_encoding(head), "replace"))
    if not start.strip() and len(head) < _HEAD_BYTES and (extension or source.path is None):
        raise ReadError(f"{source.name} is empty; fetch or export it again")
    if re.match(r"\s*<(?:!doctype\s+)?html", start, re.IGNORECASE):
        error = ReadError if extension else UnknownKindError
        raise error(f"{source.name} is a web page, perhaps a login or a browser check; save the file with a browser")
    if name == "text" and re.match(r"\s*<(?:\?xml|xml>|PubmedArticleSet)", start):  # PubMed saves its XML as .txt
        name = ""
    name = _refined(name or _by_content(source, extension, head, start), start)
    if name == "text" and _lists_records(start):
        raise ReadError(
            f"{source.name} looks like a list of records in an unknown layout; "
            "export it as RIS, CSV or a MARC file, or give `kind` text if it is one paper"
        )
    return name


def _by_content(source: Source, extension: str, head: bytes, start: str) -> str:
    if extension == ".xml" or re.match(r"\s*<(?:[?!]|[^\W\d][\w.-]*(?::[\w.-]+)?(?:\s|/?>))", start):
        return _by_root(source.name, head)
    name = next((name for name, kind in KINDS.items() if _begins(start, kind.opening)), "")
    is_file = source.path and source.name != "-"
    if not name and ("\0" in start or is_file or (extension and not is_url(source.name))):
        raise _unknown(source, extension)
    return name or "text"


def _unknown(source: Source, extension: str) -> UnknownKindError:
    remedy = REMEDIES.get(extension, "name its kind with `kind`")
    return UnknownKindError(f"{source.name} is of an unknown kind{extension and f' ({extension})'}; {remedy}")


def _by_root(name: str, head: bytes) -> str:
    """The kind that claims the root, or else the first element that has a namespace and is some kind's record."""
    from kw2rdf.readers.xml import first_tags

    tags = first_tags(head)
    if not tags:
        raise ReadError(f"{name} is not XML, as it has no root element; name its kind with `kind`")
    root = tags[0].rpartition("}")[2]
    by_root = _claimed(partial(_is_root, tags[0]))
    wrapped = (_claimed(partial(_has_record, tag)) for tag in dict.fromkeys(tags) if "}" in tag)
    if kind := by_root or next(filter(None, wrapped), ""):
        return kind
    raise UnknownKindError(
        f"{name} is XML of an unknown kind (<{root}>); export it otherwise, or name its kind with `kind`"
    )


def _is_root(tag: str, kind: Kind) -> bool:
    return tag.rpartition("}")[2] in kind.xml_roots or (tag if "}" in tag else f"{{}}{tag}") in kind.xml_roots


def _has_record(tag: str, kind: Kind) -> bool:
    return tag in kind.xml_records


def _refined(name: str, start: str) -> str:
    """Some extensions stand for several kinds, and any export may be saved as text."""
    if name == "text":
        name = next((key for key, kind in KINDS.items() if not kind.one_paper and _begins(start, kind.opening)), name)
    return next((key for key, kind in KINDS.items() if _begins(start, kind.mistaken_for.get(name, ""))), name)


def _lists_records(start: str) -> bool:
    titles = [title.start() for title in _TITLE_LINE.finditer(start)]
    if len(titles) > 1 and titles[0] < _FIRST_TITLE_WITHIN:
        # Each of two titles has details of its own, as a title's translation has not.
        spans = zip(titles, [*titles[1:], len(start)], strict=True)
        if sum(bool(_DETAIL_LINE.search(start, *span)) for span in spans) > 1:
            return True
    has_layout = any(layout.match(start) for layout in (_PUBMED_TEXT, _TABLE, _CATALOGUE_DISPLAY))
    return has_layout or _repeats_labels(start) or _is_bibliography(start)


def _repeats_labels(start: str) -> bool:
    """Whether two labels each have several values, from the top on. A cover sheet only repeats its paper's."""
    values: dict[str, set[str]] = {}
    for line in _LABELLED_VALUE.finditer(start):
        if not values and line.start() > _FIRST_TITLE_WITHIN:
            break
        values.setdefault(line[1].lower(), set()).add(line[2])
    repeated = {label for label, own in values.items() if len(own) > 1}
    return len(repeated) > 1 and not repeated <= {"url", "doi"}  # a paper's references have those two


def _is_bibliography(start: str) -> bool:
    """Whether every line, but for a heading and a last one that may be cut off, is a reference."""
    lines = [line for line in start.splitlines() if line.strip()]
    inner = lines[1:-1]
    return len(inner) >= _LEAST_CITATIONS and all(
        len(line) < _LONGEST_CITATION and _CITATION.match(line) for line in inner
    )


def _begins(start: str, pattern: str) -> bool:
    return bool(pattern and re.match(pattern, start))
