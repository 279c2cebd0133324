"""Readers: files, folders and URLs in, documents out."""

from kw2rdf.readers.dispatch import read, read_inputs, read_source, report_passed_over, split_source
from kw2rdf.readers.inputs import find_sources
from kw2rdf.readers.kinds import holds_one_paper, identify
from kw2rdf.readers.source import Limits, ReadOptions, Selection, Source

__all__ = [
    "Limits",
    "ReadOptions",
    "Selection",
    "Source",
    "find_sources",
    "holds_one_paper",
    "identify",
    "read",
    "read_inputs",
    "read_source",
    "report_passed_over",
    "split_source",
]
