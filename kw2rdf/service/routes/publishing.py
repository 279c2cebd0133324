"""Exports."""

import io
from base64 import b64encode
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from kw2rdf.errors import Kw2rdfError, ReadError, UsageError
from kw2rdf.export.dspace.items import DEFAULT_FIELD, DSpace
from kw2rdf.export.policy import Policy
from kw2rdf.export.writing import CATALOGUE_FORMATS, FORMATS, export, export_file
from kw2rdf.rdf.formats import EXTENSIONS, MEDIA_TYPES
from kw2rdf.readers import Source
from kw2rdf.service.forms import documented_form, form_with_file
from kw2rdf.service.remedies import for_visitors
from kw2rdf.service.responses import FORMAT_NAMES, attachment, page, status_of, wants_page
from kw2rdf.service.state import TheDesk, service_of
from kw2rdf.stores import Store

router = APIRouter(tags=["Publishing and learning"])

_MOST_LISTED = 2000  # papers


class Published(BaseModel):
    min_score: Annotated[float, Field(ge=0, le=1)] | Literal[""] = Field(
        "", description="Also give the undecided subjects that score this or more."
    )
    language: str = Field("", max_length=35, description="That of the concepts' labels; by default each paper's own.")

    @property
    def policy(self) -> Policy:
        return Policy(accepted_only=self.min_score == "", min_score=self.min_score or 0, language=self.language)


class ExportOptions(Published):
    format: str = Field("turtle", description=f"One of {', '.join(FORMATS)}.")


class DSpaceForm(Published):
    file: bytes = Field(b"", description="DSpace's metadata export, which has the items' UUIDs and present values.")
    field: str = Field(DEFAULT_FIELD, description="The field that takes the subjects.")


@router.get("/publish", include_in_schema=False)
def publish(request: Request) -> Response:
    return publish_page(request)


def publish_page(request: Request, **errors: Kw2rdfError) -> Response:
    """With an error in one of its forms, by the name of that form."""
    return page(
        request,
        "publish.html",
        max(map(status_of, errors.values()), default=200),
        formats=FORMAT_NAMES | {"marc": "MARC 21", "marcxml": "MARCXML", "csv": "CSV"},
        field=DEFAULT_FIELD,
        decisions=service_of(request).required_desk().papers.totals().decisions,
        errors={form: for_visitors(str(error)) for form, error in errors.items()},
    )


@router.get("/export")
def export_subjects(desk: TheDesk, options: Annotated[ExportOptions, Query()]) -> Response:
    """The accepted subjects, for a catalogue."""
    if (format := options.format) == "dspace":
        return _for_dspace(desk.store, options.policy, DEFAULT_FIELD, None).response()
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    export(desk.store, file, format, options.policy)
    extension, media_type = CATALOGUE_FORMATS.get(format) or (EXTENSIONS[format], MEDIA_TYPES[format])
    file.seek(0)
    blocks = iter(lambda: file.read(1 << 20), b"")
    return StreamingResponse(blocks, 200, attachment(f"subjects{extension}"), media_type, BackgroundTask(file.close))


@router.post("/export/dspace", openapi_extra=documented_form(DSpaceForm, "multipart/form-data"))
async def export_for_dspace(request: Request, desk: TheDesk) -> Response:
    """The CSV of DSpace's batch editing, or a ZIP of several where there are more rows than DSpace takes at once.

    The header `Papers-Without-Row` counts the papers whose items are unknown. A browser gets a page that names them.
    """
    fields, items = await form_with_file(request)
    form = DSpaceForm.model_validate(fields)
    try:
        download = await to_thread.run_sync(_for_dspace, desk.store, form.policy, form.field, items)
    except (ReadError, UsageError) as error:
        if not wants_page(request):
            raise
        return await to_thread.run_sync(partial(publish_page, request, dspace=error))
    if not (download.without_row and wants_page(request)):
        return download.response()
    data = b64encode(download.content).decode()  # the page brings the file along, so nothing is held here
    shown = download.without_row[:_MOST_LISTED]
    return page(
        request, "exported.html", download=download, data=data, shown=shown, has_items=bool(items and items.data)
    )


class _DSpaceDownload(NamedTuple):
    name: str
    media_type: str
    content: bytes
    without_row: list[tuple[str, str]]  # as in `Exported`

    def response(self) -> Response:
        headers = attachment(self.name) | {"papers-without-row": str(len(self.without_row))}
        return Response(self.content, headers=headers, media_type=self.media_type)


def _for_dspace(store: Store, policy: Policy, field: str, items: Source | None) -> _DSpaceDownload:
    with TemporaryDirectory() as name:
        folder, listed = Path(name), Path(name, "items.csv")
        if items and items.data:
            listed.write_bytes(items.data)
        repository = DSpace(field, listed if listed.exists() else None)
        try:
            without_row = export_file(store, folder / "subjects.csv", "dspace", policy, repository).without_row
        except Kw2rdfError as error:
            raise type(error)(str(error).replace(str(listed), items.name if items else "")) from error
        parts = sorted(folder.glob("subjects*"))
        if len(parts) == 1:
            return _DSpaceDownload(parts[0].name, "text/csv", parts[0].read_bytes(), without_row)
        packed = io.BytesIO()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for part in parts:
                archive.write(part, part.name)
    return _DSpaceDownload("subjects.zip", "application/zip", packed.getvalue(), without_row)
