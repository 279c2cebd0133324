"""Finding the papers in a library's graph. kw2rdf's own statements are never read."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from kw2rdf.document import Document
from kw2rdf.errors import Failure, LimitError, ReadError, UsageError
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.namespaces import DC, DCTERMS
from kw2rdf.rdf import properties as known
from kw2rdf.rdf.terms import NO_BASE, Literal, Term, iri
from kw2rdf.readers.graph.description import as_document, describe
from kw2rdf.readers.graph.subjects import Subjects, subjects_of
from kw2rdf.readers.source import Limits
from kw2rdf.readers.subjects.keywords import with_true_keywords
from kw2rdf.stores import Store
from kw2rdf.stores.paging import rows_about, rows_by_resource
from kw2rdf.stores.sparql import query_text
from kw2rdf.stores.sparql.answers import Row

logger = logging.getLogger(__name__)

_PAPERS_AT_ONCE = 400
_COLUMNS = ("title", "abstract", "keyword", "pdf")


def _has_any(properties: tuple[str, ...]) -> str:
    return " UNION ".join(f"{{ ?paper {iri(name)} [] }}" for name in properties)


_WITH_TEXT = f"{{ SELECT DISTINCT ?paper WHERE {{ {_has_any((*known.TITLES, *known.NAMES, *known.ABSTRACTS))} }} }}"
_NAMELESS = f"SELECT (COUNT(DISTINCT ?paper) AS ?count) WHERE {{ {_has_any(known.ABSTRACTS)} FILTER isBlank(?paper) }}"
_MENTIONED = f"""SELECT DISTINCT ?resource WHERE {{ VALUES ?resource {{ $resources }}
    ?paper ?property ?resource FILTER (?property IN ({", ".join(map(iri, known.NOT_TO_PAPERS))})) }}"""
_FROM = re.compile(r"\bFROM\s*<([^<>]*)>", re.IGNORECASE)


def find_records(
    store: Store,
    language: str = DEFAULT_LANGUAGE,
    *,
    limits: Limits | None = None,
    links: bool = False,
    indexing: bool = False,
) -> Iterator[Document | Failure]:
    """The resources that the usual schemas describe as works, with a `Failure` for each that is past the limits.

    With `links`, `identifiers["pdf"]` is filled. With `indexing`, so are `concepts` and `headings`.
    """
    properties = (*known.PAPER_PROPERTIES, *known.LINKS) if links else known.PAPER_PROPERTIES
    for papers in _portions(rows_by_resource(store, "paper", _WITH_TEXT), "paper"):
        descriptions, subjects = describe(store, list(papers), properties), subjects_of(store, list(papers))
        doubtful = [description.resource for description in descriptions if description.is_doubtful()]
        others = {row["resource"] for row in rows_about(store, _MENTIONED, doubtful)}
        for description in descriptions:
            paper = description.resource
            for name in (DC.subject, DCTERMS.subject):
                description.values[name[1:-1]] -= subjects[paper].ours
            if paper not in others and (document := description.document(language, indexing)):
                yield _finished(document, subjects[paper], store, limits)
    for row in store.select(_NAMELESS, scope="library"):
        if count := int(row["count"].value):
            logger.warning("%s resources with an abstract are blank nodes; give them IRIs to have them enriched", count)


def select_records(
    store: Store, query: str, language: str = DEFAULT_LANGUAGE, *, limits: Limits | None = None
) -> Iterator[Document | Failure]:
    """The papers that a SELECT finds: `?paper`, with any of `?title`, `?abstract`, `?keyword` and `?pdf`."""
    if problem := query_text.syntax_problem(query):
        raise query_text.invalid(problem)
    prologue, form, select = query_text.split_prologue(query)
    head, brace, body = select.partition("{")
    graphs, select = _FROM.findall(head), _FROM.sub("", head) + brace + body  # a subquery cannot have a FROM
    if form != "SELECT" or query_text.names_its_graphs(prologue + select):
        raise UsageError("`select` takes a SELECT query, which names a graph only as FROM <iri> or GRAPH <iri> { ... }")
    pattern = f"{{ {select}\n}}"
    variables = store.select(f"{prologue} SELECT * WHERE {pattern} LIMIT 1", scope="library").variables
    if not variables or not {"title", "abstract"} & set(variables):
        raise UsageError("`select` must give ?paper, and ?title or ?abstract; ?keyword and ?pdf are optional")
    variable = "paper" if "paper" in variables else _first_variable(select)
    for papers in _portions(rows_by_resource(store, variable, pattern, prologue, graphs), variable):
        subjects = subjects_of(store, list(papers))
        for paper, rows in papers.items():
            titles, abstracts, keywords, links = (_texts(rows, column) for column in _COLUMNS)
            ours = {keyword.value for keyword in subjects[paper].ours}
            keywords = [keyword for keyword in keywords if keyword.value not in ours]
            if titles or abstracts:
                document = as_document(paper, titles, abstracts, keywords, language, links[0].value if links else "")
                yield _finished(document, subjects[paper], store, limits)
            else:
                logger.warning("%s is passed over, since the query gives it neither a title nor an abstract", paper)


def _portions(groups: Iterable[list[Row]], variable: str) -> Iterator[dict[Term, list[Row]]]:
    valid = (rows for rows in groups if _is_valid(rows[0][variable]))
    while portion := list(islice(valid, _PAPERS_AT_ONCE)):
        yield {rows[0][variable]: rows for rows in portion}


def _is_valid(resource: Term) -> bool:
    """An IRI is never mended, which would name another resource."""
    if query_text.can_name(resource.value) and iri(resource.value) == f"<{resource}>":
        return True
    logger.warning("%r is passed over, since it is not a valid IRI; correct it in the graph", resource.value)
    return False


def _texts(rows: list[Row], column: str) -> list[Literal]:
    terms = {row[column] for row in rows if column in row and row[column].value.strip()}
    return sorted((term if isinstance(term, Literal) else Literal(term.value) for term in terms), key=repr)


def _finished(document: Document, subjects: Subjects, store: Store, limits: Limits | None) -> Document | Failure:
    if document.iri.startswith(NO_BASE):
        raise ReadError(
            f"{store.location} names a paper by the relative IRI <{document.iri.removeprefix(NO_BASE)}>; "
            "say with `base` what that is relative to"
        )
    try:
        (limits or Limits()).check_document(document)
    except LimitError as error:
        return Failure(document.iri, str(error))
    return with_true_keywords(
        replace(document, stated=subjects.written(), machine_subjects=subjects.machine_subjects())
    )


def _first_variable(select: str) -> str:
    match = re.match(r"SELECT\s+(?:DISTINCT\s+|REDUCED\s+)?[?$](\w+)", select, re.IGNORECASE)
    if not match or match[1] in _COLUMNS:
        raise UsageError("`select` must give the paper's IRI as ?paper, or in its first column")
    return match[1]
