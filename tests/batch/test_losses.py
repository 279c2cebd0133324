"""No command destroys an input, or puts a worse result in the place of a good one by accident."""

import gzip
import json
from pathlib import Path

import pytest

from kw2rdf.batch import run_batch, to_file
from kw2rdf.errors import StoreError, UsageError
from kw2rdf.rdf.formats import EXTENSIONS
from tests.batch.helpers import record, write
from tests.helpers import invoke

EMPTY_HARVEST = '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><error code="noRecordsMatch"/></OAI-PMH>'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name, numbers in [("a.jsonl", [1, 2]), ("b.jsonl", [3]), ("c.jsonl", range(10, 15))]:
        write(tmp_path / "in" / name, [record(number, padding="", venue="Apiary") for number in numbers])
    (tmp_path / "in" / "table.csv").write_text("title,year\nGraph mining in libraries,2020\n")


def annotate(arguments, **options):
    return invoke("annotate", "--vocab", "none", *arguments.split(), **options)


def files():
    visible = (path for path in Path().rglob("*") if path.is_file() and "/." not in f"/{path}")
    return {path: path.read_bytes() for path in visible}


@pytest.mark.parametrize(
    "command",
    [
        "annotate in -o in/table.csv",
        "annotate in --failures in/a.jsonl",
        "annotate in -o in/../in/a.jsonl --force",
        "annotate links -o in/a.jsonl",
        "annotate in/b.jsonl --pdfs in -o in/a.jsonl",
        "train in -o in/a.jsonl",
        "train in/a.jsonl -o links/a.jsonl",
        "evaluate in --plot in/paper.pdf",
        "export in --format dspace --dspace-items links/a.jsonl -o in/a.jsonl",
        "review export in -o in/table.csv",
    ],
)
def test_no_command_writes_over_an_input(command):
    Path("links").mkdir()
    Path("links/a.jsonl").symlink_to("../in/a.jsonl")
    Path("in/paper.pdf").write_bytes(b"%PDF-1.7")
    before = files()
    assert "would be written over" in invoke(*command.split(), status=2).stderr
    assert files() == before


def test_python_does_not_write_over_an_input(annotator):
    with pytest.raises(UsageError, match="written over"):
        run_batch(["in"], annotator, to_file("in/a.jsonl"))


def test_a_file_that_is_no_list_of_failures_is_not_deleted():
    annotate("in/a.jsonl --failures in/table.csv")
    assert Path("in/table.csv").exists()


@pytest.mark.parametrize("format", EXTENSIONS)
def test_a_result_of_any_format_is_replaced_unless_a_failure_would_cost_papers(annotator, format):
    def run(*inputs):
        return run_batch(inputs, annotator, to_file(out), workers=1)

    out = Path(f"in/out{EXTENSIONS[format]}.gz")
    run("in")
    assert run("in").done == 9, "its own result in the input folder is neither refused nor read"
    run("in/a.jsonl", "in/b.jsonl")
    before = out.read_bytes()
    with pytest.raises(StoreError, match="would lose 1 of its 3 papers"):
        run("in/a.jsonl", "in/bb.jsonl", "in/c.jsonl")
    assert out.read_bytes() == before
    assert run("in/a.jsonl", "in/b.jsonl", "in/c.jsonl", "in/missing.jsonl").done == 8


@pytest.mark.parametrize("destination", ["-o out.ttl", "--parts parts"])
@pytest.mark.parametrize("accident", ["cut.jsonl.gz", "in/a.jsonl inn", "in --venue Aviary", "empty.xml"])
def test_an_accident_leaves_the_good_result_unless_forced(destination, accident):
    whole = gzip.compress(b"".join(path.read_bytes() for path in sorted(Path("in").glob("*.jsonl"))), compresslevel=0)
    Path("cut.jsonl.gz").write_bytes(whole[: len(whole) // 2])
    Path("empty.xml").write_text(EMPTY_HARVEST)
    annotate(f"in {destination}")
    before = files()
    for _ in range(2):
        message = annotate(f"{accident} {destination}", status=1).stderr
        assert "stays as it was" in message and "--force" in message
        assert files() == before
    annotate(f"{accident} {destination} --force", status=int("jsonl" in accident))
    assert files() != before


@pytest.mark.parametrize("destination", ["-o out.rdf", "--parts parts"])
def test_a_failure_does_not_cost_a_paper_its_full_text(destination):
    write(Path("texts.jsonl"), [record(3, text="We mine graphs.")])
    annotate(f"in/b.jsonl texts.jsonl {destination}")
    assert "stays as it was" in annotate(f"in/b.jsonl text.jsonl {destination}", status=1).stderr


@pytest.mark.parametrize("bad", ["", "bad.pdf"])
def test_a_deliberately_smaller_run_replaces_the_result(bad):
    Path("bad.pdf").write_text("not a PDF")
    annotate(f"in {bad} -o out.jsonl", status=int(bool(bad)))
    annotate(f"in/b.jsonl {bad} -o out.jsonl", status=int(bool(bad)))
    assert json.loads(Path("out.jsonl").read_text())["iri"] == "https://doi.org/10.1000/3"
