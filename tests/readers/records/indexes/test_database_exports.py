"""One paper, as each database exports it."""

import json

import pytest

from kw2rdf.document import ClassMark, Heading, Translation
from tests.readers.helpers import attempt, documents

CROSSREF = {
    "DOI": "10.1000/7",
    "title": ["Maps"],
    "abstract": "<jats:title>Abstract</jats:title><jats:p>They tear.</jats:p>",
}
CROSSREF |= {"author": [{"literal": "Lee, Ann"}], "issued": {"date-parts": [[2004]]}, "container-title": ["Atlas"]}
CROSSREF |= {"volume": "3", "issue": "1", "page": "12-19", "subject": ["Geography"]}
DATACITE = {
    "doi": "10.1000/7",
    "titles": [{"title": "Maps"}],
    "descriptions": [{"description": "They tear.", "descriptionType": "Abstract"}],
    "creators": [{"familyName": "Lee", "givenName": "Ann"}],
    "publicationYear": 2004,
    "container": {"title": "Atlas", "volume": "3", "issue": "1", "firstPage": "12", "lastPage": "19"},
}
PUBMED = """<PubmedArticle><MedlineCitation><PMID>77</PMID><Article>
<Journal><JournalIssue><Volume>3</Volume><Issue>1</Issue><PubDate><MedlineDate>2004 Spring</MedlineDate></PubDate>
</JournalIssue><Title>Atlas</Title></Journal><ArticleTitle>Maps</ArticleTitle>
<Pagination><MedlinePgn>12-9</MedlinePgn></Pagination>
<Abstract><AbstractText>They <i>tear</i>.</AbstractText></Abstract>
<AuthorList><Author><LastName>Lee</LastName><ForeName>Ann</ForeName></Author></AuthorList></Article>
<MeshHeadingList><MeshHeading><DescriptorName UI="D1">Paper</DescriptorName></MeshHeading></MeshHeadingList>
<KeywordList Owner="NOTNLM"><Keyword>atlases</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/7</ArticleId></ArticleIdList>
<ReferenceList><ArticleId IdType="doi">10.1000/8</ArticleId></ReferenceList></PubmedData></PubmedArticle>"""
# Each is the file's name, what opens it, one record, and what closes it.
EXPORTS = {
    "crossref": ("a.json", '{"message-type": "work-list", "message": {"items": [', json.dumps(CROSSREF), "]}}"),
    "datacite": ("a.json", '{"data": [', json.dumps({"attributes": DATACITE}), "]}"),
    "pubmed": ("a.xml", "<PubmedArticleSet>", PUBMED, "</PubmedArticleSet>"),
    "crossref-xml": (
        "a.xml",
        "<doi_batch><body><journal><journal_metadata><full_title>Atlas</full_title></journal_metadata><journal_issue>"
        "<journal_volume><volume>3</volume></journal_volume><issue>1</issue></journal_issue>",
        "<journal_article><titles><title>Maps</title></titles><contributors><person_name><given_name>Ann</given_name>"
        "<surname>Lee</surname></person_name></contributors><abstract><p>They tear.</p></abstract><publication_date>"
        "<year>2004</year></publication_date><pages><first_page>12</first_page><last_page>19</last_page></pages>"
        "<doi_data><doi>10.1000/7</doi></doi_data></journal_article>",
        "</journal></body></doi_batch>",
    ),
    "endnote": (
        "a.xml",
        "<xml><records>",
        "<record><contributors><authors><author><style>Lee, Ann</style></author></authors></contributors><titles>"
        "<title>Maps</title><secondary-title>Atlas</secondary-title></titles><pages>12–19</pages><volume>3</volume>"
        "<number>1</number><dates><year>2004</year></dates><abstract>They tear.</abstract>"
        "<electronic-resource-num>10.1000/7</electronic-resource-num></record>",
        "</records></xml>",
    ),
    "scopus": (
        "a.txt",
        "Scopus\nEXPORT DATE: 1 May 2020\n\n",
        "Lee A.\nAUTHOR FULL NAMES: Lee, Ann (5)\n5\nMaps\n(2004) Atlas, 3 (1), pp. 12 - 19, Cited 2 times.\n"
        "DOI: 10.1000/7\n\nABSTRACT: They tear. © 2004 Atlas Press.\nSOURCE: Scopus\n\n",
        "",
    ),
    "ovid": (
        "a.txt",
        "",
        "<1>\nAuthors\n  Lee, Ann 1\nInstitution\n  Here\nTitle\n  Maps. [Review]\nSource\n"
        "  Atlas. 3(1):12-9, 2004 May.\n"
        "Abstract\n  They tear.\nDigital Object Identifier\n  https://dx.doi.org/10.1000/7\n\n",
        "",
    ),
    "ovid-codes": (
        "a.txt",
        "",
        "<1. >\nAU  - Lee, Ann [Author]\nTI  - Maps\nSO  - Atlas. 3(1):12-19, May 2004.\nAB  - They tear.\n"
        "DO  - 10.1000/7\n\n",
        "",
    ),
    "refworks": (
        "a.txt",
        "",
        "RT Journal Article\nA1 Lee, Ann\nT1 Maps\nJF Atlas\nYR 2004\nVO 3\nIS 1\nSP 12\nOP 19\n"
        "AB They tear.\nDO 10.1000/7\n\n",
        "",
    ),
    "ris-with-a-late-type": (
        "a.ris",
        "",
        "DB  - Mine\nTI  - Maps\nAB  - They tear. [ABSTRACT FROM AUTHOR]\n"
        "AB  - Copyright of Atlas is the property of us.\n"
        "TY  - JOUR\nAU  - Lee, Ann\nPY  - 2004\nJO  - Atlas\nVL  - 3\nIS  - 1\nSP  - 12\nEP  - 19\n"
        "DO  - 10.1000/7\nER  - \n",
        "",
    ),
    "bibtex-with-a-comma-in-its-key": (
        "a.bib",
        "",
        "@article{Lee,A2004,\ntitle={Maps}, author={Lee, Ann}, year=2004, journal={Atlas}, volume=3, number=1,\n"
        "pages={12--19}, doi={10.1000/7}, abstract={They tear. (PsycInfo Database Record (c) 2020 APA)}}\n",
        "",
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_every_field_arrives(export):
    name, opening, record, closing = EXPORTS[export]
    content = opening + ("," if name == "a.json" else "").join([record, record]) + closing
    first, second = documents(name, content)
    assert (first.title, first.abstract, first.authors, first.year) == ("Maps", "They tear.", ("Lee, Ann",), 2004)
    assert (first.venue, first.volume, first.issue, first.pages) == ("Atlas", "3", "1", "12-19")
    assert (first.identifiers["doi"], second) == ("10.1000/7", first)
    assert documents("download", content.replace("\n", "\r\n").encode("utf-8-sig")) == [first, second]


def test_pubmed_keeps_mesh_apart_from_the_authors_keywords():
    [paper] = documents("a.xml", PUBMED)
    assert (paper.keywords, paper.headings) == (("atlases",), (Heading("Paper", "D1", "mesh", "en"),))
    [paper] = documents("a.nbib", "PMID- 77\nTI  - Maps\nMH  - *Paper/history\nOT  - atlases\n")
    assert (paper.keywords, paper.headings, paper.identifiers) == (
        ("atlases",),
        (Heading("Paper", "", "mesh"),),
        {"pmid": "77"},
    )


def test_pubmeds_translated_title():
    titles = "[Maps].</ArticleTitle><VernacularTitle>Karten</VernacularTitle><Language>ger</Language>"
    [paper] = documents("a.xml", PUBMED.replace("Maps</ArticleTitle>", titles))
    assert (paper.title, paper.language, paper.translations) == ("Maps", "en", (Translation("de", "Karten"),))


def test_datacites_subjects_go_by_their_scheme():
    [paper] = documents(
        "a.xml",
        """<resource xmlns="http://datacite.org/schema/kernel-4"><identifier>10.1000/7</identifier>
        <titles><title titleType="Subtitle">A history</title><title>Maps</title></titles>
        <subjects><subject>atlases</subject><subject subjectScheme="dewey">912 Maps</subject>
        <subject subjectScheme="LCSH" valueURI="http://example.org/1">Cartography</subject></subjects></resource>""",
    )
    assert (paper.title, paper.keywords, paper.class_marks) == (
        "Maps: A history",
        ("atlases",),
        (ClassMark("912", "ddc"),),
    )
    assert (paper.headings, paper.identifiers) == (
        (Heading("Cartography", "http://example.org/1", "lcsh"),),
        {"doi": "10.1000/7"},
    )


@pytest.mark.parametrize(("export", "top"), [("scopus", ""), ("ovid", "Database: Ovid\n" + "1 maps (9)\n" * 40)])
def test_a_text_export_is_known_whatever_stands_on_top(export, top):
    assert len(documents("a.txt", top + EXPORTS[export][2] * 2)) == 2


def test_braces_keep_a_bibtex_keyword_whole():
    [paper] = documents("a.bib", "@misc{a, title={A}, keywords={{Rats, Wistar}, {DNA} repair}}")
    assert paper.keywords == ("Rats, Wistar", "DNA repair")


@pytest.mark.parametrize(
    "content",
    [
        "Title: Maps\nAuthor: Lee\n\nTitle: Charts\nAuthor: Ray\n",
        "RECORD 1\nTITLE\n  Maps\nABSTRACT\n  They tear.\n\nRECORD 2\nTITLE\n  Charts\nABSTRACT\n  They fold.\n",
        "Record #1\nAU: Lee\nTI: Maps\nSO: Atlas\n\nRecord #2\nAU: Ray\nTI: Charts\nSO: Atlas\n",
        "Maps\nAuthor: Lee\nAbstract: They tear.\n\nCharts\nAuthor: Ray\nAbstract: They fold.\n",
        "Titel: Karten\nVerfasser: Lee\n\nTitel: Atlanten\nVerfasser: Ray\n",
        "".join(f"Lee, A. ({year}). Maps. Atlas, 3(1), 1-9.\n" for year in range(2001, 2007)),
        "000000001 LDR   L 00000nam\n000000001 24510 L $$aMaps\n",
        "Nr,Name,Jahr\n1,Karten,2004\n2,Atlanten,2005\n",
        "1. Atlas. 2004;3:12.\n\nMaps.\n\nPMID: 77\n\n\n2. Atlas. 2005;4:1.\n\nCharts.\n\nPMID: 78\n",
    ],
)
def test_a_list_in_an_unknown_layout_is_not_one_paper(content):
    found, [message] = attempt("a.txt", content)
    assert (found, "list of records" in message) == ([], True)
    assert len(documents("a.txt", content, kind="text")) == 1


def test_a_manuscript_with_a_cover_sheet_is_one_paper():
    front = "Maps\n\nAbstract: They tear along their folds.\nKeywords: maps; paper\n\n"
    assert len(documents("a.txt", front * 2 + "1 Introduction\n\nMaps are folded.")) == 1
