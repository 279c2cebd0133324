import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.structure.cleanup import LineJoiner, attach_accents, mend_characters


def joined(text):
    return LineJoiner(text).join(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use 3-\nway classifi-\ncation.", "We use 3-way classification."),
        ("End-to-\nend, or end-to-end", "End-to-end, or end-to-end"),
        ("a data-\nbase of data, a base, a database", "a database of data, a base, a database"),
        ("high-\nvolume at high cost and volume", "high-volume at high cost and volume"),
        ("graph-\nbased k-\nmeans", "graph-based k-means"),
        ("pre-\nand post-test", "pre- and post-test"),
        ("PROMPT-\nING of BERT-\nlike non-\nEuclidean", "PROMPTING of BERT-like non-Euclidean"),
        ("one\nparagraph\n\nanother", "one paragraph\n\nanother"),
    ],
)
def test_hyphens_at_line_ends(text, expected):
    assert joined(text) == expected


def test_characters_are_mended():
    assert mend_characters("classiﬁca\xadtion\xa0of\x00 maps\r\n") == "classification of maps\n"
    assert attach_accents("J¨org Mart´ınez, `a quotation'") == "Jörg Martínez, `a quotation'"


@given(st.lists(st.from_regex(r"[a-h]{4,9}", fullmatch=True), min_size=1), st.integers(10, 40))
def test_wrapping_is_undone(words, width):
    text = " ".join(words)
    assert joined(textwrap.fill(text, width)) == text


@given(st.from_regex(r"[a-h]{4,12}", fullmatch=True), st.integers(1, 3))
def test_a_word_that_the_paper_has_is_put_together_again(word, cut):
    assert joined(f"{word[:cut]}-\n{word[cut:]} {word}") == f"{word} {word}"


@given(st.text(alphabet="abcAB3-\n ."))
def test_joining_loses_only_hyphens_and_spaces(text):
    assert "".join(joined(text).replace("-", "").split()) == "".join(text.replace("-", "").split())
