"""The default method: open candidates, a keyword database, and two LS-SVMs in a row."""

from kw2rdf.keywords.cascade.method import Cascade

__all__ = ["Cascade"]
