"""Harvests from a stand-in repository."""

import time
from contextlib import contextmanager

import pytest

from kw2rdf.readers import HarvestEnd, ReadOptions, find_sources, harvest_key
from tests.helpers import invoke
from tests.readers.helpers import from_inputs, stand_in, titles
from tests.readers.responses import DELETED, DIM, formats, page, record, response

FIRST = (200, page(record("A"), "next"))


@pytest.fixture(autouse=True)
def without_waiting(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


@contextmanager
def repository(*answers, offers=("oai_dc",)):
    """It gives the answers in turn, and the last one again and again. Yields its URL and the queries for records."""
    queries = []

    def answer(request):
        if request.query["verb"] == "ListMetadataFormats":
            return (200, formats(*offers)) if offers else (404, "")
        queries.append(request.query)
        return answers[min(len(queries), len(answers)) - 1]

    with stand_in(answer) as (url, _):
        yield url, queries


def test_a_harvest_follows_its_tokens():
    answers = (200, page(record("A") + DELETED, "a b&amp;c")), (503, "", {"Retry-After": 0}), (200, page(record("B")))
    with repository(*answers) as (url, queries):
        found, failures = from_inputs(url, oai_set="cs:cs:AI", oai_from="2020-01-01", oai_until="2020-12-31")
    assert (titles(found), failures) == (["A", "B"], [])
    dates = {"from": "2020-01-01", "until": "2020-12-31"}
    assert queries[0] == {"verb": "ListRecords", "metadataPrefix": "oai_dc", "set": "cs:cs:AI", **dates}
    assert queries[2] == {"verb": "ListRecords", "resumptionToken": "a b&c"}


@pytest.mark.parametrize(
    ("offers", "option", "chosen"),
    [
        (("oai_dc", "mods", "dim", "marc21"), [], "dim"),
        (("oai_dc", "mods", "marc21"), [], "marc21"),
        (("oai_dc", "marcxml", "rfc1807"), [], "oai_dc"),
        ((), [], "oai_dc"),
        (("oai_dc", "dim"), ["--oai-prefix", "qdc"], "qdc"),
    ],
)
def test_the_richest_format_is_taken_unless_one_is_named(offers, option, chosen):
    with repository((200, page(record("oai:x:1", metadata=DIM))), offers=offers) as (url, queries):
        assert "Maps" in invoke("read", url, *(option or ["--from", "oai"])).stdout
    assert [query["metadataPrefix"] for query in queries] == [chosen]


def test_a_format_that_is_offered_but_not_given_yields_to_dublin_core():
    refusal = (200, response('<error code="cannotDisseminateFormat"/>'))
    with repository(refusal, (200, page(record("A"))), offers=("mods",)) as (url, _):
        found, failures = from_inputs(url, kind="oai")
    assert (titles(found), failures) == (["A"], [])


def test_no_match_is_no_failure():
    with repository((422, response('<error code="noRecordsMatch"/>'))) as (url, _):
        assert from_inputs(url, kind="oai") == ([], [])


@pytest.mark.parametrize(
    "fault",
    [(500, ""), (200, ""), (200, page(record("B"))[:-60]), (200, page(record("B"))[:-60], {"Content-Length": 9999})],
)
def test_a_page_that_fails_once_is_asked_for_again(fault):
    with repository(FIRST, fault, (200, page(record("B")))) as (url, _):
        found, failures = from_inputs(url, kind="oai")
    assert (titles(found), failures) == (["A", "B"], [])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((422, response('<error code="badResumptionToken">Expired.</error>')), "badResumptionToken (Expired)"),
        ((200, page("", "next")), "repeats a resumption token"),
        ((200, page("", "more")[:-45]), "not well-formed"),
        ((200, "<html/>"), "does not answer in OAI-PMH"),
        ((500, ""), "HTTP 500"),
    ],
)
def test_a_harvest_that_breaks_keeps_its_pages_and_has_no_end(answer, cause):
    with repository(FIRST, answer) as (url, _):
        found, [message] = from_inputs(f"{url}/oai?verb=ListRecords")
    assert titles(found) == ["A"]
    assert cause in message
    with repository(FIRST, answer) as (url, _):
        assert not any(getattr(each, "harvest_end", None) for each in find_sources([url], ReadOptions(kind="oai")))


def test_a_faulty_page_does_not_end_a_harvest():
    with repository((200, page(record("A") + record("R & D"), "next")), (200, page(record("B")))) as (url, _):
        found, [message] = from_inputs(url, kind="oai")
    assert titles(found) == ["A", "B"]
    assert "not well-formed" in message


@pytest.mark.parametrize(
    ("first", "until", "ends"), [("A", None, True), ("A", "2020-01-01", False), ("R & D", None, False)]
)
def test_only_a_whole_harvest_says_where_it_ended(first, until, ends):
    options = ReadOptions(oai_set="maps", oai_from="2019-01-01", oai_until=until)
    with repository((200, page(record(first), "next")), (200, page(record("B")))) as (url, _):
        pages = list(find_sources([url], options))
    end = HarvestEnd(harvest_key(url, ReadOptions(oai_set="maps")), "2026-03-04")
    assert [each.harvest_end for each in pages] == [None, end if ends else None]
