"""Build examples/papers/digital-libraries.pdf, an invented paper in two columns. Needs reportlab."""

from pathlib import Path

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, FrameBreak, PageTemplate, Paragraph

TARGET = Path(__file__).parent.parent / "examples" / "papers" / "digital-libraries.pdf"
TITLE = "Subject Metadata for Digital Libraries as Linked Data"
AUTHORS = "Ada Example, Bruno Invented and Zoë Imaginary"
NOTE = "This paper is invented, as an example for kw2rdf. Its authors and results are fictional."
DOI = "10.5555/kw2rdf.example.1"
ABSTRACT = """Digital libraries hold more papers than their librarians can index. We describe a repository that
    assigns subject metadata by keyword extraction and publishes it as linked data. A support vector machine selects
    keywords from the full text, and each keyword is mapped to a concept of an ontology. The metadata is stored as RDF,
    so that a SPARQL query finds the papers on a subject together with those on its narrower subjects. In a simulated
    collection, this semantic search finds papers that full-text information retrieval misses."""
KEYWORDS = "digital libraries, linked data, keyword extraction, subject metadata"
SECTIONS = {
    "1 Introduction": """Readers of a digital library search by subject, but most records state only a title, the
        authors and a year. Subject indexing by hand takes minutes a paper, and an institutional repository may receive
        thousands of papers in a month. Keywords given by authors help little, as each author has other words for the
        same idea.

        The Semantic Web offers a remedy. An ontology gives every subject one identifier, and linked data lets digital
        libraries share those identifiers. What is missing is a cheap way from the text of a paper to its subject
        metadata. We use machine learning for that step.""",
    "2 Keyword Extraction": """Every short phrase of a paper is a candidate keyword. We describe a candidate by its
        frequency in the title, the abstract and the conclusion, and by how often authors have chosen it before. A
        support vector machine learns from papers with author keywords which candidates to keep.

        Keyword extraction needs no rules for a particular field. When the collection changes, the digital library
        trains the support vector machine again on its newest papers.""",
    "3 Publishing Linked Data": """Each keyword is compared with the labels of an ontology. A keyword that matches
        becomes a link to that concept; the others are kept in a local vocabulary, which librarians review. The subject
        metadata is written as RDF, with terms from Dublin Core, and loaded into a triple store.

        A SPARQL query can then follow the hierarchy of the ontology. A reader who asks for machine learning also
        receives the papers on neural networks, although they may never use the broader term. Other digital libraries
        can run the same query, because linked data needs no agreement beyond the identifiers.""",
    "4 Evaluation": """We simulated a repository of two thousand papers and fifty subject queries. Semantic search over
        the subject metadata was compared with full-text information retrieval. Both were equally precise, but semantic
        search found more of the relevant papers, above all for broad subjects. Most of its errors came from ambiguous
        labels in the ontology and not from keyword extraction.""",
    "5 Conclusion": """Keyword extraction gives digital libraries subject metadata at little cost, and linked data makes
        that metadata useful beyond one repository. In future work the corrections of librarians will be used to train
        the support vector machine.""",
    "Acknowledgements": "We thank the Fictional Foundation for its imaginary generosity.",
    "References": """[1] A. Nobody. Tulip breeding by moonlight. Journal of Invented Results, 2019.

        [2] B. Noone. Tulip breeding revisited. Journal of Invented Results, 2021.""",
}

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=9, leading=11, alignment=TA_JUSTIFY, spaceAfter=4)
HEADING = ParagraphStyle("heading", fontName="Times-Bold", fontSize=10.5, spaceBefore=8, spaceAfter=4, keepWithNext=1)
CENTRED = ParagraphStyle("centred", BODY, alignment=TA_CENTER)
LARGE = ParagraphStyle("large", CENTRED, fontName="Times-Bold", fontSize=16, leading=19, spaceAfter=10)
WIDTH, HEIGHT = A5
MARGIN, GUTTER, TITLE_HEIGHT = 40, 6, 100


def story():
    yield Paragraph(TITLE, LARGE)
    yield Paragraph(AUTHORS, CENTRED)
    yield Paragraph(f"<i>{NOTE}</i>", CENTRED)
    yield FrameBreak()
    yield Paragraph("Abstract", HEADING)
    yield Paragraph(ABSTRACT, BODY)
    yield Paragraph(f"<b>Keywords:</b> {KEYWORDS}", BODY)
    for heading, text in SECTIONS.items():
        yield Paragraph(heading, HEADING)
        yield from (Paragraph(paragraph, BODY) for paragraph in text.split("\n\n"))


def columns(height):
    width = (WIDTH - 2 * MARGIN - GUTTER) / 2
    return [Frame(left, MARGIN, width, height) for left in (MARGIN, MARGIN + width + GUTTER)]


def draw_margins(canvas, document):
    canvas.setFont("Times-Italic", 7)
    canvas.drawCentredString(WIDTH / 2, HEIGHT - 28, f"Journal of Invented Results, © 2025. DOI: {DOI}")
    canvas.drawCentredString(WIDTH / 2, 26, str(document.page))


def main():
    height = HEIGHT - 2 * MARGIN
    banner = Frame(MARGIN, HEIGHT - MARGIN - TITLE_HEIGHT, WIDTH - 2 * MARGIN, TITLE_HEIGHT)
    templates = [
        PageTemplate("first", [banner, *columns(height - TITLE_HEIGHT)], draw_margins, autoNextPageTemplate="later"),
        PageTemplate("later", columns(height), draw_margins),
    ]
    BaseDocTemplate(str(TARGET), pagesize=A5, pageTemplates=templates, invariant=True).build(list(story()))


if __name__ == "__main__":
    main()
