"""`--abstracts` and `--pdfs`. The stand-ins answer as the services' documentation says."""

import json
import shutil
import time

import pytest

from kw2rdf.document import paper_iri
from kw2rdf.errors import ServiceError, UsageError
from kw2rdf.readers import ReadOptions, Source, read, read_source, split_source
from tests.helpers import EXAMPLES
from tests.readers.helpers import documents, stand_in, titles

PDF = EXAMPLES / "papers" / "digital-libraries.pdf"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def numbered(count):
    return lines(*({"title": f"T{number}", "doi": f"10.1000/{number}"} for number in range(count)))


def work(doi):
    return {"doi": f"https://doi.org/{doi}", "abstract_inverted_index": {"On": [0], doi: [1]}}


def openalex(request):
    if request.path.startswith("/works/doi:"):
        return 200, work(request.path.removeprefix("/works/doi:"))
    dois = request.query["filter"].removeprefix("doi:").split("|")
    if len(dois) > 100 or "," in request.query["filter"]:
        return 400, {"error": "Invalid query parameters error."}
    works = [work(doi) for doi in reversed(dois) if not doi.endswith("7")]
    return 200, {"meta": {"count": len(works)}, "results": works[: int(request.query.get("per_page", 25))]}


def semanticscholar(request):
    dois = [name.removeprefix("DOI:") for name in json.loads(request.body)["ids"]]
    papers = [None if doi.endswith("7") else {"paperId": "1", "abstract": f"On {doi}"} for doi in dois]
    return (200, papers) if any(papers) else (400, {"error": "No valid paper ids given"})


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OPENALEX_API_KEY", "secret")
    monkeypatch.setenv("S2_API_KEY", "secret")
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


@pytest.mark.parametrize(("service", "calls"), [(openalex, 6), (semanticscholar, 2)])
def test_abstracts_come_in_batches_and_are_cached(monkeypatch, service, calls):
    name = service.__name__
    with stand_in(service) as (url, requests):
        monkeypatch.setenv(f"KW2RDF_{name.upper()}_URL", url)
        found = documents("a.jsonl", numbered(550), abstracts=name)
        assert documents("a.jsonl", numbered(550), abstracts=name) == found
    assert len(requests) == calls
    assert "secret" in (requests[0].query.get("api_key"), requests[0].headers.get("x-api-key"))
    assert titles(found) == [f"T{number}" for number in range(550)]
    assert [(document.abstract, document.reader) for document in found[6:8]] == [("On 10.1000/6", name), ("", "jsonl")]
    assert sum(document.extent == "abstract" for document in found) == 495


def test_only_missing_abstracts_are_asked_for_and_odd_dois_alone(monkeypatch):
    records = lines({"title": "A", "doi": "10.1000/a,b"}, {"title": "B"}, {"abstract": "Own", "doi": "10.1000/c"})
    with stand_in(openalex) as (url, requests):
        monkeypatch.setenv("KW2RDF_OPENALEX_URL", url)
        found = documents("a.jsonl", records, abstracts="openalex")
    assert ([document.abstract for document in found], len(requests)) == (["On 10.1000/a,b", "", "Own"], 1)


def test_semantic_scholar_gets_one_call_a_second(monkeypatch, waits):
    with stand_in(semanticscholar) as (url, _):
        monkeypatch.setenv("KW2RDF_SEMANTICSCHOLAR_URL", url)
        for doi in ("10.1000/7", "10.1000/17"):
            assert (
                documents("a.jsonl", lines({"title": "A", "doi": doi}), abstracts="semanticscholar")[0].abstract == ""
            )
    assert 0 < waits[-1] <= 1


def test_a_spent_quota_stops_the_run_and_the_next_goes_on(monkeypatch):
    quota = iter([True, False, True, True])
    with stand_in(lambda request: openalex(request) if next(quota) else (429, "", {"Retry-After": 50_000})) as (url, _):
        monkeypatch.setenv("KW2RDF_OPENALEX_URL", url)
        done = []
        with pytest.raises(ServiceError, match="quota is spent") as stop:
            done.extend(read_source(Source("a.jsonl", data=numbered(250).encode()), ReadOptions(abstracts="openalex")))
        assert len(done) == 100
        assert "secret" not in str(stop.value)
        assert len(documents("a.jsonl", numbered(250), abstracts="openalex")) == 250


@pytest.mark.parametrize(("service", "status"), [(openalex, 500), (semanticscholar, 429)])
def test_a_service_that_names_no_wait_is_given_ever_longer_ones(monkeypatch, waits, service, status):
    refusals = iter([(status, "")] * 4)
    with stand_in(lambda request: next(refusals, None) or service(request)) as (url, _):
        monkeypatch.setenv(f"KW2RDF_{service.__name__.upper()}_URL", url)
        assert documents("a.jsonl", numbered(1), abstracts=service.__name__)[0].abstract
    assert waits[-4:] == [2, 4, 8, 16]


def test_one_process_does_all_the_asking():
    source = Source("a.jsonl", data=numbered(100).encode(), kind="jsonl")
    assert list(split_source(source, ReadOptions(abstracts="openalex"), 100)) == [source]


def test_abstracts_from_a_file_that_changes(tmp_path):
    file = tmp_path / "abstracts.csv"
    for abstract in ("First", "Corrected"):
        file.write_text(f"DOI,Abstract\nhttps://doi.org/10.1000/1,{abstract}\n")
        found = documents("a.jsonl", numbered(2), abstracts=str(file))
        assert [(d.abstract, d.reader) for d in found] == [("", "jsonl"), (abstract, "abstracts-file")]
    file.write_text("abstract\nWithout a DOI\n")
    with pytest.raises(UsageError, match="DOIs"):
        documents("a.jsonl", numbered(2), abstracts=str(file))


def test_full_texts_are_found_by_name_or_title_and_change_no_iri(tmp_path):
    folder = tmp_path / "pdfs"
    folder.mkdir()
    shutil.copy(PDF, folder / "10.1000_1.pdf")
    [paper] = read(path=PDF)
    records = numbered(2) + lines({"title": paper.title.upper()})
    found = documents("a.jsonl", records, pdfs=folder)
    assert [(d.reader, d.sections) for d in found] == [("jsonl", ()), ("pdf", paper.sections), ("pdf", paper.sections)]
    assert list(map(paper_iri, found)) == list(map(paper_iri, documents("a.jsonl", records)))
