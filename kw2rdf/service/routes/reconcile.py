"""The Reconciliation Service API 0.2, through which OpenRefine matches a column of terms to concepts."""

import re
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, TypeAdapter

from kw2rdf.annotation import Concept
from kw2rdf.service.forms import documented_form, documented_query, text_fields
from kw2rdf.service.guard import CONTENT_POLICY
from kw2rdf.service.permissions import open_to_all
from kw2rdf.service.responses import json_response, link, page
from kw2rdf.service.state import Service, TheService
from kw2rdf.version import VERSION
from kw2rdf.vocabulary import Vocabulary

router = APIRouter(prefix="/reconcile", tags=["Reconciliation"])

BATCH_SIZE = 100
_SUGGESTIONS = 10
_ANY_CONCEPT = {"id": "http://www.w3.org/2004/02/skos/core#Concept", "name": "Concept"}

ConceptId = Annotated[str, Query(description="The concept's IRI.")]
Prefix = Annotated[str, Query(max_length=1000, description="What has been typed so far.")]
Language = Annotated[str, Query(max_length=35, description="The language of the labels, such as de.")]


class Search(BaseModel, coerce_numbers_to_str=True):
    query: str | None = None  # an empty cell
    type: str | list[str] | None = None
    limit: int = Field(5, ge=0)


class BatchForm(BaseModel):
    queries: str = Field("", description='JSON, such as {"q0": {"query": "neural nets", "limit": 3}}.')


_BATCH = TypeAdapter(dict[str, Search])


@router.get("", summary="Manifest, or a batch by URL", openapi_extra=documented_query(BatchForm))
@router.post("", openapi_extra=documented_form(BatchForm))
@open_to_all
async def reconcile(request: Request, service: TheService) -> Response:
    """Without `queries`, the service's manifest. With them, the candidates for each."""
    queries = dict(await text_fields(request)).get("queries")
    if queries is None:
        return json_response(_manifest(service, f"{request.base_url}reconcile"))
    batch = _BATCH.validate_json(queries)
    if len(batch) > BATCH_SIZE:
        raise HTTPException(413, f"A batch may have {BATCH_SIZE} queries; send the rest in another.")
    results = await to_thread.run_sync(lambda: {name: {"result": _candidates(service, batch[name])} for name in batch})
    return json_response(results)


@router.get("/suggest/entity")
@open_to_all
def suggest_concepts(
    service: TheService,
    prefix: Prefix = "",
    cursor: Annotated[int, Query(ge=0, le=10_000, description="How many to skip.")] = 0,
    lang: Language = "",
) -> Response:
    """Autocomplete on the concepts' labels in all languages."""
    vocabulary, prefix = service.annotator.vocabulary.in_language(lang), prefix.strip()
    found = [*vocabulary.find(prefix), *vocabulary.complete(prefix, cursor + _SUGGESTIONS)] if prefix else []
    shown = list(dict.fromkeys(found))[cursor : cursor + _SUGGESTIONS]
    return json_response({"result": [_entity(vocabulary, one) | {"notable": _types(service, one)} for one in shown]})


@router.get("/suggest/type")
@open_to_all
def suggest_types(service: TheService, prefix: Prefix = "") -> Response:
    """Autocomplete on the types, which are the vocabularies."""
    wanted = prefix.casefold()
    return json_response(
        {"result": [t for t in _types(service) if wanted in t["name"].casefold() or prefix == t["id"]]}
    )


@router.get("/preview")
@open_to_all
def preview(request: Request, service: TheService, id: ConceptId, lang: Language = "") -> Response:
    """A small page about a concept, for a frame."""
    vocabulary = service.annotator.vocabulary.in_language(lang)
    concept = vocabulary.get(id)
    if concept is None:
        raise HTTPException(404, f"{id} is not in the vocabulary.")
    broader, narrower = _broader(vocabulary, concept), vocabulary.narrower(concept.iri)
    response = page(request, "preview.html", concept=concept, broader=broader, narrower=narrower)
    response.headers["content-security-policy"] = CONTENT_POLICY  # the one page that other sites may frame
    return response


@router.get("/view", include_in_schema=False)
@open_to_all
def view(service: TheService, id: ConceptId) -> Response:
    return RedirectResponse(link("/concept", iri=id) if service.desk else link("/reconcile/preview", id=id), 303)


def _manifest(service: Service, url: str) -> dict[str, Any]:
    thesauri = service.annotator.vocabulary.thesauri
    spaces = {re.sub(r"[^/#:]*$", "", iri) for thesaurus in thesauri for iri in (thesaurus.iris[0], thesaurus.iris[-1])}
    return {
        "versions": ["0.2"],
        "name": f"kw2rdf: {', '.join(thesaurus.title for thesaurus in thesauri) or 'no vocabulary'}",
        "identifierSpace": spaces.pop() if len(spaces) == 1 else url,
        "schemaSpace": _ANY_CONCEPT["id"],
        "defaultTypes": _types(service),
        "serviceVersion": VERSION,
        "batchSize": BATCH_SIZE,
        "view": {"url": url + "/view?id={{id}}"},
        "preview": {"url": url + "/preview?id={{id}}", "width": 400, "height": 170},
        "suggest": {kind: {"service_url": url, "service_path": f"/suggest/{kind}"} for kind in ("entity", "type")},
    }


def _types(service: Service, concept: Concept | None = None) -> list[dict[str, str]]:
    thesauri = service.annotator.vocabulary.thesauri
    schemes = [thesaurus for thesaurus in thesauri if concept is None or concept.scheme == thesaurus.scheme]
    return [_ANY_CONCEPT, *({"id": thesaurus.scheme, "name": thesaurus.title} for thesaurus in schemes)]


def _candidates(service: Service, search: Search) -> list[dict[str, Any]]:
    vocabulary = service.annotator.vocabulary
    types = [search.type] if isinstance(search.type, str) else search.type or []
    if chosen := [thesaurus for thesaurus in vocabulary.thesauri if thesaurus.scheme in types]:
        vocabulary = Vocabulary(chosen, vocabulary.language)
    found = vocabulary.search(search.query or "", search.limit + 1)
    is_clear = sum(score == 1 for _, score in found) == 1  # of two senses, the user must choose
    return [
        _entity(vocabulary, concept)
        | {"type": _types(service, concept), "score": round(100 * score, 1), "match": is_clear and score == 1}
        for concept, score in found[: search.limit]
    ]


def _entity(vocabulary: Vocabulary, concept: Concept) -> dict[str, Any]:
    broader = ", ".join(parent.label for parent in _broader(vocabulary, concept)[:3])
    return {"id": concept.iri, "name": concept.label, "description": f"in {broader}" if broader else "a top concept"}


def _broader(vocabulary: Vocabulary, concept: Concept) -> list[Concept]:
    return [parent for iri in concept.broader if (parent := vocabulary.get(iri))]
