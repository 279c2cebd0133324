import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.service.responses import preferred


@given(st.text())
def test_any_accept_header_gives_an_offered_type_or_none(accept):
    assert preferred(accept, "text/html", "text/turtle") in ("text/html", "text/turtle", None)


@pytest.mark.parametrize(
    ("accept", "best"), [("", "a/x"), ("*/*, b/y", "b/y"), ("a/x;q=0, */*", "b/y"), ("b/*;q=0.9, a/x;q=0.2", "b/y")]
)
def test_negotiation(accept, best):
    assert preferred(accept, "a/x", "b/y") == best
