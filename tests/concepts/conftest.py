import pytest

from kw2rdf.vocabulary import Vocabulary

EX = "https://example.org/thesaurus/"


@pytest.fixture
def skos(tmp_path):
    def load(body):
        (tmp_path / "t.ttl").write_text(
            f"@prefix : <{EX}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .{body}", encoding="utf-8"
        )
        return Vocabulary.load(tmp_path / "t.ttl")

    return load


@pytest.fixture
def terms(skos):
    def load(*labels, tag=""):
        return skos("".join(f':{n} skos:prefLabel "{label}"{tag and "@" + tag} .' for n, label in enumerate(labels)))

    return load
