"""Following a record's link to its PDF."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kw2rdf.document import Document
from kw2rdf.errors import Failure, ReadError
from kw2rdf.readers import ReadOptions, read


@dataclass(frozen=True, slots=True)
class FullText:
    """Adds the linked PDF's text to a record. What the catalogue states wins over what the PDF seems to say."""

    options: ReadOptions
    local_files: bool  # a graph on a server has no say over this machine's files

    def __call__(self, record: Document) -> Document | Failure:
        if not (link := record.identifiers.get("pdf")):
            return record
        try:
            paper = self._read(link)
        except ReadError as error:
            return Failure(record.iri, f"the full text of {record.iri}: {error}")
        return replace(
            record,
            title=record.title or paper.title,
            abstract=record.abstract or paper.abstract,
            keywords=record.keywords or paper.keywords,
            text=paper.text,
            sections=paper.sections,
            reader=paper.reader,
        )

    def _read(self, link: str) -> Document:
        options = replace(self.options, kind="pdf")
        if not link.startswith("file:"):
            return next(read(url=link, options=options))
        if not self.local_files:
            raise ReadError(f"{link} is a local file, which a remote graph may not name; link to it by http(s)")
        return next(read(path=Path(url2pathname(urlsplit(link).path)), options=options))
