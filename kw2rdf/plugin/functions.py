"""SPARQL functions that give the keywords and concepts of a text, in rdflib and in `kw2rdf query`."""

from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from kw2rdf.annotation import Annotation
from kw2rdf.document import Document
from kw2rdf.namespaces import PREFIXES
from kw2rdf.plugin import FUNCTION_NAMES
from kw2rdf.rdf.terms import Iri, Literal, Term
from kw2rdf.stores.sparql.query_text import Functions

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator

_LONGEST_TITLE = 300
_LONGEST_ABSTRACT = 5_000


def store_functions() -> Functions:
    return {PREFIXES["kw"] + name: partial(call, name) for name in FUNCTION_NAMES}


def call(name: str, *arguments: Term) -> Term | None:
    """Evaluate one function. None is SPARQL's error, which leaves a variable unbound."""
    match arguments:
        case [Literal() as text]:
            number = None
        case [Literal() as text, Literal(digits)] if digits.isdecimal() and int(digits) > 0:
            number = int(digits)
        case _:
            return None
    if name in ("keywords", "concepts"):
        annotation = _annotation(text, top=number)
        if name == "keywords":
            return Literal("; ".join(keyword.text for keyword in annotation.keywords), annotation.language)
        return Literal(" ".join(subject.iri for subject in annotation.concepts))
    annotation, position = _annotation(text, top=None), (number or 1) - 1
    if name == "keywordAt":
        return next((Literal(keyword.text, keyword.language) for keyword in annotation.keywords[position:]), None)
    return next((Iri(subject.iri) for subject in annotation.concepts[position:]), None)


@lru_cache(maxsize=256)
def _annotation(literal: Literal, top: int | None) -> Annotation:
    text, language = literal.value, literal.language
    if len(text) <= _LONGEST_TITLE:
        document = Document(title=text, language=language)
    elif len(text) <= _LONGEST_ABSTRACT:
        document = Document(abstract=text, language=language)
    else:
        document = Document(text=text, language=language)
    return _annotator(top).annotate(document)


@cache
def _annotator(top: int | None) -> "Annotator":
    from kw2rdf.annotator import Settings, default_annotator

    return default_annotator().using(settings=Settings(top=top))
