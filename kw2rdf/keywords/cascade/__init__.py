"""The default method: open candidates, a keyword database, and two LS-SVMs in a row."""

from kw2rdf.keywords.cascade.method import Cascade, checksum

__all__ = ["Cascade", "checksum"]
