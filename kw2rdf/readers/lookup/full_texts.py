"""Adding a paper's full text to its record: from a folder, from the file beside it, or by the record's link."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kw2rdf.document import Document, paper_iri
from kw2rdf.errors import Failure
from kw2rdf.readers.documents import documents_in
from kw2rdf.readers.inputs import find_sources
from kw2rdf.readers.lookup.local_texts import local_texts
from kw2rdf.readers.source import ReadOptions, Source, is_url

logger = logging.getLogger(__name__)


def with_local_full_texts(
    results: Iterator[Document | Failure], folder: Path, options: ReadOptions
) -> Iterator[Document | Failure]:
    with local_texts(folder, options) as texts:
        for result in results:
            if isinstance(result, Document) and result.extent != "fulltext" and not result.withdrawn:
                paper = next((paper for paper in texts.papers_for(result) if paper.extent == "fulltext"), None)
                result = _with_text_of(result, paper) if paper else result
            yield result


@dataclass(frozen=True, slots=True)
class LinkedFullText:
    """Adds the text of the PDF that a record links to."""

    options: ReadOptions
    local_files: bool  # false for a graph on a server, which must not make us read this machine's files

    def __call__(self, record: Document) -> Document | Failure:
        if not (link := record.identifiers.get("pdf")):
            return record
        if isinstance(paper := self._read(link), Failure):
            return Failure(record.iri, f"the full text of {record.iri}: {paper.message}")
        return _with_text_of(record, paper)

    def _read(self, link: str) -> Document | Failure:
        is_file = link.startswith("file:")
        if is_file and not self.local_files:
            return Failure(link, f"{link} is a local file, which a remote graph may not name; link to it by http(s)")
        if not is_file and not is_url(link):
            return Failure(link, f"{link} is not an http(s) or file: URL; correct the link")
        source = next(
            find_sources([Path(url2pathname(urlsplit(link).path)) if is_file else link], _for_pdf(self.options))
        )
        return source if isinstance(source, Failure) else next(documents_in(source, _for_pdf(self.options)))


def with_companion_text(
    results: Iterator[Document | Failure], pdf: Source, options: ReadOptions
) -> Iterator[Document | Failure]:
    """An archive's item, with the text of the PDF in its folder. A scan without text costs only a warning."""
    for result in results:
        if isinstance(result, Document):
            paper = next(documents_in(replace(pdf, kind="pdf"), _for_pdf(options)))
            if isinstance(paper, Failure):
                logger.warning("%s; its item is read without it", paper.message)
            else:
                result = _with_text_of(result, paper)
        yield result


def _for_pdf(options: ReadOptions) -> ReadOptions:
    """The filters are for records, and would leave out their papers."""
    return ReadOptions(kind="pdf", grobid=options.grobid, limits=options.limits)


def _with_text_of(record: Document, paper: Document) -> Document:
    """The record under the same IRI. What the catalogue states wins over what the paper seems to say."""
    fuller = replace(
        record,
        title=record.title or paper.title,
        abstract=record.abstract or paper.abstract,
        keywords=record.keywords or paper.keywords,
        translations=record.translations or paper.translations,
        text=paper.text,
        sections=paper.sections,
        reader=paper.reader,
    )
    return fuller if paper_iri(fuller) == paper_iri(record) else replace(fuller, iri=paper_iri(record))
