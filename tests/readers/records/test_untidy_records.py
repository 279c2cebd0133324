"""Records as people really keep them: nothing is lost in silence, and no two papers become one."""

import json

import pytest

from kw2rdf.document import paper_iri
from kw2rdf.readers import Limits, Selection
from tests.readers.helpers import attempt, documents, titles

SOUND_ENTRY = "@article{z, title={Sound}}\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.bib", "@ article{a, title={One}}\n@article\n{b, title={Two}}"),
        ("a.bib", "@article(a, title={One})@BOOK{b, title={Two}, note={a = b}, url=https://example.org/?a=b}"),
        ("a.ris", "TY  - JOUR\nTI  -One\nER  - \n  TY  - JOUR\n  TI  - Two\nER"),
        ("a.ris", "TI  - One\nER  - \nTY  - JOUR\nTI  - Two\nER  - \n"),
        ("a.txt", "%0 Journal Article\n%T One\n%K maps\n\n%0 Book\n%T Two\n"),
        ("a.txt", '{"title": "One"}\n{"title": "Two"}\n'),
        ("a.txt", "My reading list\t\n\t\nTitle\tYear\nOne\t2001\nTwo\t2002\n".encode("utf-16")),
        ("a.csv", "No.,Source title,Title of paper,Abstract\n1,Maps,One,Text\n2,Maps,Two,Text\n"),
        ("a.csv", "Title,Year,Abstract\nOne,2001,Text\n\ufeffAbstract,Title,DOI\nText,Two,\n"),
        ("a.csv", "Title,Year\nOne,2001\n\ufeffTitle,Year\nTwo,2002\n"),
        ("a.xml", '\n<?xml version="1.0"?><dblp><book><title>One</title></book><book><title>Two</title></book></dblp>'),
        (
            "a.xml",
            "".join(f"<!DOCTYPE dblp><dblp><book><title>{t}&nbsp;</title></book></dblp>" for t in ("One", "Two")),
        ),
    ],
)
def test_every_record_is_read(name, content):
    assert titles(documents(name, content)) == ["One", "Two"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("@article a,\n title={No brace}}\n", "outside any entry"),
        ("@article{a, title={Closed early}},\n abstract={Lost}}\n", "outside any entry"),
        ("@article{a,\n title={No comma}\n year={2001}}\n", "put a comma"),
        ("@article{a, title={No comma},\n pages={1}\n abstract={Swallowed}}\n", "put a comma"),
    ],
)
def test_what_the_bibtex_parser_would_swallow_is_named(entry, cause):
    found, (failure,) = attempt("a.bib", entry + SOUND_ENTRY)
    assert cause in failure
    assert titles(found)[-1] == "Sound"


def test_an_entry_without_its_at_sign_is_counted(caplog):
    assert titles(documents("a.bib", "article{a,\n title={Off}\n}\n" + SOUND_ENTRY)) == ["Sound"]
    assert "without their @: 1" in caplog.text


def test_crossref_hands_down_the_year_and_venue_but_no_identifier():
    content = "@inproceedings{a, title={Part}, crossref={V}}\n@proceedings{v, title={Maps}, year=2003, doi={10.1000/9}}"
    part, _ = documents("a.bib", content, selection=Selection(years=(range(2003, 2004),)))
    assert (part.title, part.year, part.venue, part.identifiers) == ("Part", 2003, "Maps", {})


def test_a_dblp_record_without_its_end_costs_only_itself():
    records = (f'<book key="b/{t}"><title>{t}</title>{"" if t == "B" else "</book>"}' for t in "ABC")
    found, (failure,) = attempt("a.xml", f"<dblp>{''.join(records)}</dblp>")
    assert titles(found) == ["A", "C"]
    assert "b/B" in failure


def test_a_record_of_many_lines_is_held_to_the_size_limit():
    record = "TY  - JOUR\nTI  - Maps\n" + "and more\n" * 50 + "ER  - \n"
    assert len(documents("a.ris", record * 9, limits=Limits(megabytes=0.001))) == 9
    _, (failure,) = attempt("a.ris", record, limits=Limits(megabytes=0.0001))
    assert "Limits.megabytes" in failure


def test_a_sheets_placeholders_are_no_values():
    (document,) = documents("a.csv", "title,abstract,keywords,authors,iri\nMaps,NA,NULL,-,#N/A\n")
    assert (document.abstract, document.keywords, document.authors, document.iri) == ("", (), (), "")


@pytest.mark.parametrize("scheme", ["doi", "arxiv", "dblp"])
@pytest.mark.parametrize("placeholder", ["N/A", "none"])
def test_a_placeholder_does_not_give_two_papers_one_iri(scheme, placeholder):
    records = [{"title": title, "identifiers": {scheme: placeholder}} for title in ("One", "Two")]
    assert len(set(map(paper_iri, documents("a.json", json.dumps(records))))) == 2


@pytest.mark.parametrize(
    "record",
    [
        {"type": "article", "author": "Ada Example", "keywords": ["maps"], "URL": "https://example.org/1"},
        {"authors": [{"name": "Ada Example"}], "keywords": "maps"},
        {"author": [{"given": "Ada", "family": "Example"}], "keyword": "maps"},
    ],
)
def test_json_of_mixed_shapes_keeps_its_fields(record):
    (document,) = documents("a.jsonl", json.dumps({"title": "One", **record}))
    assert (document.authors, document.keywords) == (("Ada Example",), ("maps",))


def test_keywords_within_a_jats_abstract_are_not_its_text():
    abstract = "<abstract><p>Maps fold.</p><kwd-group><kwd>atlases</kwd></kwd-group></abstract>"
    (document,) = documents("a.nxml", f"<article><front><article-meta>{abstract}</article-meta></front></article>")
    assert (document.abstract, document.keywords) == ("Maps fold.", ("atlases",))


def test_the_articles_of_a_set_are_papers_of_their_own():
    meta = "<article-meta><title-group><article-title>{}</article-title></title-group></article-meta>"
    articles = "".join(f"<article><front>{meta.format(title)}</front></article>" for title in ("One", "Two"))
    found = documents("a.xml", f"<pmc-articleset>{articles}</pmc-articleset>")
    assert titles(found) == ["One", "Two"]
    assert len({document.id for document in found}) == len(set(map(paper_iri, found))) == 2


@pytest.mark.parametrize("name", ["a.ris", "a.txt"])
@pytest.mark.parametrize("case", [str.lower, str.title])
@pytest.mark.parametrize("dash", ["  - ", " - "])
def test_tags_are_read_in_any_letter_case(name, case, dash):
    fields = [("TY", "JOUR"), ("TI", "Two"), ("N1", "A note"), ("KW", "maps"), ("PY", "2002"), ("ER", "")]
    odd = "".join(f"{case(tag)}{dash}{value}\n" for tag, value in fields)
    usual = "TY  - JOUR\nTI  - One\nab  - We fold\nit - as we show - twice.\nER  - \n"
    first, second, third = documents(name, odd + usual + odd)
    assert (first.title, first.keywords, first.year) == (third.title, third.keywords, 2002) == ("Two", ("maps",), 2002)
    assert (second.title, second.abstract) == ("One", "We fold it - as we show - twice.")


@pytest.mark.parametrize(
    "content", ["pt J\nti One\ner\npt J\nti Two\ner\n", "pmid- 1\nti  - One\npmid- 2\nti  - Two\n"]
)
def test_the_relatives_of_ris_are_read_in_lower_case(content):
    assert titles(documents("a.ris", content)) == ["One", "Two"]


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        ('title,year\n"One,2001\nTwo,2002\nDisks of 5",2003\n', ["Two", 'Disks of 5"']),
        ('title, year\n"One, 2001\nTwo", 2002\n', ['Two"']),
        ('title;abstract;year\n"One;Maps; old;2001\n\nTwo;Disks of 5";2002\n', ["Two"]),
        ('title,abstract\nOne,"Maps fold\nTwo,They tear\nThree,Disks of 5"\n', ["Two", "Three"]),
        ('title\n"One\nTwo\nDisks of 5"\n', ['"One', "Two", 'Disks of 5"']),
        ('title\tyear\n"One\t2001\nTwo"\t2002\n', ['"One', 'Two"']),
    ],
)
def test_two_stray_quotes_do_not_merge_rows(content, kept):
    found, failures = attempt("a.csv", content)
    assert titles(found) == kept
    assert [failure[:22] for failure in failures] == ([] if '"One' in kept else ["a.csv, line 2: a quote"])


@pytest.mark.parametrize(
    "abstract", ["Maps fold.\nThey tear, too.", "We fold\n1,000 maps.", "a,b\nc,d", "Maps\n\nfold"]
)
def test_a_cell_may_have_several_lines(abstract):
    (document,) = documents("a.csv", f'title,abstract\nOne,"{abstract}"\n')
    assert document.abstract.split() == abstract.split()


@pytest.mark.parametrize(
    "content",
    [
        "ITEM TITLE,item doi ,Authors,Year,Language\nMaps,,Ann LeeBo Ray,2004,English\n",
        'Title,Authors,Year,Language\nMaps,"Ann\xa0Lee,\xa0Bo\xa0Ray","2,004",English.\n',
        "Title;Authors;Year;Language\nMaps;Ann Lee and Bo Ray;2\xa0004;en\n",
    ],
)
def test_a_sheet_that_was_retyped_keeps_its_values(content):
    (document,) = documents("a.csv", content)
    assert (document.authors, document.year, document.language) == (("Ann Lee", "Bo Ray"), 2004, "en")


def test_positions_written_as_text_keep_an_abstract_in_order():
    work = {"id": "https://openalex.org/W1", "abstract_inverted_index": {"Maps": ["2"], "fold": ["10"]}}
    assert documents("a.json", json.dumps(work))[0].abstract == "Maps fold"
