"""Running the application."""

import ctypes
import gc
import platform
import socket
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace

import uvicorn
from fastapi import FastAPI

from kw2rdf.annotator import Annotator
from kw2rdf.document import Document
from kw2rdf.errors import ServiceError
from kw2rdf.readers import ReadOptions
from kw2rdf.service.app import create_app
from kw2rdf.service.guard import Access, is_loopback
from kw2rdf.stores import Store

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_WARM_UP = Document(title="The subjects of a digital library")


def serve(
    annotator: Annotator,
    open_store: Callable[..., Store] | None,
    *,
    host: str,
    port: int,
    reading: ReadOptions,
    access: Access,
    announce: Callable[[str], None],
) -> None:
    """Answer requests until the process is interrupted. `open_store` is given the `holder`, which names the port."""
    _keep_the_heap_compact()
    with _listen(host, port) as listener:
        url = _address(listener)
        access = replace(access, public=access.public or not is_loopback(listener.getsockname()[0]))
        holder = f"`kw2rdf serve` at {url}; use that server, or stop it first"
        with open_store(holder=holder, share=True) if open_store else nullcontext() as store:
            app = create_app(annotator, store, reading=reading, access=access)
            if access.public and not access.token:
                announce(
                    "Other machines can reach this server, so it shows only titles and subjects until it has a `token`."
                )
            annotator.annotate(_WARM_UP)  # or the first requests would each load the model, all at once
            announce(f"Serving {store.location if store else 'without a store'} at {url} (Ctrl+C stops it)")
            gc.freeze()  # the models' objects stay, and each full collection would go through them all
            _run(app, listener)


def _listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a busy one is reported at once, and port 0 can be told."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise ServiceError(f"cannot listen on {host}, port {port}: {cause}; give another `host` or `port`") from error
    # Connections inherit this. Without it each small answer waits some 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        ws="none",
        proxy_headers=app.state.service.access.public,
        timeout_graceful_shutdown=10,
        headers=[("server", "kw2rdf")],  # by which the other commands know that they can only read here
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _keep_the_heap_compact() -> None:
    """Call it before threads start.

    glibc would give each thread a heap, whose free space no other can use. It would also put ever larger blocks on the
    heap, such as RocksDB's write buffers. Small, lasting ones split the holes that those leave, so the heap grows.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting, value in {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 256 << 10, _M_TRIM_THRESHOLD: 16 << 20}.items():
            ctypes.CDLL(None).mallopt(setting, value)
