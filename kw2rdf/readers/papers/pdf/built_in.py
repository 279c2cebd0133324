"""Running the built-in PDF reader in a child process, so that a hang or a crash costs only one paper."""

from kw2rdf.document import Document
from kw2rdf.errors import Kw2rdfError, ReadError
from kw2rdf.readers.source import Limits
from kw2rdf.support.processes import CrashError, call_isolated

# The `reader` of a paper that GROBID failed on. A rerun should ask GROBID again.
FALLBACK = "pdf-after-grobid-failed"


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
