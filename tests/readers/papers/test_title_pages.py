"""Titles, authors and abstracts, as journals and universities lay them out."""

import io
import json
import textwrap

import pytest
from reportlab.pdfgen.canvas import Canvas

from kw2rdf.readers import read
from tests.helpers import SHARED, needs_shared
from tests.readers.papers.layouts import ABSTRACT, SECTIONS, TITLE

RESUMEN = (
    "Ordenamos los mapas de un atlas según los mapas que los lectores abren después. El método no necesita ninguna "
    "descripción del mapa, y es bastante rápido para una colección nacional."
)
SAMPLES = SHARED / "samples" / "library" / "pdf"


def typeset(*pages):
    """Each page is paragraphs of (size, text), one under the other, or of (size, text, x, y)."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(600, 2000))
    for page in pages:
        y = 1950
        for size, text, *place in page:
            x, y = (place[0], 1950 - place[1]) if place else (60, y - 2.2 * size)
            canvas.setFont("Times-Roman", size)
            for line in [line for row in text.split("\n") for line in textwrap.wrap(row, 1000 // size)]:
                canvas.drawString(x, y, line)
                y -= 1.2 * size
        canvas.showPage()
    canvas.save()
    return next(read(data=file.getvalue(), name="paper.pdf"))


OPENING = [(12, "Abstract"), (10, ABSTRACT), (10, "Keywords: map retrieval, atlases")]
BODY = [(12, "1 Introduction"), (10, SECTIONS["Introduction"] + " Readers rank the maps that a collection has.")]


def test_authors_in_a_grid_are_read_row_by_row():
    names = ["Ada Example", "Bruno Invented", "Zoë Imaginary", "Ana Clara Franco da Nada"]
    cards = [
        (12, f"{name}\nTU San Nowhere\nsomeone@example.org", 60 + 280 * (index % 2), 100 + 70 * (index // 2))
        for index, name in enumerate(names)
    ]
    page = [(18, TITLE), *cards[::2], *cards[1::2], (12, "Abstract", 60, 260), *OPENING[1:], *BODY]
    assert typeset(page).authors == tuple(names)


@pytest.mark.parametrize(
    ("lines", "authors"),
    [
        ("Ada Example, MD, PhD, and Bruno Invented, MSc", ("Ada Example", "Bruno Invented")),
        ("Ada Example, Zoë Imaginary, Bruno van\nInvented", ("Ada Example", "Zoë Imaginary", "Bruno van Invented")),
        ("Ada Example und Bruno Invented", ("Ada Example", "Bruno Invented")),
        ("Ada Example, University of Nowhere\nZoë Imaginary, Map Institute", ("Ada Example", "Zoë Imaginary")),
        ("Simulated Library Readers", ()),
        ("Dr. Ada Example and Prof. Bruno Herr and Zoë Paperno", ("Ada Example", "Bruno Herr", "Zoë Paperno")),
        ("Ada Example and Bruno Invented\nNoplace Clinic", ("Ada Example", "Bruno Invented")),
        ("Ada Example and Bruno Invented\nETH Nowhere", ("Ada Example", "Bruno Invented")),
        ("WANG Ada and ZHAO Bruno", ("WANG Ada", "ZHAO Bruno")),
        ("Blinded Manuscript", ()),
    ],
)
def test_a_line_of_names(lines, authors):
    page = [(9, "ARTIGO ORIGINAL"), (18, f"{TITLE}\n{'.' * 50}"), (12, lines), *OPENING, *BODY]
    document = typeset(page)
    assert (document.title, document.authors) == (TITLE, authors)


@pytest.mark.parametrize("subtitle", ["Final Report", "A Bayesian Perspective", "Lessons From Northern Noplace"])
def test_a_subtitle_in_large_type_is_no_author(subtitle):
    assert typeset([(20, TITLE), (14, subtitle), (11, "Ada Example"), *OPENING, *BODY]).authors == ("Ada Example",)


def test_the_teacher_of_a_course_is_no_author():
    page = [(18, TITLE), (12, "Ada Example"), (12, "GEO 201: Maps"), (12, "Dr. Bruno Invented")]
    assert typeset([*page, *OPENING, *BODY]).authors == ("Ada Example",)


def test_a_title_page_stays_before_a_single_page_of_text():
    document = typeset([(12, "NOWHERE WORKING PAPER SERIES"), (18, TITLE), (12, "Ada Example")], [*OPENING, *BODY])
    assert (document.title, document.authors, document.abstract) == (TITLE, ("Ada Example",), ABSTRACT)


@pytest.mark.parametrize(
    "page",
    [
        [(22, "UNIVERSITY OF NOWHERE"), (14, "Doctoral Thesis"), (17, TITLE), (12, "by"), (12, "Ada Example")],
        [(20, "Technische Hochschule Nirgendwo"), (24, "Masterarbeit"), (16, TITLE), (11, "vorgelegt von Ada Example")],
        [(18, TITLE), (22, "THÈSE"), (11, "dirigée par Bruno Invented"), (11, "présentée par"), (12, "Ada Example")],
        [(14, "Ada Example"), (18, TITLE), (11, "Tese apresentada ao programa"), (14, "Orientador:\nBruno Invented")],
        [(18, TITLE), (12, "Ada Example"), (12, "A thesis submitted for a degree"), (12, "Prof. Dr. Zoë Imaginary")],
        [(12, TITLE), (12, "by"), (12, "Ada Example"), (12, "A THESIS"), (12, "NOWHERE, UPPER NOPLACE")],
        [(18, TITLE), (12, "Ada Example"), (24, "D I S S E R T A T I O N")],
        [(18, TITLE), (14, "Dissertation"), (12, "vorgelegt von Dipl.-Ing. Ada Example aus Bad Nirgendwo")],
        [(18, TITLE), (14, "TESIS"), (14, "INGENIERA CIVIL"), (12, "P R E S E N T A"), (12, "Ada Example")],
        [(18, TITLE), (14, "MSc Dissertation"), (14, "Cartographic Heritage Management"), (12, "Ada Example")],
    ],
    ids=["by", "vorgelegt", "par", "above the title", "no cue", "one size", "spaced", "aus", "presenta", "course"],
)
def test_a_thesis(page):
    declaration = [(10, "I declare that this work is my own, and that it was never handed in for any other degree.")]
    document = typeset([*page, (11, "Supervisor"), (12, "Bruno Invented")], declaration, OPENING, BODY)
    assert (document.title, document.authors, document.abstract) == (TITLE, ("Ada Example",), ABSTRACT)
    assert [section.heading for section in document.sections] == ["1 Introduction"]


def test_a_thesis_without_an_abstract_has_none_and_keeps_its_order():
    declaration = [(10, "I declare that this work is my own, and that it was never handed in for any other degree.")]
    document = typeset([(14, "Bachelor's Thesis"), (18, TITLE), (12, "Ada Example")], declaration, BODY)
    assert (document.title, document.abstract) == (TITLE, "")


def test_a_thesis_as_plain_text():
    text = (
        f"University of Nowhere\nFaculty of Geography\n\nMaster's Thesis\n\n{TITLE}\n\nby\nAda Example\n\nAbstract\n\n"
    )
    document = next(read(text=text + ABSTRACT, name="thesis.txt"))
    assert (document.title, document.authors, document.abstract) == (TITLE, ("Ada Example",), ABSTRACT)


@pytest.mark.parametrize("place", ["first", "second", "last"])
def test_the_abstract_in_the_language_of_the_body_is_the_papers_own(place):
    spanish = [(12, "Resumen"), (10, RESUMEN), (10, "Palabras clave: mapas; colección nacional")]
    head = [(18, TITLE), (14, "Los mapas que los lectores abren"), (11, "Ada Example")]
    pages = {
        "first": [[*head, *spanish, *OPENING, *BODY]],
        "second": [[*head, *OPENING, *spanish, *BODY]],
        "last": [[*head, *OPENING, *BODY], *[[(10, text)] * 3 for text in SECTIONS.values()], spanish],
    }
    document = typeset(*pages[place])
    assert (document.title, document.abstract, document.keywords) == (TITLE, ABSTRACT, ("map retrieval", "atlases"))
    (other,) = document.translations
    assert (document.language, other.language) == ("en", "es")
    assert (other.title, other.abstract, other.keywords) == (head[1][1], RESUMEN, ("mapas", "colección nacional"))
    assert document.authors == ("Ada Example",)
    assert not any("lectores" in section.text for section in document.sections)


def test_keywords_in_a_second_language_need_no_abstract():
    document = typeset([(18, TITLE), *OPENING, (10, "Palabras clave: recuperación de mapas; colecciones"), *BODY])
    assert document.keywords == ("map retrieval", "atlases")
    assert [(other.language, len(other.keywords)) for other in document.translations] == [("es", 2)]


def test_a_first_page_with_contents_is_no_cover_sheet():
    contents = (10, "1 Introduction 1\n2 The Maps of an Atlas 2")
    assert typeset([(18, TITLE), contents], [(14, "2 The Maps of an Atlas"), BODY[1]]).title == TITLE


def test_a_closing_summary_is_no_abstract():
    summary = [(12, "Summary"), (10, SECTIONS["Where This Leads"])]
    document = typeset([(18, TITLE), *OPENING, (12, "Our Method"), (10, SECTIONS["Our Method"]), *summary])
    assert document.translations == ()
    assert [section.heading for section in document.sections] == ["Our Method", "Summary"]


def test_the_first_heading_is_no_keyword():
    page = [(18, TITLE), *OPENING[:2], (10, "Keywords-maps;atlases;"), (10, "I.   INTRODUCTION"), BODY[1]]
    assert typeset(page).keywords == ("maps", "atlases")


@needs_shared
def test_real_title_pages():
    def words(text):
        return (text or "").replace(":", "").casefold().split()

    for name, truth in json.loads((SAMPLES / "truth.json").read_text(encoding="utf-8")).items():
        document = next(read(path=SAMPLES / name))
        assert list(document.authors) == truth["authors"]
        assert document.identifiers.get("doi") == (truth["doi"] and truth["doi"].lower())
        versions = [truth, *([truth["other_language"]] if "other_language" in truth else [])]
        for found, expected in zip([document, *document.translations], versions, strict=True):
            assert words(found.title) == words(expected.get("title"))
            assert list(found.keywords) == expected["keywords"]
            assert words(found.abstract)[:8] == words(expected["abstract_start"])
