"""Learning from the TIB-SID catalogue, beside Omikuji (in the extra `peers`), which takes 20 CPU minutes at full size.

kw2rdf is timed as whole commands. Omikuji is timed on vectors that were made beforehand.
"""

import argparse
import gzip
import lzma
import os
import random
import re
import subprocess
import tempfile
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import orjson

from benchmarks.support import KW2RDF, SHARED, print_table, seconds
from kw2rdf import Annotator, Concept, Document, Model, Subject
from kw2rdf.evaluation import score_concepts
from kw2rdf.language import analyser_for

Record = dict[str, Any]
VOCABULARY = SHARED / "vocabularies" / "gnd-tib.ttl.xz"


def records(part: str, count: int | None) -> list[Record]:
    with gzip.open(SHARED / "corpora" / "concepts" / "tib" / f"{part}.jsonl.gz") as file:
        return [orjson.loads(line) for line in islice(file, count)]


def multiplied(originals: list[Record], times: int) -> list[Record]:
    """With generated records, in each of which a third of the abstract's words are from another record."""
    chance, found = random.Random(0), list(originals)
    for record in originals * (times - 1):
        others = chance.choice(originals)["abstract"].split() or [""]
        words = [chance.choice(others) if chance.random() < 1 / 3 else word for word in record["abstract"].split()]
        found.append(record | {"id": str(len(found)), "abstract": " ".join(words)})
    return found


def without_english(folder: Path) -> Path:
    """The vocabulary with German labels alone, as the real GND has them. Concepts without one are left out."""
    path = folder / "gnd-de.ttl"
    with lzma.open(VOCABULARY, "rt", encoding="utf-8") as file:
        lines = [line for line in file if '"@de' in line or "prefLabel" not in line]
    english = r'"(?:[^"\\]|\\.)*"@en'
    path.write_text(re.sub(f"(?<=@de), {english}|(?<=Label ){english}, ", "", "".join(lines)), encoding="utf-8")
    return path


def accuracy(dev: list[Record], ranked: list[list[str]]) -> list[str]:
    """nDCG@5 for all records with its interval, and by their stated language."""
    found = []
    for language in ("", "de", "en"):
        chosen = [at for at, record in enumerate(dev) if language in ("", record["language"])]
        gold = [Document(concepts=tuple(dev[at]["concepts"])) for at in chosen]
        given = [[Subject(Concept(iri, ""), 1) for iri in ranked[at]] for at in chosen]
        estimate = score_concepts(gold, given, 0).figure("nDCG@5")
        found.append(f"{estimate.mean:.1f}" if language else str(estimate))
    return found


def command(*arguments: object) -> tuple[float, float]:
    """Its CPU seconds and its greatest memory in GB."""
    process = subprocess.Popen([*KW2RDF, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"kw2rdf {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def ours(train: list[Record], dev: list[Record], vocabulary: Path, folder: Path, *more: str) -> list[object]:
    model, results = folder / "tib.kw2rdf", folder / "results.jsonl"
    results.unlink(missing_ok=True)
    (folder / "train.jsonl").write_bytes(b"\n".join(map(orjson.dumps, train)))
    (folder / "dev.jsonl").write_bytes(b"\n".join(orjson.dumps(record | {"concepts": []}) for record in dev))
    training, memory = command("train", folder / "train.jsonl", "--vocab", vocabulary, "-o", model, *more)
    options = ("--model", model, "--top", 5, "--workers", 1, "--force", "-o", results)
    annotating, _ = command("annotate", folder / "dev.jsonl", *options)
    found = {own["id"]: own["concepts"] for own in map(orjson.loads, results.read_bytes().splitlines())}
    ranked = [[concept["iri"] for concept in found.get(record["id"], [])] for record in dev]
    loading = seconds(lambda: Annotator(Model.load(model)))
    sizes = f"{memory:.1f} GB; model of {model.stat().st_size / 1e6:.0f} MB, loaded in {loading:.2f} s"
    return [*accuracy(dev, ranked), f"{training:.0f}", f"{len(dev) / annotating:.0f}", sizes]


def omikuji(train: list[Record], dev: list[Record], folder: Path) -> list[object]:
    """Bonsai, with the settings of Annif's winning entry to LLMs4Subjects."""
    from omikuji import Model as Bonsai
    from sklearn.feature_extraction.text import TfidfVectorizer

    stem = cache(lambda word, language: analyser_for(language).stem(word))

    def terms(record: Record) -> list[str]:
        words = re.findall(r"\w{3,}", f"{record['title']} {record['abstract']}".lower())
        stems = [stem(word, record["language"]) for word in words]
        return stems + list(map(" ".join, pairwise(stems)))

    def entries(vector: Any) -> list[tuple[int, float]]:
        return sorted(zip(vector.indices.tolist(), vector.data.tolist(), strict=True))

    vectoriser = TfidfVectorizer(analyzer=terms, min_df=5)
    vectors = vectoriser.fit_transform(train)
    iris = sorted({iri for record in train for iri in record["concepts"]})
    numbers = {iri: str(number) for number, iri in enumerate(iris)}
    lines = [
        " ".join([",".join(map(numbers.__getitem__, record["concepts"])), *(f"{c}:{v}" for c, v in entries(vector))])
        for record, vector in zip(train, vectors, strict=True)
        if vector.nnz
    ]
    (folder / "vectors.txt").write_text("\n".join([f"{len(lines)} {vectors.shape[1]} {len(iris)}", *lines]))
    settings = Bonsai.default_hyper_param()
    settings.cluster_balanced, settings.cluster_k, settings.max_depth = False, 100, 3
    models, ranked = [], list[list[str]]()
    training = seconds(lambda: models.append(Bonsai.train_on_data(str(folder / "vectors.txt"), settings)))
    queries = list(map(entries, vectoriser.transform(dev)))
    predicting = seconds(
        lambda: ranked.extend([iris[n] for n, _ in models[0].predict(own, top_k=5)] for own in queries)
    )
    return [*accuracy(dev, ranked), f"{training:.0f}", f"{len(dev) / predicting:.0f}", ""]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, help="train on the first so many, of 90,452")
    parser.add_argument("--dev", type=int, help="score on the first so many, of 8,000")
    parser.add_argument("--times", type=int, help="also train on this many times the records, generated")
    parser.add_argument("--german-labels", action="store_true", help="also train without the English labels")
    parser.add_argument("--semantic", action="store_true", help="also train with the encoder; 20 minutes more")
    parser.add_argument("--no-omikuji", action="store_true")
    given = parser.parse_args()
    train, dev = records("train", given.records), records("dev", given.dev)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [["kw2rdf", *ours(train, dev, VOCABULARY, folder)]]
        if given.german_labels:
            rows.append(["kw2rdf, German labels alone", *ours(train, dev, without_english(folder), folder)])
        if given.semantic:
            rows.append(["kw2rdf --semantic", *ours(train, dev, VOCABULARY, folder, "--semantic")])
        if given.times:
            larger = multiplied(train, given.times)
            rows.append([f"kw2rdf, {len(larger):,} records", *ours(larger, dev, VOCABULARY, folder)])
        if not given.no_omikuji:
            rows.append(["Omikuji Bonsai", *omikuji(train, dev, folder)])
    print(f"Trained on {len(train):,} records, and scored on {len(dev):,}.\n")
    print_table(["System", "nDCG@5", "German", "English", "Training, CPU s", "Records a CPU s", "Memory"], rows)
