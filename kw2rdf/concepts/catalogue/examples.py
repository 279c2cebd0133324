"""What a catalogue's ranker learns from: the candidates of records that are each left out of their own neighbours."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np

from kw2rdf.concepts.candidates.gathering import BatchCandidates
from kw2rdf.concepts.catalogue.features import BLURRED
from kw2rdf.concepts.catalogue.index import CatalogueIndex
from kw2rdf.concepts.catalogue.neighbours import Neighbours
from kw2rdf.concepts.catalogue.records import IndexedRecord, assigned_pairs, record_batches, text_of
from kw2rdf.concepts.catalogue.trained import feature_table
from kw2rdf.concepts.pairs import Flags
from kw2rdf.concepts.ranking.views import views
from kw2rdf.keywords.model import Model
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.learners.network import Network
from kw2rdf.support.keys import Indices
from kw2rdf.vocabulary.thesaurus import Thesaurus

_MOST_SHORTENED = 1500  # records that are also shown as a bare title or an abstract
_SURE_TO_STAY, _LEAST_CHANCE = 0.05, 0.05  # a wrong candidate's probability, and its chance, in thinning


class Examples(NamedTuple):
    """Candidates, ordered by view. All but the first two are (n_candidates,)."""

    names: tuple[str, ...]
    features: Numbers  # (n_candidates, n_names)
    views: Indices
    concepts: Indices
    is_right: Flags
    importance: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        names, *columns = zip(*parts, strict=True)
        return cls(names[0], *map(np.concatenate, columns))

    def only(self, rows: Flags) -> Self:
        columns: tuple[Any, ...] = self[1:]
        return type(self)(self.names, *(column[rows] for column in columns))

    def fit(self) -> Network:
        return Network.fit(self.features, self.is_right, self.importance)

    def thinned(self, rough: Network) -> Self:
        """Without most of those that are plainly wrong. The ones that stay count for the others."""
        chances = np.where(self.is_right, 1, (rough.predict(self.features) / _SURE_TO_STAY).clip(_LEAST_CHANCE, 1))
        stays = np.random.default_rng(self.views[:1]).random(len(chances)) < chances
        return self._replace(importance=self.importance / chances).only(stays)


def views_of(sample: Sequence[IndexedRecord]) -> list[IndexedRecord]:
    """Each record as it is. Some are also shortened, and also shown without their editions.

    In a catalogue that has each book in print and online, the ranker would else learn only to copy from the twin.
    """
    found = []
    for position, record in enumerate(sample):
        plain, *others = views(record.document)
        found.append(record._replace(document=plain, view="plain"))
        if position % -(-len(sample) // _MOST_SHORTENED):
            found += [record] if record.document.keywords else []
        else:
            found += [record._replace(document=view) for view in others] + [record._replace(view="without editions")]
    return found


def examples_of(
    shown: Sequence[IndexedRecord],
    index: CatalogueIndex,
    thesaurus: Thesaurus,
    model: Model,
    report: Callable[[int], None],
) -> Iterator[Examples]:
    """Those of each batch of these views, which are best ordered by language. `report` is told how many are done."""
    # A record's candidates weigh as they do in nDCG, where one with many subjects counts no more than one with few.
    wanted = np.array([len(view.concepts) for view in shown], np.intp)
    importance = 1 / np.cumsum(1 / np.log2(np.arange(2, 7))).take(wanted - 1, mode="clip")
    importance *= len(shown) / max(importance.sum(), 1)
    random, done = np.random.default_rng(0), 0
    for records in (batch for _, own in groupby(shown, lambda one: one.language) for batch in record_batches(own)):
        alone = {position for position, record in enumerate(records) if record.view == "without editions"}
        neighbours = partial(Neighbours, index=index, own_keys=[one.key for one in records], without_editions=alone)
        candidates = BatchCandidates(text_of(records, model), thesaurus, extra=neighbours)
        documents, concepts = candidates.shortlist.documents, candidates.shortlist.concepts
        if len(documents):
            columns = candidates.features()
            for name, spread in BLURRED.items():
                columns[name] = columns[name] + random.normal(0, spread, len(documents)) * (columns[name] > 0)
            names = tuple(sorted(columns))
            features = feature_table(columns, names).astype(np.float32, order="C")
            is_right = assigned_pairs(records).find(documents, concepts) >= 0
            yield Examples(names, features, documents + done, concepts, is_right, importance.take(documents + done))
        report(done := done + len(records))
