"""Only an author's words are keywords."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kw2rdf import Annotator, Vocabulary
from kw2rdf.concepts.catalogue.records import keywords_as_headings
from kw2rdf.document import ClassMark, Document, Heading
from kw2rdf.errors import LimitError
from kw2rdf.readers import Limits
from kw2rdf.readers.subjects.keywords import with_true_keywords
from tests.helpers import EXAMPLES
from tests.readers.helpers import attempt, documents
from tests.readers.responses import page, record

KEYWORDS = (
    "C60|K-12|100 Years War|"
    "C++|5G|p53|COVID-19|3D printing|802.11|H.264|CD34|TP53|PM2.5|RS232|H1N1|B12|1968|9/11|1914-1918|Na|NO|A*|"
    "*-algebra|TCP/IP|HIV/AIDS|input/output|360 Degree feedback|220 V|Web 2.0|T cells|Law|Dewey Decimal Classification"
).split("|")
MARKS = {
    "ddc:540": ("540", "ddc"),
    "info:eu-repo/classification/udc/51": ("51", "udc"),
    "DDC::300 Social sciences::330 Economics": ("330", "ddc"),
    "http://dewey.info/class/641/about": ("641", "ddc"),
    "(classificationName=bk)35.60": ("35.60", "bk"),
    "JEL: E24": ("E24", "jel"),
    "025.04": ("025.04", "ddc"),
    "330 Wirtschaft": ("330", "ddc"),
    "Z699.5.B6": ("Z699.5.B6", "lcc"),
    "TK5105.888": ("TK5105.888", "lcc"),
    "QA75 Electronic computers": ("QA75", "lcc"),
    "QD Chemistry": ("QD", "lcc"),
    "Primary 68Q25": ("68Q25", "msc"),
    "H.3.3": ("H.3.3", "ccs"),
    "03.67.Lx": ("03.67.Lx", "pacs"),
    "TK7800-8360": ("TK7800-8360", "lcc"),
    "УДК 004.8": ("004.8", "udc"),
    "VDP::Social science: 200::Economics: 210": ("210", "vdp"),
    "080707 Organisation of Information": ("080707", "anzsrc"),
    "621.3:004": ("621.3:004", ""),
}
PLACEHOLDERS = ["n/a", "NA", "None", "#REF!", "null", "Keyword 1", "12", "No keywords.", "(none)", "-", "?", "#NOM?"]


def sorted_out(*keywords, title="Maps"):
    return with_true_keywords(Document(title=title, keywords=keywords))


@settings(derandomize=True, max_examples=60)
@given(st.permutations([*KEYWORDS, *MARKS, *PLACEHOLDERS]))
def test_each_term_goes_to_its_field_in_any_company(terms):
    document = sorted_out(*terms)
    assert document.keywords == tuple(term for term in terms if term in KEYWORDS)
    assert set(document.class_marks) == {ClassMark(*mark) for mark in MARKS.values()}
    assert with_true_keywords(document) == document


def test_what_the_paper_itself_says_is_a_keyword():
    assert sorted_out("911", "B.1", title="Calls to 911 during the B.1 wave").keywords == ("911", "B.1")


@pytest.mark.parametrize(
    ("field", "keywords"),
    [
        ("*Asthma/genetics, Humans, *Sleep", ("Asthma", "Humans", "Sleep")),
        ("*Models, Molecular", ("Models, Molecular",)),
    ],
)
def test_commas_part_starred_headings_only_where_they_show_a_list(field, keywords):
    assert documents("a.bib", f"@misc{{a, title={{Maps}}, keywords={{{field}}}}}")[0].keywords == keywords


def test_several_bare_jel_codes_are_class_marks():
    document = sorted_out("wages", "E24", "J31")
    assert (document.keywords, document.class_marks) == (("wages",), (ClassMark("E24", "jel"), ClassMark("J31", "jel")))
    assert sorted_out("B12", "B06", title="Vitamin B12").keywords == ("B12", "B06")


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        ("KW  - *Asthma/genetics\nKW  - Humans", ["Asthma", "Humans"]),
        ("KW  - Asthma\nKW  - Humans\nDB  - Ovid MEDLINE(R)", ["Asthma", "Humans"]),
        ("KW  - Asthma\nKW  - Humans\nDB  - Scopus", []),
        ("KW  - Asthma/therapy\nKW  - Humans", []),
    ],
)
def test_a_databases_terms_in_the_keyword_field_are_indexing_too(lines, labels):
    [document] = documents("a.ris", f"TY  - JOUR\nTI  - Maps\n{lines}\nER  -")
    assert (document.keywords, document.headings) == (("Asthma", "Humans"), tuple(map(Heading, labels)))


@pytest.mark.parametrize(
    ("ending", "is_notice"),
    [
        ("Published by Atlas Press Ltd.", True),
        ("All rights reserved.", True),
        ("© The Authors 2020. " + "Any use of this work in any medium needs a citation. " * 6, True),
        ("This is an open access article under a Creative Commons licence.", True),
        ("[The dissertation citations contained here are published with permission.]", True),
        ("(c) 2000 maps were torn.", False),
        ("Published by Mercator, they sold well.", False),
    ],
)
def test_a_closing_notice_is_no_part_of_the_abstract(ending, is_notice):
    [document] = documents("a.ris", f"TY  - JOUR\nTI  - Maps\nAB  - They tear. {ending}\nER  -")
    assert document.abstract == ("They tear." if is_notice else f"They tear. {ending}")


@pytest.mark.parametrize(
    ("term", "keyword"),
    [
        ("*Asthma/drug therapy/genetics", "Asthma"),
        ("Fatty Acids, Omega-3/*administration & dosage", "Fatty Acids, Omega-3"),
        ("Students [*psychology, statistics & numerical data]", "Students"),
        ("exp *Asthma/dt [Drug Therapy]", "Asthma"),
        ("Sleep*", "Sleep"),
    ],
)
def test_a_medical_heading_loses_its_star_and_qualifiers(term, keyword):
    assert documents("a.ris", f"TY  - JOUR\nTI  - Maps\nKW  - {term}\nKW  - maps\nER  -")[0].keywords == (
        keyword,
        "maps",
    )


DC = "http://purl.org/dc/elements/1.1/"
TERMS = ["910.2", "n/a", "sea charts", "https://example.org/maps"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps({"title": "A", "keywords": TERMS})),
        ("a.csv", f"title,keywords\nA,{';'.join(TERMS)}"),
        ("a.bib", f"@misc{{a, title={{A}}, keywords={{{', '.join(TERMS)}}}}}"),
        ("a.xml", page(record("A", *(("subject", term) for term in TERMS)))),
        (
            "a.ttl",
            f"@prefix dc: <{DC}> . <urn:a> dc:title 'A'; dc:subject {str(TERMS[:3])[1:-1]} .",
        ),
    ],
)
def test_every_reader_sorts_its_keywords(name, content):
    [document] = documents(name, content)
    assert (document.keywords, document.class_marks) == (("sea charts",), (ClassMark("910.2", "ddc"),))
    assert document.headings == (() if name == "a.ttl" else (Heading(identifier=TERMS[3]),))


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", '{"title": "%s"}'), ("a.csv", "title\n%s")])
def test_a_private_character_leaves_no_half_words(name, content, caplog):
    assert documents(name, content % "Traf\uf001c \uf002ow")[0].title == "Traf\ufffdc \ufffdow"
    assert "unreadable characters" in caplog.text


@pytest.mark.parametrize(
    "fields", [{"keywords": ["maps"] * 50}, {"authors": ["Lee"] * 50}, {"translations": [{"abstract": "Karten " * 50}]}]
)
def test_every_field_counts_towards_the_limit(fields):
    _, [message] = attempt("a.jsonl", json.dumps({"title": "A", **fields}), limits=Limits(characters=100))
    assert "Limits.characters" in message


def test_a_document_made_in_python_is_held_to_the_limit():
    with pytest.raises(LimitError, match=r"Limits\.characters"):
        Annotator(vocabulary=Vocabulary.load()).annotate(Document(text="maps " * 1_000_001))
    annotator = Annotator(vocabulary=Vocabulary.load(), limits=Limits(characters=10))
    with pytest.raises(LimitError, match="10 characters"):
        annotator.annotate(Document(title="Maps", keywords=("sea charts",)))


def test_a_lone_inverted_term_is_whole_again_when_keywords_serve_as_indexing():
    found = documents("a.csv", 'dc.title,dc.subject\nMaps,"Libraries, Digital"\nCharts,Neural networks||Decision trees')
    indexed = keywords_as_headings(found, Vocabulary.load(EXAMPLES / "thesaurus.ttl"))
    labels = [[heading.label for heading in document.headings] for document in indexed]
    assert labels == [["Libraries, Digital"], ["Neural networks", "Decision trees"]]
