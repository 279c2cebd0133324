import bz2
import gzip
import io
import lzma
import zipfile

import pyoxigraph
import pytest

from kw2rdf.errors import UsageError, VocabularyError
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import EXAMPLES, SHARED, needs_shared

EX = "https://example.org/t/"
CSO = "https://cso.kmi.open.ac.uk/topics/"
PREFIXES = f"""@prefix : <{EX}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix dcterms: <http://purl.org/dc/terms/> .
@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
"""
XML = """<?xml version="1.0" encoding="{encoding}"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
{body}
</rdf:RDF>"""
TURTLE = (EXAMPLES / "thesaurus.ttl").read_bytes()


@pytest.fixture
def load(tmp_path):
    def load(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Vocabulary.load(tmp_path / name, **options)

    return load


def concepts(vocabulary):
    return [thesaurus.concept(number) for thesaurus in vocabulary.thesauri for number in range(len(thesaurus))]


def labels(vocabulary):
    return {concept.iri.removeprefix(EX): concept.label for concept in concepts(vocabulary)}


def zipped(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize("extension", ["nt", "nq", "trig", "jsonld", "rdf"])
def test_every_rdf_syntax_gives_the_same_concepts(load, extension):
    triples = pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE)
    data = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(extension))
    assert concepts(load(f"t.{extension}", data)) == concepts(load("t.ttl", TURTLE))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.ttl.gz", gzip.compress(TURTLE)),
        ("t.ttl.xz", lzma.compress(TURTLE)),
        ("t.ttl.bz2", bz2.compress(TURTLE)),
        ("t.zip", zipped("inner/t.ttl", TURTLE)),
        ("T.OWL", b"\xef\xbb\xbf" + TURTLE.replace(b"\n", b"\r\n")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_packed_and_renamed_files(load, name, data):
    assert concepts(load(name, data)) == concepts(load("plain.ttl", TURTLE))


def test_skos_xl_and_the_value_of_deprecated(load):
    vocabulary = load(
        "t.ttl",
        PREFIXES
        + """:a a skos:Concept; owl:deprecated false; xl:prefLabel :l1; xl:altLabel [xl:literalForm "choppers"@en] .
        :l1 xl:literalForm "helicopters"@en .
        :b a skos:Concept; owl:deprecated true; skos:prefLabel "zeppelins"@en .
        :c a skos:Collection; skos:prefLabel "aircraft by kind"@en .""",
    )
    [concept] = concepts(vocabulary)
    assert (concept.label, concept.alt_labels) == ("helicopters", ("choppers",))


def test_owl_classes(load):
    vocabulary = load(
        "t.owl",
        PREFIXES
        + """:a a owl:Class; rdfs:label "Alignment"; rdfs:subClassOf owl:Thing .
        :b a owl:Class; rdfs:label "Sequence alignment"; obo:hasExactSynonym "Sequence matching";
            rdfs:subClassOf :a, [a owl:Restriction] .
        :p a owl:ObjectProperty; rdfs:label "has input" .""",
    )
    assert labels(vocabulary) == {"a": "Alignment", "b": "Sequence alignment"}
    assert vocabulary.find("sequence matching")[0].broader == (EX + "a",)


def test_obo(load):
    vocabulary = load(
        "t.obo",
        f"""format-version: 1.2\nidspace: T {EX} "terms"\n
[Term]\nid: T:a\nname: cell\nalt_id: T:merged\n
[Term]\nid: GO:1\nname: nerve cell ! a comment\nsynonym: "\\"true\\" neuron" EXACT []\nis_a: T:a {{x="1"}} ! cell\n
[Term]\nid: T:old\nname: neurocyte\nis_obsolete: true\nreplaced_by: GO:1\n
[Typedef]\nid: part_of\nname: part of\n""",
    )
    assert labels(vocabulary) == {"http://purl.obolibrary.org/obo/GO_1": "nerve cell", "a": "cell"}
    [neuron] = vocabulary.find("neurocyte")
    assert (neuron.alt_labels, neuron.broader) == (('"true" neuron',), (EX + "a",))
    assert vocabulary.get(EX + "merged").label == "cell"


def test_both_csv_dialects_of_cso(load):
    classifier = 'ai;klink:primaryLabel;"artificial intelligence"\n"artificial intelligence";klink:broaderGeneric;a/b\n'
    schema, label = "http://cso.kmi.open.ac.uk/schema/cso#", "http://www.w3.org/2000/01/rdf-schema#label"
    official = f""""<{CSO}ai>","<{schema}preferentialEquivalent>","<{CSO}artificial_intelligence>"
"<{CSO}artificial_intelligence>","<{schema}superTopicOf>","<{CSO}a%2Fb>"
"<{CSO}ai>","<{label}>","ai"@en .
"<{CSO}a%2Fb>","<{label}>","a/b"@en .
"<{CSO}artificial_intelligence>","<{label}>","artificial intelligence"@en .
"""
    vocabulary = load("official.csv", official)
    assert concepts(vocabulary) == concepts(load("classifier.csv", classifier))
    assert vocabulary.get(CSO + "ai").label == "artificial intelligence"
    assert [concept.label for concept in vocabulary.ancestors(CSO + "a%2Fb")] == ["artificial intelligence"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.tsv", f"<{EX}a>\tcafés\t12.3\n<{EX}b>\tLibraries, Digital\n"),
        ("t.txt", f"{EX}a\tcafés\r\n\r\n{EX}b\tLibraries, Digital".encode("utf-16")),
        ("t.csv", f'uri,label_fi,label_en,notation\n{EX}a,kahvilat,cafés,12.3\n{EX}b,,"Libraries, Digital",\n'),
        ("t.csv", f"{EX}b;Libraries, Digital\n{EX}a;cafés\n"),
        ("t.csv", f"\ufeffOur subjects;\n;\nLabel_EN;URI\ncafés;{EX}a\n;\nLibraries, Digital;{EX}b\n"),
    ],
)
def test_annif_tables(load, name, content):
    assert labels(load(name, content)) == {"a": "cafés", "b": "Libraries, Digital"}


def test_a_list_of_terms(load):
    vocabulary = load("t.txt", "# ours\nOntologies\nontology\n\n  C++ \nLibraries, Digital\n")
    assert labels(vocabulary) == {
        "urn:kw2rdf:term/c%2B%2B": "C++",
        "urn:kw2rdf:term/libraries-digital": "Libraries, Digital",
        "urn:kw2rdf:term/ontology": "Ontologies",
    }
    spreadsheet = 'Our subjects\n""\nTerm\nMaps, old\n'
    assert labels(load("t.csv", spreadsheet, base=EX)) == {"maps-old": "Maps, old"}


def test_relative_iris_need_a_base(load):
    body = '<skos:Concept rdf:about="1 2"><skos:prefLabel lang="en">Caf&e;s</skos:prefLabel></skos:Concept>'
    data = XML.format(encoding="ISO-8859-1", doctype='<!DOCTYPE rdf:RDF [<!ENTITY e "é">]>', body=body).encode(
        "latin-1"
    )
    with pytest.raises(VocabularyError, match=r"relative IRIs.*`vocabulary_base`"):
        load("t.xml", data)
    with pytest.raises(UsageError, match="absolute IRI"):
        load("t.xml", data, base="file:///home/")
    assert labels(load("t.xml", data, base=EX)) == {"1%202": "Cafés"}


def test_an_external_entity_is_not_read(load, tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    body = f'<skos:Concept rdf:about="{EX}a"><skos:prefLabel>&e;</skos:prefLabel></skos:Concept>'
    with pytest.raises(VocabularyError, match="not valid RDF/XML"):
        load("t.rdf", XML.format(encoding="UTF-8", doctype=doctype, body=body))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.ttl", "", "has no concepts"),
        ("t.txt", "\n", "has no concepts"),
        ("t.ttl", PREFIXES + ':paper dcterms:title "A paper" .', "has no concepts"),
        ("t.ttl", PREFIXES + ":a a skos:Concept\n:b a skos:Concept .", "line 6"),
        ("t.rdf", XML.format(encoding="UTF-8", doctype="", body="<skos:Concept>"), "not valid RDF/XML.*line 4"),
        ("t.rdf", XML.format(encoding="UTF-8", doctype="", body="<skos:Concept>text</skos:Concept>"), "line 3"),
        ("t.xml", "<html><body/></html>", "root element is <html>"),
        ("t.obo", "[Term]\nid: T:1\nno tag here\n", "line 3"),
        ("t.tsv", f"<{EX}a>\tmaps\n<{EX}b>\n", "line 2 lacks a label"),
        ("t.csv", f'uri,label_en\n{EX}a,"maps\n{EX}b,globes\n', "line 2 never close"),
        ("t.csv", "uri,label_en\nht tp://example.org/a,maps\n", "line 2 .* not an IRI"),
        ("t.csv", "id,name\n1,maps\n", "line 1 .* uri,label_en"),
        ("t.txt", "cafés".encode("latin-1"), "not UTF-8"),
        ("t.ttl.gz", gzip.compress(TURTLE)[:200], "cut short"),
        ("t.zip", b"PK", "cut short"),
        ("t.xlsx", b"PK", "not a kind of vocabulary"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(load, name, content, message):
    with pytest.raises(VocabularyError, match=f"{name}.*{message}"):
        load(name, content)


@pytest.mark.parametrize("scheme", ["", ":s a skos:ConceptScheme ."])
def test_the_scheme_outlasts_edits_and_moves(load, scheme):
    first = load("one.ttl", PREFIXES + scheme + ':a a skos:Concept; skos:prefLabel "maps" .')
    edited = """:b a skos:Concept; skos:prefLabel "globes" . :c a skos:Concept; skos:prefLabel "atlases" .
        <https://example.com/x> a skos:Concept; skos:prefLabel "charts" ."""
    assert load("two.ttl", PREFIXES + scheme + edited).schemes == first.schemes == (EX + "s" if scheme else EX,)


@needs_shared
@pytest.mark.parametrize(
    ("name", "size", "label"),
    [
        ("acm-ccs-2012-current.rdf", 2113, "Machine learning"),
        ("acm-ccs-2012-first.rdf", 2299, "Machine learning"),
        ("acm-ccs-2012.nt", 2113, "Machine learning"),
        ("agrovoc-en.rdf", 28174, "Abaca"),
        ("cso-2019.csv", 11176, "deep learning"),
        ("cso-2019.nt", 11176, "deep learning"),
        ("edam-1.2.obo", 2254, "Sequence alignment"),
        ("edam-1.25.owl", 2358, "Sequence alignment"),
        ("euroscivoc-1.4.ttl", 1016, "solar physics"),
        ("physh.ttl", 3847, "Sputtering"),
        ("stw-9.06.ttl", 6243, "Traffic law"),
        ("uat.rdf", 2275, "Proper motions"),
        ("unesco-thesaurus.ttl", 4420, "School meals"),
    ],
)
def test_real_vocabularies(name, size, label):
    vocabulary = Vocabulary.load(SHARED / "vocabularies" / f"{name}.xz", base=EX)
    assert len(vocabulary) == size
    assert vocabulary.find(label.upper())[0].label == label
    for iri in (*vocabulary.schemes, *vocabulary.thesauri[0].iris):
        assert pyoxigraph.NamedNode(iri).value.startswith("http")
