"""Exports, and what has been learnt."""

from tempfile import TemporaryFile
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.background import BackgroundTask

from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import CATALOGUE_FORMATS, FORMATS, export
from kw2rdf.rdf.formats import EXTENSIONS, MEDIA_TYPES
from kw2rdf.service.responses import FORMAT_NAMES, attachment, json_response, page
from kw2rdf.service.state import TheDesk, TheService

router = APIRouter(tags=["Publishing and learning"])


@router.get("/publish", include_in_schema=False)
def publish(request: Request, service: TheService, desk: TheDesk) -> Response:
    return page(
        request,
        "publish.html",
        formats=FORMAT_NAMES | {"dspace": "DSpace batch-edit CSV", "marc": "MARC 21", "marcxml": "MARCXML"},
        decisions=service.overview().progress()[1],
        learnt=len(desk.learner.papers) if desk.learner else None,
    )


@router.get("/export")
def export_subjects(
    desk: TheDesk,
    format: Annotated[str, Query(description=f"One of {', '.join(FORMATS)}.")] = "turtle",
    min_score: Annotated[
        Annotated[float, Field(ge=0, le=1)] | Literal[""],
        Query(description="Also give the undecided subjects that score this or more."),
    ] = "",
) -> Response:
    """The accepted subjects, for a catalogue."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    export(desk.store, file, format, Policy(accepted_only=min_score == "", min_score=min_score or 0))
    extension, media_type = CATALOGUE_FORMATS.get(format) or (EXTENSIONS[format], MEDIA_TYPES[format])
    file.seek(0)
    blocks = iter(lambda: file.read(1 << 20), b"")
    return StreamingResponse(blocks, 200, attachment(f"subjects{extension}"), media_type, BackgroundTask(file.close))


@router.post("/learning")
def learn_again(desk: TheDesk) -> Response:
    """Learn from every decision in the store, as after a reset or with a new model."""
    return json_response({"message": f"Papers learnt from: {desk.learn_again():,}"})


@router.delete("/learning")
def reset(desk: TheDesk) -> Response:
    """Forget what was learnt. The decisions stay."""
    desk.required_learner().reset()
    return json_response({"message": "What was learnt is forgotten. The decisions stay."})
