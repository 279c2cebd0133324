"""The answers to queries, as plain values. pyoxigraph's own classes stay inside this package."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import orjson
import pyoxigraph as ox

from kw2rdf.errors import UsageError
from kw2rdf.namespaces import RDF, XSD
from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.syntax import write_triples
from kw2rdf.rdf.terms import Blank, Iri, Literal, Term, Triple, write_term
from kw2rdf.stores.errors import CutResultError

Row = dict[str, Term]


class Rows(list[Row]):
    """The answer to a SELECT. A row leaves out the variables that are unbound in it."""

    def __init__(self, variables: Iterable[str], rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self.variables = tuple(variables)


class Triples(list[tuple[Term, Term, Term]]):
    """The answer to a CONSTRUCT or a DESCRIBE."""


Answer = Rows | Triples | bool

TEXT_TYPES = (XSD.string[1:-1], RDF.langString[1:-1])


def in_pages(select: Callable[[str], Rows], query: str) -> Iterator[Row]:
    """Every row of a SELECT without a prologue, even where a server has a limit."""
    try:
        yield from select(query)
        return
    except CutResultError as error:
        if not (size := error.rows):
            raise
        order = " ".join(f"?{name}" for name in error.variables)
    # Virtuoso sorts past its first rows only in a subquery.
    ordered = f"SELECT * WHERE {{ {{ SELECT {order} WHERE {{ {{ {query} }} }} ORDER BY {order} }} }}"
    offset = 0
    while rows := select(f"{ordered} LIMIT {size} OFFSET {offset}"):
        yield from rows
        offset += len(rows)


def plain_term(node: object) -> Term:
    if isinstance(node, ox.NamedNode):
        return Iri(node.value)
    if isinstance(node, ox.Literal):
        datatype = node.datatype.value
        return Literal(node.value, node.language or "", "" if datatype in TEXT_TYPES else datatype)
    return Blank(node.value) if isinstance(node, ox.BlankNode) else Literal(f"<<( {node} )>>")


def native_term(term: Term) -> ox.NamedNode | ox.BlankNode | ox.Literal:
    if isinstance(term, Literal):
        datatype = ox.NamedNode(term.datatype) if term.datatype else None
        return ox.Literal(term.value, language=term.language or None, datatype=datatype)
    return ox.NamedNode(term.value) if isinstance(term, Iri) else ox.BlankNode(term.value)


def plain_answer(result: ox.QuerySolutions | ox.QueryTriples | ox.QueryBoolean, limit: int | None = None) -> Answer:
    if isinstance(result, ox.QueryBoolean):
        return bool(result)
    if isinstance(result, ox.QueryTriples):
        return plain_triples(islice(result, limit))
    names = [variable.value for variable in result.variables]
    rows = (zip(names, solution, strict=True) for solution in islice(result, limit))
    return Rows(names, ({name: plain_term(node) for name, node in row if node is not None} for row in rows))


def plain_triples(triples: Iterable[ox.Triple | ox.Quad]) -> Triples:
    return Triples((plain_term(each.subject), plain_term(each.predicate), plain_term(each.object)) for each in triples)


def written_triples(quads: Iterable[ox.Quad]) -> Iterator[Triple]:
    return ((str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads)


def serialize_answer(answer: Answer, media_type: str) -> bytes:
    """Triples in one of our RDF formats; other answers in SPARQL's JSON, XML, CSV or TSV."""
    if isinstance(answer, Triples):
        for format in RDF_FORMATS:
            if MEDIA_TYPES[format] == media_type:
                file = io.BytesIO()
                write_triples(((write_term(s), write_term(p), write_term(o)) for s, p, o in answer), file, format)
                return file.getvalue()
    elif results_format := ox.QueryResultsFormat.from_media_type(media_type):
        document = orjson.dumps(_results_document(answer))
        if results_format == ox.QueryResultsFormat.JSON:
            return document
        return ox.parse_query_results(document, ox.QueryResultsFormat.JSON).serialize(format=results_format) or b""
    raise UsageError(f"this answer cannot be written as {media_type}; ask for another format")


def _results_document(answer: Rows | bool) -> dict[str, object]:
    if isinstance(answer, bool):
        return {"head": {}, "boolean": answer}
    rows = [{name: _json_term(term) for name, term in row.items()} for row in answer]
    return {"head": {"vars": answer.variables}, "results": {"bindings": rows}}


def _json_term(term: Term) -> dict[str, str]:
    if isinstance(term, Literal):
        notes = {"xml:lang": term.language, "datatype": term.datatype}
        return {"type": "literal", "value": term.value, **{key: note for key, note in notes.items() if note}}
    if isinstance(term, Iri):
        return {"type": "uri", "value": term.value}
    return {"type": "bnode", "value": write_term(term)[2:]}
