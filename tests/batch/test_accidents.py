"""Real signals, real dead processes and a real limit on file size."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from benchmarks.cluster import dask_cluster
from kw2rdf.batch import Observer, run_batch, to_file, to_parts, to_store
from kw2rdf.document import Document
from kw2rdf.errors import ServiceError
from kw2rdf.stores import open_store
from tests.batch.helpers import exported, lines, printed, record, write
from tests.helpers import EXAMPLES, run

resource = pytest.importorskip("resource")
VOCAB = ["--vocab", EXAMPLES / "thesaurus.ttl"]


def start(*arguments):
    command = [sys.executable, "-m", "kw2rdf", "annotate", *map(str, [*arguments, *VOCAB])]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes, text=True, start_new_session=True, preexec_fn=heed_ctrl_c)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


class After(Observer):
    """Does something once, when the first piece that a worker did has been saved."""

    def __init__(self, action):
        self.action = action

    def advanced(self, summary, share):
        action, self.action = self.action, lambda: None
        action()


def test_a_run_killed_again_and_again_ends_like_an_unbroken_one(tmp_path, annotator):
    def parts():
        return len(list(tmp_path.glob(".out*/index-*")))

    dump, out = tmp_path / "dump.jsonl", tmp_path / "out.nt"
    out.write_text("good")
    chance = random.Random(0)
    for records, stop, count in [(200, signal.SIGKILL, 1), (460, signal.SIGINT, 2), (720, signal.SIGKILL, 2)]:
        write(dump, map(record, range(records)))
        enough = parts() + 3
        # It has new work, and then waits for standard input, so the signal comes neither too early nor too late.
        with start(dump, "-", "-o", out, "--workers", count) as process:
            wait_until(lambda enough=enough: parts() >= enough, process)
            time.sleep(chance.uniform(0, 0.01))
            os.killpg(process.pid, stop)
            assert "Traceback" not in process.stderr.read()  # which ends only once the workers have, too
        assert process.returncode
        assert out.read_text() == "good"
    assert run_batch([dump], annotator, to_file(out), workers=1).unchanged >= 9 * 13
    assert out.read_bytes() == printed([dump], annotator)


def test_a_store_is_mended_after_a_kill(tmp_path, dump, store, annotator):
    with start(dump, "--store", tmp_path / "killed", "--workers", 1) as process:
        wait_until(lambda: any(tmp_path.glob("killed/**/ledger*")), process)
        process.kill()
    run_batch([dump], annotator, to_store(store), workers=1)
    with open_store(tmp_path / "killed") as killed:
        run_batch([dump], annotator, to_store(killed), workers=1)
        assert lines(exported(killed)) == lines(exported(store))


def test_a_full_disk_keeps_the_good_file_and_the_work(tmp_path, dump, annotator):
    out = tmp_path / "out.nt"
    out.write_text("good")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100_000, 100_000))
    result = run("annotate", dump, "-o", out, "--workers", 1, *VOCAB, status=1, preexec_fn=limit)
    assert "out.nt cannot be written" in result.stderr
    assert out.read_text() == "good"
    assert run_batch([dump], annotator, to_file(out), workers=1).annotated == 0
    assert out.read_bytes() == printed([dump], annotator)


def test_a_killed_worker_is_replaced(tmp_path, dump, annotator):
    def kill_a_worker():
        next(child for child in psutil.Process().children() if "serve(False)" in child.cmdline()[-1]).kill()

    summary = run_batch([dump], annotator, to_file(tmp_path / "out.nt"), workers=2, observer=After(kill_a_worker))
    assert (summary.annotated, summary.failed) == (140, 0)
    assert (tmp_path / "out.nt").read_bytes() == printed([dump], annotator)


def crash_on_poison(document):
    return os._exit(1) if document.source == "poison" else document


def test_a_paper_that_ends_every_worker_fails_alone(tmp_path, annotator, caplog):
    documents = [Document(title=name, text="Graphs. " * 600, source=name) for name in ("one", "poison", "three")]
    summary = run_batch(documents, annotator, to_file(tmp_path / "out.nt"), workers=2, complete=crash_on_poison)
    assert (summary.annotated, summary.failed) == (2, 1)
    assert "poison was not done" in caplog.text


def test_a_dask_cluster_outlives_a_killed_worker(tmp_path, annotator):
    dump, out = write(tmp_path / "dump.jsonl", map(record, range(300))), tmp_path / "out.nt"
    with dask_cluster(tmp_path) as (address, workers):
        summary = run_batch([dump], annotator, to_file(out), scheduler=address, observer=After(workers[0].kill))
        run_batch([EXAMPLES / "dblp.xml"], annotator, to_parts(tmp_path / "parts"), scheduler=address)
    assert (summary.annotated, summary.failed) == (300, 0)
    assert out.read_bytes() == printed([dump], annotator)
    assert len(list(tmp_path.glob("parts/*.nq.gz"))) == 1


def test_an_absent_scheduler_is_named(tmp_path, dump, annotator, monkeypatch):
    monkeypatch.setattr("kw2rdf.batch.executors.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:  # bound, and not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ServiceError, match=address):
            run_batch([dump], annotator, to_file(tmp_path / "out.nt"), scheduler=address)


def test_a_script_needs_no_main_guard_and_may_define_what_the_job_calls(tmp_path, dump):
    script = """
import sys
from kw2rdf.annotator import Annotator
from kw2rdf.batch import run_batch, to_file
from kw2rdf.vocabulary import Vocabulary

def as_it_is(document):
    return document

for complete in (None, as_it_is):
    annotator = Annotator(vocabulary=Vocabulary.load())
    print(run_batch([sys.argv[1]], annotator, to_file("out.nt"), workers=2, complete=complete).annotated)
"""
    (tmp_path / "script.py").write_text(script)
    result = subprocess.run([sys.executable, "script.py", dump], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == ["140", "140"], result.stderr
    assert result.stderr.count("one process does all the work") == 1
