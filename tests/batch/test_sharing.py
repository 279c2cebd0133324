import pickle
from pathlib import Path

import numpy as np

from kw2rdf.batch.executors.sharing import shared
from kw2rdf.batch.task import Job


class Arrays(list):
    pickled = Job.pickled


def test_large_arrays_reach_a_worker_through_a_file_that_is_then_removed():
    job = Arrays([np.arange(7_000_001, dtype=np.uint8), np.arange(5), np.linspace(0, 1, 1_000_000)])
    with shared(job) as sent:
        assert len(pickle.dumps(sent)) < 1000
        assert all(map(np.array_equal, pickle.loads(pickle.dumps(sent)).load(), job))
    assert not Path(sent.path).exists()
