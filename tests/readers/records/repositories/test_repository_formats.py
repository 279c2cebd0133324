"""DSpace's and EPrints' own formats."""

import json
import shutil

import pytest

from kw2rdf.document import ClassMark, Heading
from kw2rdf.readers.records.document_json import to_json
from tests.helpers import EXAMPLES
from tests.readers.helpers import documents, from_inputs

UUID = "0a0a0a0a-1111-4222-8333-444444444444"
# Element, qualifier, language, value and authority
VALUES = [
    ("title", "", "en", "Maps", ""),
    ("contributor", "author", "", "Lee, Ann", "rp01"),
    ("date", "accessioned", "", "2020-01-01", ""),
    ("date", "issued", "", "2004", ""),
    ("description", "provenance", "en", "Submitted by Ann.", ""),
    ("identifier", "uri", "", "http://hdl.handle.net/12/3", ""),
    ("subject", "", "en", "-omics", ""),
    ("subject", "lcsh", "en", "Cartography--History", "http://example.org/1"),
    ("subject", "ddc", "", "912", ""),
    ("subject", "other", "en", "Paper", "kw2rdf"),
]


def as_csv():
    names = (
        f"dc.{element}{'.' * bool(qualifier)}{qualifier}" + (tag and f"[{tag}]")
        for element, qualifier, tag, *_ in VALUES
    )
    cells = (f'"{value}::{authority}::600"' if authority else f'"{value}"' for *_, value, authority in VALUES)
    return f"id,{','.join(names)}\n{UUID.upper()},{','.join(cells)}"


def as_elements(template):
    return "".join(template.format(*value) for value in VALUES)


DIM = as_elements('<field mdschema="dc" element="{0}" qualifier="{1}" lang="{2}" authority="{4}">{3}</field>')
SAF = as_elements('<dcvalue element="{0}" qualifier="{1}" language="{2}" authority="{4}">{3}</dcvalue>')


def as_xoai():
    def nested(names, content):
        return "".join(f'<element name="{name}">' for name in names) + content + "</element>" * len(names)

    fields = '<field name="value">{}</field><field name="authority">{}</field>'
    parts = (
        nested(["dc", element, *filter(None, [qualifier]), tag or "none"], fields.format(*rest))
        for element, qualifier, tag, *rest in VALUES
    )
    return f'<metadata xmlns="http://www.lyncode.com/xoai">{"".join(parts)}</metadata>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv()),
        ("a.xml", f'<dim xmlns="http://www.dspace.org/xmlns/dspace/dim">{DIM}</dim>'),
        ("a.xml", as_xoai()),
        ("a.xml", f"<dublin_core>{SAF}</dublin_core>"),
    ],
    ids=["csv", "dim", "xoai", "saf"],
)
def test_an_item_is_the_same_in_each_of_dspaces_formats(name, content):
    [item] = documents(name, content)
    assert (item.title, item.abstract, item.authors, item.year) == ("Maps", "", ("Lee, Ann",), 2004)
    assert (item.keywords, item.class_marks) == (("-omics",), (ClassMark("912", "ddc"),))
    assert item.headings == (Heading("Cartography", "http://example.org/1", "lcsh", "en"),)
    assert item.machine_subjects == (Heading("Paper", language="en"),)
    assert (item.identifiers["handle"], item.identifiers.get("uuid")) == ("12/3", UUID if name == "a.csv" else None)
    assert item.subject_fields == {
        "dc.subject[en]": ("-omics",),
        "dc.subject.lcsh[en]": ("Cartography--History::http://example.org/1::600",),
        "dc.subject.ddc": ("912",),
        "dc.subject.other[en]": ("Paper::kw2rdf::600",),
    }
    assert documents("a.jsonl", json.dumps(to_json(item))) == [item]


def test_an_empty_subject_column_is_known_to_be_empty():
    assert documents("a.csv", "id,dc.title,dc.subject[]\n1,Maps,")[0].subject_fields == {"dc.subject[]": ()}
    assert documents("a.csv", "ID,DC.TITLE,DC.SUBJECT\n1,Maps,ink")[0].subject_fields == {"DC.SUBJECT": ("ink",)}


def test_an_archives_folder_is_one_item_with_its_paper(tmp_path):
    item = tmp_path / "item_1"
    item.mkdir()
    (item / "dublin_core.xml").write_text('<dublin_core><dcvalue element="title">Maps</dcvalue></dublin_core>')
    (item / "metadata_dcterms.xml").write_text(
        '<dublin_core schema="dcterms"><dcvalue element="issued">2004</dcvalue></dublin_core>'
    )
    (item / "handle").write_text("12/3\n")
    (item / "license.txt").write_text("You may read it.")
    shutil.copy(EXAMPLES / "papers" / "digital-libraries.pdf", item)
    [paper], failures = from_inputs(tmp_path)
    assert (paper.title, paper.year, paper.identifiers, paper.extent) == ("Maps", 2004, {"handle": "12/3"}, "fulltext")
    assert failures == []


def test_eprints(caplog):
    [paper] = documents(
        "a.xml",
        """<eprints xmlns="http://eprints.org/ep2/data/2.0"><eprint id="https://example.org/id/eprint/7">
        <documents><document><language>de</language></document></documents>
        <creators><item><name><family>Lee</family><given>Ann</given></name></item></creators>
        <title><item><name>Maps</name><lang>en</lang></item><item><name>Karten</name><lang>de</lang></item></title>
        <keywords>atlases\nsea charts</keywords><subjects><item>GA</item></subjects><pagerange>3-9</pagerange></eprint>
        <eprint><eprint_status>deletion</eprint_status><title>Gone</title></eprint></eprints>""",
    )
    assert (paper.title, paper.translations[0].title, paper.authors) == ("Maps", "Karten", ("Lee, Ann",))
    assert (paper.keywords, paper.class_marks, paper.pages) == (
        ("atlases", "sea charts"),
        (ClassMark("GA", "lcc"),),
        "3-9",
    )
    assert paper.iri == "https://example.org/id/eprint/7"
    assert "retired" in caplog.text
