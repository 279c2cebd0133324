"""Annif's REST API, with a project for each vocabulary, so that its clients work unchanged."""

import hashlib
from collections.abc import Sequence
from typing import Annotated, Any
from unicodedata import normalize

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from pydantic import AfterValidator, BaseModel, Field

from kw2rdf.document import Document
from kw2rdf.review.learning.lessons import Review, Verdicts
from kw2rdf.service.forms import documented_form, text_fields
from kw2rdf.service.permissions import open_to_all
from kw2rdf.service.projects import Project
from kw2rdf.service.responses import json_response
from kw2rdf.service.state import Service, TheService, service_of
from kw2rdf.version import VERSION

router = APIRouter(prefix="/v1", tags=["Annif's API"])

_MOST_DOCUMENTS = 32
_LONGEST_ABSTRACT = 5000  # characters; the model reads abstracts and full texts differently

ProjectId = Annotated[str, Path(description="The name of a vocabulary, such as cso.")]
# A client that cuts a text short can leave half of an emoji, which JSON can hold and UTF-8 cannot.
Mended = Annotated[str, AfterValidator(lambda text: normalize("NFC", text.encode(errors="replace").decode()))]


class Options(BaseModel):
    limit: int = Field(10, ge=0, le=2**31 - 1, description="The most results.")
    threshold: float = Field(0, ge=0, le=1, description="The lowest score.")
    language: str = Field("", description="The language of the labels.")


class SuggestForm(Options):
    text: Mended = Field(description="An abstract or a full text.")
    metadata_title: Mended = Field("", description="Its title.")


class Text(BaseModel):
    text: Mended
    document_id: Mended | None = None
    metadata: dict[str, Mended] = {}


class Texts(BaseModel):
    documents: list[Text] = Field(max_length=_MOST_DOCUMENTS, description="Objects with a text and a document_id.")


class KnownSubject(BaseModel):
    uri: str
    label: str = ""


class IndexedText(BaseModel):
    text: Mended = Field("", description="An abstract or a full text.")
    metadata: dict[str, Mended] = Field({}, description="Its title, as `title`.")
    subjects: list[KnownSubject] = Field([], description="All its subjects, as objects with a uri.")


@router.get("/")
@open_to_all
async def show_info() -> Response:
    """The service's title and version."""
    return json_response({"title": "Annif REST API, served by kw2rdf", "version": VERSION})


@router.get("/vocabs")
@open_to_all
async def list_vocabularies(service: TheService) -> Response:
    """The loaded vocabularies."""
    return json_response({"vocabs": [_described(service, name)["vocab"] for name in service.projects]})


@router.get("/projects")
@open_to_all
async def list_projects(service: TheService) -> Response:
    """One project for each vocabulary."""
    return json_response({"projects": [_described(service, name) for name in service.projects]})


@router.get("/projects/{project_id}")
@open_to_all
async def show_a_project(service: TheService, project_id: ProjectId) -> Response:
    """A project's language and vocabulary."""
    return json_response(_described(service, project_id))


@router.post("/projects/{project_id}/suggest", openapi_extra=documented_form(SuggestForm))
@open_to_all
async def suggest(request: Request, project_id: ProjectId) -> Response:
    """The concepts of one text, best first."""
    form = SuggestForm.model_validate(dict(await text_fields(request)))
    service = service_of(request)
    (results,) = await _suggestions(service, project_id, [_document(service, form.text, form.metadata_title)], form)
    return json_response({"results": results})


@router.post("/projects/{project_id}/suggest-batch")
@open_to_all
async def suggest_in_a_batch(
    service: TheService, project_id: ProjectId, texts: Texts, options: Annotated[Options, Query()]
) -> Response:
    """The concepts of up to 32 texts."""
    documents = [_document(service, text.text, text.metadata.get("title", "")) for text in texts.documents]
    answers = zip(texts.documents, await _suggestions(service, project_id, documents, options), strict=True)
    return json_response([{"results": results, "document_id": text.document_id} for text, results in answers])


@router.post("/projects/{project_id}/learn", status_code=204)
def learn(service: TheService, project_id: ProjectId, texts: list[IndexedText]) -> Response:
    """Learn from a list of indexed texts. They are not added to the store."""
    vocabulary = _project(service, project_id).annotator.vocabulary
    if not (service.desk and service.desk.learner):
        raise HTTPException(
            403, "There is nowhere to keep what is learnt; ask whoever runs this server to give it a store."
        )
    reviews = {}
    for text in texts:
        concepts = {concept.iri: True for known in text.subjects if (concept := vocabulary.get(known.uri))}
        if concepts and text.text.strip():
            name = f"{project_id} {hashlib.sha256(text.text.encode()).hexdigest()}"
            document = _document(service, text.text, text.metadata.get("title", ""))
            reviews[name] = Review(document, concepts=Verdicts(concepts))
    if any(text.subjects for text in texts) and not reviews:
        raise HTTPException(400, "No text has a subject of this vocabulary, so nothing was learnt; check the IRIs.")
    service.desk.learn(reviews)
    return Response(status_code=204, media_type="application/json")


def _project(service: Service, name: str) -> Project:
    projects = service.projects
    if name not in projects:
        raise HTTPException(404, f"Project '{name}' not found; there is {', '.join(projects) or 'none'}.")
    return projects[name]


def _described(service: Service, name: str) -> dict[str, Any]:
    project = _project(service, name)
    vocabulary = project.annotator.vocabulary
    return {
        "project_id": name,
        "name": vocabulary.thesauri[0].title,
        "language": project.annotator.model.language,
        "backend": {"backend_id": "kw2rdf"},
        "vocab": {"vocab_id": name, "languages": project.languages, "size": len(vocabulary), "loaded": True},
        "vocab_language": project.languages[0],
        "is_trained": True,
        "modification_time": None,
        "metadata_fields": ["title"],
    }


def _document(service: Service, text: str, title: str) -> Document:
    service.reading.limits.check_length(len(title) + len(text), "the text")
    if len(text) <= _LONGEST_ABSTRACT:
        return Document(title=title, abstract=text, source="a client's text")
    return Document(title=title, text=text, source="a client's text")


async def _suggestions(
    service: Service, name: str, documents: Sequence[Document], options: Options
) -> list[list[dict[str, Any]]]:
    project = _project(service, name)
    languages = project.languages
    if (language := options.language or languages[0]) not in languages:
        raise HTTPException(400, f"The vocabulary has no labels in {language!r}; ask for {', '.join(languages)}.")
    annotations = await service.annotate(project.limited(max(options.limit, 1), options.threshold), documents)
    return [
        [
            {"uri": s.iri, "label": s.concept.in_language(language).label, "notation": None, "score": s.score}
            for s in one.concepts[: options.limit]
        ]
        for one in annotations
    ]
