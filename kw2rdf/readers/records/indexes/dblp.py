"""dblp's XML. A dump comes here in pieces, each small enough to be parsed whole."""

import re
from collections.abc import Iterable, Iterator

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers.fields import find_year, one_line
from kw2rdf.readers.kinds import DBLP_SPLITTING, DBLP_TAG, DBLP_TYPES
from kw2rdf.readers.records.tidying import find_identifiers
from kw2rdf.readers.source import FILTERED_OUT, PassedOver, ReadOptions, ReadResult, Source
from kw2rdf.readers.xml import Element, parse, raw_text, text_of

UNTITLED = PassedOver("dblp records without a title")
_PERSON = PassedOver("dblp's person pages")
_RECORD_START = re.compile(rf"<{DBLP_TAG}[\s>]".encode())
_NAMESAKE = re.compile(r" \d{4} ?\|")
_KEY = re.compile(rb'key="([^"<>\s]{1,200})"')


def read_dblp(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open() as file:
        data = file.read().replace(b">\n<", b"><")  # the line breaks between fields would be half of the tree's nodes
    try:
        root = parse(data, source.name)
    except ReadError:
        if not (head := DBLP_SPLITTING.head.match(data)):
            raise
        parse(head[0] + DBLP_SPLITTING.tail, source.name)  # a fault in the head is one fault, and not every record's
        yield from _one_by_one(head[0], data[head.end() :], source, options)
    else:
        yield from _records(root, source, options)


def dblp_title(title: str) -> str:
    """dblp ends a title with a full stop of its own."""
    return title if title.endswith("..") else title.removesuffix(".")


def dblp_names(names: Iterable[str]) -> tuple[str, ...]:
    """dblp tells namesakes apart by four digits, which are no part of the name. All are tidied in one go."""
    line = _NAMESAKE.sub("|", one_line("|".join(names) + "|"))
    return tuple(filter(None, map(str.strip, line.split("|"))))


def _one_by_one(head: bytes, body: bytes, source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    """Parse a faulty piece record by record, so that only the faulty ones are lost."""
    starts = [match.start() for match in _RECORD_START.finditer(body)]
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        record, tail, _ = body[start:end].partition(DBLP_SPLITTING.tail)
        key = _KEY.search(record)
        name = f"{source.name}, record {key[1].decode('latin-1')}" if key else source.name
        is_cut_short = end is None and not tail
        try:
            root = parse(head + record + (b"" if is_cut_short else DBLP_SPLITTING.tail), name)
        except ReadError as error:
            message = f"{name} is where the file is cut short; fetch it again" if is_cut_short else str(error)
            yield Failure(source.name, re.sub(r", line \d+, column \d+", "", message))  # they count from the record
        else:
            yield from _records(root, source, options)


def _records(root: Element, source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    # A person's bibliography wraps each record in <r>.
    for record in root.iterfind("r/*") if root.tag == "dblpperson" else root:
        key = record.get("key", "")
        if key.startswith("homepages/"):
            yield _PERSON
        elif record.tag not in DBLP_TYPES:
            yield PassedOver(f"dblp's <{record.tag!s}> elements")
        elif options.selection.admits_type(record.tag):
            yield _document(record, key, source)
        else:
            yield FILTERED_OUT


def _document(record: Element, key: str, source: Source) -> ReadResult:
    title = year = venue = school = volume = issue = pages = ""
    authors, links = [], []
    for field in record:
        tag = field.tag
        if tag == "author":
            authors.append(raw_text(field))
        elif tag == "title":
            title = title or text_of(field)
        elif tag == "ee":
            links.append(field.text or "")
        elif tag == "year":
            year = field.text or ""
        elif tag == "booktitle" or tag == "journal":
            venue = field.text or ""
        elif tag == "pages":
            pages = field.text or ""
        elif tag == "volume":
            volume = field.text or ""
        elif tag == "number":
            issue = field.text or ""
        elif tag == "school":
            school = field.text or ""
    if not (title := dblp_title(title)):
        return UNTITLED
    return Document(
        id=key,
        title=title,
        authors=dblp_names(authors),
        year=find_year(year),
        venue=one_line(venue or school),
        volume=volume.strip(),
        issue=issue.strip(),
        pages=pages.strip(),
        identifiers=dblp_identifiers(key, links),
        reader="dblp",
        source=f"{source.name}, record {key}",
    )


def dblp_identifiers(key: str, links: Iterable[str]) -> dict[str, str]:
    identifiers = find_identifiers("", links)
    if key:
        identifiers.pop("url", None)
        identifiers["dblp"] = key
    return identifiers
