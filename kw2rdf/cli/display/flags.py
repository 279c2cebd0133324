"""The command line's names for the settings that the library's messages mention."""

from kw2rdf.errors import SETTING

FLAGS = {
    "Access.megabytes": "--max-request-megabytes",
    "Limits.characters": "--max-characters",
    "Limits.megabytes": "--max-megabytes",
    "Limits.pages": "--max-pages",
    "Limits.seconds": "--max-seconds",
    "Selection.types": "--type",
    "Selection.venues": "--venue",
    "Selection.years": "--year",
    "abstracts": "--abstracts",
    "base": "--base",
    "columns": "--column",
    "detail": "--detail",
    "dspace_field": "--dspace-field",
    "dspace_items": "--dspace-items",
    "encoding": "--encoding",
    "force": "--force",
    "format": "--format",
    "graph": "--graph",
    "grobid": "--grobid",
    "host": "--host",
    "kind": "--from",
    "language": "--language",
    "oai_prefix": "--oai-prefix",
    "options": "--option",
    "pdfs": "--pdfs",
    "plot": "--plot",
    "port": "--port",
    "public": "--public",
    "query_seconds": "--max-query-seconds",
    "scheduler": "--scheduler",
    "select": "--select",
    "semantic": "--semantic",
    "threshold": "--threshold",
    "to_file": "-o",
    "to_parts": "--parts",
    "to_store": "--store",
    "token": "--token",
    "top": "--top",
    "update_url": "--update-url",
    "url": "--url",
    "vocabulary": "--vocab",
    "vocabulary_base": "--vocab-base",
    "workers": "--workers",
}


def with_flags(message: str) -> str:
    return SETTING.sub(lambda setting: FLAGS.get(setting[1], setting[0]), message)
