"""PDF: through a GROBID server if the user names one, else through the built-in reader."""

from collections.abc import Iterator

from kw2rdf.document import Document
from kw2rdf.errors import Kw2rdfError, ReadError
from kw2rdf.readers.source import Limits, ReadOptions, Source
from kw2rdf.support.processes import CrashError, call_isolated

# The `reader` of a paper that GROBID failed on. A rerun should ask GROBID again.
FALLBACK = "pdf-after-grobid-failed"


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Document]:
    if b"%PDF" not in source.data[:1024]:
        found = "a web page" if source.data.lstrip().startswith(b"<") else "not a PDF"
        raise ReadError(f"{source.name} is {found}; fetch the PDF again, or name its kind with `kind`")
    if options.grobid:
        from kw2rdf.readers.papers.grobid import read_with_grobid

        yield read_with_grobid(source, options.grobid, options.limits)
    else:
        yield read_built_in(source.data, source.name, options.limits)


def read_built_in(data: bytes, name: str, limits: Limits) -> Document:
    try:
        return call_isolated(_parse, data, name, limits, seconds=limits.seconds)
    except TimeoutError as error:
        raise limits.past_time(name) from error
    except (CrashError, MemoryError) as error:
        raise ReadError(f"{name} crashed the PDF parser; save it again from a PDF viewer") from error
    except Kw2rdfError:
        raise
    except Exception as error:  # one odd PDF must not end a run over thousands
        raise ReadError(f"{name} defeated the PDF reader ({error!r}); try it with `grobid`") from error


def _parse(data: bytes, name: str, limits: Limits) -> Document:
    """Runs in the child process, the only one that loads PDFium."""
    from kw2rdf.readers.papers.pdf.document import parse_pdf

    return parse_pdf(data, name, limits)
