"""Looking concepts up in any language and by their codes; keeping a compiled vocabulary; its limits."""

import pytest

from kw2rdf.annotator import Annotator
from kw2rdf.document import Document, Heading
from kw2rdf.errors import VocabularyError
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.headings import HeadingResolver

EX = "https://example.org/t/"
PREFIXES = f"""@prefix : <{EX}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."""
BODY = """
:4000001-1 skos:prefLabel "Schools"@en, "Schule"@de, "École"@fr; skos:altLabel "Lehranstalt"@de, "colegio"@es;
    skos:notation "L 371"; skos:broader :education .
:education skos:prefLabel "Education"@en, "Bildung"@de . :teachers skos:prefLabel "Lehrer"@de .
:old skos:prefLabel "Schools and teachers"@en; owl:deprecated true; dct:isReplacedBy :4000001-1, :teachers .
:gone skos:prefLabel "Slates"@en; owl:deprecated true ."""
SCHOOLS = EX + "4000001-1"


def load(folder, body):
    (folder / "t.ttl").write_text(PREFIXES + body, encoding="utf-8")
    return Vocabulary.load(folder / "t.ttl")


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    return load(tmp_path_factory.mktemp("lookup"), BODY)


def labels(concepts):
    return [concept.label for concept in concepts]


def test_labels_of_any_language_are_found(vocabulary):
    for label, language in [("school", ""), ("SCHULE", ""), ("ecole", ""), ("colegio", ""), ("Schulen", "de")]:
        assert labels(vocabulary.find(label, language)) == ["Schools"]
    assert labels(vocabulary.complete("lehr")) == ["Lehrer", "Schools"]
    assert labels(vocabulary.complete("éc")) == labels(vocabulary.complete("ec")) == ["Schools"]
    assert vocabulary.search("Lehranstallt")[0][0].iri == SCHOOLS


def test_labels_are_shown_in_the_chosen_language_where_there_is_a_preferred_one(vocabulary):
    shown = {tag: vocabulary.in_language(tag).get(SCHOOLS) for tag in ("de-AT", "fr", "es", "en")}
    assert labels(shown.values()) == ["Schule", "École", "Schools", "Schools"]
    assert shown["de-AT"].alt_labels == ("Lehranstalt",)
    assert all(concept.all_labels == shown["en"].all_labels for concept in shown.values())
    assert labels(vocabulary.in_language("de").ancestors(SCHOOLS)) == ["Bildung"]
    assert vocabulary.languages == ["de", "en", "es", "fr"]


def test_notations_and_identifiers(vocabulary):
    assert labels(vocabulary.by_notation("l371")) == ["Schools"]
    for identifier in ("(DE-588)4000001-1", "4000001-1", SCHOOLS.replace("https", "http")):
        assert labels(vocabulary.by_identifier(identifier)) == ["Schools"]
    assert vocabulary.by_notation("371") == vocabulary.by_identifier("(XX)old") == []


def test_a_split_concept_has_all_its_successors_and_a_deleted_one_none(vocabulary):
    assert labels(vocabulary.successors(EX + "old")) == ["Schools", "Lehrer"]
    assert vocabulary.successors(EX + "gone") == []


def test_an_index_is_built_only_for_a_language_that_occurs(tmp_path, monkeypatch):
    monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / "cache"))
    annotator = Annotator(vocabulary=load(tmp_path, BODY))
    annotator.annotate(Document(title="Die Schule und ihre Lehrer"))
    assert len([path for path in tmp_path.rglob("*.index-*") if path.suffix != ".lock"]) == 1


def test_a_saved_vocabulary_is_the_same_without_its_files(vocabulary, tmp_path, monkeypatch):
    both = Vocabulary([*vocabulary.thesauri, *Vocabulary.load("cso").thesauri])
    both.save(tmp_path / "kept.kw2vocab")
    monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / "empty"))
    for copy in (Vocabulary.load(tmp_path / "kept.kw2vocab"), Vocabulary.from_state(both.state())):
        assert (copy.fingerprint, [own.name for own in copy.thesauri]) == (both.fingerprint, ["t", "cso"])
        assert copy.get(EX + "old") == both.get(SCHOOLS)
    (tmp_path / "kept.kw2vocab").write_bytes(b"PK")
    with pytest.raises(VocabularyError, match="damaged"):
        Vocabulary.load(tmp_path / "kept.kw2vocab")


def test_thousands_of_concepts_with_one_label_are_never_guessed_among(tmp_path):
    crowd = "".join(f':c{n} skos:prefLabel "General works"; skos:broader :bees .' for n in range(10_000))
    vocabulary = load(tmp_path, crowd + ':bees skos:prefLabel "Bees" .')
    paper = Document(title="Bees", abstract="General works on bees. The works are general. " * 100)
    assert labels(Annotator(vocabulary=vocabulary).annotate(paper).concepts) == ["Bees"]
    assert len(vocabulary.find("general works")) == 10_000


@pytest.mark.parametrize("levels", [200, 1200])
def test_a_hierarchy_has_a_limit_to_its_depth(tmp_path, levels):
    chain = "".join(f':c{n} skos:prefLabel "level {n}"; skos:broader :c{n + 1} .' for n in range(levels))
    if levels > 200:
        with pytest.raises(VocabularyError, match="limit of 200 levels"):
            load(tmp_path, chain)
    else:
        assert len(load(tmp_path, chain).ancestors(EX + "c0")) == 199


def test_many_iris_are_numbered_as_each_one_is(vocabulary):
    [thesaurus] = vocabulary.thesauri
    iris = [EX + "teachers", EX + "old", "urn:other", SCHOOLS, EX + "f", EX + "gone", ""]
    for some in (iris, iris[:1], iris[2:3], []):
        wanted = [-1 if (number := thesaurus.number(iri)) is None else number for iri in some]
        assert thesaurus.numbers(some).tolist() == wanted


@pytest.mark.parametrize(
    ("label", "wanted"),
    [("Java", None), ("Java (Island)", "island"), ("kernels", None), ("Seeds", "seeds"), ("Banks", "bank")],
)
def test_a_heading_that_fits_two_concepts_equally_is_unresolved(tmp_path, label, wanted):
    body = """:island skos:prefLabel "Java (Island)" . :language skos:prefLabel "Java (Language)" .
    :cores skos:prefLabel "Cores"; skos:altLabel "kernels", "Seeds" .
    :seeds skos:prefLabel "Seeds"; skos:altLabel "kernels" .
    :bank skos:prefLabel "Bank" . :a skos:prefLabel "Bank (River)" ."""
    resolver = HeadingResolver(load(tmp_path, body))
    example = resolver.as_example(Document(headings=(Heading(label),)))
    assert example.concepts == ((EX + wanted,) if wanted else ())
    assert resolver.unresolved.total() == (wanted is None)
