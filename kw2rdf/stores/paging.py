"""Reading more rows than a server gives in one answer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from kw2rdf.errors import StoreError
from kw2rdf.rdf.terms import Term
from kw2rdf.stores.errors import CutResultError
from kw2rdf.stores.sparql.answers import Row, in_pages
from kw2rdf.stores.sparql.query_text import Bindings
from kw2rdf.stores.store import Scope, Store

_RESOURCES_A_QUERY = 1_000


def rows_by_resource(
    store: Store, variable: str, pattern: str, prologue: str = "", graphs: Sequence[str] = ()
) -> Iterator[list[Row]]:
    """The rows that match `pattern` in the library, or in `graphs`, grouped by the IRI in `variable`.

    A page starts after the last IRI of the one before, so it does not shift when we write to the same store.
    """
    # The key is ASCII, because Virtuoso sorts other letters one way and compares them another.
    query = f"""{prologue} SELECT DISTINCT * WHERE {{ {pattern}
        BIND (ENCODE_FOR_URI(STR(?{variable})) AS ?pageKey) FILTER (isIRI(?{variable}) && ?pageKey > $pageAfter) }}
        ORDER BY ?pageKey LIMIT $pageSize"""
    select = partial(store.select, scope="library", default_graphs=graphs, named_graphs=graphs)
    size, after = store.page_rows, ""
    while True:
        try:
            rows = select(query, bindings={"pageAfter": after, "pageSize": size})
        except CutResultError as cut:
            if size <= 2:
                raise
            size = min(size, cut.rows) - 1
            continue
        groups = [list(group) for _, group in groupby(rows, key=lambda row: row[variable])]
        # A server may cut a page silently, in the middle of a group. So the last group starts the next page.
        if len(groups) > 1:
            yield from groups[:-1]
            after = groups[-2][0]["pageKey"].value
        elif len(rows) >= size:
            raise StoreError(f"{store.location} has over {size:,} rows for {rows[0][variable]}; select fewer columns")
        else:
            yield from groups
            return


def rows_about(store: Store, query: str, resources: Sequence[Term], scope: Scope = "library") -> list[Row]:
    """The answer to a query about `$resources`, asked in halves where they are many or the server cuts it."""
    if len(resources) <= 1:
        return all_rows(store, query, {"resources": resources}, scope) if resources else []
    if len(resources) <= _RESOURCES_A_QUERY:
        with suppress(CutResultError):
            return store.select(query, bindings={"resources": resources}, scope=scope)
    half = len(resources) // 2
    return [*rows_about(store, query, resources[:half], scope), *rows_about(store, query, resources[half:], scope)]


def all_rows(store: Store, query: str, bindings: Bindings, scope: Scope) -> list[Row]:
    """The answer to a SELECT without a prologue, in no order."""
    return list(in_pages(partial(store.select, bindings=bindings, scope=scope), query))
