import pyoxigraph
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kw2rdf.rdf.terms import iri


@settings(max_examples=400)
@given(st.sampled_from(["http://", "urn:", "x:/"]), st.text("a1.:@[]/?#%< é", max_size=12))
@example("http://", "[rg>/2")
@example("http://", "example.org:port/1")
def test_a_strict_parser_accepts_whatever_is_written(start, rest):
    written = iri(start + rest)
    assert str(pyoxigraph.NamedNode(written[1:-1])) == written == iri(written[1:-1])


@pytest.mark.parametrize(
    "text", ["http://user@example.org:8080/a?b#c", "http://[::1]:7878/x", "https://bücher.example"]
)
def test_a_valid_iri_stays_as_it_is(text):
    assert iri(text) == f"<{text}>"
