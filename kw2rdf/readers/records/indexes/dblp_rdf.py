"""dblp's RDF, streamed."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pyoxigraph import Quad

from kw2rdf.document import PUBLIC_IRI_PREFIXES, Document
from kw2rdf.errors import ReadError
from kw2rdf.rdf.loading import read_quads
from kw2rdf.readers.fields import find_year, one_line
from kw2rdf.readers.records.indexes.dblp import UNTITLED, dblp_identifiers, dblp_names, dblp_title
from kw2rdf.readers.source import FILTERED_OUT, ReadOptions, ReadResult, Source

_SCHEMA = "https://dblp.org/rdf/schema#"
_RECORD = PUBLIC_IRI_PREFIXES["dblp"]
_OF_RECORDS = ("title", "doi", "documentPage", "yearOfPublication", "publishedIn", "bibtexType", "authoredBy")
_OF_SIGNATURES = ("signatureDblpName", "signatureOrdinal", "signatureCreator")
_NUMBERING = ("publishedInJournalVolume", "publishedInSeriesVolume", "publishedInJournalVolumeIssue", "pagination")
_PROPERTIES = {_SCHEMA + name: name for name in (*_OF_RECORDS, *_NUMBERING, "hasSignature", *_OF_SIGNATURES)}
# A dump keeps a record's triples together. A smaller file may have them in any order.
_OPEN_RECORDS = 5_000

_Description = dict[str, list[str]]


def read_dblp_rdf(source: Source, options: ReadOptions) -> Iterator[ReadResult]:
    with source.open() as file:
        for iri, record, signatures in _records(read_quads(file, source.name, _RECORD)):
            record_type = record.get("bibtexType", [""])[0].rpartition("#")[2].lower()
            wanted = options.selection.admits_type(record_type)
            yield _document(iri, record, signatures, source) if wanted else FILTERED_OUT


def _records(triples: Iterable[Quad]) -> Iterator[tuple[str, _Description, list[_Description]]]:
    """Each record's IRI, description and signatures, with only the latest records in memory."""
    records: OrderedDict[str, _Description] = OrderedDict()
    signatures: dict[str, _Description] = {}

    def close_oldest(keep: int) -> Iterator[tuple[str, _Description, list[_Description]]]:
        while len(records) > keep:
            iri, record = records.popitem(last=False)
            yield iri, record, [signatures.pop(node, {}) for node in record.get("hasSignature", ())]

    try:
        for triple in triples:
            if name := _PROPERTIES.get(triple.predicate.value):
                subject, value = getattr(triple.subject, "value", ""), getattr(triple.object, "value", "")
                if name in _OF_SIGNATURES:
                    signatures.setdefault(subject, {})[name] = [value]
                elif subject in records:
                    records[subject].setdefault(name, []).append(value)
                elif subject.startswith(_RECORD):
                    yield from close_oldest(_OPEN_RECORDS)
                    records[subject] = {name: [value]}
    except (ReadError, EOFError):
        if records:  # only the newest record may be unfinished
            records.popitem()
        yield from close_oldest(0)
        raise
    yield from close_oldest(0)


def _document(iri: str, record: _Description, signatures: list[_Description], source: Source) -> ReadResult:
    if "title" not in record:
        return UNTITLED
    key = unquote(iri.removeprefix(_RECORD))
    creators = record.get("authoredBy", ())  # the other signatures are editors'
    authors = [signature for signature in signatures if signature.get("signatureCreator", [""])[0] in creators]
    authors.sort(key=lambda signature: signature.get("signatureOrdinal", [""])[0].zfill(6))
    volume, series_volume, issue, pages = (record.get(name, [""])[0].strip() for name in _NUMBERING)
    return Document(
        id=key,
        title=dblp_title(one_line(record["title"][0])),
        authors=dblp_names(author.get("signatureDblpName", [""])[0] for author in authors),
        year=find_year(record.get("yearOfPublication", [""])[0]),
        venue=one_line(record.get("publishedIn", [""])[0]),
        volume=volume or series_volume,
        issue=issue,
        pages=pages,
        identifiers=dblp_identifiers(key, [*record.get("doi", ()), *record.get("documentPage", ())]),
        reader="dblp",
        source=f"{source.name}, record {key}",
    )
