"""The big vocabularies in their own schemas, and headings resolved against them."""

import gzip
import json
from dataclasses import replace

import pytest

from kw2rdf.annotator import Annotator, Settings
from kw2rdf.document import ClassMark, Document, Heading
from kw2rdf.errors import VocabularyError
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.formats import dispatch
from kw2rdf.vocabulary.headings import HeadingResolver
from tests.helpers import SHARED, needs_shared

MESH = "http://id.nlm.nih.gov/mesh/"
LCSH = "http://id.loc.gov/authorities/subjects/"
MESH_RDF = f"""@prefix : <{MESH}> . @prefix v: <{MESH}vocab#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:D000001 a v:TopicalDescriptor ; rdfs:label "Bees"@en ; v:broaderDescriptor :D000002 ; v:preferredConcept :M1 ;
    v:treeNumber :B01.7 .
:D000002 a v:TopicalDescriptor ; rdfs:label "Insects"@en .
:D000003 a v:TopicalDescriptor ; rdfs:label "Wasps"@en ; v:active false .
:M1 a v:Concept ; rdfs:label "Bees"@en ; v:term :T1 . :T1 a v:Term ; v:prefLabel "Honeybees"@en .
:D000001Q1 a v:AllowedDescriptorQualifierPair ; rdfs:label "Bees/genetics"@en ."""
MESH_XML = """<!DOCTYPE DescriptorRecordSet SYSTEM "nlmdescriptorrecordset.dtd"><DescriptorRecordSet LanguageCode="eng">
<DescriptorRecord><DescriptorUI>D000001</DescriptorUI><DescriptorName><String>Bees</String></DescriptorName>
<TreeNumberList><TreeNumber>B01.7</TreeNumber></TreeNumberList>
<ConceptList><Concept><TermList><Term><String>Honeybees</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord>
<DescriptorRecord><DescriptorUI>D000002</DescriptorUI><DescriptorName><String>Insects</String></DescriptorName>
<TreeNumberList><TreeNumber>B01</TreeNumber></TreeNumberList></DescriptorRecord></DescriptorRecordSet>"""
MADS = f"""@prefix : <{LCSH}> . @prefix m: <http://www.loc.gov/mads/rdf/v1#> .
:sh85000001 a m:Authority ; m:authoritativeLabel "Bees"@en ; m:hasVariant [ m:variantLabel "Honeybees"@en ] ;
    m:hasCloseExternalAuthority <http://example.org/abeilles> .
:sh85000002 a m:Authority ; m:authoritativeLabel "Insects"@en ; m:hasNarrowerAuthority :sh85000001 .
<http://example.org/abeilles> a m:Authority ; m:authoritativeLabel "Abeilles"@fr ."""
GND = """@prefix : <https://d-nb.info/gnd/> . @prefix g: <https://d-nb.info/standards/elementset/gnd#> .
:4000001-1 g:gndIdentifier "4000001-1" ; g:preferredNameForTheSubjectHeading "Bees" ;
    g:variantNameForTheSubjectHeading "Honeybees" ; g:broaderTermGeneral :4000002-2 .
:4000002-2 g:preferredNameForTheSubjectHeading "Insects" ."""
AUTHORITIES = r"""=LDR  00000nz  a2200000n  4500
=001  1
=010  \\$ash 85000001
=150  \\$aBees
=450  \\$aHoneybees
=550  \\$wg$aInsects

=LDR  00000nz  a2200000n  4500
=001  2
=010  \\$ash 85000002
=150  \\$aInsects
"""


@pytest.fixture
def load(tmp_path):
    def load(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Vocabulary.load(tmp_path / name)

    return load


@pytest.mark.parametrize(
    ("name", "content", "identifier", "iri"),
    [
        ("mesh.ttl", MESH_RDF, "D000001", MESH + "D000001"),
        ("desc.xml", MESH_XML, "(DNLM)D000001", MESH + "D000001"),
        ("lcsh.ttl", MADS, "sh85000001", LCSH + "sh85000001"),
        ("lcsh.mrk", AUTHORITIES, "(DLC)sh 85000001", LCSH + "sh85000001"),
        ("gnd.ttl", GND, "(DE-588)4000001-1", "https://d-nb.info/gnd/4000001-1"),
    ],
    ids=lambda value: value[:10],
)
def test_each_schema_gives_the_same_concepts(load, name, content, identifier, iri):
    vocabulary = load(name, content)
    [bees] = vocabulary.by_identifier(identifier)
    assert (len(vocabulary), bees.iri, bees.label, bees.alt_labels) == (2, iri, "Bees", ("Honeybees",))
    assert [concept.label for concept in vocabulary.ancestors(iri)] == ["Insects"]


@pytest.mark.parametrize(
    ("name", "content", "notation"),
    [
        ("t.csv", "Subject\nBees\nLibraries, Digital\n", ""),
        ("t.txt", "Subject headings\nBees\nLibraries, Digital\n", ""),
        ("t.csv", "Term;Notation\nBees;638\nLibraries, Digital;025\n", "638"),
        ("t.csv", 'Code,Descriptor (en),Synonyms\n638,Bees,Honeybees\n025,"Libraries, Digital",\n', "638"),
        ("t.csv", "http://e.org/1,Libraries, Digital\nhttp://e.org/2,Bees,638\n", "638"),
        ("t.csv", "uri,label\nhttp://e.org/1,Libraries, Digital\nhttp://e.org/2,Bees\n", ""),
    ],
)
def test_lists_of_terms(load, name, content, notation):
    vocabulary = load(name, content)
    assert sorted(vocabulary.get(iri).label for iri in vocabulary.thesauri[0].iris) == ["Bees", "Libraries, Digital"]
    assert not notation or vocabulary.by_notation(notation)[0].label == "Bees"


def test_a_row_that_has_shifted_is_named(load):
    with pytest.raises(VocabularyError, match="line 3 has more cells"):
        load("t.csv", "Term,Notation\nBees,638\nLibraries, Digital,025\n")


def test_a_file_that_unpacks_without_end_is_refused(load, monkeypatch):
    monkeypatch.setattr(dispatch, "_RATIO_FROM_BYTES", 1_000_000)
    with pytest.raises(VocabularyError, match="unpacks to over"):
        load("t.ttl.gz", gzip.compress(b"# nothing\n" * 500_000))


def test_headings_are_resolved_and_the_others_listed(load, tmp_path, caplog):
    resolver = HeadingResolver(load("mesh.ttl", MESH_RDF))
    ways = [Heading(identifier=MESH + "D000001"), Heading("Apis", "D000001"), Heading("honeybee"), Heading("B01.7")]
    for heading in ways:
        example = resolver.as_example(Document(headings=(heading, Heading("=Ants", scheme="local")), language="de"))
        assert (example.concepts, example.headings) == ((MESH + "D000001",), ())
    example = resolver.as_example(Document(class_marks=(ClassMark("B01.7"),)))
    assert (example.concepts, example.class_marks) == ((MESH + "D000001",), ())
    resolver.report(tmp_path / "unresolved.csv")
    assert "4 of 8" in caplog.text
    assert (tmp_path / "unresolved.csv").read_text().splitlines()[1:] == ["'=Ants,,local,4"]


@needs_shared
@pytest.mark.parametrize(
    ("name", "size", "synonym", "label"),
    [
        ("vocabularies/mesh.nt", 43, "A23187", "Calcimycin"),
        ("vocabularies/mesh-descriptors.xml", 43, "A23187", "Calcimycin"),
        ("vocabularies/gnd.ttl", 6, "Bleistift <Motiv>", "Bleistift <Motiv>"),
        ("vocabularies/lcsh-science.rdf", 2, "Natural science", "Science"),
        ("vocabularies/aat-sparql-results.json", 1, "photoscreenprints", "photoscreenprints"),
        ("marc/authority-nalt.xml", 1, "EC 1.2.4.4", "3-methyl-2-oxobutanoate dehydrogenase (lipoamide)"),
    ],
)
def test_real_files(name, size, synonym, label):
    vocabulary = Vocabulary.load(SHARED / "samples" / "library" / name)
    assert (len(vocabulary), vocabulary.find(synonym)[0].label) == (size, label)


@pytest.mark.parametrize(
    ("number", "iri"),
    [
        ("(OCoLC)fst00829687", "http://id.worldcat.org/fast/829687"),
        ("(DLC)sh 85012345", "http://id.loc.gov/authorities/subjects/sh85012345"),
        ("(DNLM)D001516Q000502", MESH + "D001516"),
        ("https://id.nlm.nih.gov/mesh/2024/D001516", MESH + "D001516"),
    ],
)
def test_an_authoritys_number_finds_its_iri(load, number, iri):
    resolver = HeadingResolver(load("t.tsv", f"<{iri}>\tBees\n<urn:x:1>\tAnts\n<urn:x:2>\tWasps\n"))
    assert resolver.concepts(Document(headings=(Heading("Abeilles", number),))) == (iri,)


def test_a_sparql_answer_is_read_as_triples(load):
    def row(predicate, **value):
        return {"s": {"type": "uri", "value": "urn:x:1"}, "p": {"type": "uri", "value": predicate}, "o": value}

    bindings = [
        row(
            "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
            type="uri",
            value="http://vocab.getty.edu/ontology#Concept",
        ),
        row("http://www.w3.org/2004/02/skos/core#prefLabel", type="literal", value="Etchings", **{"xml:lang": "en"}),
    ]
    answer = {"head": {"vars": ["s", "p", "o"]}, "results": {"bindings": bindings}}
    assert load("aat.json", json.dumps(answer)).find("etching")[0].iri == "urn:x:1"
    with pytest.raises(VocabularyError, match="a subject, a predicate and an object"):
        load("two.json", json.dumps(answer | {"head": {"vars": ["s", "o"]}}))


def test_a_record_is_not_given_what_it_has(load):
    annotator = Annotator(vocabulary=load("mesh.ttl", MESH_RDF), settings=Settings(top=1))
    document = Document(title="Bees", abstract="Bees are insects. Bees make honey.")
    indexed = replace(document, headings=(Heading("Honeybees"),))
    assert [one.concepts[0].label for one in annotator.annotate_batch([document, indexed])] == ["Bees", "Insects"]
