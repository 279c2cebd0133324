import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.document import Document
from kw2rdf.errors import ReadError
from kw2rdf.readers import read
from kw2rdf.readers.source import Limits, ReadOptions
from kw2rdf.structure.passages import passages
from kw2rdf.structure.roles import assign_roles
from tests.helpers import EXAMPLES

EXAMPLE = (EXAMPLES / "papers" / "query-optimisation.txt").read_text(encoding="utf-8").replace("Uma", "Zoë")


def read_one(text, name="paper.txt", encoding="utf-8"):
    return replace(next(read(data=text.encode(encoding), name=name)), identifiers={})


def outline(document):
    return [(section.heading, section.role) for section in document.sections]


def test_the_example():
    (document,) = read(path=EXAMPLES / "papers" / "query-optimisation.txt")
    assert document.title == "Cardinality Estimation from Query Feedback for Join Ordering in Relational Databases"
    assert document.authors == ("Quentin Placeholder", "Uma Madeup")
    assert document.identifiers["doi"] == "10.5555/kw2rdf.example.3"
    assert "with query feedback, the row counts" in document.abstract
    assert document.keywords == (
        "query optimization",
        "cardinality estimation",
        "join ordering",
        "relational databases",
    )
    assert [section.role for section in document.sections] == [
        *("introduction", "body", "body", "body", "body", "conclusion", "acknowledgements", "references")
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (EXAMPLE.replace("\n", "\r\n"), "utf-8-sig"),
        (EXAMPLE, "utf-16"),
        (unicodedata.normalize("NFD", EXAMPLE), "utf-8"),
        ("\n\n" + EXAMPLE.replace("\n", "  \n"), "utf-8"),
        (EXAMPLE.replace("fi", "ﬁ").replace("feed-\n", "feed\xad\n").replace("a rel", "a\xa0rel"), "utf-8"),
    ],
    ids=["Windows", "UTF-16", "decomposed", "padded", "typeset"],
)
def test_a_file_saved_another_way_gives_the_same_document(text, encoding):
    assert read_one(text, encoding=encoding) == read_one(EXAMPLE)


@pytest.mark.parametrize("step", [1, -1], ids=["in order", "last page first"])
def test_running_heads_and_page_numbers_are_removed(step):
    lines = EXAMPLE.splitlines()
    pages = ["\n".join(lines[start : start + 27]) for start in range(0, len(lines), 27)]
    printed = [f"Invented Results, vol. 7\n\n{page}\n\n- {number} -\n" for number, page in enumerate(pages, 11)]
    document = read_one("\f".join(printed[::step]))
    words = [[part.text.split() for part in passages(version)] for version in (document, read_one(EXAMPLE))]
    assert words[0] == words[1]


def test_running_heads_are_removed_without_page_breaks():
    lines = EXAMPLE.splitlines()
    for number, index in enumerate([66, 47, 30]):
        lines.insert(index, f"Placeholder and Madeup: Query Feedback {9 - number}")
    assert read_one("\n".join(lines)).sections == read_one(EXAMPLE).sections


def test_markdown():
    text = (
        "# Map Retrieval\n\n## Abstract\n\nWe rank maps by use.\n\n## Keywords\n\n- maps\n- usage logs\n\n"
        "## Why maps\n\nMaps matter.\n\n## Method\n\nWe count.\n\n## What is left\n\nMuch.\n\n### Atlases\n\nThese.\n\n"
        "References\n----------\n\nNobody, 2019.\n"
    )
    document = read_one(text, "paper.md")
    assert (document.title, document.abstract) == ("Map Retrieval", "We rank maps by use.")
    assert document.keywords == ("maps", "usage logs")
    assert outline(document) == [
        ("Why maps", "introduction"),
        ("Method", "body"),
        ("What is left", "conclusion"),
        ("Atlases", "conclusion"),
        ("References", "references"),
    ]


def test_markdown_with_metadata():
    document = read_one('---\ntitle: "Map Retrieval"\nkeywords: [maps, logs]\n---\n\n# Introduction\n\nMaps matter.\n')
    assert (document.title, document.keywords) == ("Map Retrieval", ("maps", "logs"))
    assert outline(document) == [("Introduction", "introduction")]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Support vector machines", "Support vector machines"),
        ("We index the graph. Search is fast.", "We index the graph. Search is fast."),
        (
            "We use 3-\nway classifi-\ncation. Classification helps.",
            "We use 3-way classification. Classification helps.",
        ),
        ("Maps\n\nold maps\n\nRecent Atlases\n\nThey are new", "Maps old maps They are new"),
        ("Abstract Data Types\n\nStacks and queues.", "Abstract Data Types Stacks and queues."),
        ("# Maps\n\n## Notes on Use\n\nThey fold.\n\n## References\n\nTulips", "Maps They fold."),
    ],
)
def test_a_short_text_loses_nothing(text, kept):
    assert " ".join(part.text for part in passages(read_one(text))) == kept


WORKS = "[1] A. Nobody. Tulips by moonlight, 2019.\n[2] B. Somebody. More tulips, 2020.\n"


@pytest.mark.parametrize(
    "ending",
    [
        WORKS,
        "Bibliographical References\n\nNobody, A. Tulips.",
        "3. References and Further Reading\n\nNobody, A. Tulips.",
        "## Literature\n\nNobody, A. Tulips.",
        "references\n\nNobody, A. Tulips.",
        "3. references\nNobody, A. Tulips.",
        "**bibliography**\n\nvan Nobody, A. Tulips.",
        "acknowledgements:\nWe thank the tulips.",
        "keywords - tulips, roses",
        "Keywords tulips / roses",
    ],
)
def test_references_and_keywords_do_not_leak(ending):
    text = "Maps\n\nIntroduction\n\nAn atlas is a book of maps.\n\nConclusion\n\nMaps fold badly.\n\n" + ending
    for document in (read_one(text), Document(text=text)):
        kept = " ".join(part.text for part in passages(document)).lower()
        assert "fold badly" in kept
        assert "tulips" not in kept


@pytest.mark.parametrize("headings", [("2 Lattices", "3 Proofs"), ("Lattices", "Proofs")])
def test_thanks_at_the_end_of_the_introduction_do_not_end_the_paper(headings):
    sections = ("Introduction", "Acknowledgements", *headings, "References")
    document = read_one("Maps" + "".join(f"\n\n{heading}\n\nSome text." for heading in sections))
    roles = ["introduction", "acknowledgements", "body", "conclusion", "references"]
    assert [section.role for section in document.sections] == roles


def test_the_thanks_of_a_thesis_do_not_end_it():
    sections = assign_roles((heading, "Text") for heading in ("Abstract", "Acknowledgements", "Maps", "Atlases"))
    assert [section.role for section in sections[2:]] == ["body", "conclusion"]


def test_early_thanks_do_not_swallow_a_paper_without_further_headings():
    text = "Introduction\n\nMaps fold.\n\nAcknowledgements\n\nWe thank Tulip.\n" + "the lattice is graded\n" * 1000
    kept = " ".join(part.text for part in passages(Document(text=text)))
    assert "Tulip" not in kept
    assert kept.count("lattice") > 900


def test_an_overlong_text_is_refused():
    with pytest.raises(ReadError, match=r"Limits\.characters"):
        next(read(text=EXAMPLE, name="paper.txt", options=ReadOptions(limits=Limits(characters=100))))


@given(st.lists(st.one_of(st.sampled_from([*EXAMPLE.splitlines(), "\f", "Keywords:", "# ", "©"]), st.text(max_size=9))))
def test_any_lines_are_read_or_have_no_text(lines):
    try:
        document = next(read(text="Maps\n\n" + "\n".join(lines), name="paper.txt", kind="text"))
    except ReadError as error:
        assert "no title, abstract or text" in str(error)
    else:
        assert all(keyword == keyword.strip() != "" for keyword in document.keywords)
        assert "\n" not in document.title + document.abstract


@pytest.mark.parametrize(
    "keywords",
    [
        "Keywords\n\nTulip breeding\n\nMoonlight\n\nRoses",
        "Keywords:\n\ntulip breeding\n\n\nmoonlight\n\nroses.",
        "Keywords: Tulip breeding\n\nMoonlight\n\nRoses",
        "Keywords: tulip breeding,\n\nMoonlight,\n\nroses",
        "Keywords: tulip breeding, moonlight;\n\nroses",
        "## Keywords\n\n- tulip breeding\n\n- moonlight\n\n- roses",
    ],
)
@pytest.mark.parametrize("heading", ["1 Introduction", "Introduction"])
def test_keywords_may_be_parted_by_blank_lines(keywords, heading):
    text = f"Maps\n\nAbstract\n\nWe rank maps by use.\n\n{keywords}\n\n{heading}\n\nMaps fold badly."
    assert [keyword.lower() for keyword in read_one(text).keywords] == ["tulip breeding", "moonlight", "roses"]
    for document in (read_one(text), Document(text=text), Document(text=text.replace("\n", "\r\n"))):
        kept = " ".join(part.text for part in passages(document)).lower()
        assert "fold badly" in kept
        assert not any(word in kept for word in ("tulip", "moonlight", "roses"))


@pytest.mark.parametrize("keywords", ["Keywords: Tulips", "Keywords\n\ntulips", "Keywords\n\nTulips, Roses"])
def test_a_heading_after_the_keywords_is_not_one_of_them(keywords):
    document = read_one(f"Maps\n\n{keywords}\n\nOld Atlases\n\nThey are heavy.")
    assert [section.heading for section in document.sections] == ["Old Atlases"]


def test_a_usual_heading_may_be_a_keyword():
    document = read_one("Maps\n\nKeywords\n\nTulips\n\nEvaluation\n\nRoses\n\nBackground\n\nThey are heavy.")
    assert (document.keywords, document.sections[0].heading) == (("Tulips", "Evaluation", "Roses"), "Background")


def test_the_doi_right_under_an_erratums_title_is_not_trusted():
    assert "doi" not in next(read(text="Erratum to: Maps\nDOI: 10.5555/other.1\n\nWe erred.", name="a.txt")).identifiers


def test_a_lone_word_in_mid_sentence_is_no_heading():
    text = "Introduction\n\nWe count the\nreferences\nJava keeps to tulips."
    assert "tulips" in passages(Document(text=text))[-1].text


OTHER, OWN = "https://doi.org/10.5555/other.1", "10.5555/own.2"


@pytest.mark.parametrize(
    "front",
    [
        f"Comment on “Maps”\n\nby A. Nobody, J. Maps 12 (2019), {OTHER}",
        f"Erratum to: Maps {OTHER}\n\nAnn Lee",
        f"Maps Again\n\nErratum to: J. Maps (2019) 12:3\n{OTHER}",
        f"Maps Again\n\nCorrection to: J. Maps (2019) 12:3\n\n{OTHER}",
        f"Maps Again\n\nThe original article can be found online at\n{OTHER}.",
        f"Maps Again\n\nThis is an extended\nversion of: A. Nobody. Maps. DLX 2019.\n{OTHER}",
        f"Maps Again\n\nA preliminary version appeared at DLX ({OTHER}).",
        "Maps Again\n\nThis is an extended version of our talk.",
        f"Maps Again\n\nThis is an extended version of\n\n{OTHER}",
        "Erratum: Maps [J. Maps 12, 3 (2019)]\n\nAnn Lee\n\n(Received 1 May 2020)",
        "Reply to Nobody\n\nAnn Lee",
    ],
)
@pytest.mark.parametrize("own", ["", OWN])
def test_another_papers_doi_is_not_taken(front, own):
    text = f"{front}\n\n{own and 'DOI: ' + own}\n\nAbstract\n\nWe rank maps by use.\n\n1 Introduction\n\nMaps fold."
    assert next(read(text=text, name="paper.txt")).identifiers.get("doi", "") == own
