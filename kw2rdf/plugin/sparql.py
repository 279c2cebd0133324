"""Registers our SPARQL functions when rdflib loads its query engine, and imports them at their first call."""

from functools import partial
from typing import NoReturn

from rdflib.plugins.sparql.operators import register_custom_function
from rdflib.plugins.sparql.sparql import SPARQLError
from rdflib.term import Node, URIRef

from kw2rdf.namespaces import PREFIXES
from kw2rdf.plugin import FUNCTION_NAMES


def decline(context: object, part: object) -> NoReturn:
    """An evaluator that evaluates nothing. rdflib has no entry point for functions, but imports evaluators."""
    raise NotImplementedError


def _call(name: str, *arguments: Node) -> Node:
    from kw2rdf.plugin.functions import call
    from kw2rdf.rdf.graph import from_rdflib, to_rdflib

    if (result := call(name, *map(from_rdflib, arguments))) is None:
        raise SPARQLError(f"kw:{name} has no value for these arguments")
    return to_rdflib(result)


for _name in FUNCTION_NAMES:
    register_custom_function(URIRef(PREFIXES["kw"] + _name), partial(_call, _name), override=True)
