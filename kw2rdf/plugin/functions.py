"""SPARQL functions that give the keywords and concepts of a text, in rdflib and in `kw2rdf query`."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

from kw2rdf.annotation import Annotation
from kw2rdf.document import Document
from kw2rdf.errors import Kw2rdfError
from kw2rdf.namespaces import PREFIXES
from kw2rdf.plugin import FUNCTION_NAMES, MOST_ROWS_AHEAD
from kw2rdf.rdf.terms import Iri, Literal, Term
from kw2rdf.stores.sparql.query_text import Functions

if TYPE_CHECKING:
    from kw2rdf.annotator import Annotator

_LONGEST_TITLE = 300
_LONGEST_ABSTRACT = 5_000
_REMEMBERED = 4 * MOST_ROWS_AHEAD  # a row may have several calls

_recent: OrderedDict[tuple[Literal, int | None], Annotation] = OrderedDict()  # by text and `top`
_recent_lock = threading.Lock()


class _Request(NamedTuple):
    text: Literal
    top: int | None = None
    position: int = 0


def store_functions() -> Functions:
    return {PREFIXES["kw"] + name: partial(call, name) for name in FUNCTION_NAMES}


def call(name: str, *arguments: Term) -> Term | None:
    """Evaluate one function. None is SPARQL's error, which leaves a variable unbound."""
    if not (request := _request(name, arguments)):
        return None
    (annotation,) = _annotations([request.text], request.top)
    if name == "keywords":
        return Literal("; ".join(keyword.text for keyword in annotation.keywords), annotation.language)
    if name == "concepts":
        return Literal(" ".join(subject.iri for subject in annotation.concepts))
    if name == "keywordAt":
        return next((Literal(one.text, one.language) for one in annotation.keywords[request.position :]), None)
    return next((Iri(subject.iri) for subject in annotation.concepts[request.position :]), None)


def expect(calls: Iterable[tuple[str, Sequence[Term]]]) -> None:
    """Annotate the texts of these coming calls together, which takes a fraction of the time."""
    requests = list(filter(None, starmap(_request, calls)))
    for top in {request.top for request in requests}:
        with suppress(Kw2rdfError):  # the call itself will tell, if it is made
            _annotations([request.text for request in requests if request.top == top], top)


def _request(name: str, arguments: Sequence[Term]) -> _Request | None:
    match arguments:
        case [Literal() as text]:
            return _Request(text)
        case [Literal() as text, Literal(digits)] if digits.isdecimal() and (number := int(digits)):
            return _Request(text, position=number - 1) if name.endswith("At") else _Request(text, top=number)
    return None


def _annotations(texts: Sequence[Literal], top: int | None) -> list[Annotation]:
    with _recent_lock:
        found = {text: _recent.pop((text, top), None) for text in texts}
        new = [text for text, annotation in found.items() if annotation is None]
        if new:
            found.update(zip(new, _annotator(top).annotate_all(map(_document, new)), strict=True))
        _recent.update(((text, top), annotation) for text, annotation in found.items() if annotation)
        while len(_recent) > _REMEMBERED:
            _recent.popitem(last=False)
        return list(filter(None, found.values()))


def _document(literal: Literal) -> Document:
    text, language = literal.value, literal.language
    if len(text) <= _LONGEST_TITLE:
        return Document(title=text, language=language)
    if len(text) <= _LONGEST_ABSTRACT:
        return Document(abstract=text, language=language)
    return Document(text=text, language=language)


@cache
def _annotator(top: int | None) -> "Annotator":
    from kw2rdf.annotator import Settings, default_annotator

    return default_annotator().using(settings=Settings(top=top))
