"""The same abstracts through every interface, format, store and method: one, a usual batch, and ten times that.

Times are by the wall clock and warm, with CSO and one worker. A cold start is measured apart.
"""

import argparse
import io
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path

import orjson
from rdflib import DCTERMS, Graph, Literal, URIRef

import kw2rdf
from benchmarks.serving import fetch, free_port, running
from benchmarks.support import KW2RDF, SHARED, print_table, seconds
from kw2rdf.cli import main as command_line
from kw2rdf.rdf.formats import FORMATS

Job = Callable[[], object]
ACM = SHARED / "corpora/keyphrases/acm"
JSON = {"content-type": "application/json"}
FUNCTION = "SELECT (kw:concepts(?text) AS ?concepts) { ?paper dcterms:abstract ?text }"

wall = partial(seconds, clock=time.perf_counter)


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


def jobs(documents: list[kw2rdf.Document], folder: Path, port: int, endpoint: str) -> Iterator[tuple[str, Job]]:
    records = [orjson.dumps({"title": d.title, "abstract": d.abstract}).decode() for d in documents]
    (source := folder / "records.jsonl").write_text("\n".join(records), encoding="utf-8")
    catalogue(documents).serialize(library := folder / "library.nt", "nt", encoding="utf-8")
    annotator, fresh = kw2rdf.Annotator(), (folder / f"{len(documents)}-{number}" for number in count())
    yield "Python: `annotate_all` (the core)", lambda: list(annotator.annotate_all(documents))
    yield "Python: `annotate`, one at a time", lambda: [annotator.annotate(document) for document in documents]
    yield "Python: `to_graph`", lambda: kw2rdf.to_graph(annotator.annotate_all(documents))
    for name in FORMATS:
        yield f"`annotate --format {name}`", partial(command, "annotate", source, "--format", name, "-o", "/dev/null")
    yield "`annotate -o` Turtle", lambda: command("annotate", source, "-o", f"{next(fresh)}.ttl")
    yield "`annotate --store`, embedded", lambda: command("annotate", source, "--store", next(fresh))
    graphs = (f"urn:x:graph:{len(documents)}-{number}" for number in count())
    yield (
        "`annotate --store`, Oxigraph",
        lambda: command("annotate", source, "--store", endpoint, "--graph", next(graphs)),
    )
    yield "`enrich`, a file", partial(command, "enrich", library, "-o", "/dev/null")
    yield "rdflib: `parse`", lambda: Graph().parse(source, format="kw2rdf")
    yield "rdflib: `enrich`", lambda: kw2rdf.enrich(catalogue(documents))
    yield "rdflib: SPARQL function", lambda: list(catalogue(documents).query(FUNCTION))

    def post(path: str, bodies: list[str]) -> None:
        connection = HTTPConnection("127.0.0.1", port)
        for body in bodies:
            fetch(connection, "POST", path, body, JSON)

    texts = [{"text": f"{document.title}\n{document.abstract}"} for document in documents]
    batches = [orjson.dumps({"documents": texts[at : at + 32]}).decode() for at in range(0, len(texts), 32)]
    yield "HTTP: `/annotate`, one at a time", partial(post, "/annotate", records)
    yield "HTTP: `suggest-batch`, 32 at a time", partial(post, "/v1/projects/cso/suggest-batch", batches)
    for method in ("wu", "kea", "chains"):
        other = kw2rdf.Annotator(kw2rdf.Model.load(folder / method))
        yield f"Python: method `{method}`", lambda other=other: list(other.annotate_all(documents))


@contextmanager
def oxigraph(folder: Path) -> Iterator[str]:
    address = f"127.0.0.1:{free_port()}"
    program = shutil.which("oxigraph", path=Path(sys.executable).parent)
    arguments = [program, "serve", "--location", folder / "oxigraph", "--bind", address]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as server:
        server.stderr.readline()  # "Listening for requests"
        try:
            yield f"http://{address}/query"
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
    batch = parser.parse_args().batch
    documents = [replace(document, keywords=()) for document in kw2rdf.read(path=ACM / "dev.jsonl.gz")]
    sizes, times = (1, batch, 10 * batch), {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        cold_start(documents[0], folder)
        examples = list(islice(kw2rdf.read(path=ACM / "train.jsonl.gz"), 300))
        for method in ("wu", "kea", "chains"):
            kw2rdf.train(examples, method=method).save(folder / method)
        with running([*KW2RDF, "serve"], stderr=subprocess.DEVNULL) as (port, _), oxigraph(folder) as endpoint:
            for size in sizes:
                for name, job in jobs(documents[:size], folder, port, endpoint):
                    repeats = 2 if size <= batch or "core" in name else 1
                    times.setdefault(name, []).append(wall(job, repeats=repeats))
    core = next(iter(times.values()))[-1]
    rows = (
        [name, *(f"{1000 * t:,.{t < 0.01:d}f}" for t in own), f"{own[-1] / core:.1f}"] for name, own in times.items()
    )
    print_table(["Interface", *(f"ms for {size:,}" for size in sizes), "Times the core"], rows)


if __name__ == "__main__":
    main()
