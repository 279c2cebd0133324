"""Registers our SPARQL functions when rdflib loads its query engine, and imports them at their first call."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any, NoReturn

from rdflib.plugins.sparql import CUSTOM_EVALS
from rdflib.plugins.sparql.operators import register_custom_function
from rdflib.plugins.sparql.parserutils import CompValue, value
from rdflib.plugins.sparql.sparql import FrozenBindings, QueryContext, SPARQLError
from rdflib.term import Node, URIRef

from kw2rdf.namespaces import PREFIXES
from kw2rdf.plugin import FUNCTION_NAMES, MOST_ROWS_AHEAD

_NAMES = {URIRef(PREFIXES["kw"] + name): name for name in FUNCTION_NAMES}
_AHEAD = "kw2rdf look-ahead"  # the name of our step in a query's algebra


def decline(context: object, part: object) -> NoReturn:
    """An evaluator that evaluates nothing. rdflib has no entry point for functions, but imports evaluators."""
    raise NotImplementedError


def _call(name: str, *arguments: Node) -> Node:
    from kw2rdf.plugin.functions import call
    from kw2rdf.rdf.graph import from_rdflib, to_rdflib

    if (result := call(name, *map(from_rdflib, arguments))) is None:
        raise SPARQLError(f"kw:{name} has no value for these arguments")
    return to_rdflib(result)


def _look_ahead(context: QueryContext, part: CompValue) -> Any:
    """rdflib calls a function row by row. So a step under each BIND or FILTER that has ours reads its rows early."""
    if part.name == _AHEAD:
        return _rows(context, part)
    if part.name in ("Extend", "Filter") and part.p.name != _AHEAD and (calls := _calls_in(part.expr)):
        from rdflib.plugins.sparql.evaluate import evalPart

        return evalPart(context, CompValue(part.name, **{**part, "p": CompValue(_AHEAD, p=part.p, calls=calls)}))
    raise NotImplementedError


def _calls_in(expression: object) -> list[CompValue]:
    if isinstance(expression, list):
        return [call for each in expression for call in _calls_in(each)]
    if not isinstance(expression, CompValue) or "graph" in expression:  # EXISTS has rows of its own
        return []
    if expression.name == "Function" and expression.iri in _NAMES:
        return [expression]
    return _calls_in(list(expression.values()))


def _rows(context: QueryContext, step: CompValue) -> Iterator[FrozenBindings]:
    from rdflib.plugins.sparql.evaluate import evalPart

    from kw2rdf.plugin.functions import expect
    from kw2rdf.rdf.graph import from_rdflib

    def coming(rows: list[FrozenBindings]) -> Iterator[tuple[str, list[Any]]]:
        for row, call in product(rows, step.calls):
            with suppress(SPARQLError):  # an argument is unbound
                arguments = value(row, call.expr or [])
                if all(isinstance(argument, Node) for argument in arguments):
                    yield _NAMES[call.iri], list(map(from_rdflib, arguments))

    remaining, size = iter(evalPart(context, step.p)), 4
    while rows := list(islice(remaining, size)):
        expect(coming(rows))
        yield from rows
        size = min(4 * size, MOST_ROWS_AHEAD)  # few at first, as the query may have a LIMIT


CUSTOM_EVALS[_AHEAD] = _look_ahead
for _iri, _name in _NAMES.items():
    register_custom_function(_iri, partial(_call, _name), override=True)
