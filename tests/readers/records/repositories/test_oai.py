import pytest

from kw2rdf.document import paper_iri
from tests.readers.helpers import attempt, documents, from_inputs, stand_in, titles

DELETED = '<record><header status="deleted"><identifier>oai:x:gone</identifier></header></record>'


def record(key, *fields):
    elements = "".join(f"<dc:{name}>{value}</dc:{name}>" for name, value in (("title", key), *fields))
    return f"<record><header><identifier>{key}</identifier></header><metadata>{elements}</metadata></record>"


def response(content):
    namespaces = 'xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    return f"<OAI-PMH {namespaces}>{content}</OAI-PMH>"


def page(records, token=""):
    return response(f"<ListRecords>{records}<resumptionToken>{token}</resumptionToken></ListRecords>")


def test_dublin_core():
    fields = [
        ("description", "A funder"),
        ("description", "&amp;lt;p&amp;gt;The longer abstract.&amp;lt;/p&amp;gt;"),
        ("subject", "Neoplasms, Lung"),
        ("subject", "search"),
        ("subject", "info:eu-repo/classification/ddc/004"),
        ("date", "2014-12-23T16:13:04Z"),
        ("date", "2012"),
        ("relation", "https://doi.org/10.1000/the-whole-book"),
    ]
    [document] = documents("a.xml", page(record("oai:x:1", *fields)))
    assert (document.abstract, document.keywords) == ("The longer abstract.", ("Neoplasms, Lung", "search"))
    assert (document.year, document.identifiers, paper_iri(document)) == (2012, {}, "oai:x:1")


@pytest.mark.parametrize(
    ("identifier", "iri"),
    [
        ("doi:10.1000/182", "https://doi.org/10.1000/182"),
        ("http://arxiv.org/abs/0804.0053", "https://arxiv.org/abs/0804.0053"),
        ("http://hdl.handle.net/1/2", "http://hdl.handle.net/1/2"),
        ("http://hdl.handle.net/123456789/2", "oai:x:1"),
        ("http://example.org/shared-by-many", "oai:x:1"),
    ],
)
def test_iris(identifier, iri):
    assert paper_iri(documents("a.xml", page(record("oai:x:1", ("identifier", identifier))))[0]) == iri


def test_a_record_in_another_format_is_named():
    _, [message] = attempt("a.xml", page("<record><header><identifier>oai:x:1</identifier></header></record>"))
    assert "oai:x:1 has no Dublin Core" in message


def test_a_harvest_follows_its_tokens(caplog):
    answers = iter(
        [(200, page(record("A") + DELETED, "a b&amp;c")), (503, "", {"Retry-After": 0}), (200, page(record("B")))]
    )
    with stand_in(lambda request: next(answers)) as (url, requests):
        found, failures = from_inputs(url, oai_set="cs:cs:AI", oai_from="2020-01-01", oai_until="2020-12-31")
    assert (titles(found), failures) == (["A", "B"], [])
    dates = {"from": "2020-01-01", "until": "2020-12-31"}
    assert requests[0].query == {"verb": "ListRecords", "metadataPrefix": "oai_dc", "set": "cs:cs:AI", **dates}
    assert requests[2].query == {"verb": "ListRecords", "resumptionToken": "a b&c"}
    assert "1 deleted record(s): oai:x:gone" in caplog.text


def test_no_match_is_no_failure():
    with stand_in(lambda request: (422, response('<error code="noRecordsMatch"/>'))) as (url, _):
        assert from_inputs(url, kind="oai") == ([], [])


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
def test_a_harvest_that_breaks_keeps_its_pages(answer, cause):
    first = (200, page(record("A"), "next"))
    with stand_in(lambda request: answer if "resumptionToken" in request.query else first) as (url, _):
        found, [message] = from_inputs(f"{url}/oai?verb=ListRecords")
    assert titles(found) == ["A"]
    assert cause in message


def test_a_faulty_page_does_not_end_a_harvest():
    pages = iter([page(record("A") + record("R & D"), "next"), page(record("B"))])
    with stand_in(lambda request: (200, next(pages))) as (url, _):
        found, [message] = from_inputs(url, kind="oai")
    assert titles(found) == ["A", "B"]
    assert "not well-formed" in message
