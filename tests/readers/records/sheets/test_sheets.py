"""No column is lost in silence, and no row is read askew."""

import pytest
from openpyxl import Workbook

from kw2rdf.document import Heading, Translation
from kw2rdf.readers import Limits
from tests.helpers import invoke
from tests.readers.helpers import attempt, documents, from_inputs, titles


@pytest.mark.parametrize(
    "content",
    [
        "display_name,authorships.author.display_name,publication_year\nMaps,Ann Lee|Bo Ray,2004",
        '"About the data"\nRank,Title,PubYear,Authors\n1,Maps,2004,Ann Lee; Bo Ray',
        'Title,Author Names,Publication Year\nMaps,"Ann Lee, Bo Ray",2004',
        "Title,Author 1,Author 2,Thesis title,Year\nDr,Ann Lee,Bo Ray,Maps,2004",
        "Titel;Autoren;Jahr\nMaps;Ann Lee & Bo Ray;2004",
        "dc.title[en],dc.contributor.author,dc.contributor.author[],dc.date.issued\n"
        "Maps,Ann Lee::1::600,Bo Ray,2004-01",
    ],
)
def test_the_usual_headings(content):
    [document] = documents("a.csv", content)
    assert (document.title, document.authors, document.year) == ("Maps", ("Ann Lee", "Bo Ray"), 2004)


@pytest.mark.parametrize("headings", ["Keyword 1,Keyword 2", "keywords,keywords", "dc.subject[],dc.subject[en]"])
def test_repeated_columns_add_up(headings):
    assert documents("a.csv", f"title,{headings}\nMaps,atlases,sea charts")[0].keywords == ("atlases", "sea charts")


@pytest.mark.parametrize(
    "headings",
    [
        "Title (German),Title (English),Abstract (German),Abstract (English),Keywords (English)",
        "title_de,title_en,abstract_de,abstract_en,keywords_en",
        "German title,English title,Zusammenfassung,English abstract,English keywords",
        "dc.title[de_DE],dc.title.alternative[en],dc.description.abstract[de],"
        "dc.description.abstract[en_US],dc.subject[en]",
    ],
)
def test_language_columns(headings):
    [document] = documents("a.csv", f"{headings}\nKarten,Maps,Sie reißen.,They tear.,atlases")
    assert (document.language, document.title, document.abstract, document.keywords) == (
        "de",
        "Karten",
        "Sie reißen.",
        (),
    )
    assert document.translations == (Translation("en", "Maps", "They tear.", ("atlases",)),)


def test_an_unused_column_is_named_and_can_be_mapped(tmp_path):
    sheet = tmp_path / "a.csv"
    sheet.write_text("Title,Gist,ISSN\nMaps,They tear.,1234-5678\n")
    assert "columns not used: 'Gist'; to use one, give --column" in invoke("read", sheet).stderr
    mapped = invoke("read", sheet, "--column", "gist=abstract")
    assert ('"abstract":"They tear."' in mapped.stdout, mapped.stderr) == (True, "")
    assert invoke("read", sheet, "--column", "Gist=ignore").stderr == ""
    assert "no column 'Jist'" in invoke("read", sheet, "--column", "Jist=abstract").stderr
    assert "choose from" in invoke("read", sheet, "--column", "Gist=gist", status=2).stderr


@pytest.mark.parametrize("heading", ["Short abstract", "Keywords by staff", "Schlagwörter (GND)", "Аннотация"])
def test_a_useful_column_is_named_even_in_a_complete_sheet(heading, caplog):
    documents("a.csv", f"title,abstract,authors,year,{heading}\nMaps,They tear.,Lee,2004,atlases")
    assert f"columns not used: '{heading}'" in caplog.text


def test_a_list_as_pandas_prints_it():
    [document] = documents("a.csv", """title,authors,keywords\nMaps,"['Lee, Ann', ""O'Ray""]","['Maps, Old']\"""")
    assert (document.authors, document.keywords) == (("Lee, Ann", "O'Ray"), ("Maps, Old",))


def test_a_forms_remarks_are_no_part_of_its_headings():
    [document] = documents("a.csv", "Title,Abstract (300 words),Keywords (up to five)\nMaps,They tear.,atlases")
    assert (document.abstract, document.keywords) == ("They tear.", ("atlases",))


def test_a_databases_index_terms_and_identifiers():
    sheet = "Title,Author Keywords,MeSH Terms,PubMed ID,EID,Volume,Issue,Page start,Page end\n"
    [document] = documents("a.csv", sheet + "Maps,atlases,*Asthma/genetics; Humans,77,2-s2.0-5,3,1,12,19")
    assert (document.keywords, document.identifiers) == (("atlases",), {"pmid": "77", "eid": "2-s2.0-5"})
    assert document.headings == (Heading("Asthma", scheme="mesh"), Heading("Humans", scheme="mesh"))
    assert (document.volume, document.issue, document.pages) == ("3", "1", "12-19")


@pytest.mark.parametrize(
    "name",
    [
        "Vargas Llosa, Jorge Mario",
        "van der Berg, Tjitske Aaltje",
        "Pérez Galdós, Benito Nicasio",
        "Fish and Wildlife Service",
        "Fisheries and Oceans Canada",
        "Department of Health and Human Services",
    ],
)
def test_one_author_stays_one(name):
    assert documents("a.csv", f'title,authors\nMaps,"{name}"')[0].authors == (name,)


def test_the_other_rows_show_how_names_are_written():
    found = documents("a.csv", 'title,authors\nMaps,"Okafor Eze, Ngozi Ada"\nCharts,"Lee, Ann; Ray, Bo"')
    assert found[0].authors == ("Okafor Eze, Ngozi Ada",)


@pytest.mark.parametrize("totals", ["Total,,2", "TOTAL: 2 records,,", ",Grand total,2", "Exported on 2024-01-01,,"])
def test_a_totals_row_is_no_record(totals, caplog):
    found = documents("a.csv", f"title,abstract,year\nTotal recall,Text,2001\nMaps,,2002\n{totals}\n")
    assert titles(found) == ["Total recall", "Maps"]
    assert "a.csv, line 4" in caplog.text


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("Maps, charts,They tear.,2002,\n", [3]),
        ("Maps,They fold\nand tear.,2002,atlases\n", [3, 4]),
        ("Maps,They fold.\nThey tear,2002,atlases\n", [3, 4]),
    ],
)
def test_an_unquoted_comma_or_line_break_is_named(rows, lines):
    found, failures = attempt("a.csv", f"title,abstract,year,keywords\nOne,Text,2001,\n{rows}Two,Text,2003,\n")
    assert titles(found) == ["One", "Two"]
    assert [failure.partition(":")[0] for failure in failures] == [f"a.csv, line {line}" for line in lines]


def test_our_own_results_are_nobodys_indexing():
    results = invoke("annotate", "-", "--format", "csv", input='{"title": "Query optimization in databases"}').stdout
    found = documents("a.csv", results)
    assert {(row.keywords, row.headings, len(row.machine_subjects)) for row in found} == {((), (), 1)}


def test_quotes_that_are_not_doubled_stay_in_their_cell():
    [document] = documents("a.csv", 'title,abstract\n---,---\n"Maps, old","He said "no" to ink"')
    assert (document.title, document.abstract) == ("Maps, old", 'He said "no" to ink')


def test_a_sheet_saved_as_text_may_have_a_note_on_top():
    assert titles(documents("a.txt", "About the data\nRank,DOI,Title\n1,,Maps\n2,,Charts")) == ["Maps", "Charts"]


def test_prose_that_lost_its_spaces_is_no_sheet():
    prose = (
        "Maps\n\nWe describe how a catalogue of old and folded sea charts is made,and extract title,abstract,year.\n"
    )
    assert documents("a.txt", prose)[0].reader == "text"


def test_numbers_as_a_spreadsheet_leaves_them():
    [document] = documents("a.csv", "Title,Date,Volume,PMID\nMaps,38139,12.0,77.0")
    assert (document.year, document.volume, document.identifiers) == (2004, "12", {"pmid": "77"})


def test_a_workbook_reads_as_its_csv_does(tmp_path, caplog):
    book = Workbook()
    for row in (["My list"], [], ["Title", "Year", "PMID"], ["Maps", 2004, 77], [1984, None, None], ["Total", 2]):
        book.active.append(row)
    book.create_sheet("Notes").append(["Ask Ann"])
    book.save(tmp_path / "a.xlsx")
    assert from_inputs(tmp_path / "a.xlsx") == (documents("a.csv", "Title,Year,PMID\nMaps,2004,77\n1984,,"), [])
    assert "'Notes'" in caplog.text
    assert "Limits.megabytes" in from_inputs(tmp_path / "a.xlsx", limits=Limits(megabytes=0.01))[1][0]
