import subprocess
import sys
import threading

import pytest

from kw2rdf.errors import Failure, ServiceError
from kw2rdf.readers import read, read_inputs
from kw2rdf.readers.papers.pdf import grobid_server
from kw2rdf.readers.papers.pdf.built_in import FALLBACK
from kw2rdf.readers.source import Limits, ReadOptions
from tests.helpers import EXAMPLES
from tests.readers.papers.grobid_stand_in import TEI, stand_in

PDF = (EXAMPLES / "papers" / "digital-libraries.pdf").read_bytes()
PDF_TITLE = "Subject Metadata for Digital Libraries as Linked Data"
TEI_TITLE = "Lexical Chains for Text Summarization of Meeting Transcripts"


@pytest.fixture(autouse=True)
def impatient_with_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(grobid_server, "BUSY_WAITS", (0.01, 0.01, 0.01))


def through(url, data=PDF, **limits):
    return next(read(data=data, name="paper.pdf", options=ReadOptions(grobid=url, limits=Limits(**limits))))


def folder_of(tmp_path, count):
    """Copies that differ in their last byte."""
    folder = tmp_path / "papers"
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.pdf").write_bytes(PDF + b"%%%d" % number)
    return folder


def test_the_request_forbids_outside_lookups():
    with stand_in() as server:
        document = through(server.url + "/")
    (request,) = server.requests
    assert (request["path"], request["accept"]) == ("/api/processFulltextDocument", "application/xml")
    assert request["input"] == PDF
    assert request["consolidateHeader"] == request["consolidateCitations"] == request["consolidateFunders"] == b"0"
    assert (document.title, document.reader) == (TEI_TITLE, "grobid")


def test_a_paper_has_the_same_identifiers_by_either_route():
    with stand_in() as server:
        assert through(server.url).identifiers == through(None).identifiers


def test_an_answer_is_cached_by_content_and_a_damaged_cache_is_ignored(tmp_path):
    with stand_in() as server:
        assert through(server.url) == through(server.url)
        assert len(server.requests) == 1
        (cached,) = (tmp_path / "cache").rglob("*.xml")
        cached.write_bytes(TEI[:500])
        assert through(server.url).title == TEI_TITLE
        assert len(server.requests) == 2


def test_a_busy_server_is_asked_again():
    answers = iter([(503, b""), (503, b""), (200, TEI)])
    with stand_in(lambda pdf: next(answers)) as server:
        assert through(server.url).reader == "grobid"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, b"[TOO_MANY_BLOCKS] An exception occurred"), "too long for it"),
        ((409, b"[NO_BLOCKS] PDF parsing resulted in empty content"), "it found no text"),
        ((500, b""), "HTTP 500"),
        ((204, b""), "it extracted nothing"),
        ((503, b""), "it stayed busy"),
        ((200, b"<html>Sign in</html>"), "not TEI"),
        ((200, b"<TEI><teiHeader/></TEI>"), "empty"),
        (None, "connection"),
    ],
)
def test_a_failure_on_one_paper_falls_back_and_names_the_cause(answer, cause, caplog):
    with stand_in(lambda pdf: answer) as server:
        document = through(server.url)
    assert (document.title, document.reader) == (PDF_TITLE, FALLBACK)
    assert cause in caplog.text
    assert "paper.pdf" in caplog.text
    assert len(server.requests) <= 4


def test_500_then_never_then_200_and_a_rerun_retries_only_the_failures(tmp_path, caplog):
    def answer(pdf):
        if pdf.endswith(b"1"):
            server.closing.wait()
            return None
        return (500, b"[GENERAL]") if pdf.endswith(b"0") else (200, TEI)

    folder = folder_of(tmp_path, 3)
    with stand_in(answer) as server:
        options = ReadOptions(grobid=server.url, limits=Limits(seconds=2))
        assert [document.reader for document in read_inputs([folder], options)] == [FALLBACK, FALLBACK, "grobid"]
        assert "no answer within 2 s" in caplog.text
        server.requests.clear()
        server.closing.set()
        list(read_inputs([folder], options))
    assert sorted(request["input"][-1:] for request in server.requests) == [b"0", b"1"]


def test_an_answer_that_trickles_in_is_not_awaited(caplog):
    with stand_in(lambda pdf: (200, None)) as server:
        assert through(server.url, seconds=2).reader == FALLBACK
    assert "no answer within 2 s" in caplog.text


def test_requests_are_concurrent_and_results_keep_their_order(tmp_path):
    together = threading.Barrier(4)

    def answer(pdf):
        together.wait(20)
        return 200, TEI

    with stand_in(answer) as server:
        documents = list(read_inputs([folder_of(tmp_path, 4)], ReadOptions(grobid=server.url)))
    assert [(document.id, document.reader) for document in documents] == [(str(n), "grobid") for n in range(4)]


def test_a_server_that_is_down_stops_the_run_and_keeps_its_password(tmp_path):
    with stand_in() as server:
        url = server.url.replace("//", "//user:secret@")
    with pytest.raises(ServiceError, match=r"cannot be reached \(connection refused\)") as raised:
        list(read_inputs([folder_of(tmp_path, 2)], ReadOptions(grobid=url)))
    assert server.url in str(raised.value)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "message"), [(503, "is not ready"), (504, "is not ready"), (404, "answers with HTTP 404")]
)
def test_a_server_that_serves_nobody_stops_the_run(status, message):
    with stand_in(lambda pdf: (status, b""), alive=status) as server, pytest.raises(ServiceError, match=message):
        through(server.url)


def test_limits_hold_before_the_server_is_asked(tmp_path):
    with stand_in() as server:
        (failure,) = read_inputs([folder_of(tmp_path, 1)], ReadOptions(grobid=server.url, limits=Limits(pages=1)))
    assert isinstance(failure, Failure)
    assert "Limits.pages" in failure.message
    assert not server.requests


def test_the_client_library_leaves_logging_alone():
    code = "import logging, kw2rdf.readers.papers.pdf.grobid; print(logging.root.handlers)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_real_server(grobid_url, monkeypatch):
    monkeypatch.setattr(grobid_server, "BUSY_WAITS", (5,) * 10)
    document = through(grobid_url, seconds=180)
    assert document.reader == "grobid"
    assert PDF_TITLE in document.title
    assert "support vector machine" in document.abstract
    assert "conclusion" in {section.role for section in document.sections}
