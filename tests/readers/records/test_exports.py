"""BibTeX, RIS, sheets and Annif's corpora."""

import csv
import io
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.document import paper_iri
from kw2rdf.readers import Selection
from kw2rdf.readers.records.citations import bibtex
from kw2rdf.readers.records.citations.latex import from_latex
from tests.readers.helpers import attempt, documents, from_inputs, titles

BIBTEX = r"""% Encoding: UTF-8
@string{jil = "J. Invent."}
@ARTICLE{a,
  Author = {M{\"u}ller, J{\"{o}}rg and {Lee and Sons} and others},
  title = "{RDF} at 100% for \$5: C# and H$_2$O",
  title = {A second title},
%  abstract = {Commented out, with commas},
  journal = jil # { Libr.}, year = 2019,
  keywords = {Neoplasms, Lung; search},
  doi = {10.1000/a\_b},
}
%@article{gone,
%  title = {Commented out}
%}
@book{a, title = {Same key}, date = {2020-01}, eprint = {2001.00001v2}, archivePrefix = {arXiv}}
"""
RIS = """Provider: a library

TY  - JOUR
TI  - Café
  search
AU  - Müller, Jörg
KW  - graphs
trees
PY  - 2019///
DO  - https://doi.org/10.1000/182
ER  -
"""
SHEET = 'Title,Authors,Year,DOI,Keywords\n"Café, search","Müller, Jörg",2019,10.1000/182,graphs; trees\nSecond,,,,\n'
words = st.text("abcé ,;|\t\"'\n", min_size=1).map(lambda text: f"x{text}x")


def test_bibtex():
    first, second = documents("a.bib", BIBTEX)
    assert first.title == "RDF at 100% for $5: C# and H2O"
    assert (first.authors, first.abstract) == (("Müller, Jörg", "Lee and Sons"), "")
    assert (first.venue, first.year, first.keywords) == ("J. Invent. Libr.", 2019, ("Neoplasms, Lung", "search"))
    assert first.identifiers == {"doi": "10.1000/a_b"}
    assert (second.id, second.year, paper_iri(second)) == ("a", 2020, "https://arxiv.org/abs/2001.00001")


def test_bibtex_is_read_in_runs(monkeypatch):
    whole = documents("a.bib", BIBTEX)
    monkeypatch.setattr(bibtex, "_RUN_CHARACTERS", 1)
    in_runs = documents("a.bib", BIBTEX)
    assert in_runs == whole
    assert [document.source for document in in_runs] == ["a.bib, line 3", "a.bib, line 15"]


def test_a_broken_entry_is_named():
    found, [message] = attempt("a.bib", "@misc{a, title={A}}\n@misc{b, title={B\n@misc{c, title={C}}")
    assert titles(found) == ["A", "C"]
    assert message.startswith("a.bib, line 2 (@misc{b")


def test_scopus_index_terms_are_not_the_authors():
    entries = "@article{a, title={A}, keywords={index}, author_keywords={own}, source={Scopus}}\n"
    entries += "@article{b, title={B}, keywords={index}, source={Scopus}}"
    assert [document.keywords for document in documents("a.bib", entries)] == [("own",), ()]


def test_dblp_bibtex_has_dblp_iris_and_types():
    entries = "@article{DBLP:journals/x/Lee20, title={A}, doi={10.1000/1}}\n@book{DBLP:books/x/Ray20, title={B}}"
    [document] = documents("a.bib", entries, selection=Selection(types=("article",)))
    assert paper_iri(document) == "https://dblp.org/rec/journals/x/Lee20"


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Fran\c{c}ois \v Sim\'{\i}k Garc\'\i a Erd\H{o}s", "François Šimík García Erdős"),
        (r"Stra\ss e, Ro\ss{} and {\O}re", "Straße, Roß and Øre"),
        (r"\emph{very} {\em much} \textbf{so}", "very much so"),
        (r"$\alpha$ and $\beta_1$-trees", "α and β1-trees"),
        (r"from $5 to $10, R\&D, 50\% and 5% more", "from $5 to $10, R&D, 50% and 5% more"),
        (r"``pages~1--2'' in ~3 s", "“pages 1–2” in ~3 s"),
        (r"\OurSystem is fast", "OurSystem is fast"),
    ],
)
def test_latex(latex, text):
    assert normalize("NFC", from_latex(latex)) == text


def test_ris():
    [document] = documents("a.ris", RIS)
    assert (document.title, document.authors, document.year) == ("Café search", ("Müller, Jörg",), 2019)
    assert (document.keywords, document.identifiers) == (("graphs", "trees"), {"doi": "10.1000/182"})


def test_ris_without_an_end_tag():
    found, [message] = attempt("a.ris", "TY  - JOUR\nTI  - A\nTY  - JOUR\nTI  - B\nER  -\nTY  - JOUR\nTI  - Cut sh")
    assert titles(found) == ["A", "B"]
    assert "line 6" in message


@pytest.mark.parametrize(
    "content",
    [
        "FN WoS\nVR 1.0\nPT J\nAU Lee, A\n   Ray, B\nTI Graph\n   mining\nDE graphs; trees\nID X\nPY 2019\nER\nEF",
        "PMID- 1\nDP  - 2019 Jan\nTI  - Graph\n      mining\nFAU - Lee, A\nFAU - Ray, B\nOT  - graphs\nOT  - trees\n",
    ],
)
def test_the_relatives_of_ris(content):
    [document] = documents("export.txt", content)
    assert (document.title, document.authors) == ("Graph mining", ("Lee, A", "Ray, B"))
    assert (document.keywords, document.year) == (("graphs", "trees"), 2019)


@pytest.mark.parametrize(("name", "content"), [("a.bib", BIBTEX), ("a.ris", RIS), ("a.csv", SHEET)])
def test_a_file_saved_another_way_gives_the_same(name, content):
    clean = documents(name, content)
    for saved in (
        content.encode("utf-8-sig"),
        content.encode("utf-16"),
        content.replace("\n", "\r\n"),
        content.replace("\n", "\r"),
        normalize("NFD", content),
    ):
        assert documents(name, saved) == clean
    assert documents("export.txt", content) == clean
    assert documents(name, content.encode("cp1252"), encoding="cp1252") == clean


def test_an_unknown_encoding_is_not_guessed():
    assert "`encoding` cp1252" in attempt("a.csv", SHEET.encode("cp1252"))[1][0]


@pytest.mark.parametrize(
    "content",
    [
        f"Title\nExported on Monday, by Ann\n\n{SHEET}\n,,,,\n",
        "sep=;\n TITLE ;author(s);publication_year;doi;Author Keywords\n"
        'Café, search;Müller, Jörg;2019;10.1000/182;"graphs; trees"\nSecond\n',
        SHEET.replace("Second", "\ufeffTitle,Authors,Year,DOI,Keywords\nSecond"),
    ],
)
def test_sheets_as_people_keep_them(content):
    assert documents("a.csv", content) == documents("a.csv", SHEET)


@given(st.lists(st.tuples(words, words), min_size=1), st.sampled_from(",;\t|"), st.booleans())
def test_any_well_formed_sheet_is_read(rows, delimiter, quote_all):
    # A cell with both may look just like rows between two stray quotes, and is then reported.
    rows = [[cell.replace(delimiter, "") if "\n" in "".join(row) else cell for cell in row] for row in rows]
    sheet = io.StringIO()
    writer = csv.writer(sheet, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([("title", "abstract"), *rows])
    found = [(document.title, document.abstract) for document in documents("a.csv", sheet.getvalue())]
    assert found == [tuple(" ".join(cell.split()) for cell in row) for row in rows]


def test_a_bad_row_swallows_no_other():
    found, failures = attempt("a.csv", 'title,year\n"Unclosed,2019\nB,2020\n"C",2021\nToo, many,2022\n,2023\n')
    assert titles(found) == ["B", "C"]
    assert [message[:13] for message in failures] == ["a.csv, line 2", "a.csv, line 5", "a.csv, line 6"]


def test_web_of_science_does_not_quote():
    [document] = documents("savedrecs.txt", 'PT\tTI\tDE\tID\tUT\nJ\t"Big" data\town\tINDEX\tWOS:1\t\n')
    assert (document.title, document.keywords, document.id) == ('"Big" data', ("own",), "WOS:1")


def test_scopus_adds_funding_cells_without_headings():
    sheet = "Title,Abstract,Funding Text 1,References,EID\nT,[No abstract available],one,two,cited,2-s2.0-1\n"
    [document] = documents("scopus.csv", sheet)
    assert (document.id, document.abstract) == ("2-s2.0-1", "")


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Lee A.B., Ray B.", ("Lee A.B.", "Ray B.")),
        ("Lee, A., Ray, B.", ("Lee, A.", "Ray, B.")),
        ("Lee, Ann (571); Ray, Bo (572)", ("Lee, Ann", "Ray, Bo")),
        ("Ann Lee, Bo Ray, and Cy Wu", ("Ann Lee", "Bo Ray", "Cy Wu")),
        ("Ann McLeeÖmer Ray", ("Ann McLee", "Ömer Ray")),
    ],
)
def test_author_lists(cell, authors):
    assert documents("a.csv", f'Item Title,Item DOI,Authors\nT,,"{cell}"')[0].authors == authors


def test_a_sheet_without_a_title_column_says_so():
    assert "no title column" in attempt("a.csv", "name,year\nA,2019\n")[1][0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "Graph mining\t<http://x.org/1> <http://x.org/2>\n"),
        ("a.tsv", '"Graph mining"\t"<http://x.org/1> <http://x.org/2>"\ta remark\n'),
        ("a.csv", "text,subject_uris\nGraph mining,<http://x.org/1> http://x.org/2\n"),
        ("a.jsonl", '{"text": "Graph mining", "subjects": [{"uri": "http://x.org/1"}, {"uri": "http://x.org/2"}]}'),
    ],
)
def test_annif_files(name, content):
    [document] = documents(name, content)
    assert (document.text, document.concepts) == ("Graph mining", ("http://x.org/1", "http://x.org/2"))


def test_annif_folder(tmp_path):
    files = {"a.txt": "On graphs.", "a.tsv": "<http://x.org/1>\tgraphs\n", "b.txt": "On trees.", "b.key": "trees\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    found, failures = from_inputs(tmp_path)
    assert [(d.id, d.concepts, d.keywords) for d in found] == [("a", ("http://x.org/1",), ()), ("b", (), ("trees",))]
    assert failures == []


PARTS = [
    "@a{",
    "}",
    "{",
    '"',
    "title",
    "=",
    ",",
    "\n",
    "\t",
    "#",
    "\\",
    "$",
    "'",
    "c",
    " ",
    "TY  - ",
    "TI  - ",
    "ER  -",
]


@pytest.mark.parametrize(
    ("kind", "opening"),
    [("bibtex", "@a{k,title={"), ("bibtex", "@a{k,"), ("ris", "TY  - \n"), ("csv", "title,doi\n"), ("json", "[")],
)
@given(parts=st.lists(st.sampled_from(PARTS), max_size=30))
def test_nonsense_is_read_or_reported(kind, opening, parts):
    found, failures = attempt("a", opening + "".join(parts) + "}}", kind=kind)
    assert found or failures
    assert not any("\n" in message for message in failures)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.bib", "@misc{a, title={T}, doi={%s}}"),
        ("a.ris", "TY  - JOUR\nTI  - T\nDO  - %s\nER  -"),
        ("a.csv", "title,doi\nT,%s"),
        ("a.json", '{"type": "book", "title": "T", "DOI": "%s"}'),
        ("a.jsonl", '{"title": "T", "identifiers": {"doi": "%s"}}'),
    ],
)
def test_an_old_doi_stays_whole(name, template):
    doi = "10.1000/(x)1:2<3::AID-Y>3.0.CO;2-#"
    [document] = documents(name, template % doi)
    assert document.identifiers == {"doi": doi.lower()}
    assert paper_iri(document) == "https://doi.org/10.1000/(x)1:2%3C3::aid-y%3E3.0.co;2-%23"


def test_ris_that_went_through_a_word_processor():
    assert documents("a.ris", RIS.replace("TI  -", "TI\u00a0 –")) == documents("a.ris", RIS)
