"""The time that concept mapping takes beside keyword selection, and how compiling grows with a vocabulary."""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.concept_sets import VOCABULARIES, documents, vocabulary
from benchmarks.support import SHARED, print_table, seconds
from kw2rdf.annotation import Keyword
from kw2rdf.annotator import Annotator
from kw2rdf.concepts import ConceptMapper
from kw2rdf.document import Document
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import Batch, batched
from kw2rdf.readers import read
from kw2rdf.vocabulary import Vocabulary

OTHER_LANGUAGES = {
    "French theses": ("theses-fr", "fr"),
    "Spanish abstracts": ("psychology-es", "es"),
    "German papers": ("dhd-de", "de"),
}


def corpus(name: str, size: int) -> list[Document]:
    path = SHARED / "corpora" / "keyphrases" / name / "dev.jsonl.gz"
    return [replace(document, keywords=()) for document in islice(read(path=path), size)]


def mapping_row(title: str, groups: Sequence[list[Document]], language: str = "en") -> list[object]:
    method, mapper = Model.default().method_for(language), ConceptMapper(Vocabulary.load("cso"), Model.default())
    keywords = partial(method.select, limit=10, threshold=method.threshold, evidence=False)
    selected: list[tuple[Batch, list[list[Keyword]]]] = []

    def select() -> None:
        batches = (Batch(group, language) for group in groups)
        selected[:] = [(batch, keywords(batch)) for batch in batches]

    def map_all() -> None:
        for batch, keywords in selected:
            mapper.map(batch, keywords, top=None, threshold=None, evidence=False)

    selecting, mapping = (1e6 * seconds(job, repeats=3) / sum(map(len, groups)) for job in (select, map_all))
    return [title, f"{selecting:.0f}", f"{mapping:.0f}", f"{mapping / selecting:.2f}"]


def write_thesaurus(path: Path, size: int) -> None:
    """Invented SKOS with AGROVOC's words: two labels, a parent and a related concept each."""
    words = sorted(
        {word for label in vocabulary("fao30").thesauri[0].labels.texts for word in label.split() if word.isalpha()}
    )
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix : <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        for number in range(size):
            label, synonym = (" ".join(draw.choices(words, k=length)) for length in (2, 3))
            file.write(
                f':c{number} a skos:Concept; skos:prefLabel "{label}"@en; skos:altLabel "{synonym}"@en; '
                f"skos:broader :c{number // 8}; skos:related :c{draw.randrange(size)} .\n"
            )


def load_and_index(file: str | Path) -> tuple[int, float, float]:
    """The number of concepts, the CPU seconds until a text can be matched, and this process's peak in megabytes."""
    start = time.process_time()
    [thesaurus] = Vocabulary.load(file).thesauri
    thesaurus.index("en")
    taken = time.process_time() - start
    # Linux's own count, since `getrusage` carries over the peak of the parent process.
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return len(thesaurus), taken, int(kilobytes) / 1000


def loading_row(title: str, file: str | Path) -> list[object]:
    """Each load has a process of its own."""
    with tempfile.TemporaryDirectory() as cache, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        os.environ["KW2RDF_CACHE"] = cache
        (size, first, peak), (_, later, later_peak) = pool.map(load_and_index, [file, file])
    return [title, size, f"{first:.2f}", f"{peak:.0f}", f"{later:.3f}", f"{later_peak:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1000, help="how many abstracts to map")
    parser.add_argument("--concepts", type=int, default=50_000, help="the size of the largest invented vocabulary")
    options = parser.parse_args()

    abstracts = corpus("acm", options.documents)
    sets = {
        "titles": [Document(title=paper.title) for paper in abstracts],
        "abstracts": abstracts,
        "full texts": corpus("krapivin", options.documents // 25 + 1),
    }
    header = ["With CSO", "Keywords, µs a document", "Concepts, µs a document", "Concepts / keywords"]
    rows = [mapping_row(title, list(batched(papers))) for title, papers in sets.items()]
    rows.append(mapping_row("abstracts, one at a time", [[paper] for paper in abstracts[:300]]))
    for title, (name, language) in OTHER_LANGUAGES.items():
        rows.append(mapping_row(title, list(batched(corpus(name, options.documents // 5 + 1))), language))
    print_table(header, rows)

    annotator, papers = Annotator(vocabulary=vocabulary("fao-sample")), documents("fao-sample", "dev")
    rate = len(papers) / seconds(lambda: list(annotator.annotate_all(papers)), repeats=2)
    print_table(["Keywords and concepts", "Documents a second"], [["FAO full texts with AGROVOC", f"{rate:.1f}"]])

    with tempfile.TemporaryDirectory() as folder:
        files = {"CSO, built in": VOCABULARIES["cso-gold"], "AGROVOC": VOCABULARIES["fao30"]}
        for size in (options.concepts // 10, options.concepts):
            files[f"invented, {size}"] = Path(folder) / f"{size}.ttl"
            write_thesaurus(Path(folder) / f"{size}.ttl", size)
        header = ["Vocabulary", "Concepts", "First load, s", "Peak MB", "Later, s", "Peak MB"]
        print_table(header, [loading_row(title, file) for title, file in files.items()])


if __name__ == "__main__":
    main()
