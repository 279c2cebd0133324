"""Running the application."""

import ctypes
import platform
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from kw2rdf.errors import ServiceError

_M_ARENA_MAX = -8  # from glibc's malloc.h


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a busy one is reported at once, and port 0 can be told."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise ServiceError(f"cannot listen on {host}, port {port}: {cause}; give another `host` or `port`") from error
    # Connections inherit this. Without it each small answer waits some 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=10,
        headers=[("server", "kw2rdf")],  # by which the other commands know that they can only read here
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def share_one_heap() -> None:
    """Call it before threads start. glibc would give each a heap, and what one has freed no other could use."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
