"""PDF: through a GROBID server if the user names one, else through the built-in reader."""

from collections.abc import Iterator

from kw2rdf.document import Document
from kw2rdf.errors import ReadError
from kw2rdf.readers.papers.pdf.built_in import read_built_in
from kw2rdf.readers.source import ReadOptions, Source


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Document]:
    if b"%PDF" not in source.data[:1024]:
        found = "a web page" if source.data.lstrip().startswith(b"<") else "not a PDF"
        raise ReadError(f"{source.name} is {found}; fetch the PDF again, or name its kind with `kind`")
    if options.grobid:
        from kw2rdf.readers.papers.pdf.grobid import read_with_grobid

        yield read_with_grobid(source, options.grobid, options.limits)
    else:
        yield read_built_in(source.data, source.name, options.limits)
