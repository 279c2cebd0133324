"""What the benchmarks share: the data folder, clocks and tables."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

# Every system is measured on one thread. This has to be set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED = Path(os.environ.get("KW2RDF_DATA", Path(__file__).parents[2] / "shared"))
KW2RDF = [sys.executable, "-m", "kw2rdf"]


def seconds(job: Callable[[], object], *, repeats: int = 1, clock: Callable[[], float] = time.process_time) -> float:
    """The least time that `job` takes. CPU time of this process, unless another clock is given."""
    times = []
    for _ in range(repeats):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
