"""What a MARC 21 bibliographic record says (https://www.loc.gov/marc/bibliographic/)."""

import re
from collections import defaultdict
from collections.abc import Callable

from kw2rdf.document import Document
from kw2rdf.errors import ReadError
from kw2rdf.language.detection import detect
from kw2rdf.readers.records.catalogues.marc.record import UNIMARC, Field, MarcRecord
from kw2rdf.readers.records.catalogues.marc.subjects import (
    PROGRAM,
    THESAURUS_CODES,
    heading_identifier,
    heading_label,
    heading_source,
    links,
    plain,
)
from kw2rdf.readers.records.record import Record
from kw2rdf.readers.records.tidying import names_the_work
from kw2rdf.readers.source import Deletion, PassedOver

# By position 6 of the leader
_OTHER_TYPES = {
    **dict.fromkeys("uvxy", PassedOver("MARC holdings records")),
    "z": PassedOver("MARC authority records, which can be given as `vocabulary`"),
    **dict.fromkeys("wq", PassedOver("MARC classification and community records")),
}
_HEADING_TAGS = frozenset({"600", "610", "611", "630", "647", "650", "651", "689", "690"})
_CLASSIFICATIONS = {"050": "lcc", "060": "nlm", "080": "udc", "082": "ddc", "083": "ddc", "084": "", "090": "lcc"}
_AUTHOR_ROLE = re.compile(r"\b(?:aut|cre\b|creator|dis\b|verf|tekijä|kirjoittaja|författare|forfatter)", re.IGNORECASE)
# The German National Library's 653 may name a thesaurus or a publisher's list: "(stw)Armut", "(Produktform)Paperback".
_WITH_SOURCE = re.compile(r"\((stw|gnd|[A-Za-z][\w -]{3,}(?:\(\w+\))?)\)([^\s-].*)")
_IN_HOST = {
    "volume": re.compile(r"\b(?:vol(?:ume)?|v|bd|band|jg)[.:]? ?(\d+)", re.IGNORECASE),
    "issue": re.compile(r"\b(?:no|nr|number|issue|h|heft)[.:]? ?(\d+)", re.IGNORECASE),
    "pages": re.compile(r"\b(?:pp?|pages?|s|seiten?)[.:]? ?(\d+(?: ?[-–] ?\d+)?)", re.IGNORECASE),
}


def marc_document(marc: MarcRecord) -> Document | PassedOver | Deletion:
    """Raises `ReadError` if the record has no text, or is not MARC 21."""
    if marc.is_unimarc:
        raise ReadError(f"it {UNIMARC}")
    if other := _OTHER_TYPES.get(marc.leader[6:7]):
        return other
    number, agency = marc.control("001").strip(), marc.control("003").strip()
    # A catalogue's dump may keep whole records that are marked as deleted. A notice of deletion has only the number.
    if marc.leader[5:6] == "d" and not marc.tagged("245"):
        return Deletion(f"({agency}){number}" if agency else number, "marc")
    record = Record()
    fixed = marc.control("008")
    record.add("language", fixed[35:38])
    record.add("date", fixed[7:11] if fixed[7:11].isdigit() and fixed[7:11] < "2100" else "")
    # 883 says how the fields that it links to were made. Its first indicator is 2 for "not by a machine".
    notes = [note for note in marc.tagged("883") if note.indicators[0] != "2" or note.first("a") == PROGRAM]
    by_machine = {link for note in notes for link in links(note)}
    for field in marc.fields:
        if read := _READERS.get(field.tag):
            read(record, field)
        elif field.tag in _HEADING_TAGS or field.tag in _CLASSIFICATIONS or field.tag == "653":
            _add_subject(record, field, bool(by_machine) and not by_machine.isdisjoint(links(field)))
    _add_abstracts(record, marc)
    if "title" not in record.values:  # a uniform or varying title stands in
        others = (field for field in marc.fields if "2" <= field.tag < "250")
        for field in [*others, *marc.tagged("130")][:1]:
            _add_title(record, field._replace(tag="245"))
    if not record.values.keys() & {"title", "other_title", "abstract"}:
        raise ReadError("it has no title (245) and no summary (520); export whole records")
    if agency == PROGRAM:  # one of our short records, whose first 024 is the paper
        record.add("iri", "".join(field.first("a") for field in marc.tagged("024")[:1]))
    elif number:
        record.add("id", number)
        record.add("marc", agency and f"({agency}){number}")
    return record.document("marc", marc.place)


def _add_title(record: Record, field: Field) -> None:
    """An equals sign comes before a parallel title, which is the same in another language."""
    parts = field.all("abnp") or field.all("k")
    title = ""
    for before, part in zip(["", *parts], parts, strict=False):
        ending = before.rstrip()[-1:]
        title += {"": "", "=": " = ", ".": ". ", ",": ", ", ";": "; "}.get(ending, ": ") + plain(part)
    main, *parallel = title.replace(" : ", ": ").split(" = ")
    record.add("title" if field.tag == "245" else "other_title", main, field.first("y") if field.tag == "242" else "")
    for other in parallel:
        record.add("other_title", other)


def _add_parallel_title(record: Record, field: Field) -> None:
    if field.indicators[1] == "1":
        _add_title(record, field)


def _add_original_script(record: Record, field: Field) -> None:
    if field.first("6").startswith("245"):
        _add_title(record, field)


def _add_abstracts(record: Record, marc: MarcRecord) -> None:
    """Several summaries are either paragraphs of one or its translations, and the record seldom says which."""
    texts = [" ".join(field.all("ab")) for field in marc.tagged("520") if field.indicators[0] != "4"]  # 4: a warning
    by_language = defaultdict(list)
    for text in filter(None, texts):
        by_language[detect(text) if len(texts) > 1 else ""].append(text)
    for language, paragraphs in by_language.items():
        record.add("abstract", " ".join(paragraphs), language if len(by_language) > 1 else "")


def _add_author(record: Record, field: Field) -> None:
    roles = " ".join(field.all("4e"))
    is_author = not roles or _AUTHOR_ROLE.search(roles) or field.tag[0] == "1"
    if is_author and not field.first("t"):  # with a title, it names another work
        record.add("authors", plain(" ".join(field.all("a" if field.tag.endswith("00") else "ab"))))


def _add_identifier(record: Record, field: Field) -> None:
    source, value = field.first("2").lower(), field.first("a")
    if source == "doi":
        record.add("doi", value)
    elif source in ("hdl", "handle"):
        record.add("url", value if "://" in value else f"hdl:{value}")
    elif source == "pmid":
        record.add("pmid", value)


def _add_link(record: Record, field: Field) -> None:
    """Only a link to the whole work itself, and not to its contents or a related one."""
    if field.indicators[1] in "01" and not field.first("3"):
        for link in filter(names_the_work, field.all("u")):
            record.add("url", link)


def _add_host(record: Record, field: Field) -> None:
    record.add("venue", plain(field.first("t")))
    place = " ".join(field.all("g"))
    for name, pattern in _IN_HOST.items():
        if found := pattern.search(place):
            record.add(name, found[1])


def _add_subject(record: Record, field: Field, by_machine: bool) -> None:
    if field.tag in _CLASSIFICATIONS:
        scheme = _CLASSIFICATIONS[field.tag] or field.first("2").partition("/")[0].lower()
        for notation in field.all("a"):
            notation = re.sub("[/']", "", notation) if scheme == "ddc" else notation  # marks where it may be cut short
            record.add_subject("machine_subjects" if by_machine else "class_marks", notation, scheme=scheme)
    elif field.tag == "653":
        for term in field.all("a") if field.indicators[1] != "6" else ():  # 6: a genre
            if by_machine:
                record.add_subject("machine_subjects", plain(term))
            elif not (sourced := _WITH_SOURCE.fullmatch(term)):
                record.add("keywords", term)
            elif sourced[1] in THESAURUS_CODES:
                record.add_subject("headings", sourced[2], scheme=sourced[1])
    elif field.tag != "689" or field.first("A") not in ("f", "z"):  # a chain's form or period
        target = "machine_subjects" if by_machine else "headings"
        record.add_subject(target, heading_label(field), heading_identifier(field), *heading_source(field))


_READERS: dict[str, Callable[[Record, Field], None]] = {
    "024": _add_identifier,
    "041": lambda record, field: record.add("language", field.first("a")[:3]),
    **dict.fromkeys(("100", "110", "700"), _add_author),
    **dict.fromkeys(("242", "245"), _add_title),
    "246": _add_parallel_title,
    **dict.fromkeys(("260", "264"), lambda record, field: record.add("other_date", field.first("c"))),
    "773": _add_host,
    "856": _add_link,
    "880": _add_original_script,
}
