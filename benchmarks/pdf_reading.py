"""PDF to RDF against pypdfium2's bare text extraction, in CPU time with child processes counted.

Each job runs as a fresh process on the same files. The start-up that a run pays once is measured by a run on one
short paper, and the last column leaves it out.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.support import KW2RDF, SHARED, print_table, seconds

EXAMPLE = Path(__file__).parent.parent / "examples" / "papers" / "digital-libraries.pdf"
BARE = """
import pathlib, sys, pypdfium2
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""
JOBS = {
    "pypdfium2, bare text": [sys.executable, "-c", BARE],
    "`kw2rdf read`": [*KW2RDF, "read"],
    "`kw2rdf annotate`, to Turtle": [*KW2RDF, "annotate", "--workers", "1"],
}


def children_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(command, folder, repeats):
    environment = {name: value for name, value in os.environ.items() if name != "GROBID_URL"}
    job = partial(subprocess.run, [*command, folder], stdout=subprocess.DEVNULL, env=environment, check=True)
    return seconds(job, repeats=repeats, clock=children_time)


def fill(folder, papers, copies):
    """Copies differ in a trailing comment, so that none is skipped as seen."""
    folder.mkdir()
    for copy in range(copies):
        for number, paper in enumerate(papers):
            (folder / f"{copy}-{number}.pdf").write_bytes(paper.read_bytes() + b"\n%%%d\n" % copy)
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=SHARED / "samples" / "pdf", help="a folder of PDFs")
    parser.add_argument("--copies", type=int, default=20, help="how often each is read")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    papers = sorted(options.folder.glob("*.pdf")) or parser.error(f"{options.folder} has no PDFs; name a --folder")
    count = len(papers) * options.copies
    with tempfile.TemporaryDirectory() as scratch:
        folders = fill(Path(scratch, "one"), [EXAMPLE], 1), fill(Path(scratch, "all"), papers, options.copies)
        times = {name: [cpu_seconds(job, folder, options.repeats) for folder in folders] for name, job in JOBS.items()}
    bare_start, bare = next(iter(times.values()))
    print_table(
        [f"{count} PDFs", "CPU s", "of it start-up", "times the bare text", "without start-up"],
        (
            [
                name,
                f"{total:.2f}",
                f"{start:.2f}",
                f"{total / bare:.2f}",
                f"{(total - start) / (bare - bare_start):.2f}",
            ]
            for name, (start, total) in times.items()
        ),
    )


if __name__ == "__main__":
    main()
