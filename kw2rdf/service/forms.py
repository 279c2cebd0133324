"""Reading a request's body. FastAPI's own form fields stop at 1 MB, and take an empty text for a missing one."""

from typing import Annotated, Any
from urllib.parse import parse_qsl

from anyio import to_thread
from fastapi import Request
from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from kw2rdf.errors import LimitError, ReadError
from kw2rdf.readers import Limits, Source
from kw2rdf.readers.source import explaining
from kw2rdf.service.state import service_of

FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")
_MOST_FIELDS = 1000


def _known_encoding(name: str | None) -> str | None:
    try:
        b"x".decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not an encoding; give one such as cp1252") from None
    return name


Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Encoding = Annotated[
    str | None, AfterValidator(_known_encoding), Field(description="That of a file that is not UTF-8, such as cp1252.")
]


def content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def form_items(request: Request) -> list[tuple[str, str | Source]]:
    """The fields in order, with a file as its bytes. Its name is only ever a hint at its kind, never a path."""
    if content_type(request) == FORM_TYPES[0]:
        return [*_decoded(await request.body())]
    items: list[tuple[str, str | Source]] = []
    async with request.form(max_files=1, max_part_size=service_of(request).access.most_bytes) as form:
        for name, value in form.multi_items():
            if isinstance(value, str):
                items.append((name, value))
            else:
                items.append((name, await _unpacked(request, value.filename or "the file", await value.read())))
    return items


async def form_with_file(request: Request) -> tuple[dict[str, Any], Source | None]:
    """The filled fields of the URL and the form, and apart from them the one called "file"."""
    fields, file = dict(request.query_params), None
    for name, value in await form_items(request):
        if not isinstance(value, Source):
            fields[name] = value
        elif name == "file":
            file = value
        else:
            fields[name] = value.text()
    return {name: value for name, value in fields.items() if value != ""}, file


async def whole_body(request: Request, name: str) -> Source:
    return await _unpacked(request, name, await request.body())


async def text_fields(request: Request) -> list[tuple[str, str]]:
    """The parameters of the URL, and then those of a form."""
    fields = [(name, value if isinstance(value, str) else value.text()) for name, value in await form_items(request)]
    return request.query_params.multi_items() + fields


def documented_form(fields: type[BaseModel], media_type: str = FORM_TYPES[0]) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads this form."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": fields.model_json_schema()}}}}


def documented_query(fields: type[BaseModel]) -> dict[str, Any]:
    """The same for a route that reads these fields from its URL."""
    schema = fields.model_json_schema()
    parameters = [
        {
            "name": name,
            "in": "query",
            "required": name in schema.get("required", ()),
            "description": field["description"],
            "schema": field,
        }
        for name, field in schema["properties"].items()
    ]
    return {"parameters": parameters}


def _decoded(form: bytes) -> list[tuple[str, str]]:
    """Starlette would take the bare UTF-8 that `curl -d` sends for Latin-1."""
    try:
        return parse_qsl(form.decode(), keep_blank_values=True, max_num_fields=_MOST_FIELDS)
    except ValueError as error:
        raise ReadError("The body is not a form in UTF-8; if it is a file, give its Content-Type.") from error


async def _unpacked(request: Request, name: str, data: bytes) -> Source:
    """A compressed upload must keep to the request's limit too."""
    access, source = service_of(request).access, Source(name, data=data)
    if not source.is_compressed:
        return source
    try:
        with explaining(name):
            return await to_thread.run_sync(source.loaded, Limits(megabytes=access.megabytes))
    except LimitError as error:
        raise LimitError(access.too_large) from error
