"""One paper in, its subjects out: as JSON or RDF, as a page, or into the store."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf
from typing import Any

import orjson
from anyio import to_thread
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from kw2rdf.annotation import Annotation, Detail
from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.errors import ReadError, UsageError
from kw2rdf.rdf.formats import EXTENSIONS, MEDIA_TYPES, check_format
from kw2rdf.rdf.results import result
from kw2rdf.rdf.writer import serialize
from kw2rdf.readers import ReadOptions, Source, identify, kind_of, read
from kw2rdf.readers.records.document_json import to_json
from kw2rdf.review.evidence.marking import marked
from kw2rdf.review.evidence.preview import paper_of
from kw2rdf.review.evidence.reasons import reasons
from kw2rdf.review.public import public_annotation
from kw2rdf.service.forms import FORM_TYPES, content_type, documented_form, form_with_file, whole_body
from kw2rdf.service.permissions import open_to_all, sees_private
from kw2rdf.service.remedies import for_visitors
from kw2rdf.service.responses import (
    FORMAT_NAMES,
    attachment,
    json_response,
    link,
    page,
    preferred,
    status_of,
    wants_page,
)
from kw2rdf.service.state import Service, TheDesk, TheService, run, service_of

router = APIRouter(tags=["Annotating"])

_SETTINGS = {"top", "threshold", "detail"}
_FORMATS = {"application/json": "json"} | {media_type: name for name, media_type in MEDIA_TYPES.items()}


class PaperFields(BaseModel):
    file: bytes = Field(b"", description="A PDF, TEI, JATS, Word or text file, or a file of one record.")
    title: str = Field("", description="In place of a file: the paper's title.")
    abstract: str = Field("", description="Its abstract.")
    text: str = Field("", description="Its text, of any length.")
    record: str = Field("", description="Or the paper as JSON, with fields such as title, authors and keywords.")


class Fields(PaperFields):
    """The options may also stand in the URL, or beside the fields of a JSON record."""

    format: str = Field("", description=f"One of {', '.join(_FORMATS.values())}. The Accept header can choose too.")
    top: int | None = Field(None, ge=1, le=1000, description="Give this many keywords and concepts.")
    threshold: float | None = Field(None, ge=0, le=1, description="The lowest score.")
    detail: Detail | None = Field(None, description="One of subjects, scores and evidence.")


async def _document(service: Service, fields: Fields, file: Source | None) -> Document:
    source = file or _record(fields)
    length = len(source.data or b"")
    source = await run(partial(identify, source, service.reading), length)
    # Any other kind may be slow to read, however small the file is.
    return await run(partial(_read, source, service.reading), length if source.kind in ("json", "jsonl") else inf)


def _read(source: Source, reading: ReadOptions) -> Document:
    if not kind_of(source).is_safe:
        raise ReadError(f"{source.name} is of a kind that the server does not read; send a PDF, a text or a record")
    documents = list(islice(read(data=source.data, name=source.name, kind=source.kind, options=reading), 2))
    if len(documents) != 1:
        raise ReadError(f"{source.name} does not hold exactly one paper; send one paper at a time")
    return documents[0]


def _record(fields: Fields) -> Source:
    texts = {
        name: text for name, text in fields.model_dump(include={"title", "abstract", "text"}).items() if text.strip()
    }
    if not texts and not fields.record:
        raise UsageError("There is nothing to annotate; give a file, a title, an abstract or a text.")
    return Source("the record", data=fields.record.encode() or orjson.dumps(texts), kind="json")


async def _submission(request: Request) -> tuple[Fields, Source | None]:
    if content_type(request) in FORM_TYPES:
        given, file = await form_with_file(request)
    else:
        given, file = dict(request.query_params), await whole_body(request, "the request")
        given |= _options_in(file) if content_type(request) == "application/json" else {}
    return Fields.model_validate({name: value for name, value in given.items() if value != ""}), file


async def _annotation(request: Request, annotator: Annotator, document: Document) -> Annotation:
    service = service_of(request)
    (annotation,) = await service.annotate(annotator, [document])
    if sees_private(request) or not (service.desk and service.desk.learner):
        return annotation
    return public_annotation(annotation, service.desk.learner.papers)


def _options_in(record: Source) -> dict[str, Any]:
    with suppress(orjson.JSONDecodeError):  # the reader tells what is wrong with it
        if isinstance(fields := orjson.loads(record.data or b""), dict):
            is_ours = fields.get("format") in [*_FORMATS.values()]  # a record may have a format of its own
            return {name: fields[name] for name in fields.keys() & (_SETTINGS | {"format"} if is_ours else _SETTINGS)}
    return {}


@router.post("/annotate", openapi_extra=documented_form(Fields, "multipart/form-data"))
@open_to_all
async def annotate(request: Request) -> Response:
    """Give one paper keywords and concepts, and keep nothing. The body may also be the file or the JSON itself."""
    service, (fields, file) = service_of(request), await _submission(request)
    format = fields.format or _FORMATS[preferred(request.headers.get("accept", ""), *_FORMATS) or "application/json"]
    check_format(format, tuple(_FORMATS.values()))
    annotator = service.annotator
    if options := fields.model_dump(include=_SETTINGS, exclude_none=True):
        annotator = annotator.using(settings=replace(annotator.settings, **options))
    annotation = await _annotation(request, annotator, await _document(service, fields, file))
    if format == "json":
        return json_response(result(annotation))
    headers = attachment(f"subjects{EXTENSIONS[format]}") if wants_page(request) else None
    content = await run(partial(serialize, annotation, format), annotation.document.length)
    return Response(content, headers=headers, media_type=MEDIA_TYPES[format])


@router.post("/papers", status_code=201, openapi_extra=documented_form(PaperFields, "multipart/form-data"))
async def add_a_paper(request: Request, service: TheService, desk: TheDesk) -> Response:
    """Annotate a paper into the store, with the server's own settings. The Location header has its page."""
    paper, is_added = await to_thread.run_sync(desk.add, await _document(service, *await _submission(request)))
    message = "Added to the store." if is_added else "The store keeps what it has from a fuller text of this paper."
    location = {"location": link("/paper", iri=paper)}
    return json_response({"iri": paper, "message": message}, 201 if is_added else 200, location)


@router.get("/", include_in_schema=False)
@open_to_all
def home(request: Request) -> Response:
    return page(request, "home.html")


@router.post("/", include_in_schema=False)
@open_to_all
async def preview(request: Request, service: TheService) -> Response:
    try:
        document = await _document(service, *await _submission(request))
    except (ReadError, UsageError) as error:
        return page(request, "home.html", status_of(error), error=for_visitors(str(error)))
    annotator = service.annotator
    explaining = annotator.using(settings=replace(annotator.settings, detail="evidence"))
    return await to_thread.run_sync(_preview, request, await _annotation(request, explaining, document))


def _preview(request: Request, annotation: Annotation) -> Response:
    service, paper = service_of(request), paper_of(annotation)
    passages = marked(annotation.document, paper.headings, service.annotator.vocabulary)
    return page(
        request,
        "paper.html",
        paper=paper,
        document=annotation.document,
        passages=passages,
        reasons=reasons(paper.headings, passages, annotation.concepts, service.desk),
        record=orjson.dumps(to_json(annotation.document)).decode(),  # the page sends it back, so nothing is held here
        formats=FORMAT_NAMES | {"csv": "CSV"},
    )
