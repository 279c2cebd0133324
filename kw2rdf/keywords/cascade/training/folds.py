"""The training documents in folds, each with a keyword database that was built without it.

A database that had counted a document would give away its keywords, and the rankers would learn to rely on that.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kw2rdf.document import Document
from kw2rdf.keywords.cascade.counts import Counts
from kw2rdf.keywords.cascade.database import LEAST_KNOWN, KeywordDatabase
from kw2rdf.keywords.cascade.training.counting import (
    PhraseCounts,
    build_database,
    count_phrases,
    count_words,
    without_rare_pairs,
)
from kw2rdf.keywords.cascade.training.known_keywords import known_keywords
from kw2rdf.keywords.cascade.words import WordRates
from kw2rdf.language.batch import Batch, batched
from kw2rdf.language.tokens import tokenize
from kw2rdf.support.keys import KeyIndex
from kw2rdf.support.progress import Progress

_FOLDS = 10
_OWN_WEIGHT = 3.0  # when adapting, one of the library's documents counts as this many of the earlier ones


@dataclass(frozen=True, slots=True)
class Fold:
    language: str
    documents: Sequence[Document]
    database: KeywordDatabase  # of all the other folds
    abstracts_as_full_texts: bool = False  # for a language with no full texts, to teach their rankers something of it


def make_folds(
    documents: Sequence[Document], language: str, earlier: KeywordDatabase | None, progress: Progress
) -> tuple[list[Fold], KeywordDatabase]:
    """The folds of distinct documents, and the database of them all. Each database includes the `earlier` one."""
    groups = [documents[start::_FOLDS] for start in range(min(_FOLDS, len(documents)))]
    inherited = [PhraseCounts(earlier.words, earlier.phrases, earlier.pairs())] if earlier else []
    weight = _OWN_WEIGHT if earlier else 1.0

    def batches(stage: str, position: int) -> Iterator[Batch]:
        yield from (Batch(some, language) for some in batched(groups[position]))
        progress(stage, position + 1, len(groups))

    progress("Counting words", 0, len(groups))
    word_tables = [Counts.total(list(map(count_words, batches("Counting words", at)))) for at in range(len(groups))]
    rates = WordRates(Counts.total([table.times(weight) for table in word_tables] + [t.words for t in inherited]))
    common = _common_keywords(documents, language, weight, earlier)
    usage = Counter[str]()
    shares = []
    for position, word_table in enumerate(word_tables):
        counted = (count_phrases(batch, rates, common, usage) for batch in batches("Counting phrases", position))
        phrases, pairs = zip(*counted, strict=True)
        shares.append(PhraseCounts(word_table, Counts.total(phrases), Counts.total(pairs)).times(weight))

    shares = without_rare_pairs(shares)

    keywords = (keyword for document in documents for keyword in document.keywords)
    known = known_keywords(keywords, usage, rates, language, earlier.known.texts if earlier else ())
    folds = []
    for position, group in enumerate(groups):
        others = [*inherited, *shares[:position], *shares[position + 1 :]]
        folds.append(Fold(language, group, build_database(others, known)))
        progress("Building the keyword database", position + 1, len(groups))
    return folds, build_database([*inherited, *shares], known)


def _common_keywords(
    documents: Sequence[Document], language: str, weight: float, earlier: KeywordDatabase | None
) -> KeyIndex:
    """The keywords that may come to be known, which are the only ones worth pairing."""
    tokens = tokenize([keyword for document in documents for keyword in document.keywords], language)
    keys, counts = np.unique(tokens.text_keys(tokens.stems)[0], return_counts=True)
    common = keys[counts * weight >= LEAST_KNOWN]
    return KeyIndex(np.union1d(common, earlier.known.keys) if earlier else common)
