"""Building a catalogue's index, and moving it to another release of its vocabulary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.catalogue.index import CatalogueIndex, Records, incidence
from kw2rdf.concepts.catalogue.meanings import meaning_space, text_meanings
from kw2rdf.concepts.catalogue.neighbours import named_in_text
from kw2rdf.concepts.catalogue.records import IndexedRecord, assigned_pairs, main_languages, text_of
from kw2rdf.concepts.catalogue.terms import HASH_BITS, KINDS, Terms, document_terms, label_terms
from kw2rdf.concepts.catalogue.vectors import RECORD_TERMS, Lexicon, as_bytes, strongest, unit_rows
from kw2rdf.learners.kernel import Numbers
from kw2rdf.support.keys import Indices
from kw2rdf.support.links import Links
from kw2rdf.support.progress import Progress
from kw2rdf.support.spool import Spool
from kw2rdf.vocabulary.thesaurus import Thesaurus

_SEARCHED_TERMS = 60  # of each record
_MOST_POSTINGS = 600  # of each term, which bounds the cost of a search however large the catalogue is
_LABEL_LENGTH = 0.35
_LABELS_IN_RECORD = 0.2  # a record's vector gains this much of its concepts' labels, which bridges languages
_BLOCK = 8192


class _Entry(NamedTuple):
    key: int
    language: str
    concepts: tuple[int, ...]
    name: str  # its IRI, a space and its id


def build_index(
    batches: Iterable[Sequence[IndexedRecord]], languages: Counter[str], thesaurus: Thesaurus, progress: Progress
) -> tuple[CatalogueIndex, csr_array]:
    """The index, and its records' vectors without their concepts' labels.

    `languages` counts the batches' records. The result does not depend on their order.
    """
    n_records, main = languages.total(), main_languages(languages)
    frequencies, mentions = np.zeros(len(KINDS) << HASH_BITS, np.int32), np.zeros((2, len(thesaurus)), np.int32)
    entries, meanings = list[_Entry](), []
    with Spool[tuple[list[Numbers], Links]]() as counted:
        for records in batches:
            text = text_of(records)
            terms = document_terms(text)
            np.add.at(frequencies, terms.terms, np.int32(1))
            narrow = [column.astype(np.min_scalar_type(column.max(initial=0))) for column in terms]
            counted.append((narrow, Links.from_lists([record.concepts for record in records])))
            if records[0].language in main:
                named = named_in_text(Labels(text, thesaurus))
                is_assigned = assigned_pairs(records).find(named.documents, named.numbers) >= 0
                np.add.at(mentions[0], named.numbers, 1)
                np.add.at(mentions[1], named.numbers[is_assigned], 1)
            if thesaurus.is_semantic:
                meanings.append(text_meanings(text.batch))
            entries += [_Entry(one.key, one.language, one.concepts, f"{one.iri} {one.document.id}") for one in records]
            progress("Counting words", len(entries), n_records)
        labels = _LabelTerms(thesaurus, main)
        lexicon = Lexicon.of(frequencies, n_records).with_labels(labels.terms())
        label_vectors = labels.vectors(lexicon)
        of_concepts = unit_rows(incidence(labels.of_concepts(len(thesaurus)), len(labels.concepts)) @ label_vectors)
        plain, labelled = [], []
        for narrow, assigned in counted:
            terms = Terms(*(column.astype(np.intp) for column in narrow))
            vectors = lexicon.vectors(lexicon.known(terms), len(assigned))
            own_labels = unit_rows(incidence(assigned, len(thesaurus)) @ of_concepts)
            plain.append(as_bytes(strongest(vectors, RECORD_TERMS)))
            labelled.append(as_bytes(strongest(vectors + _LABELS_IN_RECORD * own_labels, RECORD_TERMS)))
            progress("Indexing records", len(plain) * n_records // len(counted), n_records)

    order = sorted(range(n_records), key=entries.__getitem__)
    entries = [entries[at] for at in order]
    vectors, assigned = vstack(labelled, "csr")[order], Links.from_lists([entry.concepts for entry in entries])
    del labelled
    index = _assembled(lexicon, _table(entries), vectors, assigned, mentions, label_vectors, labels.concepts)
    if meanings:
        index = replace(index, meanings=meaning_space(np.concatenate(meanings)[order], thesaurus, main))
    return index, vstack(plain, "csr")[order]


def _table(entries: Sequence[_Entry]) -> Records:
    languages, language_of = np.unique([entry.language for entry in entries], return_inverse=True)
    names = [entry.name.encode() for entry in entries]
    return Records(
        np.array([entry.key for entry in entries]),
        languages.tolist(),
        language_of.astype(np.uint8),
        np.frombuffer(b"".join(names), np.uint8),
        np.cumsum([0, *map(len, names)]),
    )


def renumbered(index: CatalogueIndex, successors: Links, thesaurus: Thesaurus) -> CatalogueIndex:
    """The index for a thesaurus in which its concepts have these `successors`, and with that one's labels."""
    old, size = index.lexicon, len(index.records)
    counts = dict(zip(index.records.languages, np.bincount(index.records.language_of).tolist(), strict=True))
    labels = _LabelTerms(thesaurus, main := main_languages(counts))
    lexicon = old.with_labels(labels.terms())
    vectors = index.vectors[:size]
    columns = lexicon.terms.searchsorted(old.terms).astype(np.int32)
    vectors = csr_array((vectors.data, columns.take(vectors.indices), vectors.indptr), (size, len(lexicon)))
    at, concepts = successors.follow(index.assigned.targets)
    assigned = Links.from_pairs(index.assigned.sources.take(at), concepts, size)
    mentions = np.zeros((2, len(thesaurus)), np.int32)
    np.add.at(mentions.T, successors.targets, index.mentions.T[successors.sources])
    moved = _assembled(lexicon, index.records, vectors, assigned, mentions, labels.vectors(lexicon), labels.concepts)
    meanings = index.meanings and meaning_space(index.meanings.records, thesaurus, main)
    return replace(
        moved, meanings=meanings, embedding=index.embedding and index.embedding.renumbered(columns, successors)
    )


class _LabelTerms:
    """The terms of a thesaurus's labels in some languages. A concept that has none in them keeps those of another."""

    def __init__(self, thesaurus: Thesaurus, languages: Sequence[str]) -> None:
        taken = np.zeros(len(thesaurus), np.bool_)
        found = {language: thesaurus.labels.rows_for(language) for language in languages}
        for own in found.values():
            taken[own.concepts[~own.is_foreign]] = True
        self._blocks: list[tuple[Terms, int]] = []
        owners = []
        for language, own in found.items():
            is_wanted = (~own.is_foreign | ~taken[own.concepts]) & thesaurus.is_subject[own.concepts]
            taken[own.concepts] = True
            owners.append(own.concepts[is_wanted])
            for rows in np.array_split(own.rows[is_wanted], is_wanted.sum() // _BLOCK + 1):
                if len(rows):
                    self._blocks.append((label_terms(thesaurus.labels.texts.take(rows), language), len(rows)))
        concepts = np.concatenate(owners)
        self._order = concepts.argsort(kind="stable")
        self.concepts: Indices = concepts.take(self._order)

    def terms(self) -> Indices:
        return np.concatenate([found.terms for found, _ in self._blocks])

    def vectors(self, lexicon: Lexicon) -> csr_array:
        """(n_labels, n_terms), in the order of `concepts`."""
        return vstack([lexicon.vectors(lexicon.known(found), size) for found, size in self._blocks], "csr")[self._order]

    def of_concepts(self, n_concepts: int) -> Links:
        return Links(self.concepts.searchsorted(np.arange(n_concepts + 1)), np.arange(len(self.concepts)))


def _assembled(
    lexicon: Lexicon,
    records: Records,
    record_vectors: csr_array,
    assigned: Links,
    mentions: NDArray[np.int32],
    label_vectors: csr_array,
    label_concepts: Indices,
) -> CatalogueIndex:
    vectors = vstack([record_vectors, as_bytes(label_vectors, _LABEL_LENGTH)], "csr")
    label_ends = len(assigned.targets) + np.arange(1, len(label_concepts) + 1)
    concepts = Links(np.append(assigned.starts, label_ends), np.append(assigned.targets, label_concepts))
    postings = _strongest_in_blocks(_strongest_in_blocks(vectors, _SEARCHED_TERMS).T.tocsr(), _MOST_POSTINGS)
    return CatalogueIndex(lexicon, records, vectors, postings, concepts, mentions)


def _strongest_in_blocks(matrix: csr_array, count: int) -> csr_array:
    """A million entries at a time, since ranking them takes many times their own memory."""
    bounds = np.unique([0, *matrix.indptr.searchsorted(np.arange(0, matrix.nnz, 1 << 20)), matrix.shape[0]])
    return vstack([strongest(matrix[start:end], count) for start, end in pairwise(bounds)], "csr")
