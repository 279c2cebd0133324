"""One address for a paper or a concept, as a page or as RDF."""

import io
from collections.abc import Iterable
from typing import Annotated

from fastapi import HTTPException, Query, Request, Response

from kw2rdf.rdf.formats import MEDIA_TYPES, RDF_FORMATS
from kw2rdf.rdf.syntax import write_triples
from kw2rdf.rdf.terms import Triple
from kw2rdf.service.responses import preferred

_OFFERED = {"text/html": "html"} | {MEDIA_TYPES[name]: name for name in RDF_FORMATS}

Format = Annotated[str, Query(description=f"One of {', '.join(_OFFERED.values())}. The Accept header can choose too.")]


def chosen_format(request: Request, asked: str) -> str:
    format = asked or _OFFERED.get(preferred(request.headers.get("accept", ""), *_OFFERED) or "", "")
    if format not in _OFFERED.values():
        raise HTTPException(406, f"This is to be had as {', '.join(_OFFERED)}; accept one of them.")
    return format


def rdf_response(triples: Iterable[Triple], format: str) -> Response:
    file = io.BytesIO()
    write_triples(triples, file, format)
    return Response(file.getvalue(), headers={"vary": "accept"}, media_type=MEDIA_TYPES[format])
