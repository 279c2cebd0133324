"""A corrected record is the same paper, and different papers are never merged, through every door of a store."""

import json
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from rdflib import DCTERMS, Graph

from kw2rdf.annotator import Settings
from kw2rdf.document import Document
from kw2rdf.errors import UsageError
from kw2rdf.identity import resolver
from kw2rdf.review.desk import Desk
from kw2rdf.service.app import create_app
from kw2rdf.stores import memory_store, open_store, prepare
from tests.helpers import SHARED, invoke, needs_shared
from tests.identity.library import DOORS, Library

TITLE = "Decision trees for digital libraries"
ABSTRACT = "We index theses with decision trees in Portgual."
UUID = "0f2b1c9e-3a44-4d1b-9c77-5e6f7a8b9c0d"
DSPACE = (
    "id,dc.title[en],dc.description.abstract[en],dc.identifier.uri\n"
    f"{UUID},{TITLE},{ABSTRACT},http://hdl.handle.net/4711/8\n"
)
PAPER = f"{TITLE}\n\nJ. Smth\n\nAbstract\n{ABSTRACT}\n\nKeywords: guesswork\n\n1 Introduction\nDecision trees grow.\n"


def oai(*identifiers, status=""):
    fields = f"<dc:title>{TITLE}</dc:title>" + "".join(f"<dc:identifier>{i}</dc:identifier>" for i in identifiers)
    metadata = f'<metadata><dc xmlns:dc="http://purl.org/dc/elements/1.1/">{fields}</dc></metadata>'
    header = f"<header {status}><identifier>oai:library.example:4711/8</identifier></header>"
    record = f"<record>{header}{'' if status else metadata}</record>"
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>{record}</ListRecords></OAI-PMH>'


def ris(*records):
    return "".join("TY  - JOUR\n" + "".join(f"{k}  - {v}\n" for k, v in r.items()) + "ER  - \n\n" for r in records)


def row(**fields):
    return {"title": TITLE, "abstract": ABSTRACT, **fields}


@pytest.fixture(params=DOORS)
def library(request, tmp_path, annotator):
    with memory_store() as store:
        yield Library(store, annotator, tmp_path, request.param)


@pytest.fixture
def batches(tmp_path, annotator):
    with open_store(tmp_path / "store") as store:
        yield Library(store, annotator, tmp_path)


CORRECTIONS = {
    "a DSpace item's abstract": (("may.csv", DSPACE), ("june.csv", DSPACE.replace("Portgual", "Portugal"))),
    "a DSpace item's whole title": (("may.csv", DSPACE), ("june.csv", DSPACE.replace(TITLE, "Indexing theses"))),
    "an OAI record gains a DOI": (("may.xml", oai()), ("june.xml", oai("https://doi.org/10.5555/trees"))),
    "an OAI record's DOI": (("may.xml", oai("doi:10.5555/tree")), ("june.xml", oai("doi:10.5555/trees"))),
    "a citation has the DOI, and DSpace's export the handle": (
        ("may.xml", oai("Roe, A. (2020). J. Ex. https://doi.org/10.5555/trees", "http://hdl.handle.net/4711/8")),
        ("june.csv", DSPACE),
    ),
    "a text gains a line": (("paper.txt", PAPER), ("paper.txt", PAPER + "They bear fruit.\n")),
    "a slip in the title, with a local id": (
        ("may.jsonl", [row(id="7", title="Decision trees for digtial libraries")]),
        ("june.jsonl", [row(id="7", year=2020)]),
    ),
    "the abstract, without any id": (("all.jsonl", [row()]), ("all.jsonl", [row(abstract="Decision trees index.")])),
    "the title, without any id": (("all.jsonl", [row(title=TITLE[:-1])]), ("all.jsonl", [row()])),
    "the abstract, without any id and in another file": (
        ("may.jsonl", [row(authors=["A. Roe"])]),
        ("june.jsonl", [row(authors=["A. Roe"], abstract=ABSTRACT.replace("Portgual", "Portugal"))]),
    ),
    "the venue": tuple((f"{n}.jsonl", [row(id="7", venue=f"Journal of {n}")]) for n in ("Libaries", "Libraries")),
    "a record gains a DOI, without any id": (("may.jsonl", [row()]), ("june.jsonl", [row(doi="10.5555/trees")])),
}


@pytest.mark.parametrize("case", CORRECTIONS)
def test_a_corrected_record_is_the_same_paper_and_its_decisions_hold(library, case):
    first, corrected = CORRECTIONS[case]
    library.add(*first)
    iri, _ = library.only_paper()
    library.reject(iri, "decision trees")
    library.add(*corrected)
    assert list(library.papers()) == [iri]
    assert "decision trees" not in library.papers()[iri]["subject"]


DIFFERENT = {
    "venue": ({"title": "Editorial", "venue": "Bees"}, {"title": "Editorial", "venue": "Books"}),
    "volume": (row(id="1", volume="3"), row(id="1", volume="4")),
    "pages": (row(pages="1-2"), row(pages="7-9")),
    "DOI": (row(id="1", doi="10.5555/a"), row(id="1", doi="10.5555/b")),
    "PMID": (row(identifiers={"pmid": "1"}), row(identifiers={"pmid": "2"})),
    "EID": (row(identifiers={"eid": "2-s2.0-1"}), row(identifiers={"eid": "2-s2.0-2"})),
    "two deposits with one DOI": tuple(row(doi="10.5555/a", identifiers={"handle": f"4711/{n}"}) for n in (1, 2)),
    "a local id": ({"id": "1", "title": TITLE}, {"id": "1", "title": "Protein folding in yeast"}),
    "next year's": (row(id="1", year=2019), row(id="1", year=2020, abstract="The roof leaked, and readers left.")),
    "two chapters with their book's handle": tuple(
        {"title": title, "authors": [author], "identifiers": {"handle": "4711/8"}}
        for title, author in [(TITLE, "A. Roe"), ("Protein folding in yeast", "E. Poe")]
    ),
    "a local id, and no title": ({"id": "1", "title": TITLE}, {"id": "1", "abstract": "Proteins fold."}),
    "DSpace's shared prefix": tuple({"title": t, "identifiers": {"handle": "123456789/1"}} for t in (TITLE, "Yeast")),
    "an opposite": tuple(
        row(title=f"{word} learning of trees", doi="10.5555/a", authors=["A. Roe"])
        for word in ("Supervised", "Unsupervised")
    ),
    "a miscopied DOI": (row(doi="10.5555/a"), {"title": "Protein folding in yeast", "doi": "10.5555/a"}),
    "a symbol": tuple(row(title=f"Programming in {name}", doi="10.5555/a") for name in ("C", "C++")),
}


@pytest.mark.parametrize("case", DIFFERENT)
@pytest.mark.parametrize("runs", [1, 2])
def test_different_papers_are_never_merged(library, caplog, case, runs):
    one, other = DIFFERENT[case]
    files = [("both.jsonl", [one, other])] if runs == 1 else [("one.jsonl", [one]), ("other.jsonl", [other])]
    seen = []
    for _ in range(2):
        for file in files:
            library.add(*file)
        seen.append(library.papers())
    assert len(seen[0]) == 2 and seen[0] == seen[1]
    assert ("two different papers" in caplog.text) == (
        ("doi" in one and one["doi"] == other["doi"]) or "chapters" in case
    )


def test_a_doi_that_is_corrected_in_its_file_stays_with_the_paper(batches, caplog):
    batches.add("all.jsonl", [row(id="7", doi="10.5555/tree")])
    iri, _ = batches.only_paper()
    batches.reject(iri, "decision trees")
    batches.add("all.jsonl", [row(id="7", doi="10.5555/trees")])
    assert "had the DOI 10.5555/tree, and now has 10.5555/trees" in caplog.text
    assert batches.only_paper()[0] == batches.store.find_paper("10.5555/trees") == iri
    assert batches.papers()[iri]["identifier"] == {"7", "10.5555/trees"}
    assert "decision trees" not in batches.papers()[iri]["subject"]
    assert batches.add("all.jsonl", [row(id="7", doi="10.5555/trees")]).unchanged == 1


@pytest.mark.parametrize(
    "later",
    [
        [row(id="7", doi="10.5555/b", year=2021)],
        [row(id="8", doi="10.5555/b")],
        [row(id="7", doi="10.5555/b", abstract="The roof leaked, and readers left.")],
        [row(id="7", doi="10.5555/b"), row(id="8", doi="10.5555/a")],
    ],
)
def test_another_doi_at_the_same_path_is_otherwise_another_paper(batches, later):
    batches.add("all.jsonl", [row(id="7", doi="10.5555/a")])
    batches.add("all.jsonl", later)
    assert set(batches.papers()) == {"https://doi.org/10.5555/a", "https://doi.org/10.5555/b"}


def test_two_editions_that_differ_only_in_their_numbers_stay_two(batches):
    editions = [{"id": number, "title": "Poems"} for number in "56"]
    found = []
    for order in (1, -1):
        batches.add("catalogue.jsonl", editions[::order])
        found.append([batches.store.find_paper(number) for number in "56"])
    assert found[0] == found[1] and len(set(found[0])) == len(batches.papers()) == 2


def test_files_of_one_name_and_title_in_two_folders_are_two_papers(library):
    library.add("2020/report.txt", PAPER)
    library.add("2021/report.txt", PAPER + "This year they grew more.\n")
    assert len(library.papers()) == 2


def test_a_newcomer_with_a_miscopied_doi_does_not_take_over_a_paper_in_its_file(batches):
    batches.add("all.jsonl", [row(doi="10.5555/a")])
    batches.add("all.jsonl", [{"title": "Protein folding in yeast", "doi": "10.5555/a"}, row(doi="10.5555/a")])
    assert batches.papers()["https://doi.org/10.5555/a"]["title"] == {TITLE}


@pytest.mark.parametrize("runs", [1, 2])
def test_two_records_add_up(library, runs):
    records = [row(doi="10.5555/a"), {"title": TITLE, "doi": "10.5555/a", "year": 2019}]
    for some in [records] if runs == 1 else zip(records):
        library.add("rows.jsonl", some)
    iri, fields = library.only_paper()
    assert (fields["issued"], library.store.kept(iri).document.abstract) == ({"2019"}, ABSTRACT)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("runs", [1, 2])
def test_a_record_outranks_its_papers_file_which_supplies_the_text(library, order, runs):
    entry = f"@article{{smith, title={{{TITLE}}}, author={{Smith, Jane}}, keywords={{cataloguing}}, year=2020}}"
    files = [library.file("catalogue.bib", entry), library.file("smith.txt", PAPER)][::order]
    for some in [files] if runs == 1 else zip(files):
        library.run(*some)
    for edit in ("", "They bear fruit."):
        library.run(library.file("smith.txt", PAPER + edit))
        iri, fields = library.only_paper()
        assert len(fields["creator"]) == 1 and "Jane" in fields["creator"].pop()
        kept = library.store.kept(iri)
        assert [keyword.text for keyword in kept.keywords if keyword.source == "author"] == ["cataloguing"]
        assert "cataloguing" in fields["subject"]
        assert kept.document.extent == "fulltext"


@pytest.mark.parametrize(
    ("title", "abstract", "papers"),
    [
        (f"Research Article {TITLE}", "", 1),
        ("University of Porto", ABSTRACT.replace("index", "in- dex"), 1),
        (f"Erratum to: {TITLE}", ABSTRACT, 2),
        ("A paper that cites it", "Proteins fold.", 2),
    ],
)
def test_a_files_misread_title_does_not_part_it_from_its_record(batches, caplog, title, abstract, papers):
    batches.add("rows.jsonl", [row(doi="10.5555/a")])
    batches.run(
        Document(title=title, abstract=abstract, text="Trees.", identifiers={"doi": "10.5555/a", "sha256": "f" * 64})
    )
    assert (len(batches.papers()), bool(caplog.records)) == (papers, papers == 2)
    assert batches.papers()["https://doi.org/10.5555/a"]["title"] == {TITLE}


@pytest.mark.parametrize(
    ("as_it_was_read", "corrected"),
    [
        ({"id": UUID, "identifiers": {"url": "http://hdl.handle.net/4711/8"}}, ("june.csv", DSPACE)),
        ({"identifiers": {"url": "http://hdl.handle.net/4711/8"}}, ("june.xml", oai("http://hdl.handle.net/4711/8"))),
        (
            {"authors": ("Roe", "Ada"), "venue": "Bees"},
            ("june.ris", ris({"TI": TITLE, "AU": "Roe, Ada", "JO": "Bees"})),
        ),
        ({"id": "paper", "identifiers": {"sha256": "f" * 64}}, ("paper.txt", PAPER)),
    ],
)
def test_a_paper_of_release_1_keeps_its_iri(tmp_path, annotator, as_it_was_read, corrected):
    """That release made IRIs from hashes, kept handles only as links, and had no ledger of identifiers."""
    iri = f"urn:kw2rdf:paper/{'0' * 32}"
    document = Document(title=TITLE, abstract="An old abstract. © The authors", **as_it_was_read)
    with open_store(tmp_path / "store") as store:
        store.replace(prepare([replace(annotator.annotate(document), iri=iri)]))
        store.ledger.erase(None)
    with open_store(tmp_path / "store") as store:
        library = Library(store, annotator, tmp_path)
        library.add(*corrected)
        assert list(library.papers()) == [iri]


def test_papers_that_were_added_up_are_unchanged_in_the_next_run(batches):
    records = [row(doi="10.5555/a"), {"title": TITLE, "doi": "10.5555/a", "year": 2019}, row(id="smith", title="A b c")]
    files = [batches.file("rows.jsonl", records), batches.file("smith.txt", PAPER.replace(TITLE, "A b c"))]
    assert batches.run(*files).annotated == 2
    assert [batches.run(*some).annotated for some in (files, files[:1], files[1:])] == [0, 0, 0]


def test_a_file_that_is_moved_and_later_edited_stays_one_paper(batches):
    batches.add("inbox/paper.txt", PAPER)
    assert batches.add("shelf/paper.txt", PAPER).unchanged == 1
    batches.add("shelf/paper.txt", PAPER + "They bear fruit.\n")
    assert len(batches.papers()) == 1


def test_a_persons_correction_stays_the_same_paper_and_outlasts_a_rerun(batches):
    records = batches.file("rows.jsonl", [row(title=f"{TITLE}, part I", doi="10.5555/a", authors=["A. Roe"])])
    batches.run(records)
    iri, _ = batches.only_paper()
    Desk(batches.store, batches.annotator).correct("10.5555/a", title=f"{TITLE}, part II", authors=("B. Doe",))
    assert batches.run(records).unchanged == 1
    assert batches.only_paper()[1]["title"] == {f"{TITLE}, part II"} and batches.only_paper()[0] == iri


def test_the_service_knows_a_paper_again(batches):
    def send(**request):
        return client.post("/papers", **request).json()["iri"]

    batches.add("may.csv", DSPACE)
    iri, _ = batches.only_paper()
    batches.reject(iri, "decision trees")
    with TestClient(create_app(batches.annotator, batches.store), "http://localhost") as client:
        assert send(files={"file": ("june.csv", DSPACE.replace("Portgual", "Portugal"))}) == iri
        assert "decision trees" not in batches.only_paper()[1]["subject"]
        assert len({send(files={"file": ("paper.txt", PAPER + more)}) for more in ("", "They bear fruit.")}) == 1
        assert len({send(data={"title": TITLE, "abstract": abstract}) for abstract in ("Trees.", "Forests.")}) == 2
        pasted = {"title": "Honey bees", "abstract": "Hives in Porto lose bees to mites, and gain them in the spirng."}
        mended = [
            pasted | {"abstract": pasted["abstract"].replace(*pair)} for pair in [("irn", "rin"), ("Hives", "Nests")]
        ]
        assert (
            len({send(data=data) for data in (pasted, mended[0], pasted, mended[1], pasted | {"title": "Hony bees"})})
            == 1
        )
        prose = "Wild bees of the northern valleys nest in old walls, and forage on clover until the first frost comes."
        for field, title, ending in (
            ("text", "Wild bees in walls", " So they thrive."),
            ("abstract", "", " All is well."),
        ):
            texts = [prose + ending, prose.replace("northern", "high") + ending]
            assert len({send(data={"title": title, field: text}) for text in texts}) == 1
        other = "Ants of the southern plains dig in sand, and forage on clover until the first frost comes."
        assert send(data={"abstract": other + ending}) != send(data={"abstract": prose + ending})
        assert client.get("/paper", params={"iri": UUID}).status_code == 200


def test_a_paper_keeps_its_iri_under_another_base_and_in_another_graph(tmp_path, annotator):
    with open_store(tmp_path / "store") as store:
        library = Library(store, annotator, tmp_path)
        library.add("may.jsonl", [row(id="7")])
        iri, _ = library.only_paper()
    with open_store(tmp_path / "store", graph="urn:trial") as store:
        library = Library(store, annotator.using(settings=Settings(base="https://example.org/")), tmp_path)
        assert library.add("june.jsonl", [row(id="7", year=2020)]).annotated == 1
        assert list(library.papers()) == [iri]


def test_a_paper_is_found_by_any_of_its_identifiers(batches):
    identifiers = {"pmid": "314", "eid": "2-s2.0-15", "marc": "(DE-101)92", "arxiv": "2101.00001", "dblp": "conf/x/Roe"}
    batches.add("may.csv", DSPACE)
    iri, _ = batches.only_paper()
    batches.add("june.xml", oai("http://hdl.handle.net/4711/8", "doi:10.5555/Trees"))
    batches.add(
        "july.jsonl", [row(id="roe20", iri="https://example.org/7", doi="10.5555/trees", identifiers=identifiers)]
    )
    names = [iri, UUID.upper(), "4711/8", "https://hdl.handle.net/4711/8", "oai:library.example:4711/8", "roe20"]
    names += ["doi:10.5555/TREES", "<https://doi.org/10.5555/trees>", "https://example.org/7", "arXiv:2101.00001v2"]
    assert [name for name in [*names, *identifiers.values()] if batches.store.find_paper(name) != iri] == []
    assert batches.store.find_paper("4711/9") == ""
    assert batches.store.find_documents([Document(identifiers={"marc": "(DE-101)92"}), Document(title="X")]) == [
        iri,
        "",
    ]


def test_an_id_that_several_papers_have_names_none(batches):
    batches.add("rows.jsonl", DIFFERENT["a local id"])
    with pytest.raises(UsageError, match="several papers"):
        batches.store.find_paper("1")


def test_many_papers_with_one_id_and_title_are_told_apart_quickly(batches, monkeypatch):
    compared, match = [], resolver.match
    monkeypatch.setattr(resolver, "match", lambda *pair, **options: compared.append(1) or match(*pair, **options))
    records = [{"id": "1", "title": "Editorial", "volume": str(number)} for number in range(300)]
    assert batches.add("rows.jsonl", records).annotated == 300
    assert len(compared) < 300 * 40
    assert batches.add("rows.jsonl", records).unchanged == 300


@pytest.mark.parametrize("between", [[], ["remove"]])
def test_a_deleted_record_is_withdrawn_and_gets_its_decisions_back_if_it_returns(batches, between):
    batches.add("may.xml", oai())
    iri, _ = batches.only_paper()
    batches.reject(iri, "decision trees")
    if between:
        assert batches.store.remove(["oai:library.example:4711/8"]) == 1
    else:
        assert [batches.add("june.xml", oai(status='status="deleted"')).withdrawn for _ in range(2)] == [1, 0]
    assert not batches.papers() and batches.store.kept(iri) is None
    batches.add("july.xml", oai("doi:10.5555/trees"))
    assert list(batches.papers()) == [iri]
    assert "decision trees" not in batches.papers()[iri]["subject"]


def test_a_lost_ledger_is_made_up_from_the_store(tmp_path, annotator):
    for month, abstract in [("may", "Portgual"), ("june", "Portugal")]:
        with open_store(tmp_path / "store") as store:
            library = Library(store, annotator, tmp_path)
            library.add(f"{month}.jsonl", [row(id="7", abstract=abstract)])
            assert len(library.papers()) == 1
        for ledger in tmp_path.glob("store/*/ledger*"):
            ledger.unlink()


@pytest.mark.parametrize("ledger", ["kept", "lost"])
def test_a_server_knows_its_papers_from_any_machine(server, tmp_path, annotator, monkeypatch, ledger):
    entry = f"@article{{smith, title={{{TITLE}}}, author={{Smith, Jane}}}}"
    iris = []
    for machine, file in enumerate([("catalogue.bib", entry), ("smith.txt", PAPER)]):
        monkeypatch.setenv("KW2RDF_CACHE", str(tmp_path / str(machine)))
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / str(machine)))
        with open_store(server.url) as store:
            library = Library(store, annotator, tmp_path)
            library.add(*file)
            iri, fields = library.only_paper()
            iris.append(iri)
            if ledger == "lost":
                store.ledger.erase(None)
    assert iris[0] == iris[1] and "Jane" in fields["creator"].pop()


def test_records_of_one_title_get_iris_of_their_own_in_a_file(tmp_path):
    (tmp_path / "a.ris").write_text(ris(*({"TI": "Preface", "PY": 2020, "JO": "Bees", "VL": n} for n in (1, 2))))
    assert invoke("annotate", tmp_path / "a.ris", "--vocab", "none").stdout.count("BibliographicResource") == 2


def test_rdflibs_parser_keeps_two_papers_with_one_doi_apart(annotator):
    data = "\n".join(map(json.dumps, DIFFERENT["an opposite"]))
    graph = Graph().parse(data=data, format="kw2rdf", kind="jsonl", annotator=annotator)
    assert len(set(graph.subjects(DCTERMS.title))) == 2


@needs_shared
def test_every_record_of_a_scopus_export_is_a_paper(batches):
    batches.run(SHARED / "samples/csv/scopus.csv")
    assert len(batches.papers()) == 58
