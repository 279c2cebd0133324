"""The errors that kw2rdf raises.

A message names the input and the cause, and after a semicolon the remedy. A remedy names a setting in backticks, as
the library calls it: "raise `Limits.pages`". Each front end turns that into words for its own users.
"""

import re
from dataclasses import dataclass

SETTING = re.compile(r"`([A-Za-z][\w.]*)`")


class Kw2rdfError(Exception):
    """Base of every error that bad input or a failing service causes."""


class UsageError(Kw2rdfError):
    """The options make no sense, alone or together."""


class ReadError(Kw2rdfError):
    """One input cannot be read. The others can still be finished."""


class LimitError(ReadError):
    """One input is past a stated limit."""


class ModelError(Kw2rdfError):
    """A model cannot be trained, loaded or applied."""


class VocabularyError(Kw2rdfError):
    """A vocabulary cannot be loaded or used."""


class StoreError(Kw2rdfError):
    """A store or an output file cannot be opened, queried or written."""


class QueryError(StoreError):
    """A SPARQL query is malformed or not allowed."""


class ServiceError(Kw2rdfError):
    """A service that the whole run depends on is down, or refuses to go on."""


class MissingExtraError(Kw2rdfError):
    """A feature needs a package that is not installed."""


@dataclass(frozen=True, slots=True)
class Failure:
    """An input or a record that was not done. Streams yield it in place, so that the rest can go on."""

    source: str  # the path or URL, as it can be given again
    message: str  # one whole line that names the source, the cause and the remedy
