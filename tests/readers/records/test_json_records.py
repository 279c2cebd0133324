import json
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from kw2rdf.document import Section, paper_iri
from kw2rdf.readers.records import json_values
from kw2rdf.readers.records.document_json import from_json, to_json
from tests.helpers import EXAMPLES, invoke
from tests.readers.helpers import attempt, documents, from_inputs, titles

PAPER = {
    "id": "p1",
    "iri": "https://doi.org/10.1000/182",
    "title": "Café search",
    "abstract": "😀 On ﬁles.",
    "keywords": ["search"],
    "sections": [{"heading": "5 Outlook", "role": "conclusion", "text": "More."}],
    "authors": ["Ann Lee"],
    "year": 2007,
    "venue": "DLX",
    "language": "en",
    "identifiers": {"doi": "10.1000/182"},
}
LINE = json.dumps(PAPER, ensure_ascii=False)


def test_a_document_is_printed_as_it_was_given():
    [document] = documents("a.jsonl", LINE)
    assert to_json(document) == {**PAPER, "reader": "jsonl"}


@pytest.mark.parametrize(
    "content",
    [
        f"\n{LINE}\r\n\r\n".encode("utf-8-sig"),
        f"{LINE}\r\n".encode("utf-16"),
        normalize("NFD", LINE),
        json.dumps([PAPER], indent=2),
        json.dumps(PAPER, indent=2),
        json.dumps({name.title(): value for name, value in PAPER.items()}),
        json.dumps(PAPER | {"year": "2007", "keywords": "search.", "authors": "Ann Lee", "language": "English"}),
        json.dumps(PAPER | {"year": 2007.0, "text": float("nan"), "concepts": None, "type": "article", "notes": [1]}),
        json.dumps(PAPER | {"identifiers": {"DOI": "https://doi.org/10.1000/182"}}),
        json.dumps(PAPER | {"identifiers": None, "doi": "10.1000/182"}),
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "-"])
def test_ordinary_variation_changes_nothing(name, content):
    assert documents(name, content) == documents("a.jsonl", LINE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"title": 5}', '"title" holds a number'),
        (b'{"title": "T", "keywords": [{"text": "k"}]}', '"keywords" holds an object'),
        (b'{"title": "T", "year": 20007}', '"year" holds 20007'),
        (b'{"title": "T", "sections": ["text"]}', '"sections" is not a list of objects'),
        (b'{"title": "T", "iri": "paper 1"}', "absolute IRI"),
        (b'{"id": "x", "title": " "}', "no title, abstract or text"),
        (b'{"title": "T"', "not valid JSON"),
        (b'"T"', "not a JSON object"),
        (b'{"title": "Caf\xe9"}', "`encoding`"),
        (b'{"title": "T", "type": "book", "author": [3]}', "wrong shape"),
    ],
)
def test_a_bad_line_is_named_and_costs_only_itself(line, cause):
    found, [message] = attempt("a.jsonl", b'{"title": "A"}\n%s\n{"title": "B"}\n' % line)
    assert titles(found) == ["A", "B"]
    assert message.startswith("a.jsonl, line 2")
    assert cause in message


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_half_an_emoji_is_replaced(name):
    assert titles(documents(name, r'{"title": "cut \ud83d"}')) == ["cut \ufffd"]


def test_sections_without_a_role_get_one():
    sections = [{"heading": "Methods", "text": "a", "role": "appendix"}, {"heading": "References", "text": "b"}]
    assert from_json({"sections": sections}).sections == (
        Section("Methods", "appendix", "a"),
        Section("References", "references", "b"),
    )


def test_a_missing_id_depends_on_the_content_alone():
    first = documents("a.jsonl", '{"title": "A"}\n{"title": "B", "doi": "10.1000/B"}')
    second = documents("b.jsonl", '{"title": "B", "doi": "10.1000/B"}\n{"title": "A"}')
    assert first == second[::-1]
    assert first[1].id == "10.1000/b"


def test_an_own_iri_is_made_valid():
    NamedNode(from_json({"title": "T", "iri": "http://example.org/a b<c>[1]#d#e"}).iri)


def test_read_output_reads_back_as_the_same_documents():
    inputs = [str(EXAMPLES / "papers"), str(EXAMPLES / "dblp.xml")]
    printed = invoke("read", *inputs).stdout
    assert documents("a.jsonl", printed) == from_inputs(*inputs)[0] != []
    assert invoke("read", "-", input=printed).stdout == printed


def test_read_mints_iris_under_the_base():
    result = invoke("read", "-", "--base", "https://example.org/", input='{"title": "A"}')
    [again], [original] = documents("a.jsonl", result.stdout), documents("a.jsonl", '{"title": "A"}')
    assert again.iri == paper_iri(original, "https://example.org/")
    assert again.id == original.id


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Co", "Cs"])).map(lambda text: normalize("NFC", f"A{text}")),
        min_size=1,
    ),
    st.integers(1, 40),
    st.booleans(),
)
def test_a_list_is_streamed_whatever_the_block_size(expected, size, ascii_only):
    items = [{"title": title, "n": [-1.5e-30, True, None]} for title in expected]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_BLOCK_CHARACTERS", size)
        assert titles(documents("a.json", json.dumps(items, indent=1, ensure_ascii=ascii_only))) == expected


@pytest.mark.parametrize("rest", ["", '{"title": "B', '{"title" "B"}]'])
def test_a_broken_list_keeps_the_records_before_the_fault(rest):
    found, [message] = attempt("a.json", '[\n{"title": "A"},\n' + rest)
    assert titles(found) == ["A"]
    assert "a.json, line 3 is not valid JSON" in message


def test_csl():
    item = {
        "id": 7,
        "type": "article-journal",
        "title": ["On <i>k</i>-means &amp; a<b"],
        "abstract": "<jats:p>One.</jats:p><jats:p>Two.</jats:p>",
        "author": [{"family": "Berg", "non-dropping-particle": "van den", "given": "A."}, {"literal": "The Team"}],
        "issued": {"date-parts": [["2016", 12]]},
        "keyword": "clustering, water",
        "DOI": "10.1000/ABC",
    }
    [document] = documents("a.json", json.dumps([item]))
    assert (document.id, document.title, document.abstract) == ("7", "On k-means & a<b", "One. Two.")
    assert (document.authors, document.year) == (("A. van den Berg", "The Team"), 2016)
    assert (document.keywords, document.identifiers) == (("clustering", "water"), {"doi": "10.1000/abc"})


@pytest.mark.parametrize("wrap", [lambda work: work, lambda work: {"meta": {}, "results": [work]}])
def test_openalex_has_abstracts_but_no_author_keywords(wrap):
    work = {
        "id": "https://openalex.org/W1",
        "doi": None,
        "title": "T",
        "primary_location": {"source": None},
        "abstract_inverted_index": {"to": [0, 4], "be": [1, 5], "not": [3], "or": [2]},
        "keywords": [{"display_name": "Hamlet"}],
    }
    [document] = documents("part_000", json.dumps(wrap(work)))
    assert (document.abstract, document.keywords, document.reader) == ("to be or not to be", (), "openalex")
