import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.document import Document, Section
from kw2rdf.structure.passages import passages
from kw2rdf.structure.roles import assign_roles, closed_up

BEFORE, AFTER = "We study graphs.", "Graphs are everywhere in the work that we do here."


def zones(**fields):
    return [(part.zone, part.text.split()[-1]) for part in passages(Document(**fields))]


@pytest.mark.parametrize(
    "headings",
    [
        ("1 Introduction\n", "2 Our Method\n", "3 Conclusions\n", "Acknowledgments\n", "References\n"),
        ("1 .\nINTRODUCTION\n", "2 .\nMETHOD\n", "3 .\nWHAT IS LEFT\n", "4 .\nACKNOWLEDGMENTS\n", "5 .\nREFERENCES\n"),
        ("I. INTRODUCTION\r\n", "II. METHOD\r\n", "III. LAST WORDS\r\n", "ACKNOWLEDGMENT\r\n", "R EFERENCES\r\n"),
        ("Introduction\n", "Marking Mappings\n", "6. Concluding Remarks. ", "Acknowledgements. ", "Bibliography\n"),
        ("## Introduction\n", "## Method\n", "## What is left\n", "## Funding\n", "## References\n"),
    ],
)
def test_an_undivided_text_is_divided(headings):
    texts = ("It begins.", "It continues.", "It ends.", "We thank everybody.", "Nobody on tulips.")
    text = "\n".join(heading + text for heading, text in zip(headings, texts, strict=True))
    assert zones(text=text) == [("introduction", "begins."), ("body", "continues."), ("conclusion", "ends.")]


def test_references_are_dropped_from_a_text_without_line_breaks():
    assert zones(text="Maps matter. References [1] Nobody on tulips.") == [("body", "matter.")]


@pytest.mark.parametrize(
    "line",
    [
        " Keywords: tulip breeding, moonlight. ",
        "\nKEY WORDS - tulip breeding; moonlight\n\n",
        "\nIndex Terms—tulip breed-\ning, moonlight.\n",
        "\nKeywords\ntulip breeding,\nmoonlight\n",
        "\nKeywords:\nTulip breeding\nMoonlight\n\n",
        "\nKeywords tulip breeding · moonlight\n",
        "\nKey words and phrases. tulip breeding, moonlight.\n",
        "\nAdditional Key Words and Phrases: tulip breeding, moonlight\n",
        "\nKeywords : tulip breeding , moonlight .\n",
        "\n**Keywords:** tulip breeding, moonlight\n",
        "\nkeywords: tulip breeding\n",
        "\nMots-clés : tulipes, lune\n",
    ],
)
@pytest.mark.parametrize("field", ["abstract", "text", "sections"])
def test_the_keyword_line_is_dropped_wherever_it_sits(line, field):
    text = BEFORE + line + AFTER
    document = Document(**{field: (Section("", "body", text),) if field == "sections" else text})
    assert [part.text.strip() for part in passages(document)] == [BEFORE, AFTER]


@pytest.mark.parametrize(
    "abstract",
    [
        "Search is hard. Keywords are simple, but limited.",
        "Keyword extraction, indexing and search have much in common.",
        "Keywords-based search, however, fails.",
        "We searched for these keywords: maps, atlases.",
        "Key words in a sentence matter.",
    ],
)
def test_prose_about_keywords_is_kept(abstract):
    assert [part.text for part in passages(Document(abstract=abstract))] == [abstract]


def test_a_publishers_notice_is_dropped():
    assert zones(abstract="Maps matter. © 2019 Example Press. All rights reserved.") == [("abstract", "matter.")]


PIECES = ["\n", "\r\n", "1 Introduction", "2 Maps", "References", "Keywords: a, b", "Keywords", " 😀ﬁ", "Maps matter. "]


@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=5)), max_size=30).map("".join))
def test_offsets_are_exact_and_parts_never_overlap(text):
    document = Document(abstract=text, text=text, sections=(Section("", "conclusion", text),))
    ends = {}
    for part in passages(document):
        assert text[part.offset : part.offset + len(part.text)] == part.text != ""
        assert part.offset >= ends.get(part.section, 0)
        ends[part.section] = part.offset + len(part.text)


@pytest.mark.parametrize(
    ("headings", "roles"),
    [
        ("1 Introduction|1.1 Aims|2 Method|2.1 Summary|3 Outlook|Acknowledgements|References", "iibbcar"),
        ("1 Motivation|2 Method|3 Last Thoughts|3.1 More|References|A Proofs", "ibccrx"),
        ("I. Introduction|A. Aims|II. Method|A. Conclusions Drawn|III. Conclusion|A. Future Work", "iibbcc"),
        ("1 Introduction|2 Conclusions|3 Future Work|4 Proofs|A.1 Lemmas", "iccbb"),
        ("1 Introduction|2 Method|3 Conclusion|A.1 Lemmas", "ibcx"),
        ("Introduction|Results|Discussion|Methods|Funding|References", "ibcbar"),
        ("1 Introduction|2 TCP|2.1 Acknowledgements|3 Results", "ibbc"),
        ("1 Introduction|Acknowledgements|2 Method|3 Conclusion", "iabc"),
        ("A. Introduction|B. Method|C. Conclusion", "ibc"),
        ("1 Introduction|2 Method|3 Results|1. Set the label|References", "ibccr"),
        ("1 Einleitung|2 Verfahren|3 Fazit|Literatur", "ibcr"),
        ("1 Introduction|2 Method|Supplementary material|3 Results|4 Outlook|References", "ibxbcr"),
        ("1 Introduction|2 Method|2.1 Data|Supplementary material|2.2 Tools|3 Results", "ibbxbc"),
        ("Introduction|Method|Supporting information|Results|Discussion|References", "ibxbcr"),
        ("Introduction|Results|Discussion|Supporting information|More Maps|References", "ibcxxr"),
        ("1 Introduction|2 Method|3 Results|Supplementary material|1 Proofs", "ibcxx"),
        ("1 Introduction|2 References|2.1 Cycles|3 Pointers|4 Outlook|References", "ibbbcr"),
        ("I. Introduction|II. References|III. Pointers|IV. Outlook", "irbc"),
        ("1 Introduction|2 Method|3 Conclusion|4 References|5 Proofs", "ibcrx"),
        ("1 Introduction|2 Method|3 Results|4 References|5 Appendix|6 Proofs", "ibcrxx"),
        ("", "b"),
    ],
)
def test_roles(headings, roles):
    sections = assign_roles((heading, "text") for heading in headings.split("|"))
    assert "".join("x" if section.role == "appendix" else section.role[0] for section in sections) == roles


def test_small_capitals_are_closed_up():
    texts = [
        "I. I NTRODUCTION",
        "T HE N EW M ETHOD",
        "A B S T R A C T",
        "A TALE OF VITAMIN D LOSS",
        "APPENDIX B PROOFS",
    ]
    assert list(map(closed_up, texts)) == ["I. INTRODUCTION", "THE NEW METHOD", "ABSTRACT", *texts[3:]]
