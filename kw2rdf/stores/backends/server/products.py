"""Which product a query endpoint is, and where that product takes its writes."""

import re
from typing import Literal
from urllib.parse import urlsplit

from requests import Response

Product = Literal["oxigraph", "virtuoso", "fuseki", "graphdb", "kw2rdf", "other"]

# SPARQL has no name for the default graph, but these two products do.
DEFAULT_GRAPH_NAMES = {"fuseki": "urn:x-arq:DefaultGraph", "graphdb": "http://www.openrdf.org/schema/sesame#nil"}
FUSEKI_NAMED_GRAPHS = "urn:x-arq:UnionGraph"  # all of them as one
# QLever keeps its default graph under this name, and does not list it. Other servers find nothing there.
QLEVER_DEFAULT_GRAPH = "http://qlever.cs.uni-freiburg.de/builtin-functions/default-graph"
# What Virtuoso keeps about itself, and shows to every query.
VIRTUOSO_GRAPHS = (
    "http://www.openlinksw.com/schemas/virtrdf#",
    "http://www.w3.org/ns/ldp#",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
    "http://localhost:8890/sparql",
    "http://localhost:8890/DAV/",
)

_REPOSITORY = re.compile(r".*/repositories/[^/]+")


def recognize(url: str, answer_to_ask: Response) -> Product:
    """A proxy may hide the Server header, so other signs count too."""
    server, path = answer_to_ask.headers.get("Server", "").lower(), urlsplit(url).path.rstrip("/")
    if server == "kw2rdf":
        return "kw2rdf"
    if "virtuoso" in server or b"__ASK_RETVAL" in answer_to_ask.content:
        return "virtuoso"
    if "fuseki" in server or "Fuseki-Request-Id" in answer_to_ask.headers:
        return "fuseki"
    if "oxigraph" in server or path == "/query":
        return "oxigraph"
    return "graphdb" if _REPOSITORY.fullmatch(path) else "other"


def write_addresses(url: str, product: Product) -> tuple[str, str]:
    """The update and graph store endpoints. An unknown product is judged by its address alone."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    parent, _, last = path.rpartition("/")
    if product == "graphdb":
        paths = f"{path}/statements", f"{path}/rdf-graphs/service"
    elif product == "oxigraph":
        paths = f"{parent}/update", f"{parent}/store"
    elif product == "virtuoso" or (product == "other" and path == "/sparql"):
        paths = f"{parent}/sparql-auth", f"{parent}/sparql-graph-crud-auth"
    else:
        dataset = parent if last in ("query", "sparql") else path
        paths = f"{dataset}/update", f"{dataset}/data"
    return parts._replace(path=paths[0]).geturl(), parts._replace(path=paths[1]).geturl()
