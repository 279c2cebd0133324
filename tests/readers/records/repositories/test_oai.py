from xml.sax.saxutils import escape

import pytest

from kw2rdf.document import Translation, paper_iri
from kw2rdf.readers import Limits
from tests.readers.helpers import attempt, documents, titles
from tests.readers.responses import DELETED, DIM, page, record


def test_dublin_core():
    fields = [
        ("description", "A funder"),
        ("description", "Thesis (Ph. D.)--A University, Department of Long Names, 2012."),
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
    assert (document.year, document.identifiers, paper_iri(document)) == (2012, {"oai": "oai:x:1"}, "oai:x:1")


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


def test_a_doi_in_the_citation_does_not_displace_the_handle():
    links = [
        ("identifier", "Lee (2020). Maps. https://doi.org/10.1000/7"),
        ("identifier", "http://hdl.handle.net/12/3"),
    ]
    [document] = documents("a.xml", page(record("oai:x:12/3", *links)))
    assert document.identifiers == {"doi": "10.1000/7", "handle": "12/3", "oai": "oai:x:12/3"}


@pytest.mark.parametrize(("stated", "main", "other"), [("ger", "de", "en"), ("eng", "en", "de"), ("", "de", "en")])
def test_each_text_keeps_its_language(stated, main, other):
    texts = {"de": ("Karten", "Karten reißen.", ("Atlanten",)), "en": ("Maps", "Maps tear.", ("atlases",))}
    elements = "".join(
        f'<dc:{name} xml:lang="{tag}-XX">{text}</dc:{name}>'
        for tag, (title, abstract, [keyword]) in texts.items()
        for name, text in (("title", title), ("description", abstract), ("subject", keyword))
    )
    [document] = documents("a.xml", page(record("A", metadata=f"{elements}<dc:language>{stated}</dc:language>")))
    assert (document.language, document.title, document.abstract, document.keywords) == (main, *texts[main])
    assert document.translations == (Translation(other, *texts[other]),)


def test_a_second_abstract_without_a_language_is_kept_and_a_note_is_not():
    french, english = "Les cartes se plient. " * 12, "Maps fold and tear. " * 15
    [document] = documents(
        "a.xml", page(record("A", *(("description", text) for text in ("A grant", french, english))))
    )
    assert (document.abstract, document.translations) == (french.strip(), (Translation("", abstract=english.strip()),))


@pytest.mark.parametrize("control", ["\x0b", "\x00", "&#2;", "&#x1F;"])
def test_a_control_character_costs_no_record(control, caplog):
    content = page(record("A") + record("B", ("description", f"Maps{control}fold.")) + record("C"))
    assert [document.abstract for document in documents("a.xml", content)] == ["", "Maps fold.", ""]
    assert "control characters" in caplog.text


def test_metadata_goes_to_its_kind_under_any_wrapper():
    harvested = record("oai:x:1", metadata=DIM)
    [document] = documents("a.xml", page(harvested))
    assert (document.title, document.reader, paper_iri(document)) == ("Maps", "dspace", "http://hdl.handle.net/12/3")
    assert documents("a.xml", page(harvested).replace("OAI-PMH", "records")) == [document]
    for data in (DIM, escape(DIM)):
        answer = f"<searchRetrieveResponse><record><recordData>{data}</recordData></record></searchRetrieveResponse>"
        assert titles(documents("a.xml", answer)) == ["Maps"]


def test_deleted_records_are_named(caplog):
    assert titles(documents("a.xml", page(DELETED + record("A")))) == ["A"]
    assert "1 deleted record(s): oai:x:gone" in caplog.text
    [gone] = documents("a.xml", page(DELETED), deletions=True)
    assert (gone.withdrawn, gone.identifiers) == (True, {"oai": "oai:x:gone"})


def test_a_record_is_held_to_the_size_limit():
    limits = Limits(megabytes=0.1)
    assert len(documents("a.xml", page(record("A") * 3000), limits=limits)) == 3000
    found, [message] = attempt("a.xml", page(record("A") + record("B", ("rights", "x" * 400_000))), limits=limits)
    assert titles(found) == ["A"]
    assert "Limits.megabytes" in message
