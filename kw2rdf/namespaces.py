"""The IRIs that kw2rdf writes."""

DEFAULT_BASE = "urn:kw2rdf:"
DEFAULT_GRAPH = "urn:kw2rdf:annotations"
