"""Servers on loopback, for the benchmarks of the service."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import Any

import psutil

FORM = {"content-type": "application/x-www-form-urlencoded"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[tuple[int, psutil.Process]]:
    """Start a server that takes `--port`, and give its port and process once it answers."""
    port = free_port()
    with subprocess.Popen([*command, "--port", str(port)], **options) as process:
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} did not start")
                time.sleep(0.2)
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def _answers(port: int) -> bool:
    try:
        return bool(fetch(HTTPConnection("127.0.0.1", port), "GET", "/v1/"))
    except ConnectionError:
        return False


def fetch(connection: HTTPConnection, method: str, path: str, body: str = "", headers: dict[str, str] = FORM) -> bytes:
    connection.request(method, path, body.encode(), headers)
    response = connection.getresponse()
    content = response.read()
    if response.status >= 400:
        raise RuntimeError(f"{method} {path[:80]}: {response.status} {content[:300]!r}")
    return content
