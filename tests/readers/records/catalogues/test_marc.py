import gzip
import json

import pymarc
import pytest

from kw2rdf.document import ClassMark, Heading
from kw2rdf.readers import read
from tests.helpers import SHARED, needs_shared
from tests.readers.helpers import attempt, documents, titles

TEXT = r"""=LDR  00000nab a2200000 i 4500
=001  7
=003  XX-Demo
=008  190312s2019\\\\xx\\\\\\\\\\\\000\0\ger\d
=024  7\$a10.5555/Bees$2doi
=082  04$a638/.1
=100  1\$aMüller, J.,$d1950-$eauthor.
=245  14$a<<Die>> Bienen :$bein Überblick = Bees : a survey /$cJ. Müller.
=520  \\$aBienen überwintern im Stock.
=650  \0$aBees$xWintering$zGermany.$0http://id.loc.gov/authorities/subjects/sh1
=650  \7$0(DE-101)9$0(DE-588)4-1$aStock$gImkerei$2gnd
=650  \7$81\p$aHonig$2gnd
=650  \4$82\p$aWachs.
=653  \\$aWinter$aStock
=655  \7$aEssays.$2lcgft
=700  1\$aLee, Ann,$etranslator.
=773  0\$tImkerblatt.$gVol. 12, no. 3 (2019), p. 45-67
=856  42$uhttps://hdl.handle.net/1/series
=883  0\$81\p$aannif
=883  2\$82\p$aby hand
"""
RECORD = next(pymarc.MARCMakerReader(TEXT))
for field in RECORD.fields:
    if field.control_field:
        field.data = field.data.replace("\\", " ")
    else:
        field.indicators = pymarc.Indicators(*(mark.replace("\\", " ") for mark in field.indicators))
BINARY = RECORD.as_marc()
XML = pymarc.record_to_xml(RECORD, namespace=True).decode()
BARE_XML = pymarc.record_to_xml(RECORD).decode()


def test_what_a_record_says():
    [document] = documents("a.mrk", TEXT)
    assert (document.title, document.translations[0].title) == ("Die Bienen: ein Überblick", "Bees: a survey")
    assert (document.authors, document.year, document.language) == (("Müller, J.",), 2019, "de")
    assert (document.venue, document.volume, document.issue, document.pages) == ("Imkerblatt", "12", "3", "45-67")
    assert document.identifiers == {"doi": "10.5555/bees", "marc": "(XX-Demo)7"}
    assert (document.keywords, document.class_marks) == (("Winter", "Stock"), (ClassMark("638.1", "ddc"),))
    assert document.headings == (
        Heading("Bees", "http://id.loc.gov/authorities/subjects/sh1", "lcsh"),
        Heading("Stock (Imkerei)", "(DE-588)4-1", "gnd"),
        Heading("Wachs"),
    )
    assert document.machine_subjects == (Heading("Honig", scheme="gnd"),)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mrc", BINARY),
        ("a.mrc.gz", gzip.compress(b"\r\n" + BINARY + b"\r\n")),
        ("-", BINARY),
        ("unmarked-utf8.mrc", BINARY[:9] + b" " + BINARY[10:]),
        ("wrong-length.mrc", b"00001" + BINARY[5:]),
        ("a.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("mnemonics.mrk", TEXT.replace("ü", "{uml}u").replace("Ü", "{Uuml}")),
        ("a.json", f"[{RECORD.as_json()}]"),
        ("a.jsonl", json.dumps(RECORD.as_dict())),
        ("a.xml", XML),
        ("a.marcxml", XML),
        ("bare.xml", f"<collection>{BARE_XML}</collection>"),
        (
            "sru.xml",
            f"<searchRetrieveResponse><recordData>{BARE_XML}</recordData><diagnostics/></searchRetrieveResponse>",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_syntax_gives_the_same_document(name, content):
    assert documents(name, content) == documents("a.mrk", TEXT)


def test_marc8():
    field = b"10\x1faCaf\xe2e \xb1\xe2od\xe2z &#x20AC;\x1e"
    data = b"00000nam  2200037   4500245%04d00000\x1e%s\x1d" % (len(field), field)
    assert titles(documents("a.mrc", data)) == ["Café łódź €"]


def test_a_bad_record_costs_no_other(caplog):
    holdings = BINARY[:6] + b"x" + BINARY[7:]
    wrong_encoding = BINARY.replace("ü".encode(), b"\xfc\xfc")
    found, failures = attempt("a.mrc", BINARY[:30] + b"\x1d" + holdings + wrong_encoding + BINARY + BINARY[:99])
    assert len(found) == 1 and "holdings records: 1" in caplog.text
    for message, cause in zip(failures, ["record 1 has a damaged", "record 3 is not in the", "cut short"], strict=True):
        assert cause in message


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"),
    {
        "marc/alma-hbz-gnd.xml": 1,
        "marc/dnb-gnd.mrc": 27,
        "marc/finnish-yso.mrc": 12,
        "marc/florida-utf8.mrc": 100,
        "marc/lc-utf8-880.mrc": 30,
        "marc/lc-utf8-880.xml": 30,
        "marc/marc-in-json.json": 2,
        "marc/marcmaker-lc-test.mrk": 8,
        "marc/oai-bibsys.xml": 7,
        "marc/sierra-marc8.mrc": 8,
        "marc/sru-alma.xml": 3,
        "marc/sru-loc.xml": 10,
        "mods/journal-article.xml": 1,
        "mods/loc-book.xml": 1,
        "mods/utk-datasets.xml": 14,
    }.items(),
)
def test_real_files(name, count):
    assert len(list(filter(None, titles(read(path=SHARED / "samples" / "library" / name))))) == count
