"""Reading more rows than a server gives in one answer."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from kw2rdf.errors import StoreError
from kw2rdf.rdf.terms import Term
from kw2rdf.stores import CutResultError, Store
from kw2rdf.stores.answers import Row
from kw2rdf.stores.store import Scope

# Virtuoso sorts no more than 10,000 rows. Each page costs a scan, so a local store takes few and large ones.
_REMOTE_PAGE = 10_000
_LOCAL_PAGE = 1_000_000


def rows_by_resource(store: Store, variable: str, pattern: str, prologue: str = "") -> Iterator[list[Row]]:
    """The library's rows that match `pattern`, grouped by the IRI in `variable`.

    A page starts after the last IRI of the one before, so it does not shift when we write to the same store.
    """
    # The key is ASCII, because Virtuoso sorts other letters one way and compares them another.
    query = f"""{prologue} SELECT DISTINCT * WHERE {{ {pattern}
        BIND (ENCODE_FOR_URI(STR(?{variable})) AS ?pageKey) FILTER (isIRI(?{variable}) && ?pageKey > $pageAfter) }}
        ORDER BY ?pageKey LIMIT $pageSize"""
    size = _REMOTE_PAGE if store.location.startswith(("http://", "https://")) else _LOCAL_PAGE
    after = ""
    while True:
        try:
            rows = store.select(query, bindings={"pageAfter": after, "pageSize": size}, scope="library")
        except CutResultError as cut:
            size = _smaller(size, cut)
            continue
        groups = [list(group) for _, group in groupby(rows, key=lambda row: row[variable])]
        # A short page ends nothing: a server may cut an answer and not say so. Nor is its last group known to be whole.
        if len(groups) > 1:
            yield from groups[:-1]
            after = groups[-2][0]["pageKey"].value
        elif len(rows) >= size:
            raise StoreError(f"{store.location} has over {size:,} rows for {rows[0][variable]}; select fewer columns")
        else:
            yield from groups
            return


def rows_about(store: Store, query: str, resources: Sequence[Term], scope: Scope = "library") -> list[Row]:
    """The answer to a query about `$resources`, asked in halves where the server cuts it."""
    try:
        return list(store.select(query, bindings={"resources": list(resources)}, scope=scope))
    except CutResultError:
        if len(resources) == 1:
            raise
    half = len(resources) // 2
    return rows_about(store, query, resources[:half], scope) + rows_about(store, query, resources[half:], scope)


def _smaller(size: int, cut: CutResultError) -> int:
    if size <= 2:
        raise cut
    return min(size, cut.rows) - 1
