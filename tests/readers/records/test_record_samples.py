"""Every real export gives as many records as a count made another way."""

import csv
import json
import re

import pytest
import rdflib
import rispy

from kw2rdf.document import paper_iri
from kw2rdf.readers.records.document_json import from_json, to_json
from tests.helpers import SHARED, needs_shared
from tests.readers.helpers import from_inputs

pytestmark = needs_shared
SAMPLES = SHARED / "samples"


def text(path):
    data = path.read_bytes()
    return data.decode(json.detect_encoding(data), "replace")


def json_count(path):
    value = json.loads(text(path))
    return len(value if isinstance(value, list) else value.get("results", [value]))


def rdf_count(path):
    return len(set(rdflib.Graph().parse(path).subjects(rdflib.URIRef("https://dblp.org/rdf/schema#title"))))


COUNTS = {
    "bibtex/*": lambda path: len(re.findall(r"^\s*@(?!comment|string)\w+\s*\{", text(path), re.M | re.I)),
    "ris/*": lambda path: len(rispy.loads(text(path).replace("\r", ""))),
    "csv/*.csv": lambda path: len(list(csv.DictReader(text(path).splitlines(keepends=True)))),
    "csv/*.txt": lambda path: text(path).strip().count("\n"),
    "csl-json/*": json_count,
    "openalex/*": json_count,
    "oai-pmh/*": lambda path: text(path).count("<metadata>"),
    "dblp/*.xml": lambda path: text(path).count("</title>") - text(path).count('key="homepages/'),
    "dblp/*.ttl": rdf_count,
}
CASES = [
    pytest.param(path, count, id=f"{path.parent.name}/{path.name}")
    for pattern, count in COUNTS.items()
    for path in sorted(SAMPLES.glob(pattern))
]


@pytest.mark.parametrize(("path", "count"), CASES)
def test_no_record_is_lost(path, count):
    found, failures = from_inputs(path)
    assert (len(found), len(failures)) == (count(path), "bad-token" in path.name)
    for document in found:
        assert to_json(from_json(to_json(document))) == to_json(document)
        assert document.title
        assert not re.search(r'[\s<>"{}|\\^`]', paper_iri(document))


def test_one_export_in_two_encodings():
    assert from_inputs(SAMPLES / "csv/wos-tab-utf8.txt") == from_inputs(SAMPLES / "csv/wos-tab-utf16.txt")


def test_scopus_rows_stay_aligned():
    found, _ = from_inputs(SAMPLES / "csv/scopus.csv")
    assert all(document.id.startswith("2-s2.0-") and document.language for document in found)


def test_dblp_says_the_same_in_xml_and_rdf():
    in_xml = {document.id: document for document in from_inputs(SAMPLES / "dblp/dump-2025.xml")[0]}
    in_rdf, _ = from_inputs(SAMPLES / "dblp/records-b.ttl")
    assert [in_xml[document.id] for document in in_rdf] == in_rdf != []


def stated_counts():
    """From the table in the samples' SOURCES.md."""
    folders = "crossref|datacite|dspace|endnote|eprints|pubmed|sheets|tagged"
    table = SAMPLES / "library/SOURCES.md"
    return re.findall(rf"^\| ((?:{folders})/\S+) (?:\|[^|]*){{5}}\| (\d+)", text(table), re.M) if table.exists() else []


@pytest.mark.parametrize(("name", "count"), stated_counts())
def test_a_librarys_export_gives_its_stated_count(name, count):
    found, failures = from_inputs(SAMPLES / "library" / name)
    assert (len(found), failures) == (int(count), [])
    for document in found:
        assert to_json(from_json(to_json(document))) == to_json(document)
        assert document.title
        assert not re.search("is the property of|Database Record|ABSTRACT FROM", document.abstract)
