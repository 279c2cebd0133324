import gzip
import json
import lzma
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.batch import run_batch, to_file, to_parts
from kw2rdf.document import Document
from kw2rdf.errors import ServiceError, StoreError
from kw2rdf.rdf.formats import EXTENSIONS
from tests.batch.helpers import lines, printed, record, write


def into(path, inputs, annotator, **options):
    return run_batch(inputs, annotator, to_file(path), workers=1, **options)


@pytest.mark.parametrize("format", EXTENSIONS)
def test_a_file_has_the_bytes_of_standard_output(tmp_path, annotator, format):
    source = write(tmp_path / "in.jsonl", map(record, range(20)))
    out = tmp_path / f"out{EXTENSIONS[format]}"
    into(out, [source], annotator)
    assert out.read_bytes() == printed([source], annotator, format)
    assert sorted(tmp_path.iterdir()) == [source, out], "a small job leaves nothing else"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma)])
def test_the_extension_compresses(tmp_path, annotator, suffix, module):
    documents = [Document(title="Lexical chains")]
    into(tmp_path / f"out.nt.{suffix}", documents, annotator)
    assert module.decompress((tmp_path / f"out.nt.{suffix}").read_bytes()) == printed(documents, annotator)


def test_an_unchanged_rerun_reads_and_writes_nothing(tmp_path, dump, annotator, monkeypatch):
    out = tmp_path / "out.nt"
    into(out, [dump], annotator)
    before = out.stat().st_mtime_ns
    monkeypatch.delattr("kw2rdf.batch.task.read_source")
    summary = into(out, [dump], annotator)
    assert (summary.annotated, summary.unchanged, out.stat().st_mtime_ns) == (0, 140, before)


def test_a_spoilt_file_is_joined_again(tmp_path, dump, annotator):
    out = tmp_path / "out.nt"
    into(out, [dump], annotator)
    good = out.read_bytes()
    out.write_text("edited")
    assert into(out, [dump], annotator).annotated == 0
    assert out.read_bytes() == good


def test_next_month_does_only_new_and_changed_records(tmp_path, dump, annotator):
    out = tmp_path / "out.nt"
    into(out, [dump], annotator)
    records = [record(number) for number in range(140) if number != 70]
    records[30] = record(30, title="Quantum error correction")
    for place in (0, 55, 120):
        records.insert(place, record(1000 + place))
    newer = write(tmp_path / "newer.jsonl", records)
    summary = into(out, [newer], annotator)
    assert (summary.annotated, summary.unchanged) == (4, 138)
    assert out.read_bytes() == printed([newer], annotator)
    assert len(list(tmp_path.glob(".out.nt.kw2rdf/part-*"))) == 11, "last month's parts are gone"


def test_other_settings_and_force_do_everything_again(tmp_path, dump, annotator):
    out = tmp_path / "out.jsonl"
    into(out, [dump], annotator)
    assert into(out, [dump], annotator, force=True).annotated == 140
    assert into(out, [dump], Annotator(annotator.model, annotator.vocabulary, Settings(top=1))).annotated == 140
    assert {len(json.loads(line)["keywords"]) for line in out.read_text().splitlines()} == {1}


@settings(max_examples=8)
@given(st.lists(st.lists(st.integers(0, 20), max_size=30, unique=True), min_size=2, max_size=3))
def test_any_history_ends_like_a_first_run(tmp_path_factory, annotator, versions):
    folder = tmp_path_factory.mktemp("history")
    for numbers in versions:
        source = write(folder / "in.jsonl", ["a bad line keeps the parts", record(99), *map(record, numbers)])
        into(folder / "out.nt", [source], annotator)
    assert (folder / "out.nt").read_bytes() == printed([source], annotator)


def test_a_run_that_does_nothing_leaves_the_good_file(tmp_path, annotator):
    out = tmp_path / "out.ttl"
    out.write_text("good")
    with pytest.raises(StoreError, match="read no papers"):
        into(out, [tmp_path / "missing.pdf"], annotator)
    assert out.read_text() == "good"
    assert list(tmp_path.iterdir()) == [out]


def test_a_document_past_the_limit_fails_alone(tmp_path, annotator):
    documents = [Document(text="a " * annotator.limits.characters), Document(title="Graph mining")]
    summary = into(tmp_path / "out.nt", documents, annotator)
    assert (summary.annotated, summary.failed) == (1, 1)


def test_a_spent_quota_keeps_the_good_file_and_the_work(tmp_path, annotator):
    documents = [Document(title=f"Graph mining {number}") for number in range(5)]

    def until_spent():
        yield from documents[:3]
        raise ServiceError("the quota is spent")

    out = tmp_path / "out.nt"
    out.write_text("good")
    with pytest.raises(ServiceError):
        into(out, until_spent(), annotator)
    assert out.read_text() == "good"
    assert into(out, documents, annotator).annotated == 2
    assert out.read_bytes() == printed(documents, annotator)


@pytest.mark.parametrize("destination", [to_file, to_parts, lambda path: to_parts(f"local://{path}")])
def test_a_second_run_is_told(tmp_path, annotator, destination):
    def while_running():
        with pytest.raises(StoreError, match="another run"):
            run_batch([], annotator, destination(tmp_path / "out"))
        yield Document(title="Graph mining")

    assert run_batch(while_running(), annotator, destination(tmp_path / "out")).annotated == 1


@pytest.mark.parametrize(("content", "message"), [(b"junk", "`force`"), (gzip.compress(b'{"format": 99}'), "upgrade")])
def test_a_damaged_or_newer_ledger_is_refused(tmp_path, dump, annotator, content, message):
    into(tmp_path / "out.nt", [dump], annotator)
    next(tmp_path.glob(".out.nt.kw2rdf/scan-*")).write_bytes(content)
    with pytest.raises(StoreError, match=message):
        into(tmp_path / "out.nt", [dump], annotator)
    into(tmp_path / "out.nt", [dump], annotator, force=True)
    assert into(tmp_path / "out.nt", [dump], annotator).unchanged == 140


@pytest.mark.parametrize("scheme", ["", "local://"])
def test_parts_hold_exactly_the_latest_input(tmp_path, dump, annotator, scheme):
    folder = tmp_path / "parts"
    folder.mkdir()
    (folder / "part-of-something-else.txt").write_text("not ours")
    run_batch([dump], annotator, to_parts(f"{scheme}{folder}"), workers=1)
    write(dump, map(record, [500, *range(3, 140)]))
    assert run_batch([dump], annotator, to_parts(f"{scheme}{folder}"), workers=1).annotated == 1
    quads = b"".join(gzip.decompress(part.read_bytes()) for part in folder.glob("*.nq.gz"))
    assert lines(quads) == lines(printed([dump], annotator, "nquads"))
    assert (folder / "part-of-something-else.txt").exists()


@pytest.mark.parametrize("orders", [[(0, 1, 2), (2, 1, 0), (2, 1)], [(0, 1), (1, 1)]])
def test_records_that_change_places_keep_their_own_results(tmp_path, annotator, orders):
    for order in orders:
        source = write(tmp_path / "in.jsonl", ["a bad line keeps the parts", *map(record, order)])
        into(tmp_path / "out.jsonl", [source], annotator)
        assert (tmp_path / "out.jsonl").read_bytes() == printed([source], annotator, "jsonl")


@pytest.mark.parametrize("destination", [to_file, to_parts])
def test_a_dump_that_is_cut_short_does_not_replace_the_whole_one(tmp_path, dump, annotator, destination):
    def run(**options):
        return run_batch([packed], annotator, destination(out), workers=1, **options)

    def papers():
        data = out.read_bytes() if out.is_file() else gzip.decompress(b"".join(map(Path.read_bytes, out.glob("*.gz"))))
        return sum(b"/title>" in line for line in lines(data))

    whole, packed, out = gzip.compress(dump.read_bytes()), tmp_path / "dump.jsonl.gz", tmp_path / "out.nt"
    packed.write_bytes(whole)
    run()
    packed.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(StoreError, match="of its 140 papers"):
        run()
    assert papers() == 140
    assert run(force=True).annotated == papers() < 100


def test_a_run_that_stops_leaves_the_old_file_and_no_draft(tmp_path, dump, annotator):
    def inputs():
        yield dump
        assert [*tmp_path.glob(".out.nt.*.part")], "the file is joined while the run goes on"
        raise ServiceError("the quota is spent")

    out = tmp_path / "out.nt"
    out.write_text("good")
    with pytest.raises(ServiceError):
        into(out, inputs(), annotator)
    assert out.read_text() == "good"
    assert not [*tmp_path.glob(".out.nt.*.part")]
