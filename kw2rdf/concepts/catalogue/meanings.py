"""A catalogue's texts and labels as points of the multilingual sentence encoder."""

from collections.abc import Iterable, Sequence

import numpy as np

from kw2rdf.concepts.catalogue.space import Points, Space, as_points
from kw2rdf.concepts.ranking.views import summary
from kw2rdf.language.batch import Batch
from kw2rdf.vocabulary.semantic import MULTILINGUAL_ENCODER
from kw2rdf.vocabulary.thesaurus import Thesaurus

_CHARACTERS = 600  # more than the encoder reads
_TITLE_CHARACTERS = 80  # of a text that has no title


def text_meanings(batch: Batch) -> Points:
    """Those of each document's title and the opening of its abstract."""
    return _meanings(". ".join(filter(None, (own.title, own.abstract))) for own in map(summary, batch.passages))


def title_meanings(batch: Batch) -> Points:
    """Those of the titles alone, which are more like labels."""
    return _meanings(own.title or own.abstract[:_TITLE_CHARACTERS] for own in map(summary, batch.passages))


def meaning_space(records: Points, thesaurus: Thesaurus, languages: Sequence[str]) -> Space:
    """A concept lies between its preferred labels in the catalogue's languages."""
    concepts = np.flatnonzero(thesaurus.is_subject)
    by_language = [thesaurus.labels.preferred(language) for language in languages]
    labels, rows = np.unique(np.array(by_language, object)[:, concepts], return_inverse=True)
    vectors = MULTILINGUAL_ENCODER.label_vectors(labels.tolist(), thesaurus.name)
    return Space(records, concepts, as_points(np.sum([vectors[own] for own in rows], axis=0)))


def _meanings(texts: Iterable[str]) -> Points:
    return as_points(np.array([MULTILINGUAL_ENCODER.text_vector(text[:_CHARACTERS]) for text in texts]))
