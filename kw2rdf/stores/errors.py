"""The failures of a store that a caller may want to treat specially."""

from kw2rdf.errors import QueryError, StoreError


class StoreLockedError(StoreError):
    """Another process has the store open."""


class UnreadableError(StoreError):
    """Oxigraph could not open the folder."""


class QueryTimeoutError(QueryError):
    """A query ran past its time limit and was stopped."""


class CannotMergeError(StoreError):
    """A backend cannot see the graphs of a query as one, or not quickly."""


class CutResultError(StoreError):
    """A server gave only the first `rows` rows of an answer."""

    def __init__(self, message: str, rows: int = 0, variables: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.variables = variables
        self.rows = rows
