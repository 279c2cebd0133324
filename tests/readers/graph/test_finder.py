import pytest

from kw2rdf.document import ClassMark
from kw2rdf.errors import ReadError, UsageError
from kw2rdf.readers import read
from kw2rdf.readers.graph import find_records, select_records
from kw2rdf.stores import memory_store
from tests.helpers import SHARED, invoke, needs_shared

PREFIXES = """
@prefix : <https://example.org/> . @prefix bf: <http://id.loc.gov/ontologies/bibframe/> .
@prefix bibo: <http://purl.org/ontology/bibo/> . @prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix dc: <http://purl.org/dc/elements/1.1/> . @prefix dcterms: <http://purl.org/dc/terms/> .
@prefix fabio: <http://purl.org/spar/fabio/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix prism: <http://prismstandard.org/namespaces/basic/2.0/> . @prefix kw: <https://w3id.org/kw2rdf#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <http://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix oa: <http://www.w3.org/ns/oa#> .
"""
LONG = " ".join(["word"] * 30)


@pytest.fixture
def graph(tmp_path):
    def load(turtle):
        (tmp_path / "graph.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
        return memory_store(tmp_path / "graph.ttl")

    return load


def texts(documents):
    return [(document.title, document.abstract, document.keywords) for document in documents]


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        (':p dcterms:title "T"; dcterms:abstract "A"; dc:subject "b; c", "a" .', ("T", "A", ("a", "b", "c"))),
        (f':p dc:title "T"; dc:description "{LONG}"; dcterms:subject :c . :c rdfs:label "x" .', ("T", LONG, ())),
        (':p dc:title "T"; dc:description "Has an index."; dc:subject "Rice, Wild" .', ("T", "", ("Rice, Wild",))),
        (':p a bibo:Article; dcterms:title "T"; bibo:abstract "A" .', ("T", "A", ())),
        (':p a fabio:Article; dcterms:title "T"; fabio:hasSubtitle "S"; prism:keyword "k" .', ("T: S", "", ("k",))),
        (':p a schema:ScholarlyArticle; schema:name "T"; schema:keywords "a, b" .', ("T", "", ("a", "b"))),
        (':p a dblp:Publication; dblp:title "T"; rdfs:label "Author: T (2020)" .', ("T", "", ())),
        (':p rdfs:label "T"; dcterms:abstract "A" .', ("T", "A", ())),
        (
            """:p a bf:Work; bf:title [bf:mainTitle "T"; bf:subtitle "S"]; bf:summary [rdfs:label "A"]; bf:subject :s .
            :s rdfs:label "Rice--Diseases" . :i bf:instanceOf :p; bf:title [bf:mainTitle "T"] .""",
            ("T: S", "A", ("Diseases", "Rice")),
        ),
        (
            ':p dc:title "D"@de, "T"@en-GB; dcterms:abstract "Z"@de, "A"@en; dc:subject "Gift"@de, "k"@en, "u" .',
            ("T", "A", ("k", "u")),
        ),
        (':p dc:title "D"@de; dcterms:abstract "A"@en .', ("", "A", ())),
        (':p a bibo:Article; dc:title "T"; dc:description "a b c d e", "b c d e f g" .', ("T", "b c d e f g", ())),
        (':p dc:title "T"; dc:subject "x, y, z", "Bach, J, 1685" .', ("T", "", ("x", "y", "z", "Bach, J, 1685"))),
        (
            """:p a bf:Work; bf:title [a bf:VariantTitle; bf:mainTitle "A"], [bf:mainTitle "T"]; bf:hasInstance :i .
            :i a bf:Instance; bf:title [bf:mainTitle "T"] .""",
            ("T", "", ()),
        ),
        (':p dc:title "<i>T</i>"; dcterms:abstract "<jats:p>A &amp; x < y</jats:p>" .', ("T", "A & x < y", ())),
        (':p a <http://omeka.org/s/vocabs/o#Item>; dc:title "T" . :c a bf:Item; dc:title "Copy" .', ("T", "", ())),
        (':p dc:title "T"; dcterms:isPartOf :j . :j dc:title "An untyped journal" .', ("T", "", ())),
    ],
)  # fmt: skip
def test_the_usual_schemas_are_understood(graph, turtle, expected):
    (document,) = find_records(graph(turtle))
    assert document.iri == "https://example.org/p"
    assert texts([document]) == [expected]


def test_people_journals_and_concepts_are_passed_over(graph):
    store = graph("""
        :a a foaf:Person; rdfs:label "Ada"; dcterms:abstract "A biography." . :b a schema:Person; schema:name "Ben" .
        :j a bibo:Journal; dcterms:title "J" . :c a skos:Concept; dc:title "C" . :x rdfs:label "no abstract" .
        :y schema:name "no type" .""")
    assert list(find_records(store)) == []


def test_a_record_in_another_language_says_so(graph):
    store = graph("""
        :p dc:title "Gift"@de; dc:subject "Chemie"@de .
        :q dc:title "Gift"; dcterms:language <http://id.loc.gov/vocabulary/iso639-2/deu> .""")
    assert [(d.language, d.keywords) for d in find_records(store)] == [("de", ("Chemie",)), ("de", ())]


def test_papers_without_iris_are_reported(graph, caplog):
    assert list(find_records(graph('[] dc:title "T"; dcterms:abstract "A" .'))) == []
    assert "blank nodes" in caplog.text


def test_a_paper_with_a_relative_iri_needs_a_base(graph):
    assert len(list(find_records(graph(':p dc:title "T"; rdfs:seeAlso <#note> . <#note> rdfs:label "n" .')))) == 1
    with pytest.raises(ReadError, match="`base`"):
        list(find_records(graph('<p> dc:title "T" .')))


def test_our_output_in_the_librarys_graph_is_not_the_authors(graph):
    store = graph("""
        :p dc:title "T"; dc:subject "own"@en, "ours"@en, "added"@en; kw:added "added"@en .
        :scheme kw:appliedToTitleOf :p, :q .
        :a oa:hasTarget :p; kw:keyword "ours"@en; kw:origin kw:Extracted .
        :b oa:hasTarget :p; kw:keyword "own"@en; kw:origin kw:Author .
        :q dc:title "T"; dc:subject "own", "ours"@en .""")
    query = "SELECT ?paper ?title ?keyword { ?paper dc:title ?title; dc:subject ?k BIND (STR(?k) AS ?keyword) }"
    for documents in (find_records(store), select_records(store, query)):
        assert [document.keywords for document in documents] == [("own",), ("own",)]


@pytest.mark.parametrize("name", ["https://example.org/p[1]", "https://example.org:port/p"])
def test_an_invalid_iri_is_reported_and_never_mended_into_another(graph, caplog, name):
    store = graph(f'<{name}> dc:title "T" .')
    assert [*find_records(store), *select_records(store, "SELECT * { ?paper dc:title ?title }")] == []
    assert caplog.text.count("not a valid IRI") == 2


def test_links_to_pdfs_are_found_and_other_links_are_not(graph):
    store = graph("""
        :p dc:title "T"; schema:encoding [schema:contentUrl :file; schema:encodingFormat "application/pdf"] .
        :q dc:title "T"; fabio:hasURL "https://example.org/q.PDF?download=1" .
        :r dc:title "T"; bibo:cites :other.pdf; schema:url :page .""")
    links = [document.identifiers.get("pdf") for document in find_records(store, links=True)]
    assert links == ["https://example.org/file", "https://example.org/q.PDF?download=1", None]


@pytest.mark.parametrize("page", [4, 5, 7, 1000])
def test_select_gives_whole_papers_whatever_the_page_size(graph, page):
    store = graph("".join(f':p{n} :name "T{n}"; :tag "a", "b", "c" .' for n in range(9)))
    store.page_rows = page
    query = "PREFIX : <https://example.org/> SELECT ?s ?title ?keyword { ?s :name ?title; :tag ?keyword } # all"
    assert texts(select_records(store, query)) == [(f"T{n}", "", ("a", "b", "c")) for n in range(9)]


@pytest.mark.parametrize("query", ["ASK {}", "SELECT ?paper { ?paper ?p ?o }", "SELECT ?title { ?s ?p ?title }"])
def test_a_select_of_the_wrong_shape_is_explained(graph, query):
    with pytest.raises(UsageError, match="`select`"):
        list(select_records(graph(""), query))


def test_a_select_may_name_its_graphs(tmp_path):
    (tmp_path / "g.trig").write_text(PREFIXES + ':g { :p dc:title "T" } :h { :q dc:title "U" }')
    query = "SELECT ?paper ?title FROM <https://example.org/g> WHERE { ?paper dc:title ?title }"
    assert texts(select_records(memory_store(tmp_path / "g.trig"), query)) == [("T", "", ())]


def test_json_ld_may_name_the_context_of_schema_org_and_no_other(tmp_path):
    record = '{"@context": "%s", "@id": "urn:x:p", "@type": "ScholarlyArticle", "name": "T"}'
    (path := tmp_path / "g.jsonld").write_text(record % "https://schema.org")
    assert texts(find_records(memory_store(path))) == [("T", "", ())]
    path.write_text(record % "https://example.org/context")
    with pytest.raises(ReadError, match="never fetched"):
        memory_store(path)


@needs_shared
@pytest.mark.parametrize(("name", "papers"), [("gutenberg-book.rdf", 1), ("lobid-catalogue.nt", 68), ("zotero.rdf", 4)])
def test_real_graphs(name, papers):
    assert len(list(find_records(memory_store(SHARED / "samples/rdf" / name)))) == papers


def test_a_subject_of_a_classification_is_a_class_mark(tmp_path):
    path = tmp_path / "book.ttl"
    path.write_text(
        """@prefix dcterms: <http://purl.org/dc/terms/> . @prefix dcam: <http://purl.org/dc/dcam/> .
        @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
        <https://example.org/book> dcterms:title "Maps of the moon" ; dcterms:subject
            [ rdf:value "QB" ; dcam:memberOf dcterms:LCC ], [ rdf:value "Moon" ; dcam:memberOf dcterms:LCSH ] ."""
    )
    [book] = read(path=path)
    assert (book.class_marks, [heading.label for heading in book.headings]) == ((ClassMark("QB", "lcc"),), ["Moon"])
    assert "QB" not in invoke("enrich", path, "--vocab", "none", "--format", "table").stdout
