"""TEI as GROBID writes it, from version 0.5 on."""

import logging
import re
from collections.abc import Iterator

from kw2rdf.document import ClassMark, Document, Role, Section
from kw2rdf.errors import ReadError
from kw2rdf.readers.fields import find_arxiv, find_year, language_tag, own_doi, split_keywords
from kw2rdf.readers.papers.front_matter.identifiers import is_notice
from kw2rdf.readers.source import ReadOptions, Source
from kw2rdf.readers.xml import Element, parse, text_of
from kw2rdf.structure.keyword_line import keyword_lines
from kw2rdf.structure.passages import passages
from kw2rdf.structure.roles import UnlabelledSection, assign_roles

logger = logging.getLogger(__name__)

_ROLE_OF_BACK_MATTER: dict[str, Role] = {"references": "references", "annex": "appendix"}
# GROBID often takes the classes of mathematics (60K35), computing (H.3.3) and their labels for keywords.
_CLASS_CODE = re.compile(
    r"(?:\d{4} )?\b(?:MSC|AMS|JEL|PACS|Mathematics)\b[\w ()]{0,40}?(?i:classifications?|codes?|numbers?)\b[.:]?"
    r"|\b(?:(?:Primary|Secondary):? )?(?P<msc>\d\d[A-Z-]\d\d)\b|\b(?P<ccs>[A-K]\.\d(?:\.\d{1,2})?)\b"
)
# It also takes in the notes that are printed after the keywords.
_NOTE = re.compile(
    r"\b(?:(?:[Ss]uggested |[Rr]ecommended )?Citation|(?:How to|To) cite\b[\w ]*|Cite (?:this\b[\w ]*|as)"
    r"|ACM Reference Format|Received|Accepted|Correspondence|E-?mail|Academic Editors?|Publisher['’]s Note"
    r"|Copyright|Article [Hh]istory) ?:|©|\bReceived \d"
)


def read_tei(source: Source, options: ReadOptions) -> Iterator[Document]:
    yield parse_tei(source.data, source.name)


def parse_tei(data: bytes, name: str) -> Document:
    root = parse(data, name)
    header = root.find("{*}teiHeader")
    if header is None:
        raise ReadError(f"{name} is not TEI, as it has no teiHeader; name its kind with `kind`")
    _prepare(root)
    description = "{*}fileDesc/{*}sourceDesc/"
    ids = {idno.get("type", "").lower(): text_of(idno) for idno in header.iterfind(description + "/{*}idno")}
    date = header.find("{*}fileDesc//{*}date[@when]")
    abstract = _paragraphs(header.find("{*}profileDesc/{*}abstract"))
    terms = _before_notes(list(_terms(header)), name)
    terms = terms or [line.keywords for text in abstract for line in keyword_lines(text)]
    codes = (code for term in terms for code in _CLASS_CODE.finditer(term))
    title = text_of(header.find("{*}fileDesc/{*}titleStmt/{*}title"))
    sections = (*assign_roles(_body(root)), *_back_matter(root))
    identifiers = {"doi": own_doi(ids.get("doi", "")), "arxiv": find_arxiv(f"arXiv:{ids.get('arxiv', '')}")}
    if is_notice(title, " ".join([*abstract, *(section.text for section in sections[:1])])):
        identifiers = {}  # GROBID cannot tell its own from those of the paper that it is about
    document = Document(
        title=title,
        abstract=" ".join(abstract),
        sections=sections,
        keywords=split_keywords(*(_CLASS_CODE.sub(";", term) for term in terms)),
        class_marks=tuple(ClassMark(code[code.lastgroup], code.lastgroup) for code in codes if code.lastgroup),
        authors=tuple(filter(None, map(_name, header.iterfind(description + "/{*}author/{*}persName")))),
        year=None if date is None else find_year(date.get("when", "")),
        venue=text_of(header.find(description + "/{*}monogr/{*}title")),
        language=language_tag(header.get("{http://www.w3.org/XML/1998/namespace}lang", "")),
        identifiers={scheme: value for scheme, value in identifiers.items() if value},
        reader="tei",
    )
    if not (document.title or passages(document)):
        raise ReadError(f"{name} has no title, abstract or text, as GROBID extracted nothing; read the PDF instead")
    return document


def _prepare(root: Element) -> None:
    """Drop what is not running text, and part the sentences, which GROBID writes without spaces between them."""
    for element in list(root.iter("{*}formula", "{*}figure")):
        element.clear(keep_tail=True)
    for element in root.iter("{*}s", "{*}lb", "{*}item"):
        element.tail = f" {element.tail or ''}"


def _terms(header: Element) -> Iterator[str]:
    for keywords in header.iterfind("{*}profileDesc/{*}textClass/{*}keywords"):
        yield from map(text_of, keywords.findall(".//{*}term") or [keywords])


def _before_notes(terms: list[str], name: str) -> list[str]:
    for index, term in enumerate(terms):
        if note := _NOTE.search(term):
            logger.warning(
                '%s: "%s" stands among the keywords, but is a note and is left out', name, term[note.start() :][:60]
            )
            return [*terms[:index], term[: note.start()]]
    return terms


def _name(person: Element) -> str:
    return " ".join(filter(None, map(text_of, person.iter("{*}forename", "{*}surname")))) or text_of(person)


def _paragraphs(element: Element | None) -> list[str]:
    if element is None:
        return []
    blocks = list(element.iter("{*}head", "{*}p")) or [element]
    return [text for block in blocks if (text := text_of(block))]


def _body(root: Element) -> Iterator[UnlabelledSection]:
    for body in root.iterfind("{*}text/{*}body"):
        for division in body.iter("{*}body", "{*}div"):
            text = "\n\n".join(filter(None, map(text_of, division.iterchildren("{*}p", "{*}list"))))
            heading = _heading(division.find("{*}head"))
            if heading or text:
                yield UnlabelledSection(heading, text, nested=next(division.iterancestors("{*}div"), None) is not None)


def _heading(head: Element | None) -> str:
    number = "" if head is None else head.get("n", "")
    return f"{number}{'.' if number.isalpha() else ''} {text_of(head)}".strip()


def _back_matter(root: Element) -> Iterator[Section]:
    """GROBID's other types (funding, availability, conflict, contribution) are statements like acknowledgements."""
    for division in root.iterfind("{*}text/{*}back/{*}div"):
        role = _ROLE_OF_BACK_MATTER.get(division.get("type", "annex"), "acknowledgements")
        if role == "references":
            blocks = [entry.find(".//{*}title") for entry in division.iter("{*}biblStruct")]
        else:
            blocks = list(division.iter("{*}p"))
        if text := "\n\n".join(filter(None, map(text_of, blocks))):
            yield Section(_heading(division.find(".//{*}head")), role, text)
