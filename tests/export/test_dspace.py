import csv

import pytest

from kw2rdf.stores import open_store
from tests.export.helpers import ITEMS, annotate, block, decide, rows
from tests.helpers import invoke

COLUMN = "dc.subject.other[en]"
ORIGINAL = rows(ITEMS.read_text())
SENSORS, STORES, THESES = (row["id"] for row in ORIGINAL)


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    return annotate(ITEMS, tmp_path_factory.mktemp("dspace") / "store")


def save(path, items):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for item in items for name in item)))
        writer.writeheader()
        writer.writerows(items)
    return path


def export(store, *options, **expected):
    return invoke("export", store, "--format", "dspace", *options, **expected)


def imported(items, result):
    """What DSpace makes of a file: each of its cells replaces the item's, trimmed."""
    changes = {row["id"]: {name: cell.strip() for name, cell in row.items()} for row in rows(result.stdout)}
    return [item | changes.get(item["id"], {}) for item in items]


def values(items, uuid):
    return next(item[COLUMN] for item in items if item["id"] == uuid).split("||")


def test_the_store_knows_the_present_values_that_it_read(store):
    items = imported(ORIGINAL, export(store))
    assert values(items, SENSORS)[0] == "Library buildings" and "Decision trees" in values(items, SENSORS)
    assert values(items, THESES)[:2] == ["Theses", "Metadata"] and values(items, THESES).count("Metadata") == 1
    assert "humidity" not in values(items, SENSORS)  # dc.subject has it


def test_present_values_go_back_untouched(store, tmp_path):
    present = "-omics||=x|| 'quoted\", spaced ||Bees::sh1::600||" + "long " * 30_000
    items = [ORIGINAL[0] | {COLUMN: present, "dc.subject.other[de]": "Bienen"}, *ORIGINAL[1:]]
    result = export(store, "--dspace-items", save(tmp_path / "items.csv", items))
    assert {row["id"]: row[COLUMN] for row in rows(result.stdout)}[SENSORS].startswith(present + "||")
    assert "[de]" not in result.stdout


def test_an_item_that_is_not_listed_is_named_and_gets_no_row(store, tmp_path):
    result = export(store, "--dspace-items", save(tmp_path / "items.csv", ORIGINAL[1:]))
    assert {row["id"] for row in rows(result.stdout)} == {STORES, THESES}
    assert "Sensor networks in library stacks" in result.stderr


def test_a_uuid_alone_is_not_enough_and_a_shared_doi_finds_no_item(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        f'{{"iri": "https://example.org/items/{SENSORS}", "title": "Decision trees"}}\n'
        '{"title": "Neural networks", "identifiers": {"doi": "10.5555/twice"}}\n'
        '{"title": "Linked data", "keywords": ["=1+1", "a||b::c"], "identifiers": {"doi": "10.5555/once"}}\n'
    )
    store = annotate(tmp_path / "a.jsonl", tmp_path / "store")
    assert "--dspace-items" in export(store, "-o", tmp_path / "out.csv", status=1).stderr
    assert not (tmp_path / "out.csv").exists()
    dois = {SENSORS[:-1] + "9": "doi:10.5555/TWICE", STORES: "10.5555/twice", THESES: "https://doi.org/10.5555/once"}
    listed = [{"id": uuid, "collection": "99999/1", "dc.identifier.doi": doi} for uuid, doi in dois.items()]
    items = save(tmp_path / "items.csv", listed)
    [row] = rows(export(store, "--dspace-items", items).stdout)
    assert row["id"] == THESES and row[COLUMN].startswith(" =1+1||a b c")


@pytest.mark.parametrize("is_recorded", [True, False])
def test_our_rejected_subject_leaves(store, tmp_path, is_recorded):
    items = imported(ORIGINAL, export(store))
    if not is_recorded:  # as after an export by an earlier release
        next(store.rglob("exports.sqlite")).unlink()
    decide(store, "rejected", "decision-trees")
    after = imported(items, export(store, "--dspace-items", save(tmp_path / "items.csv", items)))
    assert values(after, SENSORS) == [value for value in values(items, SENSORS) if value != "Decision trees"]
    assert "Decision trees" not in values(imported(items, export(store)), SENSORS)


def test_a_cataloguers_value_stays_although_ours_is_rejected(store, tmp_path):
    items = [ORIGINAL[0] | {COLUMN: "Decision trees"}, *ORIGINAL[1:]]
    items = imported(items, export(store, "--dspace-items", save(tmp_path / "items.csv", items)))
    decide(store, "rejected", "decision-trees")
    after = imported(items, export(store, "--dspace-items", save(tmp_path / "items.csv", items)))
    assert after == items and "Decision trees" in values(after, SENSORS)


def test_files_are_split_and_outdated_parts_go(store, tmp_path):
    assert "out.part3.csv" in export(store, "--dspace-rows", 1, "-o", tmp_path / "out.csv").stderr
    assert sorted(row["id"] for path in tmp_path.glob("out*") for row in rows(path.read_text())) == [
        SENSORS,
        STORES,
        THESES,
    ]
    export(store, "--dspace-rows", 2, "-o", tmp_path / "out.csv")
    assert sorted(path.name for path in tmp_path.glob("out*")) == ["out.csv", "out.part2.csv"]
    (tmp_path / "out.part2.csv").write_text("my notes")
    assert "some other file" in export(store, "--dspace-rows", 2, "-o", tmp_path / "out.csv", status=2).stderr
    export(store, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.part2.csv").read_text() == "my notes"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"id,dc.title,{COLUMN}\n{SENSORS},Cut", "line 2: it has 2 cells for 3"),
        (f'id,dc.title,{COLUMN}\n{SENSORS},T,"Bees||Wa', "line 2: a quote"),
        (f"id,{COLUMN}\n26,Bees", "no item with a UUID"),
        ("title,year\nT,2020", "no header with id"),
    ],
)
def test_a_doubtful_list_of_items_stops_the_export(store, tmp_path, text, cause):
    (tmp_path / "items.csv").write_text(text)
    assert cause in export(store, "--dspace-items", tmp_path / "items.csv", status=1).stderr


@pytest.mark.parametrize("name", ["out.csv", "out.mrc", "out.ttl"])
def test_an_empty_export_replaces_no_file(store, tmp_path, name):
    (tmp_path / name).write_text("good")
    assert "--force" in invoke("export", store, "--accepted-only", "-o", tmp_path / name, status=1).stderr
    assert (tmp_path / name).read_text() == "good"
    invoke("export", store, "--accepted-only", "-o", tmp_path / name, "--force")
    assert (tmp_path / name).read_text() != "good"


def test_no_input_is_written_over(store, tmp_path):
    items = save(tmp_path / "items.csv", ORIGINAL)
    (tmp_path / "link.csv").symlink_to(items)
    export(store, "--dspace-items", items, "-o", tmp_path / "link.csv", "--force", status=2)
    assert rows(items.read_text()) == ORIGINAL
    export(store, "-o", store / "CURRENT", status=2)


def harvest(path, item):
    """The item as DSpace's oai_dc gives it, with all subject fields in one."""
    subjects = filter(None, f"{item['dc.subject[en]']}||{item[COLUMN]}".split("||"))
    fields = [("title", item["dc.title[en]"]), ("description", item["dc.description.abstract[en]"])]
    fields += [("identifier", item["dc.identifier.uri"]), *(("subject", subject) for subject in subjects)]
    path.write_text(
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<ListRecords><record><header><identifier>oai:example.org:99999/11</identifier></header><metadata>"
        '<dc xmlns="http://www.openarchives.org/OAI/2.0/oai_dc/">'
        + "".join(f"<dc:{name}>{value}</dc:{name}>" for name, value in fields)
        + "</dc></metadata></record></ListRecords></OAI-PMH>"
    )
    return path


def kept(store):
    with open_store(store, mode="read") as opened:
        return opened.kept(opened.find_paper(SENSORS))


@pytest.mark.parametrize("is_recorded", [True, False])
def test_our_subjects_are_still_a_machines_when_they_come_back(store, tmp_path, is_recorded):
    before = kept(store)
    items = imported(ORIGINAL, export(store))
    if not is_recorded:
        next(store.rglob("exports.sqlite")).unlink()
    for path in (save(tmp_path / "items.csv", items), harvest(tmp_path / "harvest.xml", items[0])):
        after = kept(annotate(path, store))
        assert "Decision trees" in [heading.label for heading in after.document.machine_subjects]
        assert set(after.document.keywords) <= {"humidity", "mould", "Library buildings"}
        assert {subject.iri for subject in after.concepts} == {subject.iri for subject in before.concepts}
    decide(store, "rejected", "decision-trees")
    assert "Decision trees" not in values(imported(items, export(store)), SENSORS)


def test_values_that_a_harvest_shows_to_be_outdated_are_not_written_back(store, tmp_path):
    annotate(harvest(tmp_path / "harvest.xml", ORIGINAL[0] | {COLUMN: "Library buildings||Damp"}), store)
    assert {row["id"] for row in rows(export(store).stdout)} == {STORES, THESES}


def test_a_blocked_concept_leaves_too(store, tmp_path):
    items = imported(ORIGINAL, export(store))
    block(store, "decision-trees")
    result = export(store, "--dspace-items", save(tmp_path / "items.csv", items))
    assert "Decision trees" in set(values(items, SENSORS)) - set(values(imported(items, result), SENSORS))


def test_a_file_of_identifiers_alone_does_not_tell_the_present_values(store, tmp_path):
    few = save(tmp_path / "few.csv", [{name: item[name] for name in ("id", "dc.identifier.uri")} for item in ORIGINAL])
    result = export(store, "--dspace-items", few, "-o", tmp_path / "out.csv", status=1)
    assert "no column of dc.subject.other" in result.stderr and not (tmp_path / "out.csv").exists()


def test_a_trimmed_file_cancels_no_value_that_the_store_has_read(store, tmp_path):
    trimmed = save(tmp_path / "few.csv", [{k: v for k, v in item.items() if "subject" not in k} for item in ORIGINAL])
    assert values(imported(ORIGINAL, export(store, "--dspace-items", trimmed)), SENSORS)[0] == "Library buildings"
    assert values(imported(ORIGINAL, export(annotate(trimmed, store))), SENSORS)[0] == "Library buildings"
    emptied = [item | {COLUMN: ""} for item in ORIGINAL]
    assert "Library buildings" not in export(store, "--dspace-items", save(tmp_path / "all.csv", emptied)).stdout
