"""How many of a paper's five best keywords the built-in PDF reader and GROBID have in common."""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks.support import SHARED, print_table
from kw2rdf.annotator import Annotator, Settings
from kw2rdf.readers import read


def best_keywords(annotator, path):
    (document,) = read(data=path.read_bytes(), name=path.name)  # as bytes, so that a PDF is not paired with its TEI
    return {keyword.text.casefold() for keyword in annotator.annotate(document).keywords}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=SHARED / "samples" / "pdf", help="NAME.pdf beside NAME.tei.xml")
    folder = parser.parse_args().folder
    annotator = Annotator(settings=Settings(top=5, author_keywords=False))
    shared = {}
    for tei in sorted(folder.glob("*.tei.xml")) or parser.error(f"{folder} has no TEI; name a --folder"):
        name = tei.name.removesuffix(".tei.xml")
        shared[name] = len(best_keywords(annotator, tei) & best_keywords(annotator, folder / f"{name}.pdf"))
    print_table(["Paper", "Keywords in common, of 5"], [*shared.items(), ("mean", f"{mean(shared.values()):.1f}")])


if __name__ == "__main__":
    main()
