"""Writing a store's content, or what may be published of it, in any format."""

from pathlib import Path
from typing import BinaryIO

from kw2rdf.errors import UsageError
from kw2rdf.export.dspace import DSpace, write_dspace
from kw2rdf.export.policy import Policy, published_papers, published_triples
from kw2rdf.rdf.formats import RDF_FORMATS, check_format, format_of
from kw2rdf.rdf.syntax import write_triples
from kw2rdf.stores import Store

CATALOGUE_FORMATS = {
    "dspace": (".csv", "text/csv"),
    "marc": (".mrc", "application/marc"),
    "marcxml": (".marcxml", "application/marcxml+xml"),
}
FORMATS = (*RDF_FORMATS, *CATALOGUE_FORMATS)


def export(
    store: Store, file: BinaryIO, format: str = "turtle", policy: Policy | None = None, dspace: DSpace | None = None
) -> None:
    """Without a policy, RDF holds all that the store does, the decisions included."""
    check_format(format, FORMATS)
    if format != "dspace" and dspace not in (None, DSpace()):
        raise UsageError("`dspace_field` and `dspace_items` need `format` dspace")
    papers = published_papers(store, policy or Policy())
    if format == "dspace":
        write_dspace(papers, file, dspace or DSpace())
    elif format in CATALOGUE_FORMATS:
        from kw2rdf.export.marc import write_marc

        write_marc(papers, file, as_xml=format == "marcxml")
    elif policy:
        write_triples(published_triples(store, papers), file, format)
    else:
        store.export(file, format)


def format_for(path: Path | None) -> str:
    """The format that a file's name implies. Turtle where there is no name or no extension."""
    if path is None or not path.suffix:
        return "turtle"
    name = path.name.lower().removesuffix(".gz").removesuffix(".xz")
    formats = [format for format, (extension, _) in CATALOGUE_FORMATS.items() if name.endswith(extension)]
    if (format := formats[0] if formats else format_of(path)) in FORMATS:
        return format
    raise UsageError(f"the name {path} does not tell a format; give `format`, one of {', '.join(FORMATS)}")


def check_output(path: Path | None, dspace: DSpace) -> None:
    if path and dspace.items and path.resolve() == dspace.items.resolve():
        raise UsageError(f"{path} is an input, and would be written over; choose another name for the output")
