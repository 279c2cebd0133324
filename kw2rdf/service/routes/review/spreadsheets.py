"""Decisions as CSV."""

import io
from dataclasses import replace
from functools import partial

from anyio import to_thread
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from kw2rdf.errors import ReadError
from kw2rdf.review.exchange import export_decisions, import_decisions
from kw2rdf.service.forms import Encoding, Line, documented_form, form_with_file
from kw2rdf.service.remedies import for_visitors
from kw2rdf.service.responses import attachment, json_response, page, problem, wants_page
from kw2rdf.service.routes.publishing import publish_page
from kw2rdf.service.state import TheDesk

router = APIRouter(tags=["Reviewing"])

_MOST_ROWS_LISTED = 2000  # past this, the page lists only the rows that need attention


class DecisionsUpload(BaseModel):
    file: bytes = Field(description="The decisions, as CSV.")
    encoding: Encoding = None
    reviewer: Line | None = Field(None, description="Who made the changes in the file.")


@router.get("/decisions.csv")
def export_all(desk: TheDesk) -> Response:
    """Every standing decision, with its reviewer and time."""
    file = io.BytesIO()
    export_decisions(desk.store, file)
    return Response(file.getvalue(), headers=attachment("decisions.csv"), media_type="text/csv")


@router.post("/decisions.csv", openapi_extra=documented_form(DecisionsUpload, "multipart/form-data"))
async def import_a_file(request: Request, desk: TheDesk) -> Response:
    """Import decisions. The answer has every row's result under `rows`. If any is refused, its status is 400."""
    fields, file = await form_with_file(request)
    if file is None:
        raise ReadError("There is nothing to import; send a CSV file in the form field named file.")
    form = DecisionsUpload.model_validate(fields | {"file": b""})
    try:
        report = await to_thread.run_sync(import_decisions, desk, file, form.encoding, form.reviewer or "")
    except ReadError as error:
        if not wants_page(request):
            raise
        return await to_thread.run_sync(partial(publish_page, request, decisions=error))
    report = replace(report, rows=[replace(row, note=for_visitors(row.note)) for row in report.rows])
    if wants_page(request):
        is_long = len(report.rows) > _MOST_ROWS_LISTED
        rows = [row for row in report.rows if not (is_long and row.status in ("imported", "known"))]
        return page(request, "review/imported.html", report=report, rows=rows)
    if report.failures:
        return problem(400, "\n".join([*report.failures, str(report)]), rows=report.rows)
    return json_response({"message": str(report).capitalize(), "rows": report.rows})
