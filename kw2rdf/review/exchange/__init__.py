"""Decisions as CSV, to keep, to move to another store, or to make in a spreadsheet."""

from kw2rdf.review.exchange.exporting import check_replaceable, export_decisions
from kw2rdf.review.exchange.importing import import_decisions

__all__ = ["check_replaceable", "export_decisions", "import_decisions"]
