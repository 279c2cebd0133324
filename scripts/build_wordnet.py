"""Rebuild kw2rdf/data/wordnet.zip from WordNet 3.0's database files, as in Debian's `wordnet-base`.

usage: python scripts/build_wordnet.py [FOLDER]        (default: /usr/share/wordnet)

It keeps the one-word nouns, verbs and adjectives, their senses, how often each was tagged,
irregular forms, and the hypernym and antonym links. It drops the glosses.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np

from kw2rdf.keywords.published.chains.wordnet import FORMAT, KIND, PARTS_OF_SPEECH, PATH
from kw2rdf.support.archive import State, save_archive

Synset = tuple[str, str]  # part of speech and offset

POINTER_PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj"}
SENSE_KEY_PARTS = {"1": "noun", "2": "verb", "3": "adj", "5": "adj"}
LINKS = {"hypernyms": ("@", "@i"), "antonyms": ("!",)}


def records(path: Path) -> Iterator[list[str]]:
    """Each line's fields, without the indented licence at the top."""
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))


def licence(folder: Path) -> str:
    header = takewhile(lambda line: line.startswith(" "), (folder / "index.noun").read_text().splitlines())
    return "".join(line.strip().lstrip("0123456789").strip() + "\n" for line in header)


def read_senses(folder: Path) -> dict[str, list[Synset]]:
    senses = defaultdict(list)
    for part in PARTS_OF_SPEECH:
        for lemma, _, count, *rest in records(folder / f"index.{part}"):
            if "_" not in lemma:
                senses[lemma] += [(part, offset) for offset in rest[-int(count) :]]
    return dict(sorted(senses.items()))


def read_pointers(folder: Path) -> Iterator[tuple[str, Synset, Synset]]:
    for part in PARTS_OF_SPEECH:
        for fields in records(folder / f"data.{part}"):
            count_at = 4 + 2 * int(fields[3], 16)
            for at in range(count_at + 1, count_at + 1 + 4 * int(fields[count_at]), 4):
                symbol, offset, target_part = fields[at : at + 3]
                yield symbol, (part, fields[0]), (POINTER_PARTS.get(target_part, ""), offset)


def read_uses(folder: Path, senses: dict[str, list[Synset]]) -> np.ndarray:
    """For each lemma and part of speech: 0 if it is none, else 1 more than its tagged uses."""
    uses = Counter({(lemma, part) for lemma, synsets in senses.items() for part, _ in synsets})
    for key, _, count in records(folder / "cntlist.rev"):
        lemma, _, kind = key.partition("%")
        if (entry := (lemma, SENSE_KEY_PARTS.get(kind[0]))) in uses:
            uses[entry] += int(count)
    return np.array([[uses[lemma, part] for part in PARTS_OF_SPEECH] for lemma in senses], dtype=np.uint16)


def read_irregular(path: Path, senses: dict[str, list[Synset]]) -> dict[str, list[str]]:
    return {form: known for form, *bases in records(path) if (known := [base for base in bases if base in senses])}


def main(folder: Path) -> None:
    senses = read_senses(folder)
    numbers = {synset: n for n, synset in enumerate(dict.fromkeys(s for synsets in senses.values() for s in synsets))}
    arrays = {
        "lemmas": np.frombuffer("\n".join(senses).encode(), dtype=np.uint8),
        "uses": read_uses(folder, senses),
        "sense_counts": np.array([len(synsets) for synsets in senses.values()], dtype=np.uint8),
        "senses": np.array([numbers[synset] for synsets in senses.values() for synset in synsets], dtype=np.int32),
    }
    pointers = [pointer for pointer in read_pointers(folder) if pointer[1] in numbers and pointer[2] in numbers]
    for name, symbols in LINKS.items():
        pairs = {(numbers[source], numbers[target]) for symbol, source, target in pointers if symbol in symbols}
        arrays[name] = np.array(sorted(pairs), dtype=np.int32)
    irregular = {part: read_irregular(folder / f"{part}.exc", senses) for part in PARTS_OF_SPEECH}
    save_archive(PATH, KIND, FORMAT, {"wordnet": State({"irregular": irregular}, arrays)})
    PATH.with_name("wordnet-LICENSE.txt").write_text(licence(folder))
    print(f"{PATH}: {len(senses):,} lemmas, {len(numbers):,} synsets, {PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"))
