"""An OAI-PMH response. Each record's metadata goes to the kind that claims it."""

import re
from collections.abc import Iterator

from kw2rdf.document import PUBLIC_IRI_PREFIXES, ClassMark, Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.records.elements import wrapped_record
from kw2rdf.readers.records.repositories.dublin_core import simple_record
from kw2rdf.readers.records.tidying import absolute_iri
from kw2rdf.readers.source import Deletion, ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import Element, iterparse, text_of

OAI = "{http://www.openarchives.org/OAI/2.0/}"
_OTHER_VERBS = [OAI + verb for verb in ("Identify", "ListSets", "ListIdentifiers", "ListMetadataFormats")]
# Every DSpace without a prefix of its own uses 123456789, so those handles are shared by many papers.
_HANDLE_URL = re.compile(r"https?://(?:hdl\.handle\.net(?!/123456789/)|\S{1,200}/handle)/\S+$")


def read_oai(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open() as file:
        for element in iterparse(file, source.name, [OAI + "record", OAI + "error", *_OTHER_VERBS], options.limits):
            if element.tag == OAI + "error":
                _check_error(element, source.name)
            elif element.tag in _OTHER_VERBS:
                raise ReadError(f"{source.name} is an OAI-PMH answer without records; ask with verb=ListRecords")
            else:
                yield _record(element, source)


def _check_error(error: Element, name: str) -> None:
    code = error.get("code")
    if code != "noRecordsMatch":
        remedies = {"badResumptionToken": "harvest again", "cannotDisseminateFormat": "choose another `oai_prefix`"}
        remedy = remedies.get(code or "", "check the address, the set and the dates")
        raise ReadError(f"{name} is the OAI-PMH error {code} ({text_of(error).rstrip('.')}); {remedy}")


def _record(record: Element, source: Source) -> ReadResult:
    parts = {child.tag: child for child in record}
    header, metadata = parts.get(OAI + "header"), parts.get(OAI + "metadata")
    key = "" if header is None else text_of(next(header.iterchildren(OAI + "identifier"), None))
    if header is not None and header.get("status") == "deleted":
        return Deletion(key)
    place = f"{source.name}, record {key}"
    result = None if metadata is None else wrapped_record(metadata, source, place)
    if result is None and (fields := simple_record(record)).values:  # such as qdc, or uketd_dc
        result = fields.document("dc", place)
    if result is None:
        return Failure(
            source.name, f"{place} has no Dublin Core or other known format; harvest with `oai_prefix` oai_dc"
        )
    return _as_harvested(result, key, place) if isinstance(result, Document) else result


def _as_harvested(document: Document, key: str, place: str) -> Document:
    """Under the same id and IRI in whatever format it came."""
    iri = document.iri
    if document.identifiers.keys().isdisjoint(PUBLIC_IRI_PREFIXES):
        url = document.identifiers.get("url", "")
        iri = url if _HANDLE_URL.match(url) else key if key.startswith(("oai:", "http")) else iri
    if key.startswith("oai:arXiv.org:"):  # its subjects are its categories
        document.class_marks += tuple(ClassMark(category, "arxiv") for category in document.keywords)
        document.keywords = ()
    if key:
        document.id, document.identifiers = key, {**document.identifiers, "oai": key}
    document.iri = iri and absolute_iri(iri, place)
    document.reader = "oai" if document.reader == "dc" else document.reader
    return document
