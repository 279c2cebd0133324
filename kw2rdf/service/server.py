"""Running the application."""

import gc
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
