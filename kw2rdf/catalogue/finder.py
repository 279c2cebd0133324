"""Finding the papers in a library's graph. kw2rdf's own statements are never read."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from kw2rdf.catalogue import properties as known
from kw2rdf.catalogue.description import Description, as_document, describe
from kw2rdf.catalogue.paging import rows_about, rows_by_resource
from kw2rdf.document import Document
from kw2rdf.errors import ReadError, UsageError
from kw2rdf.namespaces import DC
from kw2rdf.rdf.terms import Literal, Term, iri
from kw2rdf.stores import Store
from kw2rdf.stores.loading import NO_BASE
from kw2rdf.stores.sparql import split_prologue

logger = logging.getLogger(__name__)

_RESOURCES_A_QUERY = 400

_HAS_TEXT = " UNION ".join(f"{{ ?paper {iri(name)} [] }}" for name in (*known.TITLES, *known.NAMES, *known.ABSTRACTS))
_NAMELESS = f"""SELECT (COUNT(DISTINCT ?paper) AS ?count) WHERE {{
    {" UNION ".join(f"{{ ?paper {iri(name)} [] }}" for name in known.ABSTRACTS)} FILTER isBlank(?paper) }}"""
_APPLIED = "kw:appliedToTitleOf|kw:appliedToAbstractOf|kw:appliedToFullTextOf"
_OUR_KEYWORDS = f"""SELECT DISTINCT ?paper ?keyword ?origin WHERE {{
    VALUES ?paper {{ $resources }} ?scheme {_APPLIED} ?paper
    OPTIONAL {{ ?node oa:hasTarget ?paper ; kw:keyword ?keyword ; kw:origin ?origin }} }}"""
_DATASET_CLAUSE = re.compile(r"[^{]*\bFROM\b", re.IGNORECASE)


def find_records(store: Store, language: str = "en", *, links: bool = False) -> Iterator[Document]:
    """The resources that the usual schemas describe as works. With `links`, `identifiers["pdf"]` is filled."""
    properties = (*known.PAPER_PROPERTIES, *known.LINKS) if links else known.PAPER_PROPERTIES
    holds_our_output = store.ask(f"ASK {{ ?scheme {_APPLIED} ?paper }}", scope="library")
    pattern = f"{{ SELECT DISTINCT ?paper WHERE {{ {_HAS_TEXT} }} }}"
    resources = (rows[0]["paper"] for rows in rows_by_resource(store, "paper", pattern))
    while some := list(islice(resources, _RESOURCES_A_QUERY)):
        descriptions = describe(store, some, properties)
        if holds_our_output:
            _drop_our_keywords(store, descriptions)
        for document in filter(None, (description.document(language) for description in descriptions)):
            yield _named(document, store)
    for row in store.select(_NAMELESS, scope="library"):
        if count := int(row["count"].value):
            logger.warning("%s resources with an abstract are blank nodes; give them IRIs to have them enriched", count)


def select_records(store: Store, query: str, language: str = "en") -> Iterator[Document]:
    """The papers that a SELECT finds: `?paper`, with any of `?title`, `?abstract`, `?keyword` and `?pdf`."""
    prologue, form, select = split_prologue(query)
    if form != "SELECT" or _DATASET_CLAUSE.match(select):
        raise UsageError("--select takes a SELECT query without FROM; choose a graph with GRAPH <iri> { ... }")
    pattern = f"{{ {select}\n}}"
    variables = store.select(f"{prologue} SELECT * WHERE {pattern} LIMIT 1", scope="library").variables
    if not variables or not {"title", "abstract"} & set(variables):
        raise UsageError("--select must give ?paper, and ?title or ?abstract; ?keyword and ?pdf are optional")
    variable = "paper" if "paper" in variables else _first_variable(select)
    for rows in rows_by_resource(store, variable, pattern, prologue):
        paper = rows[0][variable]
        titles, abstracts, keywords, links = (
            sorted(
                {Literal(str(row[name]), getattr(row[name], "language", "")) for row in rows if name in row}, key=repr
            )
            for name in ("title", "abstract", "keyword", "pdf")
        )
        if titles or abstracts:
            pdf = links[0].value if links else ""
            yield _named(as_document(paper, titles, abstracts, keywords, language, pdf), store)
        else:
            logger.warning("%s is passed over, since the query gives it neither a title nor an abstract", paper)


def _named(document: Document, store: Store) -> Document:
    if document.iri.startswith(NO_BASE):
        raise ReadError(
            f"{store.location} names a paper by the relative IRI <{document.iri.removeprefix(NO_BASE)}>; "
            "say with --base what that is relative to"
        )
    return document


def _first_variable(select: str) -> str:
    match = re.match(r"SELECT\s+(?:DISTINCT\s+|REDUCED\s+)?[?$](\w+)", select, re.IGNORECASE)
    if not match or match[1] in ("title", "abstract", "keyword", "pdf"):
        raise UsageError("--select must give the paper's IRI as ?paper, or in its first column")
    return match[1]


def _drop_our_keywords(store: Store, descriptions: list[Description]) -> None:
    """A library may have loaded our output into its own graph. Those keywords are not the author's."""
    origins: dict[Term, dict[Term, str]] = defaultdict(dict)
    for row in rows_about(store, _OUR_KEYWORDS, [description.resource for description in descriptions]):
        known_origins = origins[row["paper"]]
        if "keyword" in row:
            known_origins[row["keyword"]] = row["origin"].value
    for description in descriptions:
        if (ours := origins.get(description.resource)) is not None:
            subjects = description.values[DC.subject[1:-1]]
            if ours:
                subjects -= {keyword for keyword, origin in ours.items() if not origin.endswith("#Author")}
            else:  # `--detail subjects` does not say which are ours, but all of ours have a language tag
                subjects -= {subject for subject in subjects if isinstance(subject, Literal) and subject.language}
