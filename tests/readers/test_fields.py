import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.readers.fields import find_arxiv, find_doi, find_year, language_tag, one_line, split_keywords


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ("graph mining, ontologies; SPARQL.", ("graph mining", "ontologies", "SPARQL")),
        ("Index Terms—C, C++, C#, .NET", ("C", "C++", "C#", ".NET")),
        ("end-to-end · TCP/IP • maps | Maps – atlases", ("end-to-end", "TCP/IP", "maps", "atlases")),
        ("1,3-butadiene, (k, l)-anonymity", ("1,3-butadiene", "(k, l)-anonymity")),
        ("keyword extraction; keywords", ("keyword extraction", "keywords")),
        ("Keywords-based search", ("Keywords-based search",)),
        (" ; . ", ()),
    ],
)
def test_split_keywords(line, keywords):
    assert split_keywords(line) == keywords


@given(st.lists(st.from_regex(r"[a-h]{2,8}( [a-h]{2,8})?", fullmatch=True), unique=True), st.sampled_from(",;·•|\n"))
def test_joined_keywords_come_apart_again(keywords, separator):
    assert split_keywords(f"{separator} ".join(keywords)) == tuple(keywords)


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("(see https://doi.org/10.1000/AB(c)%3C1%3E).", "10.1000/ab(c)<1>"),
        ("doi:10.1000/(x)1:2<3::AID-Y>3.0.CO;2-#", "10.1000/(x)1:2<3::aid-y>3.0.co;2-#"),
        ("10.1000/.", ""),
        ("version 10.5", ""),
    ],
)
def test_find_doi(text, doi):
    assert find_doi(text) == doi


def test_find_arxiv():
    texts = [
        "arXiv:2101.00001v2[cs.DL]",
        "https://arxiv.org/pdf/cs/0112017v1",
        "10.48550/arXiv.1501.0001",
        "2101.00001",
    ]
    assert list(map(find_arxiv, texts)) == ["2101.00001", "cs/0112017", "1501.0001", ""]


def test_years_and_languages():
    assert list(map(find_year, ["2019-05-01", "May 1998", "120195", ""])) == [2019, 1998, None, None]
    assert list(map(language_tag, ["English", "ger", "en_US", "und", "other"])) == ["en", "de", "en-us", "", ""]


@given(st.text())
def test_one_line_is_stable(text):
    assert one_line(one_line(text)) == one_line(text)
    assert len(one_line(text).splitlines()) <= 1
