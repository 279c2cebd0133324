"""Learning the two linear models that the shipped concept rankers stand on, from the train parts of the corpora."""

import gzip
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice
from typing import Any

import numpy as np
import orjson
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from benchmarks.support import SHARED
from kw2rdf.annotation import Keyword
from kw2rdf.concepts.candidates.labels import Labels
from kw2rdf.concepts.candidates.scope import DWELLING, Scope, field_features
from kw2rdf.concepts.candidates.usage import usage_features
from kw2rdf.concepts.hashed import HashedWeights, slots
from kw2rdf.concepts.text import BatchText
from kw2rdf.concepts.traits import WHOLE_KEYWORD, have
from kw2rdf.document import Document
from kw2rdf.language.batch import Batch, batched
from kw2rdf.namespaces import PREFIXES
from kw2rdf.vocabulary import Vocabulary
from kw2rdf.vocabulary.thesaurus import Thesaurus

BITS = 18
# How many records of each corpus teach word usage in each language.
USAGE_CORPORA = {
    "en": {"acm": 14000, "pubmed": 12228, "theses-en": 10786},
    "fr": {"theses-fr": 10778},
    "de": {"dhd-de": 688},
    "es": {"psychology-es": 934},
}
# The fields that are partly about computing, and so teach nothing.
BORDERING = {"Bio-informatique", "Sciences de l'information", "Génie biomédical", "elt", "tec", "rest"}
COMPUTING = {"Informatique", "inf"}
# How much a paper on computing weighs against another. These were chosen on further records of the train parts.
TITLE_ODDS, TEXT_ODDS, FIELD_STRENGTH = 1.3, 0.35, 4
TYPICAL_SHARE = 0.6  # of its use, from which a phrase is typical of computing
TELLING_PROBABILITY = 0.4


def records(corpus: str, count: int) -> Iterator[dict[str, Any]]:
    [path] = (SHARED / "corpora").glob(f"*/{corpus}/train.jsonl.gz")
    with gzip.open(path) as file:
        yield from map(orjson.loads, islice(file, count))


def document(record: dict[str, Any]) -> Document:
    texts = {name: record.get(name, "") for name in ("title", "abstract", "text")}
    return Document(**texts, keywords=tuple(record.get("keywords", ())))


def texts(documents: Sequence[Document], language: str) -> Iterator[BatchText]:
    for group in batched(documents):
        yield BatchText(
            Batch(group, language), [[Keyword(text, 1, "author") for text in own.keywords] for own in group]
        )


def fit(table: Any, labels: Any, weights: Any, strength: float) -> tuple[Any, float]:
    """The weights and the bias of a logistic regression, with `strength` as scikit-learn's C."""
    model = LogisticRegression(C=strength, max_iter=80, tol=1e-5).fit(table, labels, weights)
    return model.coef_[0], float(model.intercept_[0])


def rounded(weights: Any, bias: float) -> HashedWeights:
    """To 63 levels each way, which compresses well."""
    step = float(np.abs(weights).max() / 63)
    return HashedWeights((weights / step).round().astype(np.int8), step, bias)


def word_usage(language: str) -> HashedWeights:
    """Whether a word is one of the author's keywords, and whether it is in one. The logits of the two are averaged.

    The first says what is a subject. The second has many more cases, and so learns better what marks a verb.
    Most words that are in no keyword are left out, for speed.
    """
    documents = [document(own) for name, count in USAGE_CORPORA[language].items() for own in records(name, count)]
    rows, targets, random = [], [], np.random.default_rng(0)
    for text in texts(documents, language):
        keys = text.forms + text.documents.astype(np.uint64)
        words, listed = (text.content[side] for side in (text.content < text.text_end, text.content >= text.text_end))
        is_keyword = np.isin(keys[words], keys[have(text.traits, WHOLE_KEYWORD)])
        is_in_keyword = np.isin(keys[words], keys[listed])
        kept = random.random(len(words)) < np.where(is_keyword, 1, np.where(is_in_keyword, 0.4, 0.2))
        features = slots(usage_features(text, words[kept]), BITS).T
        cells = np.ones(features.size, np.float32), features.ravel(), np.arange(0, features.size + 1, features.shape[1])
        rows.append(csr_array(cells, (len(features), 1 << BITS)))
        targets.append(np.column_stack([is_keyword[kept], is_in_keyword[kept]]))
    table, labels = vstack(rows), np.concatenate(targets)
    weights = np.mean([fit(table, own, None, 0.15)[0] for own in labels.T], axis=0)
    return rounded(weights, -float(np.median(table[~labels[:, 1]] @ weights)))


def papers_by_field() -> dict[tuple[str, bool], list[Document]]:
    """By language, and by whether they are about computing."""
    papers: dict[tuple[str, bool], list[Document]] = {}
    sizes = {"acm": 22000, "inspec": 998, "pubmed": 9000, "theses-en": 9000, "theses-fr": 5000, "psychology-es": 934}
    for name, count in (sizes | {"tib": 36000}).items():
        for record in records(name, count):
            fields = set(record.get("domains") or [record.get("field")])
            is_computing = name in ("acm", "inspec") or bool(fields & COMPUTING)
            if is_computing or not fields & BORDERING:
                papers.setdefault((record.get("language", "en"), is_computing), []).append(document(record))
    papers["de", False] = papers["de", False][:7000]
    return papers


def cso_scope() -> Scope:
    papers = papers_by_field()
    [cso] = Vocabulary.load("cso").thesauri
    inside, outside = (phrase_counts(papers["en", is_computing], cso) for is_computing in (True, False))
    rates = [((counts > 0).sum(axis=0) + extra) / counts.shape[0] for counts, extra in ((inside, 0), (outside, 1))]
    shares = rates[0] / sum(rates)

    # A medical paper on machine learning must not teach that those words are not about computing.
    others, dwells = papers["en", False], (outside >= DWELLING).astype(np.float64)
    papers["en", False] = list(compress(others, dwells @ (shares >= TYPICAL_SHARE) == 0))
    languages = ["en", *sorted({language for language, _ in papers} - {"en"})]
    scope = Scope(PREFIXES["cso"], field_classifier(papers), languages, (), has_everyday_words=True)

    # The mean probability of computing among the other fields' papers on each concept, smoothed by its share.
    probabilities = np.concatenate([scope.probabilities(text) for text in texts(others, "en")])
    means = (dwells.T @ probabilities + shares**4 / 2) / (dwells.sum(axis=0) + 1)
    return replace(scope, telling_concepts=cso.iris.take(np.flatnonzero(means >= TELLING_PROBABILITY)))


def phrase_counts(documents: list[Document], thesaurus: Thesaurus) -> Any:
    """Sparse (n_documents, n_concepts): `Labels.summary_phrases`."""
    blocks = []
    for labels in (Labels(text, thesaurus) for text in texts(documents, "en")):
        cells = labels.mentioned.documents, labels.mentioned.numbers
        blocks.append(csr_array((labels.summary_phrases(), cells), (labels.text.size, len(thesaurus))))
    return vstack(blocks)


def field_classifier(papers: dict[tuple[str, bool], list[Document]]) -> HashedWeights:
    """Each paper teaches as its title and as its text, and every second one has its keywords."""
    rows, labels, weights = [], [], []
    for (language, is_computing), documents in papers.items():
        titles = [Document(title=own.title) for own in documents if own.title]
        whole = [replace(own, keywords=own.keywords * (at % 2)) for at, own in enumerate(documents)]
        balance = (len(papers[language, False]) / len(documents)) ** 0.5
        for view, odds in ((titles, TITLE_ODDS), (whole, TEXT_ODDS)):
            for text in texts(view, language):
                owners, keys, values = field_features(text)
                cells = owners, slots(keys, BITS)
                rows.append(csr_array((values.astype(np.float32), cells), (text.size, 1 << BITS)))
                labels += [is_computing] * text.size
                weights += [balance * odds if is_computing else 1] * text.size
    return rounded(*fit(vstack(rows), labels, weights, FIELD_STRENGTH))
