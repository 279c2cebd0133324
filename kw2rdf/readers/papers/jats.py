"""JATS, the XML of PubMed Central and of many publishers."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from kw2rdf.document import ClassMark, Document, Heading, Role, Section, Translation
from kw2rdf.errors import ReadError
from kw2rdf.readers.fields import find_doi, find_year, language_tag, one_line, split_keywords
from kw2rdf.readers.source import ReadOptions, Source
from kw2rdf.readers.xml import Element, parse, text_of
from kw2rdf.structure.roles import UnlabelledSection, assign_roles

_NOT_RUNNING_TEXT = ("fig", "table-wrap", "disp-formula", "tex-math", "fn", "supplementary-material", "object-id")
_BLOCKS = ("p", "list", "def-list", "disp-quote", "statement")
_ROLE_OF_BACK_MATTER: dict[str, Role] = {"ref-list": "references", "app-group": "appendix"}
# Groups that the publisher adds, or that classify instead of describing.
_CLASSIFICATIONS = ("jel", "msc", "pacs")
_NOT_THE_AUTHORS = (*_CLASSIFICATIONS, "organism", "abbr", "mesh", "ccs", "class", "subject", "heading")


def read_jats(source: Source, options: ReadOptions) -> Iterator[Document]:
    root = parse(source.data, source.name)
    for element in root.iter("{*}*"):  # OAI-PMH servers put the same elements in a namespace
        element.tag = str(element.tag).rpartition("}")[2]
    articles = [article for article in root.iter("article") if article.find("front/article-meta") is not None]
    if not articles:
        raise ReadError(f"{source.name} is not JATS, as it has no article-meta; name its kind with `kind`")
    yield from map(_document if len(articles) == 1 else _one_of_many, articles)


def _one_of_many(article: Element) -> Document:
    """An article of a set from PubMed Central, which cannot go by the name and the hash of their common file."""
    digest = hashlib.sha256(etree.tostring(article, with_tail=False)).hexdigest()
    document = _document(article)
    identifiers = {**document.identifiers, "sha256": digest}
    return replace(document, id=identifiers.get("pmcid") or identifiers.get("doi") or digest, identifiers=identifiers)


def _document(article: Element) -> Document:
    _prepare(article)
    meta = article.findall("front/article-meta")[0]
    meta.extend(meta.findall("abstract/kwd-group"))  # moves them out of the text
    titles = (text_of(meta.find(f"title-group/{tag}")) for tag in ("article-title", "subtitle"))
    language = _language(article) or "en"  # the default that JATS defines
    pages = (text_of(meta.find(tag)) for tag in ("fpage", "lpage"))
    years = filter(None, (find_year(text_of(year)) for year in meta.iterfind("pub-date/year")))
    return Document(
        title=": ".join(filter(None, titles)),
        abstract=_abstract(_in_language(meta.findall("abstract"), language) or meta.findall("abstract")),
        sections=(*assign_roles(_body(article)), *_back_matter(article)),
        keywords=_keywords(_in_language(meta.findall("kwd-group"), language)),
        translations=tuple(_translations(article, meta, language)),
        headings=tuple(Heading(term, scheme="mesh") for term in _terms_of(meta, "mesh")),
        class_marks=tuple(ClassMark(term, scheme) for scheme in _CLASSIFICATIONS for term in _terms_of(meta, scheme)),
        authors=tuple(filter(None, map(_author, meta.iterfind("contrib-group/contrib")))),
        year=min(years, default=None),
        venue=text_of(article.find("front/journal-meta//journal-title")),
        volume=text_of(meta.find("volume")),
        issue=text_of(meta.find("issue")),
        pages="-".join(filter(None, pages)),
        language=_language(article),
        identifiers=_identifiers(meta),
        reader="jats",
    )


def _prepare(article: Element) -> None:
    for element in [*article.iter(*_NOT_RUNNING_TEXT), *article.iterfind("front//xref")]:
        element.clear(keep_tail=True)
    for element in article.iter("p", "title", "label", "term", "break"):
        element.text = f" {element.text or ''}"
        element.tail = f" {element.tail or ''}"


def _language(element: Element) -> str:
    return language_tag(element.get("{http://www.w3.org/XML/1998/namespace}lang", ""))


def _in_language(elements: list[Element], language: str) -> list[Element]:
    return [element for element in elements if _language(element)[:2] in ("", language[:2])]


def _translations(article: Element, meta: Element, language: str) -> Iterator[Translation]:
    """They stand beside the original, or in a translation of the whole article."""
    paths = ("title-group/trans-title-group", "trans-abstract", "abstract", "kwd-group")
    by_language: dict[str, list[Element]] = defaultdict(list)
    for element in (element for path in paths for element in meta.iterfind(path)):
        by_language[_language(element)].append(element)
    for translated in article.iterfind("sub-article[@article-type='translation']"):
        by_language[_language(translated)] += translated.iterfind("front-stub/*")
    for tag, elements in by_language.items():
        if tag[:2] not in ("", language[:2]):
            titles = (title for element in elements for title in element.iter("trans-title", "article-title"))
            abstracts = [element for element in elements if element.tag in ("abstract", "trans-abstract")]
            groups = [element for element in elements if element.tag == "kwd-group"]
            yield Translation(tag, text_of(next(titles, None)), _abstract(abstracts), _keywords(groups))


def _abstract(abstracts: list[Element]) -> str:
    # One with a type is a teaser or a summary for lay readers.
    abstract = min(abstracts, key=lambda element: element.get("abstract-type", "abstract") != "abstract", default=None)
    if abstract is None:
        return ""
    for element in abstract.findall("title") + abstract.findall("label"):
        element.clear(keep_tail=True)
    for title in abstract.iterfind("sec/title"):
        title.tail = " " if text_of(title).endswith((":", ".")) else ": "
    return text_of(abstract)


def _keywords(groups: list[Element]) -> tuple[str, ...]:
    terms = [
        text_of(term)
        for group in groups
        if not any(kind in group.get("kwd-group-type", "").lower() for kind in _NOT_THE_AUTHORS)
        for term in group.iter("kwd")
    ]
    return split_keywords(*terms, commas=len(terms) == 1)


def _terms_of(meta: Element, scheme: str) -> list[str]:
    groups = (group for group in meta.iterfind("kwd-group") if scheme in group.get("kwd-group-type", "").lower())
    return [text for group in groups for term in group.iter("kwd") if (text := text_of(term))]


def _author(contributor: Element) -> str:
    if contributor.get("contrib-type", "author") != "author":
        return ""
    if (group := contributor.find("collab")) is not None:
        return one_line(group.text or "")
    name = " ".join(text_of(contributor.find(f".//{tag}")) for tag in ("given-names", "surname")).strip()
    return name or text_of(contributor.find("string-name"))


def _identifiers(meta: Element) -> dict[str, str]:
    ids = {element.get("pub-id-type"): text_of(element) for element in reversed(meta.findall("article-id"))}
    pmc = (ids.get("pmcid") or ids.get("pmc", "")).removeprefix("PMC")
    identifiers = {"doi": find_doi(ids.get("doi", "")), "pmid": ids.get("pmid", ""), "pmcid": pmc and f"PMC{pmc}"}
    return {scheme: value for scheme, value in identifiers.items() if value}


def _body(article: Element) -> Iterator[UnlabelledSection]:
    for body in article.iterfind("body"):
        for section in body.iter("body", "sec"):
            text = "\n\n".join(filter(None, map(text_of, section.iterchildren(*_BLOCKS))))
            heading = _heading(section)
            if heading or text:
                yield UnlabelledSection(heading, text, nested=section.getparent() not in (article, body))


def _heading(section: Element) -> str:
    return f"{text_of(section.find('label'))} {text_of(section.find('title'))}".strip()


def _back_matter(article: Element) -> Iterator[Section]:
    for element in article.iterfind("back/*"):
        role = _ROLE_OF_BACK_MATTER.get(str(element.tag), "acknowledgements")
        blocks = element.iter("article-title") if role == "references" else element.iter("p")
        if text := "\n\n".join(filter(None, map(text_of, blocks))):
            yield Section(_heading(element), role, text)
