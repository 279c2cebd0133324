"""The service about itself: its health, and the reference of its API."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response

from kw2rdf.service.permissions import open_to_all
from kw2rdf.service.responses import json_response, page
from kw2rdf.service.state import TheService
from kw2rdf.version import VERSION

router = APIRouter(tags=["The service"])


@router.get("/health")
@open_to_all
def health(service: TheService) -> Response:
    """What is loaded. The status is 503 if the store does not answer."""
    desk = service.desk
    if desk:
        desk.store.ask("ASK {}")
    return json_response(
        {
            "status": "ok",
            "version": VERSION,
            "model": service.annotator.model.fingerprint,
            "vocabularies": list(service.projects),
            "papers": desk.papers.totals().papers if desk else None,
            "learnt_from": len(desk.learner.papers) if desk and desk.learner else None,
        }
    )


@router.get("/docs", include_in_schema=False)
@open_to_all
def reference(request: Request) -> Response:
    """Drawn here, since FastAPI's own page loads its scripts from another host."""
    description = request.app.openapi()
    groups = defaultdict(list)
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            fields = operation.get("parameters", []) + _body_fields(operation, description["components"]["schemas"])
            groups[operation["tags"][0]].append(operation | {"path": path, "method": method, "fields": fields})
    return page(request, "docs.html", groups=groups)


def _body_fields(operation: dict[str, Any], schemas: dict[str, Any]) -> list[dict[str, Any]]:
    fields = []
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        schema = content["schema"].get("items", content["schema"])
        schema = schemas.get(schema.get("$ref", "").rpartition("/")[2], schema)
        place = "JSON" if media_type == "application/json" else "form"
        for name, field in schema.get("properties", {}).items():
            fields.append(field | {"name": name, "in": place, "required": name in schema.get("required", ())})
    return fields
