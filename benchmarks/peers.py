"""kw2rdf beside YAKE, RAKE and rapid-textrank: accuracy and speed, on the same documents in one run.

Needs the extras `peers` and `plot`. kw2rdf is timed as the whole command, reading and writing JSON Lines; the peers
are timed on strings in memory. Start-up counts for neither.
"""

import argparse
import gc
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.support import SHARED, print_table, seconds

os.environ["RAYON_NUM_THREADS"] = "1"

import orjson

from kw2rdf.annotation import Keyword
from kw2rdf.annotator import Annotator
from kw2rdf.cli import main as kw2rdf
from kw2rdf.document import Document
from kw2rdf.evaluation import score_keywords
from kw2rdf.language import analyser_for
from kw2rdf.readers import read
from kw2rdf.vocabulary import Vocabulary

Extractor = Callable[[str], list[str]]

TOP = 10
WARM_UP = "Ranking keywords in digital libraries. We rank the keywords of papers."


@dataclass(frozen=True)
class Result:
    f1_at_5: float
    f1_at_10: float
    speed: float  # documents per CPU second
    documents: int


def peers() -> dict[str, Extractor]:
    import rapid_textrank
    import yake
    from nltk.tokenize.punkt import PunktSentenceTokenizer
    from rake_nltk import Rake

    # NLTK's own stop words and sentence model would need a download.
    rake = Rake(
        stopwords=set(analyser_for("en").stop_words), max_length=3, sentence_tokenizer=PunktSentenceTokenizer().tokenize
    )

    def by_rake(text: str) -> list[str]:
        rake.extract_keywords_from_text(text)
        return list(dict.fromkeys(rake.get_ranked_phrases()))[:TOP]

    def by_graph(ranker) -> Extractor:
        return lambda text: [phrase.text for phrase in ranker.extract_keywords(text).phrases]

    by_yake = yake.KeywordExtractor(top=TOP).extract_keywords
    return {
        "YAKE": lambda text: [phrase for phrase, _ in by_yake(text)],
        "RAKE": by_rake,
        "TextRank": by_graph(rapid_textrank.BaseTextRank(top_n=TOP, language="en")),
        "PositionRank": by_graph(rapid_textrank.PositionRank(top_n=TOP, language="en")),
    }


def corpora() -> dict[str, list[Document]]:
    def load(name: str) -> list[Document]:
        return list(read(path=SHARED / "corpora" / "keyphrases" / name / "dev.jsonl.gz"))

    found = {name: load(name) for name in ("acm", "krapivin", "semeval", "inspec")}
    return found | {"acm titles": [replace(document, abstract="") for document in found["acm"]]}


def judged(documents: Sequence[Document], ranked: Sequence[Sequence[str]], speed: float) -> Result:
    documents = documents[: len(ranked)]
    scores = score_keywords(documents, [[Keyword(text, 1.0) for text in texts] for texts in ranked], threshold=0)
    return Result(scores.figure("F1@5").mean, scores.figure("F1@10").mean, speed, len(ranked))


def text_of(document: Document) -> str:
    return f"{document.title}. {document.abstract}\n{document.text}"


def run_peer(extract: Extractor, documents: Sequence[Document], budget: float) -> Result:
    extract(WARM_UP)
    ranked, start = [], time.process_time()
    for document in documents:
        ranked.append(extract(text_of(document)))
        if time.process_time() - start > budget:
            break
    return judged(documents, ranked, len(ranked) / (time.process_time() - start))


def run_kw2rdf(documents: Sequence[Document], folder: Path) -> Result:
    source, output = folder / "documents.jsonl", folder / "keywords.jsonl"

    def annotate(*options: str) -> None:
        arguments = [
            "annotate",
            str(source),
            "--vocab",
            "none",
            "--workers",
            "1",
            "-o",
            str(output),
            "--force",
            *options,
        ]
        kw2rdf(arguments, standalone_mode=False)

    def write(some: Sequence[Document]) -> None:
        records = ({"id": d.id, "title": d.title, "abstract": d.abstract, "text": d.text} for d in some)
        source.write_bytes(b"\n".join(map(orjson.dumps, records)))

    # The second title has no function words, so it makes the language identifier load.
    write([Document(id="warm-up", title=WARM_UP), Document(id="bare", title="Ranking keywords")])
    annotate()
    start_up = seconds(annotate)
    write(documents)
    speed = len(documents) / (seconds(annotate) - start_up)
    annotate("--top", str(TOP))
    results = map(orjson.loads, output.read_bytes().splitlines())
    return judged(documents, [[keyword["text"] for keyword in result["keywords"]] for result in results], speed)


def single_calls(documents: Sequence[Document], yake: Extractor) -> list[tuple[str, str, str]]:
    """A warm call for one abstract, with and without concepts."""
    bare = [replace(document, keywords=()) for document in documents]
    times = {"YAKE": seconds(lambda: [yake(text_of(document)) for document in bare])}
    for name, vocabulary in (("kw2rdf", Vocabulary.load()), ("kw2rdf with CSO", Vocabulary.load("cso"))):
        annotate = Annotator(vocabulary=vocabulary).annotate
        annotate(bare[0])
        times[name] = seconds(lambda annotate=annotate: [annotate(document) for document in bare])
    return [(name, f"{1000 * own / len(bare):.2f}", f"{own / times['YAKE']:.2f}") for name, own in times.items()]


def plot(results: dict[str, dict[str, Result]], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    figure = Figure(figsize=(9, 3.8), layout="constrained")
    panels = {"acm": "Abstracts (ACM)", "krapivin": "Full papers (Krapivin)"}
    for axes, (corpus, title) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        for system, result in results[corpus].items():
            axes.scatter(result.speed, result.f1_at_5, color="tab:red" if system == "kw2rdf" else "tab:gray")
            axes.annotate(
                system, (result.speed, result.f1_at_5), xytext=(0, 6), textcoords="offset points", ha="center"
            )
        axes.set(title=title, xscale="log", xlabel="Documents per CPU second", ylim=(0, 37))
        axes.margins(x=0.12)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.tick_params(which="minor", labelbottom=False)
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("F1@5")
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="CPU time after which a peer leaves a corpus")
    parser.add_argument("--plot", type=Path, help="a picture of accuracy against speed, such as docs/images/peers.png")
    arguments = parser.parse_args()

    extractors, documents = peers(), corpora()
    gc.freeze()  # or whichever system is running pays for scanning all the corpora
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for corpus, own in documents.items():
            results[corpus] = {"kw2rdf": run_kw2rdf(own, Path(folder))}
            results[corpus] |= {name: run_peer(peer, own, arguments.seconds) for name, peer in extractors.items()}

    rows = []
    for corpus, systems in results.items():
        fastest = max(systems[name].speed for name in extractors)
        for system, result in systems.items():
            accuracy = f"{result.f1_at_5:.1f}", f"{result.f1_at_10:.1f}"
            rows.append(
                (corpus, system, result.documents, *accuracy, f"{result.speed:,.0f}", f"{result.speed / fastest:.2f}")
            )
    print_table(["Corpus", "System", "Documents", "F1@5", "F1@10", "Per CPU second", "To the fastest peer"], rows)
    print_table(["One abstract", "ms", "To YAKE"], single_calls(documents["acm"][:300], extractors["YAKE"]))
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
