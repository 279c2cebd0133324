"""PostScript, which Ghostscript turns into a PDF for the built-in reader."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kw2rdf.document import Document
from kw2rdf.errors import ReadError
from kw2rdf.readers.papers.pdf.built_in import read_built_in
from kw2rdf.readers.source import Limits, ReadOptions, Source
from kw2rdf.support.processes import LONGEST_WAIT, MEMORY_GIGABYTES


def read_postscript(source: Source, options: ReadOptions) -> Iterator[Document]:
    pdf = _convert(source, options.limits)
    yield replace(read_built_in(pdf, source.name, options.limits), reader="postscript")


def _convert(source: Source, limits: Limits) -> bytes:
    program = shutil.which("gs") or shutil.which("gswin64c")
    if not program:
        raise ReadError(f"{source.name} is PostScript, which needs Ghostscript; install it, or convert the file to PDF")
    # PostScript is a program. Safe mode confines it to the temporary folder, so it gets one of its own.
    with tempfile.TemporaryDirectory(prefix="kw2rdf-") as folder:
        Path(folder, "paper.ps").write_bytes(source.data)
        command = [program, "-dSAFER", "-dBATCH", "-dNOPAUSE", "-q", f"-K{MEMORY_GIGABYTES << 20}", "-sDEVICE=pdfwrite"]
        command += ["-dFILTERIMAGE", "-dFILTERVECTOR", "-dAutoRotatePages=/None", "-sOutputFile=paper.pdf", "paper.ps"]
        try:
            subprocess.run(
                command,
                cwd=folder,
                env={**os.environ, "TMPDIR": folder, "TEMP": folder, "GS_OPTIONS": ""},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=min(limits.seconds, LONGEST_WAIT),
                check=True,
            )
        except subprocess.TimeoutExpired as error:
            raise limits.past_time(source.name) from error
        except subprocess.CalledProcessError as error:
            raise ReadError(
                f"{source.name} is damaged PostScript, or does what Ghostscript's safe mode forbids; fetch it again"
            ) from error
        pdf = Path(folder, "paper.pdf")
        limits.check_size(pdf.stat().st_size, source.name)
        return pdf.read_bytes()
