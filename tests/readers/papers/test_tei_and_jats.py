import io

import pytest

from kw2rdf.document import ClassMark, Translation, paper_iri
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers import read, read_inputs, xml
from kw2rdf.readers.source import ReadOptions
from tests.helpers import EXAMPLES

JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) v1.2//EN" "JATS-journalpublishing1.dtd">
<article xml:lang="en"><front>
<journal-meta><journal-title-group><journal-title>Invented Results</journal-title></journal-title-group></journal-meta>
<article-meta><article-id pub-id-type="doi">10.5555/Jats.1</article-id><article-id pub-id-type="pmc">7</article-id>
<title-group><article-title>On <italic>k</italic>-means<xref>*</xref></article-title><subtitle>H<sub>2</sub>O</subtitle>
</title-group><contrib-group>
<contrib contrib-type="author"><name><surname>Ro&szlig;</surname><given-names>J&ouml;rg</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib></contrib-group>
<pub-date><year>2021</year></pub-date><abstract abstract-type="teaser"><p>Read this!</p></abstract>
<abstract><title>Abstract</title><sec><title>Aim</title><p>To cluster.</p></sec>
<sec><title>Result</title><p>Clusters.</p>
</sec></abstract><kwd-group><kwd>k-means</kwd><kwd>Water, heavy</kwd></kwd-group>
<kwd-group xml:lang="de"><kwd>Wasser</kwd></kwd-group><kwd-group kwd-group-type="MeSH"><kwd>Humans</kwd></kwd-group>
</article-meta></front><body>
<sec><title>Background</title><p>Water<fig><caption><p>A lake</p></caption></fig> is wet.</p></sec>
<sec><title>Discussion</title><p>It works.</p><sec><title>Limits</title><p>Ice.</p></sec></sec>
<sec><title>Methods</title><p>Steps:<list><list-item><p>boil</p></list-item><list-item><p>cool</p></list-item></list></p>
</sec></body><back><ack><p>Thanks.</p></ack>
<ref-list><ref><element-citation><article-title>Tulips</article-title></element-citation></ref></ref-list></back>
<sub-article><body><p>A review.</p></body></sub-article></article>"""


def tei(title="Maps", header="", profile="", body=""):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>{title}</title></titleStmt>
    <sourceDesc><biblStruct>{header}</biblStruct></sourceDesc></fileDesc><profileDesc>{profile}</profileDesc></teiHeader>
    <text><body>{body}</body></text></TEI>"""


def read_one(text):
    return next(read(text=text, name="paper.xml"))


def test_the_example_tei():
    (document,) = read(path=EXAMPLES / "papers" / "lexical-chains.tei.xml")
    assert document.authors == ("Lena Fictitious", "Noël Nonesuch")
    assert (document.year, document.venue, document.language) == (2024, "Journal of Invented Results", "en")
    assert document.identifiers["doi"] == "10.5555/kw2rdf.example.2"
    assert "often wrong [1].\n\nLexical cohesion" in document.sections[0].text
    roles = ["introduction", "body", "body", "body", "conclusion", "acknowledgements", "references"]
    assert [section.role for section in document.sections] == roles


@pytest.mark.parametrize(
    "keywords",
    [
        "<term>graph mining, ontologies; SPARQL.</term>",
        "Keywords: graph mining · ontologies · SPARQL",
        "<term>MSC 2020 subject classifications. 60F17</term><term>60K37 graph mining</term><term>ontologies</term>"
        "<term>SPARQL</term>",
    ],
)
def test_tei_keywords(keywords):
    document = read_one(tei(profile=f"<textClass><keywords>{keywords}</keywords></textClass>"))
    assert document.keywords == ("graph mining", "ontologies", "SPARQL")


def test_tei_keeps_running_text_only():
    body = "<div><p><s>One <ref>[1]</ref> tail.</s><s>Two.</s></p><formula>x=1</formula></div><figure>Cells</figure>"
    document = read_one(tei("On <i>k</i>-means for H<sub>2</sub>O", body=body + "<note>A footnote</note>"))
    assert document.title == "On k-means for H2O"
    assert [section.text for section in document.sections] == ["One [1] tail. Two."]


def test_two_tei_files_without_title_or_names_stay_two_papers():
    nameless = "<analytic><author><persName/></author></analytic>"
    documents = [read_one(tei("", nameless, body=f"<div><p>{text}</p></div>")) for text in ("Maps.", "Logs.")]
    assert len({paper_iri(document) for document in documents}) == 2
    assert [(document.title, document.authors) for document in documents] == [("", ())] * 2


def test_bad_tei_files_are_named_and_the_rest_are_read(tmp_path):
    for name, text in {"a": tei(), "b": tei("R & D"), "c": tei(), "d": "", "e": tei("")}.items():
        (tmp_path / f"{name}.tei.xml").write_text(text)
    results = list(read_inputs([tmp_path], ReadOptions()))
    assert [isinstance(result, Failure) for result in results] == [False, True, False, True, True]
    assert "b.tei.xml is not well-formed XML" in results[1].message
    assert "line 1" in results[1].message
    assert "GROBID extracted nothing" in results[4].message


def test_jats():
    document = read_one(JATS)
    assert (document.title, document.authors) == ("On k-means: H2O", ("Jörg Roß",))
    assert document.abstract == "Aim: To cluster. Result: Clusters."
    assert document.keywords == ("k-means", "Water, heavy")
    assert (document.year, document.venue, document.language) == (2021, "Invented Results", "en")
    assert (document.identifiers["doi"], document.identifiers["pmcid"]) == ("10.5555/jats.1", "PMC7")
    assert [(section.role, section.text) for section in document.sections] == [
        ("introduction", "Water is wet."),
        ("conclusion", "It works."),
        ("conclusion", "Ice."),
        ("body", "Steps: boil cool"),
        ("acknowledgements", "Thanks."),
        ("references", "Tulips"),
    ]


def parsed(data):
    return xml.text_of(xml.parse(data, "a.xml"))


def streamed(data):
    return "".join(xml.text_of(element) for element in xml.iterparse(io.BytesIO(data), "a.xml", ["a"]))


@pytest.mark.parametrize("parse", [parsed, streamed])
class TestEntities:
    @pytest.mark.parametrize("prolog", [b"", b'<?xml version="1.0"?><!DOCTYPE a SYSTEM "absent.dtd">'])
    def test_named_ones_need_no_dtd(self, parse, prolog):
        assert parse(prolog + b"<a>J&ouml;rg Ro&szlig; &LT;&amp;</a>") == "Jörg Roß <&"

    @pytest.mark.parametrize("name", ["private.txt", "private.dtd"])
    def test_outside_ones_are_never_loaded(self, parse, name, tmp_path):
        (tmp_path / name).write_text("a secret")
        with pytest.raises(ReadError) as raised:
            parse(f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / name).as_uri()}">]><a>&x;</a>'.encode())
        assert "a secret" not in str(raised.value)

    def test_they_cannot_multiply(self, parse):
        declarations = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
        with pytest.raises(ReadError):
            parse(f'<!DOCTYPE a [<!ENTITY e0 "maps">{declarations}]><a>&e9;</a>'.encode())


def grobid_header(title, terms="", abstract="We rank maps."):
    tei = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>{title}</title></titleStmt>
    <sourceDesc><biblStruct><idno type="DOI">10.5555/maps.1</idno></biblStruct></sourceDesc></fileDesc><profileDesc>
    <textClass><keywords>{terms}</keywords></textClass><abstract><p>{abstract}</p></abstract></profileDesc>
    </teiHeader></TEI>"""
    return next(read(text=tei, name="paper.tei"))


@pytest.mark.parametrize(
    ("title", "abstract", "keeps_doi"),
    [
        ("Erratum to: Ranking maps", "A table was wrong.", False),
        ("Author Correction: Ranking maps", "A table was wrong.", False),
        ("Comment on “Ranking maps”", "We disagree.", False),
        ("Ranking maps", "The online version of the original article can be found at the address below.", False),
        ("Correction of distortions in old maps", "We straighten maps.", True),
        ("Comments on maps in social media", "We count them.", True),
    ],
)
def test_a_notice_does_not_take_the_doi_of_its_paper(title, abstract, keeps_doi):
    assert ("doi" in grobid_header(title, abstract=abstract).identifiers) == keeps_doi


def test_notes_and_class_marks_among_grobids_keywords(caplog):
    terms = "<term>citation analysis</term><term>60K35</term><term>maps Citation: Roe, A. Maps</term><term>12</term>"
    document = grobid_header("Ranking maps", terms)
    assert document.keywords == ("citation analysis", "maps")
    assert [(mark.notation, mark.scheme) for mark in document.class_marks] == [("60K35", "msc")]
    assert "Citation: Roe" in caplog.text


def test_jats_keeps_translations_and_class_marks_apart():
    jats = """<article xml:lang="es"><front><article-meta><title-group><article-title>Los mapas</article-title>
    <trans-title-group xml:lang="en"><trans-title>The maps</trans-title></trans-title-group></title-group>
    <volume>3</volume><fpage>7</fpage><lpage>9</lpage><abstract><p>Ordenamos mapas.</p></abstract>
    <trans-abstract xml:lang="en"><title>Abstract</title><p>We rank maps.</p></trans-abstract>
    <kwd-group xml:lang="en"><kwd>maps</kwd></kwd-group><kwd-group xml:lang="es"><kwd>mapas</kwd></kwd-group>
    <kwd-group kwd-group-type="JEL"><kwd>R12</kwd></kwd-group></article-meta></front></article>"""
    document = next(read(text=jats, name="paper.nxml"))
    assert (document.abstract, document.keywords, document.pages) == ("Ordenamos mapas.", ("mapas",), "7-9")
    assert document.translations == (Translation("en", "The maps", "We rank maps.", ("maps",)),)
    assert document.class_marks == (ClassMark("R12", "jel"),)
