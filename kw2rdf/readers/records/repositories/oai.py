"""An OAI-PMH response with records in Dublin Core."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.fields import find_year
from kw2rdf.readers.records.record import absolute_iri, find_identifiers, keywords_of, record_document
from kw2rdf.readers.source import ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import Element, iterparse, text_of

logger = logging.getLogger(__name__)

_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_OTHER_VERBS = [_OAI + verb for verb in ("Identify", "ListSets", "ListIdentifiers", "ListMetadataFormats")]
# Every DSpace without a prefix of its own uses 123456789, so those handles are shared by many papers.
_HANDLE = re.compile(r"https?://(?:hdl\.handle\.net(?!/123456789/)|\S{1,200}/handle)/\S+$")
_CLASS_CODE = re.compile(r"info:|ddc:|https?://")


def read_oai(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    deleted = []
    with source.open() as file:
        for element in iterparse(file, source.name, [_OAI + "record", _OAI + "error", *_OTHER_VERBS]):
            if element.tag == _OAI + "error":
                _check_error(element, source.name)
            elif element.tag in _OTHER_VERBS:
                raise ReadError(f"{source.name} is an OAI-PMH answer without records; ask with verb=ListRecords")
            elif (header := element.find(_OAI + "header")) is not None and header.get("status") == "deleted":
                deleted.append(text_of(header.find(_OAI + "identifier")))
            else:
                yield _record(element, source)
    if deleted:
        logger.warning("%s: passed over %d deleted record(s): %s", source.name, len(deleted), " ".join(deleted))


def _check_error(error: Element, name: str) -> None:
    code = error.get("code")
    if code != "noRecordsMatch":
        remedy = "harvest again" if code == "badResumptionToken" else "check the address, the set and the dates"
        raise ReadError(f"{name} is the OAI-PMH error {code} ({text_of(error).rstrip('.')}); {remedy}")


def _record(record: Element, source: Source) -> Document | Failure:
    key = text_of(record.find(f"{_OAI}header/{_OAI}identifier"))
    place = f"{source.name}, record {key}"
    fields: dict[str, list[str]] = {}
    for element in record.iter(_DC + "*"):
        if text := (text_of(element) if len(element) else (element.text or "").strip()):
            fields.setdefault(str(element.tag).removeprefix(_DC), []).append(text)
    if not fields:
        return Failure(source.name, f"{place} has no Dublin Core; harvest with metadataPrefix=oai_dc")
    links = sorted(fields.get("identifier", ()), key=lambda link: not _HANDLE.match(link))
    # arXiv's subjects are its categories, and its comments are descriptions.
    subjects = [] if key.startswith("oai:arXiv.org:") else fields.get("subject", [])
    descriptions = [text for text in fields.get("description", ()) if not text.startswith("Comment:")]
    document = record_document(
        id=key,
        title=fields.get("title", [""])[0],
        abstract=max(descriptions, key=len, default=""),
        keywords=keywords_of(*(subject for subject in subjects if not _CLASS_CODE.match(subject))),
        authors=fields.get("creator", ()),
        date=_date_of_issue(fields.get("date", [])),
        language=fields.get("language", [""])[0],
        # A DOI under dc:relation may be that of any related work.
        identifiers=find_identifiers("", links),
        reader="oai",
        source=place,
    )
    if not document.identifiers.keys().isdisjoint(PUBLIC_IRI_PREFIXES):
        return document
    iri = next(filter(_HANDLE.match, links), key if key.startswith(("oai:", "http")) else "")
    return replace(document, iri=iri and absolute_iri(iri, place))


def _date_of_issue(dates: list[str]) -> str:
    """The earliest date. The others tell when the record was deposited or revised."""
    return min(dates, key=lambda date: find_year(date) or 9999, default="")
