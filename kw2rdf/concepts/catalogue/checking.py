"""Finding the headings of a catalogue that are most probably missing or wrong."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from heapq import nlargest
from typing import Literal, NamedTuple

import numpy as np

from kw2rdf.annotation import Concept, SimilarRecord
from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.catalogue import catalogues_of, vocabulary_for
from kw2rdf.concepts.catalogue.neighbours import Neighbours
from kw2rdf.concepts.catalogue.records import (
    IndexedRecord,
    assigned_pairs,
    indexed_records,
    keywords_as_headings,
    record_batches,
    text_of,
)
from kw2rdf.concepts.catalogue.trained import Catalogue
from kw2rdf.document import Document
from kw2rdf.errors import ModelError
from kw2rdf.keywords.model import Model
from kw2rdf.language.batch import batched
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary.headings import HeadingResolver

COLUMNS = ("finding", "score", "heading", "concept", "id", "iri", "title", "present headings", "similar records")

_LEAST_MISSING, _MOST_WRONG = 0.5, 0.02  # scores
_FEWEST_USES = 5  # by other records; a concept with fewer gets a low score also where it is right


class Doubt(NamedTuple):
    """A heading that a cataloguer should look at."""

    finding: Literal["missing", "wrong"]
    score: float  # the probability that the record should have the concept
    concept: Concept
    iri: str  # this and the next two are the record's
    id: str
    title: str
    present: tuple[str, ...]  # the labels of the concepts that it has
    similar: tuple[SimilarRecord, ...]  # records that have the concept
    uses: int  # how many other records have it

    def row(self) -> tuple[str, ...]:
        """Its cells under `COLUMNS`."""
        similar = "; ".join(record.id or record.iri for record in self.similar)
        heading = self.finding, f"{self.score:.3f}", self.concept.label, self.concept.iri
        return *heading, self.id, self.iri, self.title, "; ".join(self.present), similar


def check_catalogue(
    documents: Iterable[Document], model: Model, *, most: int = 500, progress: Progress = silent
) -> list[Doubt]:
    """Up to `most` missing headings and as many wrong ones, the surest of each first.

    A record that the model has learnt is left out of its own neighbours. Raises `ModelError` without a catalogue.
    """
    if not catalogues_of(model):
        raise ModelError("the model has learnt no catalogue; give one that `kw2rdf train` made from indexed records")
    found: dict[str, list[Doubt]] = {"missing": [], "wrong": []}
    done = 0
    resolver = HeadingResolver(vocabulary := vocabulary_for([model]))
    for batch in batched(map(resolver.as_example, documents)):
        some = [*map(resolver.as_example, keywords_as_headings(batch, vocabulary))] or batch
        for catalogue in catalogues_of(model):
            doubts = list(_doubts(some, catalogue, model))
            for finding, own in found.items():
                found[finding] = nlargest(most, own + [one for one in doubts if one.finding == finding], _certainty)
        progress("Checking records", done := done + len(some), None)
    resolver.report()
    return found["missing"] + found["wrong"]


def _certainty(doubt: Doubt) -> tuple[float, int, str, str]:
    return doubt.score if doubt.finding == "missing" else -doubt.score, doubt.uses, doubt.iri, doubt.concept.iri


def _doubts(documents: Sequence[Document], catalogue: Catalogue, model: Model) -> Iterator[Doubt]:
    """A record in several languages has the best of its scores, as it has when it is annotated."""
    records = list(indexed_records(documents, catalogue.thesaurus))
    best: dict[tuple[int, int], tuple[float, Doubt | None]] = {}
    for is_learnt in (True, False):
        chosen = (record for record in records if bool(catalogue.index.records.rows_of(record.key)) == is_learnt)
        for batch in record_batches(chosen):
            for pair, score, doubt in _scored(batch, catalogue, model, is_learnt):
                if score > best.get(pair, (-1,))[0]:
                    best[pair] = score, doubt
    return (doubt for _, doubt in best.values() if doubt)


def _scored(
    records: Sequence[IndexedRecord], catalogue: Catalogue, model: Model, is_learnt: bool
) -> Iterator[tuple[tuple[int, int], float, Doubt | None]]:
    """The (record's key, concept) and score of each heading that is present, or likely."""
    thesaurus, assigned = catalogue.thesaurus, assigned_pairs(records)
    own_keys = [record.key for record in records if is_learnt]
    neighbours = partial(Neighbours, index=catalogue.index, own_keys=own_keys, asked=assigned)
    candidates = BatchCandidates(text_of(records, model), thesaurus, extra=neighbours)
    scores = catalogue.score(candidates)
    is_present = assigned.find(scores.documents, scores.concepts) >= 0
    for row in np.flatnonzero(is_present | (scores.probabilities >= _LEAST_MISSING)).tolist():
        position, concept, score = (column[row].item() for column in scores)
        record, doubt = records[position], None
        uses = int(catalogue.index.uses[concept]) - bool(is_learnt and is_present[row])
        if not is_present[row] or (score <= _MOST_WRONG and uses >= _FEWEST_USES):
            doubt = Doubt(
                "wrong" if is_present[row] else "missing",
                score,
                thesaurus.concept(concept, record.language),
                record.iri,
                record.document.id,
                record.document.title,
                tuple(thesaurus.concept(own, record.language).label for own in record.concepts),
                candidates.extra.similar(position, concept) if candidates.extra else (),
                uses,
            )
        yield (record.key, concept), score, doubt
