"""Triple stores, embedded and remote."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

from kw2rdf.namespaces import DEFAULT_GRAPH
from kw2rdf.rdf.terms import checked_iri
from kw2rdf.stores.backends.embedded import EmbeddedBackend
from kw2rdf.stores.backends.folder import Mode
from kw2rdf.stores.decisions import Decision as Decision
from kw2rdf.stores.errors import QueryTimeoutError as QueryTimeoutError
from kw2rdf.stores.errors import StoreLockedError
from kw2rdf.stores.graphs import check_graph
from kw2rdf.stores.sparql.answers import Answer as Answer
from kw2rdf.stores.sparql.answers import Rows as Rows
from kw2rdf.stores.sparql.answers import Triples as Triples
from kw2rdf.stores.store import Store as Store
from kw2rdf.stores.updates.prepared import PreparedPaper as PreparedPaper
from kw2rdf.stores.updates.prepared import prepare as prepare

# Also a mistyped one, which must not become a folder's name, password and all.
_ADDRESS = re.compile(r"(?i:https?:)|\w\w+://|[^/\\]+:\d+/")


def is_address(location: str | Path) -> bool:
    """Whether this names a server, and not a folder."""
    return isinstance(location, str) and _ADDRESS.match(location) is not None


def store_exists(location: str | Path) -> bool:
    """A server's address is taken on trust."""
    return is_address(location) or Path(location, "CURRENT").exists()


def open_store(
    location: str | Path,
    *,
    mode: Mode = "create",
    graph: str = DEFAULT_GRAPH,
    update_url: str | None = None,
    graph_store_url: str | None = None,
    holder: str = "",
    share: bool = False,
) -> Store:
    """Open a folder, or a server by the address of its query endpoint. Annotations go to `graph`.

    A folder has one writer or any number of readers, and must hold a store already unless the mode is "create".
    Whoever finds it locked is told that it "is in use by `holder`". But if its writer opened it with `share`, others
    can open it as usual, and their work goes through that process.
    """
    check_graph(graph)
    if is_address(location):
        from kw2rdf.stores.backends.remote import RemoteBackend

        remote = RemoteBackend(str(location), update_url, graph_store_url)
        if remote.folder and mode != "read":
            remote.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Store(remote, graph, writable=mode != "read")
    try:
        backend = EmbeddedBackend(Path(location), mode, holder)
    except StoreLockedError as locked:
        from kw2rdf.stores.backends.sharing.guest import GuestBackend

        if not share:
            with suppress(ConnectionError):
                return Store(GuestBackend(Path(location), mode != "read"), graph, writable=mode != "read")
        raise locked from None
    with ExitStack() as on_failure:
        on_failure.callback(backend.close)
        store = on_failure.enter_context(Store(backend, graph, writable=mode != "read"))
        if share and mode != "read":
            store.share()
        on_failure.pop_all()
    return store


def memory_store(path: Path | None = None, *, base: str | None = None) -> Store:
    """A store that is empty, or holds an RDF file, whose relative IRIs are resolved against `base`."""
    backend = EmbeddedBackend()
    if base:
        checked_iri(base, "`base`")
    if path:
        backend.load(path, base)
    return Store(backend)
