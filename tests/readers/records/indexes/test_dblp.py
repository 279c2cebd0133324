import gzip
import pickle
from collections import Counter
from itertools import chain

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kw2rdf.document import paper_iri
from kw2rdf.readers import ReadOptions, Source, identify, read_source, split_source
from kw2rdf.readers.records.indexes import dblp_rdf
from tests.helpers import EXAMPLES, invoke
from tests.readers.helpers import attempt, documents, parted, titles

DUMP = (EXAMPLES / "dblp.xml").read_bytes()
RECORD = """<article key="journals/x/Ross20"><author>J&ouml;rg Ro&szlig; 0002</author><author>Ann Lee</author>
<title>On <i>k</i>-means for H<sub>2</sub>O.</title><year>2020</year><journal>J. X</journal>
<ee>https://doi.org/10.1000/ABC</ee></article>"""
TURTLE = """@prefix dblp: <https://dblp.org/rdf/schema#> .
<https://dblp.org/rec/journals/x/Ross20> dblp:title "On k-means for H2O." ; dblp:doi <https://doi.org/10.1000/ABC> ;
  dblp:authoredBy <urn:lee>, <urn:ross> ; dblp:yearOfPublication "2020" ; dblp:publishedIn "J. X" ; dblp:hasSignature
  [ dblp:signatureDblpName "Ann Lee" ; dblp:signatureOrdinal 2 ; dblp:signatureCreator <urn:lee> ],
  [ dblp:signatureDblpName "An Editor" ; dblp:signatureOrdinal 1 ; dblp:signatureCreator <urn:editor> ],
  [ dblp:signatureDblpName "Jörg Roß 0002" ; dblp:signatureOrdinal 1 ; dblp:signatureCreator <urn:ross> ] .
"""


@pytest.mark.parametrize(
    "frame",
    ["<dblp>%s</dblp>", '<!DOCTYPE dblp SYSTEM "gone/dblp.dtd"><dblp>%s</dblp>', "<dblpperson><r>%s</r></dblpperson>"],
)
def test_entities_and_markup_need_no_dtd(frame):
    [document] = documents("dblp.xml", frame % RECORD)
    assert (document.title, document.authors) == ("On k-means for H2O", ("Jörg Roß", "Ann Lee"))
    assert (document.year, document.venue, document.identifiers["doi"]) == (2020, "J. X", "10.1000/abc")
    assert paper_iri(document) == "https://dblp.org/rec/journals/x/Ross20"


def test_person_pages_are_counted():
    counts = Counter()
    found, failures = parted(read_source(Source("dblp.xml", data=DUMP), ReadOptions(), counts))
    assert (len(found), failures, counts) == (40, [], {"dblp's person pages": 1})


@pytest.mark.parametrize("name", ["dblp.xml", "dblp.xml.gz", "a.jsonl"])
@settings(max_examples=20)
@given(size=st.integers(1, 3000))
def test_pieces_read_like_the_whole(tmp_path_factory, name, size):
    lines = b"".join(b'{"title": "T%d"}\r\n\n' % number for number in range(50))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes({"dblp.xml": DUMP, "dblp.xml.gz": gzip.compress(DUMP), "a.jsonl": lines}[name])
    options = ReadOptions()
    source = identify(Source(name, path), options)
    pieces = pickle.loads(pickle.dumps(list(split_source(source, options, size * 3 if "dblp" in name else size // 9))))
    assert len(pieces) > 1 or size > 2500
    assert all(bool(piece.data) == name.endswith(".gz") for piece in pieces)
    whole = [(document, document.source) for document in read_source(source, options)]
    in_pieces = chain.from_iterable(read_source(piece.in_memory(), options) for piece in pieces)
    assert [(document, document.source) for document in in_pieces] == whole


def test_a_faulty_record_costs_only_itself():
    found, [message] = attempt("dblp.xml", DUMP.replace(b"Ontology matching", b"R & D"))
    assert len(found) == 39
    assert message.startswith("dblp.xml, record conf/swx/EjemploV18 is not well-formed")


@pytest.mark.parametrize("data", [DUMP[:5000], DUMP.removesuffix(b"</dblp>\n"), gzip.compress(DUMP, 0)[:5000]])
def test_a_dump_that_is_cut_short_says_so(data):
    found, [message] = attempt("dblp.xml", data, kind="dblp")
    assert len(found) > 10
    assert "cut short" in message


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ("--year 2018", 5),
        ("--year 2023-", 13),
        ("--year 2018 --year 2020-2021", 16),
        ("--venue dlx", 7),
        ("--venue conf/dlx --venue jinvent", 14),
        ("--type article --type book --year -2021", 5),
    ],
)
def test_filters(arguments, count):
    result = invoke("read", str(EXAMPLES / "dblp.xml"), *arguments.split())
    assert len(result.stdout.splitlines()) == count
    assert f"--type: {40 - count}" in result.stderr


@pytest.mark.parametrize("extension", ["ttl", "nt", "rdf"])
def test_rdf_gives_what_xml_gives(extension):
    triples = pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE)
    data = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(extension))
    assert documents(f"dblp.{extension}.gz", gzip.compress(data)) == documents("dblp.xml", f"<dblp>{RECORD}</dblp>")


def test_rdf_is_streamed_and_keeps_what_precedes_a_fault(monkeypatch):
    monkeypatch.setattr(dblp_rdf, "_OPEN_RECORDS", 1)
    dump = "".join(TURTLE.replace("Ross20", f"Ross{number}").replace("H2O", f"{number}") for number in range(5))
    found, [message] = attempt("dblp.ttl", dump[:-100])
    assert titles(found) == [f"On k-means for {number}" for number in range(4)]
    assert {document.authors for document in found} == {("Jörg Roß", "Ann Lee")}
    assert "not valid Turtle" in message


def test_other_rdf_is_sent_to_enrich():
    assert "kw2rdf enrich" in attempt("a.ttl", '<urn:a> <urn:b> "c" .')[1][0]
