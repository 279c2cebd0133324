"""Readers: files, folders and URLs in, documents out."""

from kw2rdf.readers.dispatch import read, read_inputs, read_source, split_source
from kw2rdf.readers.documents import report_passed_over
from kw2rdf.readers.inputs import find_sources, harvest_key
from kw2rdf.readers.kinds import Kind, holds_one_paper, kind_of
from kw2rdf.readers.recognition import identify
from kw2rdf.readers.source import HarvestEnd, Limits, ReadOptions, Selection, Source

__all__ = [
    "HarvestEnd",
    "Kind",
    "Limits",
    "ReadOptions",
    "Selection",
    "Source",
    "find_sources",
    "harvest_key",
    "holds_one_paper",
    "identify",
    "kind_of",
    "read",
    "read_inputs",
    "read_source",
    "report_passed_over",
    "split_source",
]
