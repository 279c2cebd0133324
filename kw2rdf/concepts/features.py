"""What the ranker knows of a candidate. No feature names a concept, so it works on any vocabulary."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.candidates import Candidates
from kw2rdf.concepts.mentions import Mentions
from kw2rdf.concepts.pairs import at_rows, maxima, shares, totals
from kw2rdf.concepts.wording import Wording
from kw2rdf.language.batch import BODY, CONCLUSION, INTRODUCTION, TITLE
from kw2rdf.learners.kernel import Floats
from kw2rdf.support.keys import Indices, ranks
from kw2rdf.vocabulary.listing import LabelKind

Columns = dict[str, NDArray[Any]]

_SYNONYM_SHARE = 0.7
LEADING = ("salience", "salience_rank")  # the features that hold best from one vocabulary and field to another


def features(candidates: Candidates) -> Columns:
    """A column of each feature, with a row for each candidate."""
    of_mentioned = _text_features(candidates) | _keyword_features(candidates)
    table = np.zeros((len(of_mentioned), len(candidates.mentioned) + 1))  # the last column is for the unmentioned
    table[:, :-1] = list(of_mentioned.values())
    columns = dict(zip(of_mentioned, table.take(candidates.mentioned_rows, axis=1), strict=True))
    for group in (_support_features, _label_features, _memory_features, _semantic_features):
        columns |= group(candidates)
    return columns | _salience_features(columns, candidates.documents)


def _salience_features(columns: Columns, documents: Indices) -> Columns:
    """The strongest signs as one product, which a nearly linear ranker could not learn from few documents."""
    presence = columns["emphasis"] + 0.5 * columns["word_prominence"] + 0.4 * columns["keyword_score"]
    neighbours = np.log1p(np.expm1(columns["children"]) + np.expm1(columns["related"]) + np.expm1(columns["parents"]))
    salience = presence * columns["label_rarity"] ** 0.15 * (1 + 0.7 * neighbours)
    return dict(zip(LEADING, (salience, 1 / np.sqrt(1 + ranks(documents, salience))), strict=True))


def _text_features(candidates: Candidates) -> Columns:
    wording, mentions, mentioned = candidates.wording, candidates.mentions, candidates.mentioned
    in_text = mentions.firsts < wording.text_end
    zones = np.where(in_text & ~mentions.is_doubtful, wording.batch.token_zones.take(mentions.firsts, mode="clip"), -1)
    offsets = wording.offsets.take(mentions.firsts) * (in_text & (zones != TITLE))
    emphasis = mentioned.sums(_emphasis(mentions, wording, offsets))
    kinds = candidates.thesaurus.index.kinds.take(mentions.patterns)
    counts = mentioned.sums()
    return {
        "emphasis": np.sqrt(shares(mentioned.documents, emphasis, wording.size)),
        "in_title": mentioned.sums(wording.is_title.take(mentions.firsts)) > 0,
        "summary_count": np.log1p(mentioned.sums(in_text & wording.is_summary.take(mentions.firsts))),
        "introduction_count": np.log1p(mentioned.sums(zones == INTRODUCTION)),
        "body_count": np.log1p(mentioned.sums(zones == BODY)),
        "conclusion_count": np.log1p(mentioned.sums(zones == CONCLUSION)),
        "preferred_share": mentioned.sums(kinds == LabelKind.PREFERRED.value) / counts,
        "nested_share": mentioned.sums(mentions.is_nested) / counts,
        "is_phrase": mentioned.sums(mentions.lasts > mentions.firsts) > 0,
    }


def _emphasis(mentions: Mentions, wording: Wording, offsets: Indices) -> Floats:
    """What each mention is worth. A long text repeats most of its words, so its opening and its phrases tell more."""
    weights: Floats = 1 + 10 * np.sqrt(wording.lengths).take(mentions.documents) / (5 + offsets)
    weights[mentions.lasts > mentions.firsts] *= 3
    weights[mentions.is_nested | mentions.is_doubtful | mentions.is_loose] *= 0.1
    weights[wording.is_echo.take(mentions.firsts)] = 0
    return weights


def _keyword_features(candidates: Candidates) -> Columns:
    wording, mentions = candidates.wording, candidates.mentions
    listed = (mentions.firsts >= wording.text_end).nonzero()[0]
    rows, size = candidates.mentioned.rows.take(listed), len(candidates.mentioned)
    firsts = mentions.firsts.take(listed)
    keywords = wording.keyword_ids.take(firsts - wording.text_end)
    is_whole = wording.is_whole_keyword(firsts, mentions.lasts.take(listed))
    by_author = wording.by_author.take(keywords)
    scores = np.sqrt(wording.keyword_scores.take(keywords)) * ~by_author
    return {
        "author_keyword": maxima(rows, by_author & is_whole, size),
        "in_author_keyword": maxima(rows, by_author, size),
        "keyword_score": maxima(rows, scores * is_whole, size),
        "in_keyword_score": maxima(rows, scores, size),
    }


def _support_features(candidates: Candidates) -> Columns:
    """What the document's other concepts say, through the vocabulary's links."""
    thesaurus, size, support = candidates.thesaurus, len(candidates), candidates.support
    wording, pool, pool_support = candidates.wording, candidates.pool, candidates.pool_support
    at, parents = thesaurus.broader.follow(candidates.concepts)
    rows = pool.find(candidates.documents.take(at), parents)
    siblings = at_rows(pool_support["children"], rows) - support["mentioned"].take(at)
    has_author_keywords = totals(wording.keyword_documents, wording.by_author, wording.size) > 0
    return {
        "children": np.log1p(support["children"]),
        "mentioned_children": np.log1p(support["mentioned_children"]),
        "grandchildren": np.log1p(support["grandchildren"]),
        "related": np.log1p(support["related"]),
        "parents": np.log1p(totals(at, at_rows(pool_support["mentioned"], rows), size)),
        "siblings": np.log1p(maxima(at, siblings, size)),
        "scattered": support["scattered"],
        "has_author_keywords": has_author_keywords.take(candidates.documents),
    }


def _label_features(candidates: Candidates) -> Columns:
    """How specific the concept is, and how much of its preferred label the document has."""
    thesaurus, concepts, size = candidates.thesaurus, candidates.concepts, len(candidates)
    at, words = thesaurus.index.concept_words.follow(concepts)
    weights = thesaurus.index.word_weights.take(words)
    used = np.sqrt(shares(candidates.words.documents, candidates.words.sums(), candidates.wording.size))
    used = at_rows(used, candidates.words.find(candidates.documents.take(at), words))
    rarity = maxima(at, weights, size)
    prominence = totals(at, weights * used, size) / (totals(at, weights, size) + 1e-6)
    return {
        "narrower_concepts": np.log1p(thesaurus.narrower.degrees(concepts)),
        "related_concepts": np.log1p(thesaurus.related.degrees(concepts)),
        "label_rarity": np.where(rarity > 0, rarity, 1),  # a label such as "IT" has only stop words
        # A concept that is mentioned by a synonym must not lose for lacking its preferred label's words.
        "word_prominence": np.maximum(prominence, _SYNONYM_SHARE * candidates.support["mentioned"]),
    }


def _memory_features(candidates: Candidates) -> Columns:
    recollection, concepts = candidates.recollection, candidates.concepts
    if recollection is None:
        return {}
    associated = candidates.support["associated"]
    return {
        "popularity": recollection.popularity.take(concepts),
        "reliability": recollection.reliability.take(concepts) * (candidates.mentioned_rows >= 0),
        "mention_rate": recollection.mention_rate.take(concepts),
        "tacit_use": recollection.tacit_use.take(concepts),
        "association": np.sqrt(associated),
        "association_share": shares(candidates.documents, associated, candidates.wording.size),
    }


def _semantic_features(candidates: Candidates) -> Columns:
    if candidates.similarity is None:
        return {}
    cosines = candidates.similarity.of(candidates.documents, candidates.concepts)
    return {"similarity": cosines, "similarity_rank": 1 / np.sqrt(1 + ranks(candidates.documents, cosines + 2))}
