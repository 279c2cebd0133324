"""Running tasks on a Dask cluster."""

import os
import pickle
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from kw2rdf.batch.executors.local import Pending
from kw2rdf.batch.executors.worker import run_remotely
from kw2rdf.batch.task import Job, Task, TaskResult, failed_task
from kw2rdf.errors import ServiceError
from kw2rdf.readers import Source
from kw2rdf.support.extras import needs_extra
from kw2rdf.version import VERSION

with needs_extra("dask", "`scheduler`"):
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 10


class Cluster:
    def __init__(self, job: bytes, address: str) -> None:
        self._address = address
        self._name = f"kw2rdf-{os.urandom(8).hex()}"
        self._visible: dict[Path, bool] = {}
        self._threads, self._counted = 1, -float("inf")
        self._client: Any = None
        with self.explaining():
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        try:
            self._hand_out(job)
        except BaseException:
            self.close()
            raise

    @property
    def lookahead(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:  # workers come and go
            with self.explaining():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return 2 * self._threads + 2

    def submit(self, task: Task) -> Pending:
        with self.explaining():
            items = [self._sendable(item) if isinstance(item, Source) else item for item in task.piece.items]
            # As bytes, or Dask would search every record for tasks of its own.
            message = pickle.dumps(replace(task, piece=replace(task.piece, items=items)), pickle.HIGHEST_PROTOCOL)
            return _Remote(self, task, self._client.submit(_run, self._name, message, pure=False))

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone, or never have got the plugin
            self._client.unregister_worker_plugin(self._name)
        self._client.close()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A client that is not running fails in many ways. With one that is, any other error is the task's own.
            if self._client and self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            cause = str(error).partition("\n")[0]
            raise ServiceError(
                f"the Dask cluster at {self._address} cannot be used ({cause}); check it, and run again"
            ) from error

    def _hand_out(self, job: bytes) -> None:
        with self.explaining():
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        try:
            self._client.register_plugin(_JobPlugin(job), name=self._name)
        except Exception as error:
            raise ServiceError(
                f"the Dask cluster at {self._address} cannot load the job ({error}); "
                f"install kw2rdf {VERSION} on the scheduler and the workers"
            ) from error

    def _sendable(self, source: Source) -> Source:
        """A share of a large file goes as its position if all workers see that file, and all else as bytes."""
        if source.is_piece and source.path:
            if source.path not in self._visible:
                self._visible[source.path] = {*self._client.run(_stamp, source.path).values()} == {_stamp(source.path)}
            if self._visible[source.path]:
                return source
        try:
            return source.in_memory()
        except OSError:
            return source  # reading it will tell the user why


class _Remote:
    def __init__(self, cluster: Cluster, task: Task, future: Any) -> None:
        self._cluster = cluster
        self._task = task
        self._future = future

    def done(self) -> bool:
        return bool(self._future.done())

    def result(self) -> TaskResult:
        with self._cluster.explaining():
            try:
                result: TaskResult = self._future.result()
            except KilledWorker:
                return failed_task(self._task)
        return result


class _JobPlugin(WorkerPlugin):
    """The scheduler hands a plugin to each worker once, also to one that joins later."""

    def __init__(self, job: bytes) -> None:
        self._pickled = job
        self._version = VERSION

    def setup(self, worker: Any) -> None:
        if self._version != VERSION:
            raise ServiceError(f"a worker has kw2rdf {VERSION}")
        self.job: Job = pickle.loads(self._pickled)
        self._limits = threadpool_limits(1)

    def teardown(self, worker: Any) -> None:
        self._limits.restore_original_limits()


def _run(name: str, message: bytes) -> TaskResult:
    plugin: Any = get_worker().plugins[name]
    return run_remotely(plugin.job, pickle.loads(message))


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, int(path.stat().st_mtime)) if path.is_file() else None
