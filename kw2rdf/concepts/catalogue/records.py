"""Indexed records, in batches of one language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from typing import Literal, NamedTuple

import orjson

from kw2rdf.concepts.pairs import Pairs
from kw2rdf.concepts.text import BatchText
from kw2rdf.document import Document, Heading, paper_iri
from kw2rdf.keywords.author import with_author_keywords
from kw2rdf.keywords.model import Model
from kw2rdf.language import LANGUAGES
from kw2rdf.language.batch import Batch
from kw2rdf.language.versions import versions
from kw2rdf.support.links import Links
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.thesaurus import Thesaurus

_BATCH_SIZES = {"title": 256, "abstract": 256, "fulltext": 8}
_STRAY_SHARE, _MOST_STRAYS = 0.01, 200
_SAMPLED = 200  # documents
_LABEL_SHARE = 0.8  # far more than authors' own words reach
_KEYWORDS = 10  # as many as an annotator selects


class IndexedRecord(NamedTuple):
    """A record in one of its languages."""

    key: int  # which its other languages share
    iri: str
    language: str
    document: Document
    concepts: tuple[int, ...]
    view: Literal["", "plain", "without editions"] = ""  # in training; "plain" is the whole text, without keywords


def record_key(document: Document) -> int:
    """A 63-bit hash by which a model knows a record that it has learnt. Ordering by it shuffles records."""
    content = orjson.dumps([document.id, document.title, document.abstract, document.text[:1000], paper_iri(document)])
    return int.from_bytes(blake2b(content, digest_size=8).digest()) >> 1


def keywords_as_headings(documents: Sequence[Document], vocabulary: Vocabulary) -> list[Document]:
    """The documents with their keywords as headings, if nearly all are labels and none has other indexing; else none.

    Many repositories keep a thesaurus's terms in the same field as free keywords.
    """
    if not vocabulary or any(document.concepts for document in documents):
        return []

    def terms(document: Document) -> tuple[str, ...]:
        """A reader takes a record's only term for a list if it has a comma, as "Libraries, Digital" has."""
        whole = ", ".join(document.keywords)
        return (whole,) if len(document.keywords) > 1 and vocabulary.find(whole) else document.keywords

    sample = [term for own in documents[:: len(documents) // _SAMPLED + 1] for term in terms(own)]
    if not sample or sum(bool(vocabulary.find(keyword)) for keyword in sample) < _LABEL_SHARE * len(sample):
        return []
    return [replace(own, keywords=(), headings=tuple(map(Heading, terms(own)))) for own in documents]


def indexed_records(documents: Iterable[Document], thesaurus: Thesaurus) -> Iterator[IndexedRecord]:
    """The documents that have concepts of this thesaurus. The others say nothing about it."""
    number_of = cache(thesaurus.successors)
    for document in documents:
        if numbers := tuple(sorted({number for iri in document.concepts for number in number_of(iri)})):
            key, iri = record_key(document), paper_iri(document)
            for version in versions(document):
                if version.has_text:
                    yield IndexedRecord(key, iri, version.language, version.document, numbers)


def main_languages(counts: Mapping[str, int]) -> list[str]:
    """Those of more than a few stray records, the commonest first. Each costs an index of the labels."""
    least = min(sum(counts.values()) * _STRAY_SHARE, _MOST_STRAYS)
    return sorted((language for language in counts if counts[language] >= least), key=lambda own: (-counts[own], own))


def record_batches(records: Iterable[IndexedRecord]) -> Iterator[list[IndexedRecord]]:
    """Each batch has one language."""
    waiting: dict[str, list[IndexedRecord]] = defaultdict(list)
    for record in records:
        own = waiting[record.language]
        own.append(record)
        if len(own) >= _BATCH_SIZES[record.document.extent]:
            yield waiting.pop(record.language)
    yield from waiting.values()


def text_of(records: Sequence[IndexedRecord], model: Model | None = None) -> BatchText:
    """With the authors' keywords, and with those that the model selects if one is given."""
    batch = Batch([record.document for record in records], records[0].language)
    if model is None or batch.language not in LANGUAGES:
        return BatchText(batch, with_author_keywords(batch, [[] for _ in records], evidence=False))
    method = model.method_for(batch.language)
    tag = model.analyser_tag(batch.language)  # an older model's may differ
    own = batch if tag == batch.language else Batch(batch.documents, tag)
    selected = method.select(own, limit=_KEYWORDS, threshold=method.threshold, evidence=False)
    return BatchText(batch, with_author_keywords(batch, selected, evidence=False), method.threshold)


def assigned_pairs(records: Sequence[IndexedRecord]) -> Pairs:
    links = Links.from_lists([record.concepts for record in records])
    return Pairs(links.sources, links.targets)
