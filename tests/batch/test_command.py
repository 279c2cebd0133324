import json
import os
import subprocess
import sys

import pytest

from kw2rdf.batch import Summary
from kw2rdf.cli.display.run_report import RunReport
from tests.batch.helpers import record, write
from tests.helpers import EXAMPLES, invoke


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.jsonl", [record(1)])


def annotate(*arguments, **options):
    return invoke("annotate", "--vocab", "none", *arguments, **options)


def test_results_come_in_input_order(tmp_path):
    write(tmp_path / "many.jsonl", [record(number, id=f"p{number}") for number in range(100, 160)])
    text = EXAMPLES / "papers" / "query-optimisation.txt"
    result = annotate(
        "many.jsonl", text, "-", "--format", "jsonl", "--workers", 2, input='{"id": "z", "title": "Graphs"}'
    )
    ids = [json.loads(line)["id"] for line in result.stdout.splitlines()]
    assert ids == [*(f"p{number}" for number in range(100, 160)), "query-optimisation", "z"]
    assert result.stderr.startswith("62 annotated")


def test_each_bad_input_gets_a_line_and_the_rest_are_finished(tmp_path):
    bad = {"empty.pdf": b"", "cut.pdf": b"%PDF-1.7\n1 0 obj", "broken.tei.xml": b"<TEI>&</TEI>", "odd.bin": b"\0\1"}
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    result = annotate(*bad, "missing.txt", "a.jsonl", "--format", "jsonl", status=1)
    errors = [line for line in result.stderr.splitlines() if line.startswith("error: ")]
    assert sorted(name for line in errors for name in [*bad, "missing.txt"] if name in line) == sorted(
        [*bad, "missing.txt"]
    )
    assert len(result.stdout.splitlines()) == 1


def test_failures_are_listed_and_can_be_retried(tmp_path):
    result = annotate("a.jsonl", "late.jsonl", "--store", "library", status=1)
    (failures,) = tmp_path.glob("library/**/failures.jsonl")
    assert failures.name in result.stderr
    write(tmp_path / "late.jsonl", [record(2)])
    assert annotate("--retry", failures, "--store", "library").stderr.startswith("1 annotated, in")
    assert not failures.exists()


def test_a_retry_never_replaces_a_whole_file_with_the_remainder():
    annotate("a.jsonl", "late.jsonl", "-o", "out.ttl", "--failures", "failed.jsonl", status=1)
    assert "first command again" in annotate("--retry", "failed.jsonl", "-o", "out.ttl", status=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "a.jsonl -o a.jsonl",
        "a.jsonl -o .",
        "a.jsonl -o new/",
        "b.jsonl --vocab a.jsonl -o a.jsonl",
        "b.jsonl --abstracts a.jsonl -o a.jsonl",
        "a.jsonl -o x.jsonl --failures x.jsonl",
        "a.jsonl -o x.ttl --store s",
        "a.jsonl --store s --format csv",
        "a.jsonl --graph no-iri",
        "a.jsonl --workers 0",
        "a.jsonl --workers 2 --scheduler 127.0.0.1:1",
        "a.jsonl --parts nonsense://x",
        "--retry a.jsonl",
    ],
)
def test_wrong_usage_exits_with_2_and_touches_nothing(tmp_path, arguments):
    annotate(*arguments.split(), status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


@pytest.mark.parametrize("destination", ["-o out.jsonl", "--store library", "--store library --failures f.jsonl"])
def test_output_in_the_input_folder_is_not_read_back(destination):
    for _ in range(2):
        summary = annotate(".", "missing.txt", *destination.split(), status=1).stderr
    assert "0 annotated, 1 unchanged, 1 failed, in" in summary


def test_a_device_is_written_and_not_replaced():
    assert annotate("a.jsonl", "-o", "/dev/null").stderr.startswith("1 annotated")


def test_progress_tells_the_recent_rate_and_the_time_left(capsys):
    report = RunReport(None, None, has_destination=True)
    for seconds, done in [(1, 50_000), (40, 53_900), (80, 57_900)]:
        report.advanced(Summary(annotated=done, seconds=seconds), done / 100_000)
    assert capsys.readouterr().err.splitlines()[-1] == "57,900 papers, 100 a second, 58%, 0:07:01 left"


def test_one_abstract_imports_nothing_that_it_does_not_need():
    script = "import sys, kw2rdf.cli as c; c.main(['annotate', 'a.jsonl'], standalone_mode=False); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    assert not {"rich", "filelock", "distributed", "fsspec", "rdflib", "requests", "multiprocessing"} & set(modules)


def test_a_small_input_starts_no_workers(monkeypatch):
    monkeypatch.delattr("kw2rdf.batch.executors.worker.WorkerProcess")
    assert annotate("a.jsonl", "--workers", 4, "--format", "jsonl").stdout.count("\n") == 1


def test_the_warnings_of_workers_reach_the_user(tmp_path):
    write(
        tmp_path / "many.jsonl",
        [
            *map(record, range(40)),
            record(40, abstract="The classi\ue001cation of books"),
            record(41, language="zh", title="图书馆馆藏检索研究"),
        ],
    )
    messages = annotate("many.jsonl", "--workers", 2).stderr
    assert messages.count("warning: many.jsonl, line 41") == 1
    assert "1 paper in unread languages (zh)" in messages


def test_an_empty_output_file_in_the_input_folder_is_no_failure(tmp_path):
    (tmp_path / "out.jsonl").touch()
    assert annotate(".", "-o", "out.jsonl").stderr.startswith("1 annotated, in")


def test_an_unwritable_list_of_failures_does_not_stop_the_run():
    result = annotate("missing.pdf", "a.jsonl", "--format", "jsonl", "--failures", "a.jsonl/list", status=1)
    assert "a.jsonl/list cannot list" in result.stderr
    assert result.stdout.count("\n") == 1


def test_standard_input_is_never_the_same_file_as_before():
    for title in ("Graph mining", "Protein folding"):
        result = annotate("-", "--store", "library", input=json.dumps(record(1, title=title)))
    assert "two different papers claim https://doi.org/10.1000/1" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_whose_name_is_not_unicode_reaches_a_store(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("Graph mining\n\nWe mine graphs with decision trees.")
    assert "2 annotated, in" in annotate(".", "--store", "library").stderr
