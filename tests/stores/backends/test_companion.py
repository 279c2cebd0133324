import pytest

from kw2rdf.stores.backends.server.companion import companion_folder


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("http://localhost:7878/query", "HTTP://127.0.0.1:7878/query/", True),
        ("http://localhost:7878/query", "http://[::1]:7878/query", True),
        ("https://example.org/sparql", "https://ada@Example.ORG:443/sparql", True),
        ("https://example.org/sparql", "https://example.org:80/sparql", False),
        ("https://example.org/books/query", "https://example.org/Books/query", False),
    ],
)
def test_a_server_has_one_folder_however_its_address_is_written(one, other, is_same):
    assert (companion_folder(one) == companion_folder(other)) == is_same
