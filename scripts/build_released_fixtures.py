"""Pack what release 1 saves (a store, ledgers, parts and models) for the tests that it all still opens.

Run it in a clone: it takes that release's code from the history, and gives it only invented papers.
"""

import io
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE = "993a190"
ROOT = Path(__file__).parent.parent
ARCHIVE = ROOT / "tests" / "released" / "format-1.tar.xz"

THESAURUS = "https://example.org/thesaurus/"
CONCEPTS = {
    "decision trees": "decision-trees", "neural networks": "neural-networks", "lexical chains": "lexical-chains",
    "data mining": "data-mining", "triple stores": "triple-stores", "sensor networks": "sensor-networks",
    "linked data": "linked-data", "digital preservation": "digital-preservation",
    "subject headings": "subject-indexing", "search engines": "information-retrieval",
    "harbour cranes": "", "music notation": "", "forest ecology": "",
}  # fmt: skip
GERMAN_TOPICS = ["Mindestlohn", "digitale Bibliotheken", "Stadtplanung", "Waldboden", "Bienenzucht", "neuronale Netze"]
MODELS = {
    "cascade": ["english.jsonl", "--from-scratch", "--vocab", "thesaurus.ttl"],
    "wu": ["english.jsonl", "--method", "wu", "--vocab", "none"],
    "kea": ["english.jsonl", "--method", "kea", "--vocab", "none"],
    "chains": ["english.jsonl", "--method", "chains", "--vocab", "none"],
    "german": ["german.jsonl", "--language", "de", "--vocab", "none"],
}
DECISIONS = f"""paper,verdict,concept,label,language,reviewer,time
https://doi.org/10.5555/invented.101,rejected,{THESAURUS}sparql,,,Ada,2026-03-01T09:00:00Z
https://doi.org/10.5555/invented.101,accepted,{THESAURUS}linked-data,,,Ada,2026-03-01T09:01:00Z
https://doi.org/10.5555/invented.102,accepted,{THESAURUS}data-mining,,,Ben,2026-03-02T10:00:00Z
https://doi.org/10.5555/invented.103,rejected,,transfer learning,en,Ben,2026-03-02T10:05:00Z
https://doi.org/10.5555/invented.103,accepted,,parish history,en,Cléo,2026-03-03T11:00:00Z
"""


def english_paper(number: int) -> dict[str, object]:
    chance = random.Random(number)
    first, second, *asides = chance.sample(sorted(CONCEPTS), 5)
    mentions = [first] * chance.randint(3, 5) + [second] * chance.randint(2, 4) + asides
    chance.shuffle(mentions)
    verbs = ["We study", "The results concern", "A table compares", "Our example uses"]
    return {
        "title": f"A study of {first}, part {number}",
        "abstract": f"This paper is about {first} and about {second}, and it mentions {asides[0]}.",
        "text": " ".join(f"{chance.choice(verbs)} {phrase} in this section." for phrase in mentions),
        "keywords": [first, second, *asides[: number % 2]],
        "concepts": [THESAURUS + CONCEPTS[topic] for topic in (first, second) if CONCEPTS[topic]],
    }


def german_paper(number: int) -> dict[str, object]:
    first, second, third = random.Random(number).sample(GERMAN_TOPICS, 3)
    return {
        "title": f"Eine Untersuchung über {first}, Teil {number}",
        "abstract": f"Wir schreiben über {first} und über {second}. Für {first} ist auch {third} nicht ohne Belang.",
        "keywords": [first, second],
        "language": "de",
    }


def write_lines(path: Path, records: list[dict[str, object]]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def build(code: Path, folder: Path) -> None:
    def kw2rdf(*arguments: str, saving: str = "") -> None:
        environment = {**os.environ, "PYTHONPATH": str(code), "KW2RDF_CACHE": str(code / "cache")}
        command = [sys.executable, "-m", "kw2rdf", *arguments]
        printed = subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout
        if saving:
            (folder / "expected" / saving).write_bytes(printed)

    (folder / "expected").mkdir()
    shutil.copytree(code / "examples" / "papers", folder / "papers")
    shutil.copy(code / "examples" / "thesaurus.ttl", folder)
    (folder / "decisions.csv").write_text(DECISIONS, encoding="utf-8")
    vocabulary = ["--vocab", "thesaurus.ttl"]

    kw2rdf("annotate", "papers", "--store", "store", "--detail", "evidence", *vocabulary)
    kw2rdf("review", "import", "store", "decisions.csv", *vocabulary)
    kw2rdf("export", "store", "--format", "nquads", saving="store.nq")
    kw2rdf("review", "export", "store", saving="decisions.csv")
    kw2rdf("annotate", "papers/records.jsonl", "--store", "cso-store", "--top", "4")
    kw2rdf("annotate", "papers", "--parts", "parts", *vocabulary)

    # A file keeps its ledger only from a thousand papers on.
    write_lines(folder / "titles.jsonl", [{"title": f"Linked data, volume {number}"} for number in range(1000)])
    kw2rdf("annotate", "titles.jsonl", "-o", "titles.nt.gz", "--detail", "subjects", *vocabulary)

    for language, paper in (("english", english_paper), ("german", german_paper)):
        write_lines(folder / f"{language}.jsonl", [paper(number) for number in range(28)])
        write_lines(folder / f"unseen-{language}.jsonl", [paper(number) for number in range(100, 104)])
    for name, options in MODELS.items():
        kw2rdf("train", *options, "-o", f"{name}.kw2rdf")
        settings = ["--model", f"{name}.kw2rdf", *options[-2:], "--top", "5", "--no-author-keywords"]
        kw2rdf("annotate", f"unseen-{options[0]}", *settings, "--format", "jsonl", saving=f"{name}.jsonl")


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    """RocksDB's diagnostic logs name the machine's paths, and a store does without them."""
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if Path(member.name).name.startswith("LOG") else member


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        code, folder = Path(scratch, "code"), Path(scratch, "saved")
        folder.mkdir()
        source = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        with tarfile.open(fileobj=io.BytesIO(source)) as archive:
            archive.extractall(code, filter="data")
        build(code, folder)
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            archive.add(folder, ".", filter=anonymous)


if __name__ == "__main__":
    main()
