"""Moved to `kw2rdf.support.memory`."""

from kw2rdf.support.memory import tuned_memory as tuned_memory
