"""PubMed's XML, from a search or from the baseline files."""

from kw2rdf.document import Document
from kw2rdf.readers.records.elements import Fields, child_texts, fill, inverted_name
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.source import PassedOver
from kw2rdf.readers.xml import Element, raw_text


def _add_author(record: Record, author: Element) -> None:
    parts = child_texts(author)
    name = inverted_name(parts.get("LastName"), parts.get("ForeName") or parts.get("Initials"))
    record.add("authors", name or parts.get("CollectiveName", ""))


def _add_abstract(record: Record, abstract: Element) -> None:
    """Its parts, without their labels. One in another language is an OtherAbstract."""
    text = " ".join([raw_text(part) for part in abstract.iterchildren("AbstractText")])
    language = abstract.get("Language", "eng")
    if language != "eng" or "abstract" not in record.values:
        record.add("abstract", text, "" if language == "eng" else language)


def _add_identifier(record: Record, identifier: Element) -> None:
    if "doi" in (identifier.get("IdType"), identifier.get("EIdType")):
        record.add("doi", identifier.text or "")


def _add_headings(record: Record, headings: Element) -> None:
    for descriptor in headings.iter("DescriptorName"):
        record.add_subject("headings", descriptor.text or "", descriptor.get("UI", ""), "mesh", "en")


def _add_keywords(record: Record, keywords: Element) -> None:
    """Only those of the owner NOTNLM are the author's. The others are from partners' indexers."""
    owner = keywords.get("Owner", "NOTNLM")
    for keyword in keywords:
        if owner == "NOTNLM":
            record.add("keywords", raw_text(keyword))
        else:
            record.add_subject("headings", raw_text(keyword), scheme=owner.lower(), language="en")


_DATE: Fields = {"Year": "date", "MedlineDate": "date"}
_WORK: Fields = {
    "ArticleTitle": "title",
    "VernacularTitle": "vernacular",
    "Abstract": _add_abstract,
    "AuthorList": {"Author": _add_author},
    "Language": "language",
    "Pagination": {"MedlinePgn": "pages", "StartPage": "first_page", "EndPage": "last_page"},
    "ELocationID": _add_identifier,
    "Journal": {"Title": "venue", "JournalIssue": {"Volume": "volume", "Issue": "issue", "PubDate": _DATE}},
    "Book": {"BookTitle": "venue", "PubDate": _DATE},
}
_CITATION: Fields = {
    "PMID": "pmid",
    "Article": _WORK,
    "OtherAbstract": _add_abstract,
    "MeshHeadingList": _add_headings,
    "KeywordList": _add_keywords,
}
_IDENTIFIERS: Fields = {"ArticleIdList": {"ArticleId": _add_identifier}}
_FIELDS: Fields = {
    "MedlineCitation": _CITATION,
    "PubmedData": _IDENTIFIERS,
    "BookDocument": {**_WORK, **_CITATION, **_IDENTIFIERS},
}


def from_pubmed(element: Element, place: str) -> Document | PassedOver:
    if element.tag == "DeleteCitation":
        return PassedOver("PubMed's lists of deleted citations")
    record = fill(Record(), element, _FIELDS)
    title, original = record.first("title"), record.first("vernacular")
    if title.startswith("[") and title.endswith(("]", "].")):  # PubMed's translation; its abstract is English too
        title = title.removesuffix(".")[1:-1]
        if title != "Not Available":
            record.add("other_title", original, record.first("language"))
            record.values["language"] = ["en"]
        else:
            title = original
    record.values["title"] = [title or original or record.first("venue")]
    record.add("id", record.first("pmid"))
    return record.document("pubmed", place)
