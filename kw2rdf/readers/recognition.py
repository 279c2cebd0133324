"""Telling the kind of a source from its name and its first bytes."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from kw2rdf.errors import ReadError
from kw2rdf.readers.kinds import KINDS, Kind, installed_kinds, kind_name
from kw2rdf.readers.source import ReadOptions, Source, explaining, is_url, plain_name

_HEAD_BYTES = 1 << 15
_RDF_EXTENSIONS = (".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".owl", ".jsonld")
_RDF_OPENING = r"(?:\s|#.*\n)*+(?:@prefix|@base|PREFIX |<\w+:[^\s>]+>\s+<\w+:)"
_SPREADSHEET_EXTENSIONS = (".xlsx", ".xls", ".ods")


class UnknownKindError(ReadError):
    """No reader is meant for an input. In a folder that is no failure."""


def identify(source: Source, options: ReadOptions) -> Source:
    """The source with its kind, which comes from the options, the extension or the first bytes."""
    if source.kind:
        return source
    with explaining(source.name):
        return replace(source, kind=kind_name(options.kind) if options.kind else _detect(source))


def kind_of_root(tag: str) -> str:
    """The kind that claims an XML element, or ""."""
    local_name = tag.rpartition("}")[2]
    return _claimed(lambda kind: tag in kind.xml_roots or local_name in kind.xml_roots)


def _claimed(claims: Callable[[Kind], bool]) -> str:
    """The first such kind. Other packages are imported only if none of ours is."""
    ours = next((name for name, kind in KINDS.items() if claims(kind)), "")
    return ours or next((name for name, kind in installed_kinds().items() if claims(kind)), "")


def _detect(source: Source) -> str:
    extension = plain_name(source.name).suffix.lower()
    name = "rdf" if extension in _RDF_EXTENSIONS else ""
    if extension not in ("", ".xml", *_RDF_EXTENSIONS):
        name = _claimed(lambda kind: extension in kind.extensions)
        if name and name not in KINDS:
            return name
        if not name and not is_url(source.name):
            remedy = "save it as CSV" if extension in _SPREADSHEET_EXTENSIONS else "name its kind with `kind`"
            raise UnknownKindError(f"{source.name} is of an unknown kind ({extension}); {remedy}")
    head = source.head(_HEAD_BYTES)
    start = head.decode(json.detect_encoding(head), "replace")
    if not start.strip() and len(head) < _HEAD_BYTES and (extension or source.path is None):
        raise ReadError(f"{source.name} is empty; fetch or export it again")
    if re.match(r"\s*<(?:!doctype\s+)?html", start, re.IGNORECASE):
        error = ReadError if extension else UnknownKindError
        raise error(f"{source.name} is a web page, perhaps a login or a browser check; save the file with a browser")
    name = _refined(name or _by_content(source, extension, head, start), start)
    if name == "rdf":
        raise UnknownKindError(f"{source.name} is RDF, but not dblp's; annotate its resources with `kw2rdf enrich`")
    return name


def _by_content(source: Source, extension: str, head: bytes, start: str) -> str:
    if re.match(_RDF_OPENING, start):
        return "rdf"
    if extension == ".xml" or start.lstrip().startswith("<"):
        return _by_root(source.name, head)
    name = next((name for name, kind in KINDS.items() if _begins(start, kind.opening)), "")
    if not name and ("\0" in start or (source.path and source.name != "-")):
        raise UnknownKindError(f"{source.name} is of an unknown kind; name its kind with `kind`")
    return name or "text"


def _by_root(name: str, head: bytes) -> str:
    from kw2rdf.readers.xml import root_tag

    tag = root_tag(head)
    root = tag.rpartition("}")[2]
    if not root:
        raise ReadError(f"{name} is not XML, as it has no root element; name its kind with `kind`")
    if kind := "rdf" if root == "RDF" else kind_of_root(tag):
        return kind
    raise UnknownKindError(f"{name} is XML of an unknown kind (<{root}>); give TEI, JATS, OAI-PMH or dblp's XML")


def _refined(name: str, start: str) -> str:
    """Some extensions stand for several kinds, and any export may be saved as text."""
    if name == "text":
        name = next((key for key, kind in KINDS.items() if not kind.one_paper and _begins(start, kind.opening)), name)
    return next((key for key, kind in KINDS.items() if _begins(start, kind.mistaken_for.get(name, ""))), name)


def _begins(start: str, pattern: str) -> bool:
    return bool(pattern and re.match(pattern, start))
