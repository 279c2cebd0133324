"""Files as library systems really name and write them."""

import bz2
import io

import openpyxl
import pytest

from kw2rdf.document import Heading
from kw2rdf.export.marc.syntaxes import write_records
from kw2rdf.readers.graph import as_input
from kw2rdf.readers.records.catalogues.marc.record import MarcRecord, data_field
from tests.helpers import invoke
from tests.readers.helpers import attempt, documents, from_inputs, titles

RIS = "TY  - BOOK\nTI  - Bees\n{}ER  - \n"


def marc(syntax, kind, *fields):
    record = MarcRecord(
        f"00000n{kind}m a2200000   4500", [data_field(tag, "  ", [("a", text)]) for tag, text in fields]
    )
    file = io.BytesIO()
    write_records([record, record], file, syntax)
    return file.getvalue()


@pytest.mark.parametrize(("name", "syntax"), [("a.mrc", "marc"), ("a.xml", "marcxml"), ("a.mrk", "mrk")])
@pytest.mark.parametrize(("kind", "tag"), [("a", "200"), ("x", "250")])
def test_unimarc_is_named_and_never_misread(name, syntax, kind, tag):
    data = marc(syntax, kind, ("100", "20100101d2009    k  y0frey50      ba"), (tag, "Abeilles"), ("210", "Paris"))
    found, failures = attempt(name, data)
    assert not found and failures and all("is UNIMARC" in failure for failure in failures)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("export.dat", marc("marc", "a", ("245", "Bees"))),
        ("ovidweb.cgi", RIS.format("").encode()),
        ("report.xls", b"Title\tYear\nBees\t2020\n"),
        ("a.ris.bz2", bz2.compress(RIS.format("").encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_named_file_is_known_by_its_content(name, content):
    assert set(titles(documents(name, content))) == {"Bees"}


def test_a_folder_has_no_copies_and_lock_files_read(tmp_path, caplog):
    for name in ("a.ris", "a.ris.bak", "~$draft.docx", "Thumbs.db", "thesis.epub"):
        (tmp_path / name).write_text(RIS.format(""))
    found, failures = from_inputs(tmp_path)
    assert (titles(found), failures) == (["Bees"], [])
    assert "(1 .bak, 1 .epub); for .epub, convert it" in caplog.text


def test_a_folder_has_no_stores_and_results_read(tmp_path):
    (tmp_path / "a.ris").write_text(RIS.format(""))
    for output in (("--store", tmp_path / "library"), ("-o", tmp_path / "out.csv"), ("-o", tmp_path / "out.jsonl")):
        invoke("annotate", tmp_path / "a.ris", "--vocab", "none", "--workers", 1, *output)
    found, failures = from_inputs(tmp_path)
    assert (titles(found), failures) == (["Bees"], [])
    assert "is a store" in from_inputs(tmp_path / "library")[1][0]


def test_an_uncontrolled_term_may_name_its_thesaurus():
    terms = ("(stw)Armut", "(Produktform (spezifisch))Paperback", "(S)-ibuprofen", "(non)linear maps")
    document = documents("a.mrc", marc("marc", "a", ("245", "Bees"), *(("653", term) for term in terms)))[0]
    assert (document.headings, document.keywords) == ((Heading("Armut", scheme="stw"),), terms[2:])


def test_odd_input_neither_hangs_nor_crashes():
    assert titles(documents("a.bib", "@article{a," + "b" * 200_000 + "\n title={Bees}}")) == ["Bees"]
    assert attempt("a.xml", '<a xmlns="&#xD800;"><b/></a>')[1]


@pytest.mark.parametrize("top", ["00000nam a2200000 i 4500\n001 1", "LDR  00000nam a2200000 i 4500", "003@ $0123"])
def test_a_catalogues_display_is_not_one_paper(top):
    assert "a list of records" in attempt("a.txt", f"{top}\n245 10 $a Bees\n\n" * 2)[1][0]


@pytest.mark.parametrize(
    ("term", "keywords"),
    [
        ("adult education, field experiments, literacy", ("adult education", "field experiments", "literacy")),
        ("HIV, Kenya, uniforms, students, pregnancy", ("HIV", "Kenya", "uniforms", "students", "pregnancy")),
        ("Microscopy, Electron, Scanning", ("Microscopy, Electron, Scanning",)),
        ("García Márquez, Gabriel José, 1927-2014", ("García Márquez, Gabriel José, 1927-2014",)),
    ],
)
def test_one_of_several_keyword_fields_may_hold_a_list(term, keywords):
    [document] = documents("a.ris", RIS.format(f"KW  - wax\nKW  - {term}\n"))
    assert document.keywords == ("wax", *keywords)


def test_a_subdivided_heading_is_no_keyword():
    [document] = documents("a.ris", RIS.format("KW  - Bees -- History\nKW  - Navier--Stokes\n"))
    assert (document.keywords, document.headings) == (("Navier--Stokes",), (Heading("Bees"),))


def test_dspace_relations_are_authorities():
    [document] = documents("a.csv", 'dc.title,dc.contributor.author\nBees,"Lee, Ann::virtual::12::600||Ray, Bo::x::-1"')
    assert document.authors == ("Lee, Ann", "Ray, Bo")


def test_endnote_may_put_all_keywords_into_one_element():
    fields = "<titles><title>Bees</title></titles><keywords><keyword><style>wax&#xD;honey</style></keyword></keywords>"
    assert documents("a.xml", f"<xml><records><record>{fields}</record></records></xml>")[0].keywords == (
        "wax",
        "honey",
    )


def test_mods_has_its_title_heading_and_handle_in_other_places():
    [document] = documents(
        "a.xml",
        """<mods><titleInfo type="uniform"><title>Bees</title></titleInfo>
        <subject authority="lcsh"><titleInfo><title>Bible</title></titleInfo><topic>Criticism</topic></subject>
        <location><url>http://hdl.handle.net/1/3</url></location></mods>""",
    )
    assert (document.title, document.headings[0].label, document.identifiers["handle"]) == ("Bees", "Bible", "1/3")


def test_a_date_column_is_named_where_no_year_was_found(caplog):
    documents("a.csv", "Title,Date of award\nBees,2020-05-01\n")
    assert "columns not used: 'Date of award'" in caplog.text


def test_a_worksheets_rows_keep_their_numbers():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.create_sheet("empty")
    for cell, value in {"C40": "Title", "D40": "Year", "C42": "Bees", "D42": 2020, "D43": 2021}.items():
        book.active[cell] = value
    book.save(file)
    [document], [failure] = attempt("a.xlsx", file.getvalue())
    assert (document.title, document.year) == ("Bees", 2020) and "row 43 has no title" in failure


def test_a_large_graph_is_read_from_disk_as_from_memory(monkeypatch):
    graph = "".join(
        f'<urn:x:{number}> <http://purl.org/dc/terms/{name}> "Bees {number}" .\n'
        for name in ("title", "abstract")
        for number in range(3)
    )
    in_memory = documents("a.nt", graph)
    monkeypatch.setattr(as_input, "_MOST_BYTES_IN_MEMORY", 0)
    assert len(in_memory) == 3 and documents("a.nt", graph) == in_memory
