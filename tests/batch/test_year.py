"""A library lives through a year, and ends with every decision standing and the triples of a clean run."""

import io
import json
import random
import signal
import subprocess
import sys
from pathlib import Path

from kw2rdf.stores import Decision, open_store
from kw2rdf.vocabulary import Vocabulary
from tests.helpers import invoke
from tests.released import unpack

T = "https://example.org/t/"
TOPICS = ["motor cars", "steam engines", "linked data", "decision trees", "honey bees", "public libraries"]
RENAMED = {0: "automobiles", 4: "honeybees"}  # replaced in the second release, by the concepts 100 and 104

# Runs a command, and dies before the store's n-th write.
KILLED = """
import itertools, os, signal, sys
from kw2rdf.cli import main
from kw2rdf.stores.backends.embedded import EmbeddedBackend

write, writes = EmbeddedBackend.write, itertools.count(1)

def step_by_step(self, steps):
    for step in (step for step in steps if step.lines):
        if next(writes) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)
        write(self, [step])

EmbeddedBackend.write = step_by_step
main(sys.argv[2:])
"""


def release(number):
    labels = dict(enumerate(TOPICS)) | ({100 + old: label for old, label in RENAMED.items()} if number == 2 else {})
    labels |= {2: "linked open data"} if number == 2 else {}
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> .", f"<{T}> a skos:ConceptScheme ."]
    lines += [f'<{T}{n}> a skos:Concept ; skos:inScheme <{T}> ; skos:prefLabel "{labels[n]}"@en .' for n in labels]
    if number == 2:
        lines += [f"<{T}{old}> <http://purl.org/dc/terms/isReplacedBy> <{T}{100 + old}> ." for old in RENAMED]
    Path(name := f"release-{number}.ttl").write_text("\n".join(lines))
    return name


def harvest(name, items):
    """Items have a title and an abstract, or are None once deleted."""

    def record(number, item):
        identifier = f"<identifier>oai:library.example:{number}</identifier>"
        if item is None:
            return f'<record><header status="deleted">{identifier}</header></record>'
        fields = "<title>{}</title><description>{}</description>".format(*item)
        metadata = f'<metadata><dc xmlns="http://purl.org/dc/elements/1.1/">{fields}</dc></metadata>'
        return f"<record><header>{identifier}</header>{metadata}</record>"

    records = "".join(record(*item) for item in items.items())
    Path(name).write_text(
        f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>{records}</ListRecords></OAI-PMH>'
    )
    return name


def triples(folder):
    """All but the decisions themselves, whose history differs."""
    with open_store(folder, mode="read") as store:
        store.export(file := io.BytesIO(), "nquads")
    return {line for line in file.getvalue().decode().splitlines() if not line.endswith("<urn:kw2rdf:decisions> .")}


def test_a_year(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(tmp_path))
    chance = random.Random(12)
    library, vocabulary = "library", release(1)
    items, verdicts = {}, {}

    def item():
        one, other = chance.sample(TOPICS, 2)
        return f"{one.capitalize()} and {other}", f"We compare {one} with {other} in {chance.randrange(9, 99)} towns."

    def run(*arguments, kill=False):
        if kill:
            killed = subprocess.run([sys.executable, "-c", KILLED, str(chance.randint(2, 4)), *arguments])
            assert killed.returncode == -signal.SIGKILL
        invoke(*arguments)

    for month in range(1, 13):
        news = {number: item() for number in range(len(items), len(items) + 3)}
        for number in chance.sample(sorted(items), min(len(items), 3)):  # corrected, withdrawn, or back again
            news[number] = None if items[number] and chance.random() < 0.4 else item()
        items |= news
        first_options = ("--vocab", vocabulary, "--top", "4") if month == 1 else ()
        run("annotate", harvest(f"{month}.xml", news), "--store", library, *first_options, kill=month in (3, 10))
        concepts = Vocabulary.load(vocabulary)
        with open_store(library) as store:
            for number in chance.sample([number for number in items if items[number]], 2):
                topic, verdict = chance.randrange(len(TOPICS)), chance.choice(["accepted", "rejected"])
                concept = concepts.get(f"{T}{topic}")
                store.decide(
                    [Decision(store.find_paper(f"oai:library.example:{number}"), verdict, concept.iri)], [concept]
                )
                verdicts[f"oai:library.example:{number}", topic] = verdict
        if month == 5:
            run("reindex", library, "--vocab", vocabulary := release(2), kill=True)
        if month == 7:
            run("reindex", library, "--model", "kea.kw2rdf")
        if month == 8:
            run("backup", library, "-o", "august.kw2backup")
            run("restore", "august.kw2backup", library := "restored")

    with open_store(library, mode="read") as store:
        decisions = store.decisions()
    assert {(d.paper, d.concept): d.verdict for d in decisions} == {
        (paper, concepts.get(f"{T}{topic}").iri): verdict for (paper, topic), verdict in verdicts.items()
    }
    present = {number: item for number, item in items.items() if item}
    assert len(present) < len(items) and any(d.concept.startswith(f"{T}10") for d in decisions)
    run(
        "annotate",
        harvest("all.xml", items),
        "--store",
        "clean",
        "--vocab",
        vocabulary,
        "--model",
        "kea.kw2rdf",
        "--top",
        "4",
    )
    with open_store("clean") as store:
        standing = [d for d in decisions if store.find_paper(d.paper)]
        store.decide(standing, [concepts.get(d.concept) for d in standing])
    assert triples(library) == triples("clean")
    assert json.loads(invoke("report", library, "--format", "json").stdout)["papers"] == len(present)
