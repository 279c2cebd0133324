import io
import json
import shutil
import subprocess

import pymarc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.export.marc.syntaxes import write_records
from kw2rdf.readers import ReadOptions, Source, read
from kw2rdf.readers.records.catalogues.marc.reading import marc_records
from kw2rdf.readers.records.catalogues.marc.record import MarcRecord, data_field
from tests.export.helpers import BOOKS, THESAURUS, annotate, block, decide
from tests.helpers import SHARED, invoke, needs_shared

needs_checkers = pytest.mark.skipif(
    not (shutil.which("yaz-marcdump") and shutil.which("marclint")), reason="yaz and marclint are not installed"
)


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    return annotate(BOOKS, tmp_path_factory.mktemp("marc") / "store")


def merge(store, source, output, *options, **expected):
    result = invoke("export", store, "--marc-records", source, "-o", output, *options, **expected)
    return result.stderr if expected else output


def records(path):
    return list(marc_records(Source(str(path), path), ReadOptions()))


def own_fields(record):
    """Those that no 883 of ours accounts for."""
    ours = {field.first("8") for field in record.tagged("883") if field.first("a") == "kw2rdf"}
    return [field for field in record.fields if field.first("8") not in ours]


def headings(path):
    return {
        (record["001"].data, field["a"])
        for record in pymarc.MARCReader(path.read_bytes())
        for field in record.get_fields("650")
    }


def complaints(path):
    """What yaz and marclint say against a binary file."""
    dump = subprocess.run(["yaz-marcdump", "-n", path], capture_output=True, text=True, check=True)
    lint = subprocess.run(["marclint", "--nostats", "--quiet", path], capture_output=True, errors="replace", check=True)
    return (dump.stdout + dump.stderr).splitlines() + [line for line in lint.stdout.splitlines() if line[3:4] == ":"]


@pytest.mark.parametrize("extension", [".mrc", ".xml", ".mrk", ".json"])
def test_only_subjects_are_added_and_only_once(store, tmp_path, extension):
    first = merge(store, BOOKS, tmp_path / f"first{extension}")
    for before, after in zip(records(BOOKS), records(first), strict=True):
        assert [field[:3] for field in own_fields(after)] == [field[:3] for field in before.fields]
        assert after.tagged("883")
    assert merge(store, first, tmp_path / f"second{extension}").read_bytes() == first.read_bytes()
    for before, after in zip(read(path=BOOKS), read(path=first), strict=True):
        assert (after.headings, after.keywords) == (before.headings, before.keywords) and after.machine_subjects


def test_a_record_is_not_given_what_it_has(store, tmp_path):
    found = headings(merge(store, BOOKS, tmp_path / "out.mrc"))
    assert {("b1002", "Subject indexing"), ("b1003", "Neural networks")} <= found
    assert ("b1002", "Thesauri") not in found  # it has that concept under another label
    assert b"\x1fathesauri" not in (tmp_path / "out.mrc").read_bytes()
    first = next(pymarc.MARCReader((tmp_path / "out.mrc").read_bytes()))
    assert [field["a"] for field in first.get_fields("650")].count("Digital preservation") == 1


def test_our_rejected_heading_leaves_and_a_cataloguers_stays(store, tmp_path):
    text = merge(store, BOOKS, tmp_path / "a.mrk").read_text().replace("$aSPARQL", "$aSPARQL$xHistory")
    (tmp_path / "a.mrk").write_text(
        text.replace("=520  \\\\$aMachine", "=650  \\4$aNeural networks\n=520  \\\\$aMachine")
    )
    decide(store, "accepted", "neural-networks")
    accepted = merge(store, tmp_path / "a.mrk", tmp_path / "b.mrc")
    assert [note.indicators for record in records(accepted) for note in record.tagged("883")].count("1 ") == 1
    for concept in ("neural-networks", "sparql"):
        decide(store, "rejected", concept)
    after = merge(store, accepted, tmp_path / "c.mrc")
    assert headings(after) == headings(accepted)
    assert f"{THESAURUS}neural-networks".encode() not in after.read_bytes()
    assert after.read_bytes().count(b"kw2rdf") == accepted.read_bytes().count(b"kw2rdf") - 1


@needs_checkers
def test_other_programs_find_the_records_valid(store, tmp_path):
    assert complaints(merge(store, BOOKS, tmp_path / "own.mrc")) == []
    xml = merge(store, BOOKS, tmp_path / "own.xml")
    converted = subprocess.run(["yaz-marcdump", "-i", "marcxml", "-o", "marc", xml], capture_output=True, check=True)
    assert converted.stdout == (tmp_path / "own.mrc").read_bytes()


@needs_checkers
def test_short_records_are_valid_whatever_the_paper(tmp_path):
    keywords = [f"keyword number {number}" for number in range(3000)] + ["é" * 6000]
    papers = [
        {"title": "Decision trees", "keywords": keywords, "year": 2020, "language": "en"},
        {"title": "Linked \x1d data " + "é" * 6000, "venue": "Demo Letters", "volume": "3"},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, papers)))
    store = annotate(tmp_path / "a.jsonl", tmp_path / "store", "--detail", "subjects")
    assert "do not fit" in invoke("export", store, "-o", tmp_path / "out.mrc", "--marc-source", "demo").stderr
    # Titles are left as they are, without a cataloguer's closing full stop.
    assert {line for line in complaints(tmp_path / "out.mrc") if not line.startswith("245: Must end")} == set()
    by_level = {record.leader[7]: record for record in pymarc.MARCReader((tmp_path / "out.mrc").read_bytes())}
    assert by_level["m"]["008"].data[6:11] + by_level["m"]["008"].data[35:] == "s2020eng d"
    assert by_level["b"]["773"]["t"] == "Demo Letters" and by_level["b"]["650"]["2"] == "demo"


def test_damaged_or_foreign_records_replace_no_good_file(store, tmp_path):
    good = merge(store, BOOKS, tmp_path / "good.mrc").read_bytes()
    for data, cause in [(good[:-50], "cut short"), (good[:30] + b"x" + good[31:], "damaged"), (b"", "no MARC")]:
        (tmp_path / "bad.mrc").write_bytes(data)
        assert cause in merge(store, tmp_path / "bad.mrc", tmp_path / "good.mrc", status=1)
    (tmp_path / "other.mrk").write_text("=LDR  00000nam a2200000 i 4500\n=245  00$aBees.\n")
    assert "not in the store" in merge(store, tmp_path / "other.mrk", tmp_path / "good.mrc", status=1)
    assert "input" in merge(store, tmp_path / "good.mrc", tmp_path / "good.mrc", status=2)
    assert (tmp_path / "good.mrc").read_bytes() == good


@given(
    st.text('aZ $\\{}<&"éłơệßж€日', min_size=1),
    st.sampled_from([("marc", False), ("marc", True), ("mrk", False), ("mrk", True), ("marcxml", False)]),
)
def test_any_label_is_read_back(label, form):
    syntax, is_marc8 = form
    record = MarcRecord(
        f"00000nam {' ' if is_marc8 else 'a'}2200000   4500", [data_field("650", " 4", [("a", label)])], "", is_marc8
    )
    write_records([record], file := io.BytesIO(), syntax)
    [found] = marc_records(Source("a", data=file.getvalue()), ReadOptions())
    assert found.fields[0].subfields == [("a", label)]


@needs_shared
@needs_checkers
@pytest.mark.parametrize("name", ["sierra-marc8.mrc", "dnb-gnd.mrc"])
def test_real_records_come_back_byte_for_byte(tmp_path, name):
    source = SHARED / "samples" / "library" / "marc" / name
    output = merge(annotate(source, tmp_path / "store"), source, tmp_path / "out.mrc")
    assert b"kw2rdf" in output.read_bytes()
    without_ours = [MarcRecord(record.leader, own_fields(record)) for record in records(output)]
    write_records(without_ours, file := io.BytesIO(), "marc")
    assert file.getvalue() == source.read_bytes()
    assert complaints(output) == complaints(source)


def test_a_blocked_concept_leaves_too(store, tmp_path):
    before = merge(store, BOOKS, tmp_path / "a.mrc")
    block(store, "sparql")
    assert headings(before) - headings(merge(store, before, tmp_path / "b.mrc")) == {("b1004", "SPARQL")}


def test_a_keyword_does_not_keep_out_its_concept(tmp_path):
    source = tmp_path / "a.mrk"
    source.write_text("=LDR  00000nam a2200000 i 4500\n=001  1\n=245  00$aOn learning\n=653  \\0$aNeural networks\n")
    store = annotate(source, tmp_path / "store")
    [record] = records(once := merge(store, source, tmp_path / "once.mrk"))
    assert [field.tag for field in record.fields if field.first("a") == "Neural networks"] == ["650", "653"]
    assert merge(store, once, tmp_path / "twice.mrk").read_bytes() == once.read_bytes()
