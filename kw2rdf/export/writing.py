"""Writing a store's content, or what may be published of it, in any format."""

from typing import BinaryIO

from kw2rdf.export.dspace import DSpace, write_dspace
from kw2rdf.export.policy import Policy, published_papers, published_triples
from kw2rdf.rdf.formats import RDF_FORMATS, check_format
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
