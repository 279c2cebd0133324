"""What the ranker knows of a candidate. No feature names a concept, so it works on any vocabulary."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.concepts.candidates import Candidates
from kw2rdf.concepts.pairs import at_rows, maxima, ranks, shares, totals
from kw2rdf.text.batch import BODY, CONCLUSION, INTRODUCTION
from kw2rdf.text.tokens import ACRONYM
from kw2rdf.vocabulary.listing import LabelKind

Columns = dict[str, NDArray[Any]]


def features(candidates: Candidates) -> Columns:
    """A column of each feature, with a row for each candidate."""
    of_mentioned = _text_features(candidates) | _keyword_features(candidates)
    table = np.zeros((len(of_mentioned), len(candidates.mentioned) + 1))  # the last column is for the unmentioned
    table[:, :-1] = list(of_mentioned.values())
    columns = dict(zip(of_mentioned, table.take(candidates.mentioned_rows, axis=1), strict=True))
    for group in (_support_features, _label_features, _memory_features, _semantic_features):
        columns |= group(candidates)
    return columns


def _text_features(candidates: Candidates) -> Columns:
    wording, mentions, mentioned = candidates.wording, candidates.mentions, candidates.mentioned
    rows, size = mentioned.rows, len(mentioned)
    in_text = mentions.firsts < wording.text_end
    is_sure = in_text & ~mentions.is_doubtful
    zones = np.where(is_sure, wording.batch.token_zones.take(mentions.firsts, mode="clip"), -1)
    offsets = wording.offsets(mentions.firsts) * in_text
    progress = offsets / wording.lengths.take(mentions.documents)
    earliness = maxima(rows, (1 - progress) * in_text, size)
    kinds = candidates.thesaurus.index.kinds.take(mentions.patterns)
    is_acronym = (mentions.firsts == mentions.lasts) & wording.has(mentions.firsts, ACRONYM)
    counts = mentioned.sums()
    return {
        "in_text": mentioned.sums(in_text) > 0,
        "prominence": candidates.prominence,
        "rank": 1 / np.sqrt(1 + ranks(mentioned.documents, candidates.prominence)),
        "in_title": mentioned.sums(wording.is_title(mentions.firsts)) > 0,
        "summary_count": np.log1p(mentioned.sums(in_text & wording.is_summary(mentions.firsts))),
        "introduction_count": np.log1p(mentioned.sums(zones == INTRODUCTION)),
        "body_count": np.log1p(mentioned.sums(zones == BODY)),
        "conclusion_count": np.log1p(mentioned.sums(zones == CONCLUSION)),
        "earliness": maxima(rows, in_text / np.log2(2 + offsets / 10), size),
        "spread": np.maximum(maxima(rows, progress, size) + earliness - 1, 0),
        "exact_share": mentioned.sums(mentions.is_exact) / counts,
        "preferred_share": mentioned.sums(kinds == LabelKind.PREFERRED) / counts,
        "loose_share": mentioned.sums(kinds == LabelKind.LOOSE) / counts,
        "nested_share": mentioned.sums(mentions.is_nested) / counts,
        "acronym_share": mentioned.sums(is_acronym) / counts,
        "is_phrase": mentioned.sums(mentions.lasts > mentions.firsts) > 0,
    }


def _keyword_features(candidates: Candidates) -> Columns:
    wording, mentions = candidates.wording, candidates.mentions
    listed = (mentions.firsts >= wording.text_end).nonzero()[0]
    rows, size = candidates.mentioned.rows.take(listed), len(candidates.mentioned)
    keywords = wording.keyword_ids.take(mentions.firsts.take(listed) - wording.text_end)
    is_whole = wording.is_whole_keyword(mentions.firsts.take(listed), mentions.lasts.take(listed))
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
        "grandchildren": np.log1p(support["grandchildren"]),
        "related": np.log1p(support["related"]),
        "parents": np.log1p(totals(at, at_rows(pool_support["mentioned"], rows), size)),
        "siblings": np.log1p(maxima(at, siblings, size)),
        "scattered": support["scattered"],
        "competition": np.log1p(totals(candidates.mentioned.documents, None, wording.size)).take(candidates.documents),
        "has_author_keywords": has_author_keywords.take(candidates.documents),
    }


def _label_features(candidates: Candidates) -> Columns:
    """How specific the concept is, and how much of its preferred label the document has."""
    thesaurus, concepts, size = candidates.thesaurus, candidates.concepts, len(candidates)
    at, words = thesaurus.index.concept_words.follow(concepts)
    weights = thesaurus.index.word_weights.take(words)
    used = np.sqrt(shares(candidates.words.documents, candidates.words.sums(), candidates.wording.size))
    used = at_rows(used, candidates.words.find(candidates.documents.take(at), words))
    total = totals(at, weights, size) + 1e-6
    return {
        "narrower_concepts": np.log1p(thesaurus.narrower.degrees(concepts)),
        "label_words": np.log1p(thesaurus.index.concept_words.degrees(concepts)),
        "label_rarity": maxima(at, weights, size),
        "word_coverage": totals(at, weights * (used > 0), size) / total,
        "word_prominence": totals(at, weights * used, size) / total,
    }


def _memory_features(candidates: Candidates) -> Columns:
    recollection, concepts = candidates.recollection, candidates.concepts
    if recollection is None:
        return {}
    associated = candidates.support["associated"]
    share = shares(candidates.documents, associated, candidates.wording.size)
    return {
        "popularity": recollection.popularity.take(concepts),
        "reliability": recollection.reliability.take(concepts) * (candidates.mentioned_rows >= 0),
        "mention_rate": recollection.mention_rate.take(concepts),
        "tacit_use": recollection.tacit_use.take(concepts),
        "association": np.sqrt(associated),
        "association_share": share,
        "popular_association": share * recollection.popularity.take(concepts),
    }


def _semantic_features(candidates: Candidates) -> Columns:
    if candidates.similarity is None:
        return {}
    cosines = candidates.similarity.of(candidates.documents, candidates.concepts)
    return {"similarity": cosines, "similarity_rank": 1 / np.sqrt(1 + ranks(candidates.documents, cosines + 2))}
