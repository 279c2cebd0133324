import gzip
import lzma
import shutil
import time

import pytest

from kw2rdf.document import paper_iri
from kw2rdf.errors import ReadError, UsageError
from kw2rdf.readers import Limits, Selection, inputs, kinds, read
from kw2rdf.support import net
from tests.helpers import EXAMPLES, invoke
from tests.readers.helpers import attempt, documents, from_inputs, stand_in, titles

PDF = EXAMPLES / "papers" / "digital-libraries.pdf"
TEI = EXAMPLES / "papers" / "lexical-chains.tei.xml"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def test_a_folder_is_read_in_depth_and_in_order(tmp_path, caplog):
    write(
        tmp_path,
        {
            "c.JSONL.xz": lzma.compress(b'{"title": "C"}'),
            "b/b.bib.gz": gzip.compress(b"@misc{b, title={B}}"),
            "a.csv": b"title\nA, too",
            ".hidden.csv": b"title\nHidden",
            "README.md": b"About this folder",
            "x.png": b"\x89PNG",
            "y.png": b"\x89PNG",
            "settings.xml": b"<settings/>",
        },
    )
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    found, failures = from_inputs(tmp_path)
    assert (titles(found), failures) == (["A, too", "B", "C"], [])
    assert "4 file(s) of unknown kinds (2 .png, 1 .md, 1 .xml)" in caplog.text


def test_bad_inputs_are_named_and_the_rest_is_finished(tmp_path):
    bad = {
        "ampersand.xml": (TEI.read_bytes().replace(b"</title>", b" & </title>", 1), "not well-formed"),
        "zero.xml": (b"", "is empty"),
        "cut.jsonl.gz": (gzip.compress(b'{"title": "A"}')[:15], "cut short"),
        "check.xml.gz": (b"<!DOCTYPE html><html>Are you a robot?", "web page"),
        "sheet.xlsx": (b"PK", "no workbook"),
        "thesis.epub": (b"PK", "convert it to PDF"),
        "header.csv": (b"title,year\n", "holds no csv records"),
    }
    write(tmp_path, {name: content for name, (content, _) in bad.items()})
    (tmp_path / "empty").mkdir()
    causes = {name: cause for name, (_, cause) in bad.items()} | {"empty": "holds no file", "gone.pdf": "not exist"}
    result = invoke("read", *(tmp_path / name for name in causes), TEI, status=1)
    assert len(result.stdout.splitlines()) == 1
    for line, (name, cause) in zip(result.stderr.splitlines(), causes.items(), strict=True):
        assert name in line
        assert cause in line


@pytest.mark.parametrize(
    "option", ["--from nonsense", "--year 20", "--year 2020-2010", "--encoding hex", "--abstracts gone", "--base x"]
)
def test_wrong_usage(option):
    assert option.split()[1] in invoke("read", TEI, *option.split(), status=2).stderr


def test_a_pdf_with_its_tei_is_one_paper_under_the_iri_of_the_pdf(tmp_path):
    shutil.copy(PDF, tmp_path / "a.pdf")
    shutil.copy(TEI, tmp_path / "a.grobid.tei.xml")
    [paper], failures = from_inputs(tmp_path)
    [pdf], [tei] = read(path=PDF), read(path=TEI)
    assert (paper_iri(paper), paper.id, paper.sections, failures) == (paper_iri(pdf), "a", tei.sections, [])


@pytest.mark.parametrize(("broken", "reader", "failed"), [("a.pdf", "tei", 0), ("a.tei.xml", "pdf", 1)])
def test_either_of_the_pair_is_enough(tmp_path, broken, reader, failed):
    write(tmp_path, {"a.pdf": PDF.read_bytes(), "a.tei.xml": TEI.read_bytes()})
    write(tmp_path, {broken: (tmp_path / broken).read_bytes()[:500]})
    [paper], failures = from_inputs(tmp_path)
    assert (paper.reader, len(failures)) == (reader, failed)


def test_compression_does_not_change_a_paper():
    assert documents("a.tei.xml.gz", gzip.compress(TEI.read_bytes())) == documents("a.xml", TEI.read_bytes())


@pytest.mark.parametrize("name", ["a.txt.gz", "a.jsonl.gz", "a.csv.gz", "a.bib.gz", "a.ris.gz", "a.json.gz"])
def test_the_size_limit_holds_after_decompression(name):
    _, [message] = attempt(name, gzip.compress(b'{"title": "' + b"a" * 3_000_000), limits=Limits(megabytes=0.1))
    assert "Limits.megabytes" in message


def test_limits_apply_to_each_record_and_not_to_their_file():
    lines = '{"title": "Short"}\n' * 100 + '{"title": "Far too long"}'
    found, [message] = attempt("a.jsonl", lines, limits=Limits(megabytes=0.001, characters=10))
    assert len(found) == 100
    assert "line 101" in message
    assert "Limits.characters" in message


def test_a_filter_that_cannot_work_is_refused():
    assert "Selection.types" in attempt("a.csv", "title\nA", selection=Selection(types=("article",)))[1][0]


def test_a_long_stream_waits_in_a_file(monkeypatch):
    monkeypatch.setattr(inputs, "_MEMORY_BYTES", 1000)
    result = invoke("read", "-", input='{"title": "A"}\n' * 10_000)
    assert len(result.stdout.splitlines()) == 10_000


def test_the_api_never_guesses_and_raises():
    assert titles(read(text="title\nA", kind="csv")) == titles(read(data=b"title\nA", name="a.csv")) == ["A"]
    with pytest.raises(ReadError, match="does not exist"):
        list(read(path="http://127.0.0.1/a.pdf"))
    with pytest.raises(UsageError):
        read(url=str(PDF))
    with pytest.raises(UsageError):
        read(path=PDF, text="Both")


def test_another_package_can_add_a_reader(tmp_path, monkeypatch, request):
    write(
        tmp_path,
        {
            "shelf-1.dist-info/METADATA": b"Name: shelf\nVersion: 1\n",
            "shelf-1.dist-info/entry_points.txt": b"[kw2rdf.readers]\nshelf = shelf:read_shelf\n"
            b"box = shelf:BOX\nbroken = gone:read\n",
            "shelf.py": b"from kw2rdf.document import Document\n"
            b"def read_shelf(source, options):\n    yield Document(title=source.text())\n"
            b"from kw2rdf.readers import Kind\nBOX = Kind(read_shelf, xml_roots=('{urn:x}box',))\n",
        },
    )
    monkeypatch.syspath_prepend(tmp_path)
    kinds.installed_kinds.cache_clear()
    request.addfinalizer(kinds.installed_kinds.cache_clear)
    [document] = documents("a.shelf", "A title")
    assert (document.title, document.reader) == ("A title", "shelf")
    assert documents("a.txt", "A title", kind="shelf") == [document]
    assert documents("a.xml", "<box xmlns='urn:x'/>")[0].reader == "box"
    assert "unknown kind" in attempt("a.xml", "<box/>")[1][0]


def test_urls():
    pages = {"/pdf/1234.5678": PDF.read_bytes(), "/a.bib": b"@misc{a, title={A}}", "/login.pdf": b"<html>Log in"}
    with stand_in(lambda request: (200, pages[request.path]) if request.path in pages else (404, "")) as (url, _):
        (paper, record), (login, gone) = from_inputs(*(f"{url}{path}?v=1" for path in (*pages, "/gone.pdf")))
        _, [too_large] = from_inputs(f"{url}/pdf/1234.5678", limits=Limits(megabytes=0.001))
    assert (paper_iri(paper), paper.id, record.title) == (paper_iri(next(read(path=PDF))), "1234.5678", "A")
    assert "web page" in login
    assert "HTTP 404" in gone
    assert "Limits.megabytes" in too_large


def test_a_download_that_breaks_off_is_not_taken_for_whole():
    with stand_in(lambda request: (200, "title\nA\n", {"Content-Length": 100})) as (url, _):
        found, [message] = from_inputs(f"{url}/a.csv")
    assert found == []
    assert "broke off" in message


@pytest.mark.parametrize(("retry_after", "calls", "waits"), [("7", 3, [7, 7]), ("86400", 1, []), ("soon", 3, [0.5, 1])])
def test_retries_are_bounded_and_wait_as_told(monkeypatch, retry_after, calls, waits):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    with stand_in(lambda request: (503, "", {"Retry-After": retry_after})) as (url, requests):
        assert net.session(retries=2).get(url).status_code == 503
    assert (len(requests), slept) == (calls, waits)


def test_a_silent_server_is_not_awaited():
    with stand_in(lambda request: time.sleep(0.3) or (200, "")) as (url, _):
        _, [message] = from_inputs(url, limits=Limits(seconds=0.05))
    assert "no answer in time" in message
