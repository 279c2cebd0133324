"""A real Dask scheduler and worker processes, all on the loopback interface."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

# Without these, Dask listens on every interface.
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_cluster(folder: Path, size: int = 2) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """The scheduler's address, and the workers once they have all joined. A killed worker is not replaced."""
    from distributed import Client

    with ExitStack() as processes:

        def start(*arguments: str) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            process = processes.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            processes.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address = _address(folder / "scheduler.json", scheduler)
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", str(folder)]
        workers = [start("worker", address, *options) for _ in range(size)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=120)
        yield address, workers


def _address(file: Path, scheduler: subprocess.Popen[bytes]) -> str:
    while scheduler.poll() is None:
        try:
            return json.loads(file.read_text())["address"]
        except (FileNotFoundError, ValueError):
            time.sleep(0.05)
    raise RuntimeError("the Dask scheduler did not start")
