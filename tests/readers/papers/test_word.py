import io
import zipfile

import docx
import pytest
from docx.shared import Pt

from kw2rdf.errors import ReadError
from kw2rdf.readers import Limits, ReadOptions, read
from tests.helpers import SHARED, needs_shared
from tests.readers.papers.layouts import ABSTRACT, AUTHORS, BACK_MATTER, KEYWORDS, SECTIONS, TITLE


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def manuscript(with_styles=True):
    document = docx.Document()

    def heading(text, level):
        if with_styles:
            return document.add_heading(text, level)
        run = document.add_paragraph().add_run(text)
        run.bold, run.font.size = True, Pt(11 if level else 18)
        return run

    heading(TITLE, 0)
    names = document.add_paragraph()
    for name, mark in zip(AUTHORS, ("a,*", "b"), strict=True):
        names.add_run(f" and {name}" if names.text else name)
        names.add_run(mark).font.superscript = True
    heading("Abstract", 1)
    document.add_paragraph(ABSTRACT)
    document.add_paragraph("Keywords: " + "; ".join(KEYWORDS))
    for name, text in (SECTIONS | BACK_MATTER).items():
        heading(name, 1)
        document.add_paragraph(text)
        document.add_paragraph("Figure 1: Tulips", "Caption")
        document.add_table(1, 1).cell(0, 0).text = "a cell of data"
    return saved(document)


@pytest.mark.parametrize("with_styles", [True, False])
def test_a_manuscript_is_read_with_its_sections(with_styles):
    document = next(read(data=manuscript(with_styles), name="paper.docx"))
    assert (document.title, document.authors, document.abstract) == (TITLE, AUTHORS, ABSTRACT)
    assert (document.keywords, document.reader) == (KEYWORDS, "word")
    assert [section.text for section in document.sections] == [*SECTIONS.values(), *BACK_MATTER.values()]
    assert [section.role for section in document.sections][:3] == ["introduction", "body", "conclusion"]


def test_a_thesis_whose_title_page_is_a_table():
    document = docx.Document()
    lines = [(20, "University of Nowhere"), (22, "Doctoral Dissertation"), (16, TITLE), (12, "by"), (12, "Ada Example")]
    for row, (size, text) in zip(document.add_table(len(lines), 1).rows, lines, strict=True):
        row.cells[0].paragraphs[0].add_run(text).font.size = Pt(size)
    document.add_heading("Abstract")
    document.add_paragraph(ABSTRACT)
    thesis = next(read(data=saved(document), name="thesis.docx"))
    assert (thesis.title, thesis.authors, thesis.abstract) == (TITLE, ("Ada Example",), ABSTRACT)


def test_tracked_changes_count_as_accepted():
    document = docx.Document()
    paragraph = document.add_heading("Ranking ", 0)
    for change, text in (("del", "Tulips"), ("ins", "Maps")):
        mark = docx.oxml.OxmlElement(f"w:{change}")
        mark.append(paragraph.add_run(text).element)
        paragraph.runs[0].element.addnext(mark)
    assert next(read(data=saved(document), name="paper.docx")).title == "Ranking Maps"


def test_damaged_and_empty_files_are_explained():
    with pytest.raises(ReadError, match="not a whole Word document"):
        next(read(data=manuscript()[:2000], name="paper.docx"))
    with pytest.raises(ReadError, match="has no text"):
        next(read(data=saved(docx.Document()), name="paper.docx"))


@pytest.mark.parametrize("part", ["word/document.xml", "_rels/.rels"])
def test_a_file_with_an_emptied_part_is_explained(part):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(manuscript())) as whole, zipfile.ZipFile(file, "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, b"<empty/>" if name == part else whole.read(name))
    with pytest.raises(ReadError, match="not a whole Word document"):
        next(read(data=file.getvalue(), name="paper.docx"))


def test_the_size_limit_holds_for_what_the_file_unpacks_to():
    file = io.BytesIO(manuscript())
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/zeros.bin", bytes(3_000_000))
    with pytest.raises(ReadError, match="limit of 2 MB"):
        next(read(data=file.getvalue(), name="paper.docx", options=ReadOptions(limits=Limits(megabytes=2))))


@needs_shared
@pytest.mark.parametrize(
    ("name", "title", "authors", "keywords"),
    [
        ("apa-manuscript", "Equivalence Testing", 2, 5),
        ("mask-wearing", "Descriptive, not injunctive", 8, 6),
        ("review-paper", "Publishing computational research", 3, 4),
    ],
)
def test_real_manuscripts(name, title, authors, keywords):
    document = next(read(path=SHARED / "samples" / "library" / "documents" / f"{name}.docx"))
    assert document.title.startswith(title) and len(document.abstract) > 500
    assert (len(document.authors), len(document.keywords)) == (authors, keywords)
    assert document.sections[0].role == "introduction"
    assert {"conclusion", "references"} <= {section.role for section in document.sections}
