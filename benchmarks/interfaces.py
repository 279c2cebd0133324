"""The same abstracts through every interface, format, store and method: one, a usual batch, and ten times that.

Times are by the wall clock and warm, with CSO and one worker. A cold start is measured apart. Where another program
has to take the triples in, its own time for them is measured too, and the aim is the core plus 1.2 times that.
"""

import argparse
import gc
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from rdflib import DCTERMS, Graph, Literal, URIRef

import kw2rdf
from benchmarks.serving import fetch, free_port, running
from benchmarks.support import KW2RDF, SHARED, print_table, seconds
from kw2rdf.cli import main as command_line
from kw2rdf.rdf.formats import FORMATS
from kw2rdf.rdf.graph import NodeTriple, all_triples, as_nodes
from kw2rdf.rdf.terms import Triple, to_lines

ACM = SHARED / "corpora/keyphrases/acm"
JSON = {"content-type": "application/json"}
FUNCTION = "SELECT (kw:concepts(?text) AS ?concepts) { ?paper dcterms:abstract ?text }"

_RUNS = count()
CORE = "Python: `annotate_all` (the core)"
RDFLIB, RDFLIB_SUBJECTS = "rdflib alone, adding those triples", "rdflib alone, adding those of `enrich`"
SERVER = "Oxigraph alone, loading those triples"

wall = partial(seconds, clock=time.perf_counter)


class Job(NamedTuple):
    name: str
    run: Callable[..., object]
    beside: str = ""  # the row that has the other program's own time
    set_up: Callable[[], AbstractContextManager[Any]] | None = None  # gives `run` its argument, and is not timed

    def seconds(self) -> float:
        with self.set_up() if self.set_up else nullcontext() as given:
            gc.collect()  # or one job would pay for freeing another's graph
            return wall(partial(self.run, given) if self.set_up else self.run)


def command(*arguments: object) -> None:
    with redirect_stderr(io.StringIO()):
        command_line([*map(str, arguments), "--workers", "1", "--force"], standalone_mode=False)


def catalogue(documents: list[kw2rdf.Document]) -> Graph:
    graph = Graph()
    graph.bind("kw", "https://w3id.org/kw2rdf#")
    for number, document in enumerate(documents):
        graph.add((URIRef(f"urn:x:{number}"), DCTERMS.title, Literal(document.title)))
        graph.add((URIRef(f"urn:x:{number}"), DCTERMS.abstract, Literal(document.abstract)))
    return graph


def jobs(documents: list[kw2rdf.Document], folder: Path, port: int) -> Iterator[Job]:
    records = [orjson.dumps({"title": d.title, "abstract": d.abstract}).decode() for d in documents]
    (source := folder / "records.jsonl").write_text("\n".join(records), encoding="utf-8")
    catalogue(documents).serialize(library := folder / "library.nt", "nt", encoding="utf-8")
    annotator, fresh = kw2rdf.Annotator(), (folder / f"{len(documents)}-{number}" for number in count())
    yield Job(CORE, lambda: list(annotator.annotate_all(documents)))
    yield Job("Python: `annotate`, one at a time", lambda: [annotator.annotate(document) for document in documents])
    for name in FORMATS:
        formatted = partial(command, "annotate", source, "--format", name, "-o", "/dev/null")
        yield Job(f"`annotate --format {name}`", formatted)
    yield Job("`annotate -o` Turtle", lambda: command("annotate", source, "-o", f"{next(fresh)}.ttl"))
    yield Job("`annotate --store`, embedded", lambda: command("annotate", source, "--store", next(fresh)))

    def triples() -> Iterator[Triple]:
        return all_triples(list(annotator.annotate_all(kw2rdf.read(path=source))))

    @contextmanager
    def server_and_lines() -> Iterator[tuple[int, str]]:
        with oxigraph(next(fresh)) as own_port:
            yield own_port, to_lines(triples())

    def load(given: tuple[int, str]) -> None:
        connection = HTTPConnection("127.0.0.1", given[0])
        fetch(connection, "POST", "/store?graph=urn:x:graph", given[1], {"content-type": "application/n-triples"})

    def to_server(own_port: int) -> None:
        command("annotate", source, "--store", f"http://127.0.0.1:{own_port}/query")

    yield Job(SERVER, load, set_up=server_and_lines)
    yield Job("`annotate --store`, Oxigraph", to_server, SERVER, lambda: oxigraph(next(fresh)))
    yield Job("`enrich`, a file", partial(command, "enrich", library, "-o", "/dev/null"))

    def add(nodes: list[NodeTriple]) -> None:
        graph = Graph()
        graph.addN((*triple, graph) for triple in nodes)

    def a_catalogue() -> AbstractContextManager[Graph]:
        return nullcontext(catalogue(documents))

    yield Job(RDFLIB, add, set_up=lambda: nullcontext(list(as_nodes(triples()))))
    yield Job("Python: `to_graph`", lambda: kw2rdf.to_graph(annotator.annotate_all(kw2rdf.read(path=source))), RDFLIB)
    yield Job("rdflib: `parse`", lambda: Graph().parse(source, format="kw2rdf"), RDFLIB)
    yield Job(RDFLIB_SUBJECTS, add, set_up=lambda: nullcontext(list(kw2rdf.enrich(catalogue(documents)))))
    yield Job("rdflib: `enrich`", kw2rdf.enrich, RDFLIB_SUBJECTS, a_catalogue)
    # Each run has other texts, since the function remembers recent ones.
    varied = ([replace(d, abstract=d.abstract + " " * number) for d in documents] for number in _RUNS)
    query = partial(Graph.query, query_object=FUNCTION)
    yield Job(
        "rdflib: SPARQL function", lambda graph: list(query(graph)), "", lambda: nullcontext(catalogue(next(varied)))
    )

    def post(path: str, bodies: list[str]) -> None:
        connection = HTTPConnection("127.0.0.1", port)
        for body in bodies:
            fetch(connection, "POST", path, body, JSON)

    texts = [{"text": f"{document.title}\n{document.abstract}"} for document in documents]
    batches = [orjson.dumps({"documents": texts[at : at + 32]}).decode() for at in range(0, len(texts), 32)]
    yield Job("HTTP: `/annotate`, one at a time", partial(post, "/annotate", records))
    yield Job("HTTP: `suggest-batch`, 32 at a time", partial(post, "/v1/projects/cso/suggest-batch", batches))
    for method in ("wu", "kea", "chains"):
        other = kw2rdf.Annotator(kw2rdf.Model.load(folder / method))
        yield Job(f"Python: method `{method}`", lambda other=other: list(other.annotate_all(documents)))


@contextmanager
def oxigraph(folder: Path) -> Iterator[int]:
    """A new, empty server."""
    port = free_port()
    program = shutil.which("oxigraph", path=Path(sys.executable).parent)
    arguments = [program, "serve", "--location", folder, "--bind", f"127.0.0.1:{port}"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as server:
        server.stderr.readline()  # "Listening for requests"
        try:
            yield port
        finally:
            server.terminate()


def cold_start(document: kw2rdf.Document, folder: Path) -> None:
    (path := folder / "one.jsonl").write_bytes(orjson.dumps({"title": document.title, "abstract": document.abstract}))
    commands = {
        '`python -c "import numpy, rdflib"`': [sys.executable, "-c", "import numpy, rdflib"],
        "One abstract to Turtle with CSO": [*KW2RDF, "annotate", path],
    }
    times = [wall(partial(subprocess.run, c, capture_output=True, check=True), repeats=7) for c in commands.values()]
    rows = [(name, f"{1000 * own:.0f}", f"{own / times[0]:.1f}") for name, own in zip(commands, times, strict=True)]
    print_table(["From a cold start", "ms", "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=300, help="the usual batch, in abstracts")
    parser.add_argument("--only", default="", help="a pattern for the rows to measure, besides the core")
    arguments = parser.parse_args()
    batch = arguments.batch
    documents = [replace(document, keywords=()) for document in kw2rdf.read(path=ACM / "dev.jsonl.gz")]
    sizes, times, beside = (1, batch, 10 * batch), {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["KW2RDF_COMPANIONS"] = str(folder / "companions")
        cold_start(documents[0], folder)
        examples = list(islice(kw2rdf.read(path=ACM / "train.jsonl.gz"), 300))
        for method in ("wu", "kea", "chains"):
            kw2rdf.train(examples, method=method).save(folder / method)
        with running([*KW2RDF, "serve"], stderr=subprocess.DEVNULL) as (port, _):
            for size in sizes:
                for job in jobs(documents[:size], folder, port):
                    if job.name == CORE or re.search(arguments.only, job.name):
                        repeats = 1 if size > batch and "one at a time" in job.name else 2
                        times.setdefault(job.name, []).append(min(job.seconds() for _ in range(repeats)))
                        beside[job.name] = job.beside
    last = {name: own[-1] for name, own in times.items()}
    aims = {name: last[CORE] + 1.2 * last[other] for name, other in beside.items() if other in last}
    rows = (
        [
            name,
            *(f"{1000 * taken:,.{taken < 0.01:d}f}" for taken in own),
            f"{last[name] / last[CORE]:.1f}",
            f"{last[name] / aims[name]:.2f}" if name in aims else "",
        ]
        for name, own in times.items()
    )
    print_table(["Interface", *(f"ms for {size:,}" for size in sizes), "Times the core", "Times its aim"], rows)


if __name__ == "__main__":
    main()
