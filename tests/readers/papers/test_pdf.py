import hashlib
import io
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from kw2rdf.errors import ReadError
from kw2rdf.readers import read
from kw2rdf.readers.source import Limits, ReadOptions
from tests.helpers import EXAMPLES
from tests.readers.papers import layouts
from tests.readers.papers.layouts import Layout, typeset

EXAMPLE = (EXAMPLES / "papers" / "digital-libraries.pdf").read_bytes()
ROMAN, UNNUMBERED = ("I. ", "II. ", "III. "), ("", "", "")
CCS = "CCS Concepts: • Information systems; • Retrieval models;"
LAYOUTS = {
    "two columns": Layout(),
    "one column": Layout(columns=1),
    "drawn row by row": Layout(drawing="by row"),
    "right column first": Layout(drawing="right first"),
    "drawn bottom up": Layout(columns=1, drawing="bottom up"),
    "last page first": Layout(last_page_first=True),
    "last page first, without numbers": Layout(last_page_first=True, page_numbers=False),
    "unnumbered headings": Layout(numbers=UNNUMBERED),
    "bold headings in the text's size": Layout(numbers=UNNUMBERED, heading_type=("Times-Bold", 10)),
    "IEEE": Layout(
        numbers=ROMAN,
        heading_type=("Times-Roman", 10),
        capitals=True,
        abstract_label="Abstract—",
        keyword_line="Index Terms—" + ", ".join(layouts.KEYWORDS) + ".",
    ),
    "ACM": Layout(
        abstract_label="", keyword_line=f"{CCS}\nAdditional Key Words and Phrases: {'; '.join(layouts.KEYWORDS)}"
    ),
    "Springer": Layout(columns=1, abstract_label="Abstract ", keyword_line="Keywords " + " · ".join(layouts.KEYWORDS)),
    "one keyword a line": Layout(
        abstract_label="A B S T R A C T\n", keyword_line="\n".join(["Keywords:", *layouts.KEYWORDS])
    ),
    "typescript": Layout(columns=1, leading=24, heading_type=("Times-Roman", 10)),
    "line numbers": Layout(columns=1, line_numbers=True),
    "sideways": Layout(sideways=True),
    "size in the matrix": Layout(unit_font=True),
    "cover sheet": Layout(cover=True),
    "keywords after a dash": Layout(
        keyword_line="Key-Words: - " + ", ".join(layouts.KEYWORDS).replace("ge l", "ge\nl")
    ),
    "keywords without a label": Layout(keyword_line=" | ".join(layouts.KEYWORDS)),
    "watermark": Layout(watermark=True),
    "contents and index": Layout(contents=True),
}

needs_ghostscript = pytest.mark.skipif(not shutil.which("gs"), reason="Ghostscript is not installed")


def read_one(data, name="paper.pdf", **limits):
    return next(read(data=data, name=name, options=ReadOptions(limits=Limits(**limits))))


def drawn(*lines, **options):
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    canvas.rect(10, 10, 100, 100)
    for row, (size, text) in enumerate(lines):
        canvas.setFont("Times-Roman", size)
        canvas.drawString(60, 780 - 26 * row, text)
    canvas.save()
    return file.getvalue()


def from_objects(objects):
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def assert_is_the_invented_paper(document):
    assert document.title == layouts.TITLE
    assert document.authors == layouts.AUTHORS
    assert document.abstract == layouts.ABSTRACT
    assert document.keywords == layouts.KEYWORDS
    roles = ["introduction", "body", "conclusion", "acknowledgements", "references"]
    texts = [*layouts.SECTIONS.values(), *layouts.BACK_MATTER.values()]
    found = [(section.role, " ".join(section.text.split())) for section in document.sections]
    assert found == list(zip(roles, texts, strict=True))


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_paper(layout):
    assert_is_the_invented_paper(read_one(typeset(layout)))


def test_references_without_a_heading_are_found():
    prose = [(10, f"The {word} of the atlas is described in this sentence, which fills a line.") for word in "ab"]
    works = [(10, f"[{number}] A. Nobody. Tulips by moonlight, 2019.") for number in (1, 2)]
    document = read_one(drawn((17, layouts.TITLE), (12, "1 Introduction"), *prose, *works))
    assert [section.role for section in document.sections if "Tulips" in section.text] == ["references"]


def test_the_first_heading_is_not_the_title():
    prose = (10, "The purpose of the atlas is described in this sentence, which fills a line.")
    assert read_one(drawn((17, "Mapping"), (14, "1 An Overview"), prose)).title == "Mapping"


def test_a_journals_name_is_not_an_author():
    lines = (19, "Map Systems Review"), (8, "journal homepage: example.org"), (17, layouts.TITLE), (11, "Ada Example")
    assert read_one(drawn(*lines, (9, "Abstract. " + layouts.ABSTRACT))).authors == ("Ada Example",)


def test_the_example():
    document = read_one(EXAMPLE)
    assert document.authors == ("Ada Example", "Bruno Invented", "Zoë Imaginary")
    assert document.identifiers == {"doi": "10.5555/kw2rdf.example.1", "sha256": hashlib.sha256(EXAMPLE).hexdigest()}
    assert (document.year, document.reader) == (2025, "pdf")


def test_bitmap_fonts_with_texs_codes_and_no_true_size():
    lines = [(0.2, 700, "Classi\\014cation of Di\\013erent Maps"), (0.1, 660, "Keywords: \\015at maps, e\\016ciency")]
    stream = " ".join(f"BT /F {size} Tf 60 {y} Td ({text}) Tj ET" for size, y, text in lines)
    glyph = "50 0 0 -20 45 80 d1 0 -20 45 100 re f"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 -20 45 80]/CharProcs<</g 6 0 R>>"
        f"/Encoding<</Differences[0{'/g' * 128}]>>/FirstChar 0/LastChar 127/Widths[{'50 ' * 128}]>>",
        *(f"<</Length {len(content)}>>stream\n{content}\nendstream" for content in (stream, glyph)),
    ]
    document = read_one(from_objects(objects))
    assert (document.title, document.keywords) == ("Classification of Different Maps", ("flat maps", "efficiency"))


def test_a_journals_name_is_not_the_title():
    masthead = (18, "Imaginary Information Systems"), (8, "journal homepage: www.example.org/iis")
    document = read_one(drawn(*masthead, (14, layouts.TITLE), (10, "Abstract. " + layouts.ABSTRACT[:65])))
    assert document.title == layouts.TITLE


@pytest.mark.parametrize(
    ("note", "identifiers"),
    [
        ("https://doi.org/10.5555/Own.1", {"doi": "10.5555/own.1"}),
        ("arXiv:2101.00001v2 [cs.DL] 4 Jan 2021", {"arxiv": "2101.00001"}),
        ("https://doi.org/10.1145/nnnnnnn.nnnnnnn", {}),
        ("Our data is at https://doi.org/10.5281/zenodo.1234", {}),
        ("1 See the survey at https://doi.org/10.5555/other.2", {}),
    ],
)
def test_only_the_papers_own_identifiers_are_taken(note, identifiers):
    cited = (10, "This work extends that of doi:10.5555/cited.3 and arXiv:1901.00002 to whole atlases.")
    document = read_one(drawn((16, layouts.TITLE), (12, "1 Introduction"), cited, cited, (8, note)))
    assert {scheme: value for scheme, value in document.identifiers.items() if scheme != "sha256"} == identifiers


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (EXAMPLE[:900], "damaged or truncated"),
        (b"<!DOCTYPE html><title>Sign in</title>", "a web page"),
        (drawn((10, "A locked paper"), encrypt="secret"), "encrypted; save a copy without the password"),
        (drawn(), "no text layer; run OCR"),
        (drawn((8, "Downloaded from example.org on 1 May")), "no text layer; run OCR"),
    ],
    ids=["truncated", "web page", "encrypted", "scan", "stamped scan"],
)
def test_a_bad_pdf_is_named_with_cause_and_remedy(data, message):
    with pytest.raises(ReadError, match=f"^paper.pdf .*{message}"):
        read_one(data)


@pytest.mark.parametrize("limit", ["pages", "characters", "seconds"])
def test_past_a_limit_the_option_is_named_and_the_next_paper_is_read(limit):
    with pytest.raises(ReadError, match=f"Limits.{limit}"):
        read_one(typeset(Layout(leading=400)), **{limit: 1e-9 if limit == "seconds" else 1})
    assert read_one(EXAMPLE).title


def test_threads_read_at_once():
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(read_one, [EXAMPLE] * 12)) == [read_one(EXAMPLE)] * 12


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([0.1, 7, 10, 10, 14, 60]), st.sampled_from(
    ["Abstract", "Keywords:", "1 Introduction", "References", "Background", "A", "7", "-", "maps, atlases,", "©",
     "Contents", "half a sen-", layouts.ABSTRACT, layouts.TITLE]
)), max_size=12))  # fmt: skip
def test_any_arrangement_of_lines_is_read_or_has_no_text(lines):
    try:
        assert read_one(drawn(*lines)).reader == "pdf"
    except ReadError as error:
        assert "run OCR" in str(error) or "no title, abstract or text" in str(error)


@needs_ghostscript
def test_postscript_with_its_last_page_first(tmp_path):
    (tmp_path / "paper.pdf").write_bytes(typeset(Layout(last_page_first=True)))
    subprocess.run(["gs", "-q", "-sDEVICE=ps2write", "-o", "paper.ps", "paper.pdf"], cwd=tmp_path, check=True)
    (document,) = read(path=tmp_path / "paper.ps")
    assert_is_the_invented_paper(document)
    assert document.reader == "postscript"


@needs_ghostscript
def test_postscript_cannot_write_files_or_run_for_ever(tmp_path):
    with pytest.raises(ReadError, match="safe mode"):
        read_one(f"%!PS\n({tmp_path}/written) (w) file closefile".encode(), "paper.ps")
    assert not list(tmp_path.iterdir())
    with pytest.raises(ReadError, match=r"Limits\.seconds"):
        read_one(b"%!PS\n{} loop", "paper.ps", seconds=0.3)


def test_postscript_without_ghostscript_says_so(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ReadError, match="needs Ghostscript"):
        read_one(b"%!PS\nshowpage", "paper.ps")


def test_mathematical_letters_do_not_shift_the_places_of_later_text():
    lines = [
        (8, 760, "#" * 30),
        (18, 700, layouts.TITLE),
        (11, 660, "Ada Example"),
        (9, 620, "Abstract. We rank maps."),
    ]
    stream = " ".join(f"BT /F {size} Tf 60 {y} Td ({text}) Tj ET" for size, y, text in lines)
    to_unicode = "begincmap 1 beginbfchar <23> <D835DC4E> endbfchar endcmap"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[35/u1D44E]>>/ToUnicode 6 0 R>>",
        *(f"<</Length {len(content)}>>stream\n{content}\nendstream" for content in (stream, to_unicode)),
    ]
    document = read_one(from_objects(objects))
    assert (document.title, document.authors) == (layouts.TITLE, ("Ada Example",))
