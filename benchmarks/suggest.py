"""Requests a second of `suggest` on one abstract, beside Annif's MLLM with the same vocabulary.

Each server is one uvicorn process, and they are measured in turns. Annif needs an environment of its own: give that
folder as --annif.
"""

import argparse
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import nltk
import psutil
from nltk.tokenize.punkt import PunktTrainer, save_punkt_params

from benchmarks.serving import fetch, running
from benchmarks.support import KW2RDF, SHARED, print_table
from kw2rdf.rdf.descriptions import describe_concept
from kw2rdf.readers import read
from kw2rdf.vocabulary import Vocabulary

ROUNDS = 3
CLIENTS = (1, 8, 32)
PROJECT = """[cso]
name=CSO
language=en
backend=mllm
analyzer=snowball(english,token_min_length=2)
vocab=cso
"""


def train_sentence_splitter(folder: Path) -> None:
    """Annif would download NLTK's."""
    abstracts = (paper.abstract for paper in read(path=SHARED / "corpora/keyphrases/inspec/train.jsonl.gz"))
    (parent := folder / "tokenizers/punkt_tab").mkdir(parents=True)
    nltk.data.path.append(str(folder))
    save_punkt_params(PunktTrainer("\n\n".join(abstracts)).get_params(), str(parent / "english"))
    os.environ["NLTK_DATA"] = str(folder)


def train_annif(programs: Path, folder: Path) -> None:
    vocabulary = Vocabulary.load("cso")
    (cso,) = vocabulary.thesauri
    (folder / "cso.ttl").write_text("".join(describe_concept(cso.concept(number)) for number in range(len(cso))))
    (folder / "projects.cfg").write_text(PROJECT)
    with (folder / "train.tsv").open("w") as file:
        for paper in read(path=SHARED / "corpora/concepts/cso-gold/train.jsonl.gz"):
            concepts = " ".join(f"<{concept.iri}>" for iri in paper.concepts if (concept := vocabulary.get(iri)))
            print(" ".join(f"{paper.title}. {paper.abstract}".split()), concepts, sep="\t", file=file)
    for arguments in (["load-vocab", "cso", "cso.ttl"], ["train", "cso", "train.tsv"]):
        subprocess.run([programs / "annif", *arguments], cwd=folder, check=True, capture_output=True)


def ask(port: int, forms: list[str]) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    answers = [fetch(connection, "POST", "/v1/projects/cso/suggest", form) for form in forms]
    assert any(json.loads(answer)["results"] for answer in answers)


def measure(port: int, server: psutil.Process, forms: list[str], clients: int) -> tuple[float, float]:
    """Requests a second, and the server's CPU milliseconds for each."""
    start, used = time.perf_counter(), sum(server.cpu_times()[:2])
    with ThreadPoolExecutor(clients) as threads:
        list(threads.map(lambda client: ask(port, forms[client::clients]), range(clients)))
    return len(forms) / (time.perf_counter() - start), 1000 * (sum(server.cpu_times()[:2]) - used) / len(forms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annif", type=Path, required=True, help="a virtual environment with Annif")
    parser.add_argument("--requests", type=int, default=320, help="in each round")
    options = parser.parse_args()
    programs = options.annif.absolute() / "bin"
    papers = list(read(path=SHARED / "corpora/keyphrases/acm/dev.jsonl.gz"))[: options.requests]
    forms = [urlencode({"text": f"{paper.title}. {paper.abstract}"}) for paper in papers]

    rows = []
    with TemporaryDirectory() as folder:
        train_sentence_splitter(Path(folder))
        train_annif(programs, Path(folder))
        uvicorn = [str(programs / "uvicorn"), "--factory", "annif:create_app", "--log-level", "warning"]
        with running([*KW2RDF, "serve"]) as ours, running(uvicorn, cwd=folder) as theirs:
            for port, _ in (ours, theirs):
                ask(port, forms)  # so that both have met the words; neither keeps answers
            for clients in CLIENTS:
                rounds = [(*measure(*ours, forms, clients), *measure(*theirs, forms, clients)) for _ in range(ROUNDS)]
                our_rate, our_cpu, their_rate, their_cpu = map(median, zip(*rounds, strict=True))
                figures = (our_rate, their_rate, our_rate / their_rate, our_cpu, their_cpu)
                rows.append([clients, *(f"{figure:.1f}" for figure in figures)])
    print_table(
        ["Clients", "kw2rdf, requests/s", "Annif, requests/s", "Ratio", "kw2rdf, CPU ms", "Annif, CPU ms"], rows
    )


if __name__ == "__main__":
    main()
