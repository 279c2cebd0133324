import multiprocessing
import os
import signal
import sys
import time

import psutil
import pytest

from kw2rdf.support.processes import CrashError, call_isolated, stop_children


def child_id():
    return call_isolated(os.getpid, seconds=30)


def test_a_child_is_kept_for_the_next_call_even_after_an_error():
    first = child_id()
    with pytest.raises(ValueError, match="invalid literal"):
        call_isolated(int, "x", seconds=30)
    assert child_id() == first != os.getpid()


def test_a_hang_costs_one_call():
    hung = child_id()
    with pytest.raises(TimeoutError):
        call_isolated(time.sleep, 100, seconds=0.1)
    assert not psutil.pid_exists(hung)
    assert call_isolated(abs, -1, seconds=30) == 1


def test_a_crash_costs_one_call():
    with pytest.raises(CrashError):
        call_isolated(signal.raise_signal, signal.SIGKILL, seconds=30)
    assert call_isolated(abs, -1, seconds=30) == 1


def test_what_the_child_prints_does_not_disturb_the_answer():
    assert call_isolated(os.write, 1, b"noise", seconds=30) == 5


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_memory_is_limited():
    with pytest.raises(MemoryError):
        call_isolated(bytes, 5 << 30, seconds=30)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_daemonic_worker_has_a_child_of_its_own():
    ours = child_id()
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    worker = context.Process(target=lambda: (sender.send(child_id()), stop_children()), daemon=True)
    worker.start()
    assert receiver.poll(60)
    assert receiver.recv() != ours
    worker.join()
    assert child_id() == ours
