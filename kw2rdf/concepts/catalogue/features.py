"""What a catalogue says about one document's candidates. Every column is (n_candidates,), or one number for all."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kw2rdf.concepts.catalogue.neighbourhood import DenseNeighbourhood, Neighbourhood
from kw2rdf.concepts.catalogue.space import BYTE, unit
from kw2rdf.concepts.catalogue.terms import KINDS, LETTERS
from kw2rdf.concepts.catalogue.vectors import UNIT
from kw2rdf.concepts.pairs import Flags, totals
from kw2rdf.learners.kernel import Floats, Numbers
from kw2rdf.learners.local import SparseRows
from kw2rdf.support.keys import Indices, positions_in, run_starts
from kw2rdf.support.links import expand

# A record that is left out lowers the counts of its own concepts by one. Where concepts are few, a ranker would learn
# their exact counts and read the answer from that, so in training these features get noise of this spread.
BLURRED = {"uses": 0.15, "neighbours_with": 0.15, "times_named": 0.15, "uses_in_language": 0.02, "used_if_named": 0.03}

_KIND_NAMES = ("stems", "pairs", "letters")


def describe(
    near: Neighbourhood, dense: Mapping[str, DenseNeighbourhood], concepts: Indices, is_named: Flags
) -> dict[str, Any]:
    """`concepts` are in order, and `is_named` says which of them the text mentions."""
    has = near.having(concepts)
    scores = has @ near.weights
    n_absent = near.absent_uses(concepts)
    uses = near.index.uses.take(concepts) - n_absent
    columns = (
        _from_neighbours(near, has, scores, uses)
        | _from_terms(near, has, uses)
        | _from_usage(near, concepts, n_absent, is_named, uses)
        | _from_labels(near, concepts)
    )
    for space, nearby in dense.items():
        columns |= {f"{space}_{name}": column for name, column in _from_space(nearby, concepts, scores, uses).items()}
    if near.index.meanings and near.query.title_meaning is not None:
        cosines = near.index.meanings.of_concepts(concepts) @ near.query.title_meaning / BYTE
        columns |= {"title_meaning": cosines, "title_meaning_gap": cosines - cosines.max()}
    return columns


def _from_neighbours(near: Neighbourhood, has: Floats, scores: Floats, uses: Indices) -> dict[str, Any]:
    similarities = near.similarities * near.is_record
    sizes = np.bincount(near.link_neighbours, minlength=len(near.rows))
    squares, cubes, fifths = similarities**2, similarities**3, similarities**5
    together = has @ has.T
    carriers = together.diagonal().copy()
    np.fill_diagonal(together, 0)
    return {
        "local_score": _root(scores),
        "local_share": scores / (max(scores.max(), 0) + 1e-3),
        "local_rank": 1 / np.sqrt(1 + (scores[:, None] < scores - 1e-9).sum(axis=1)),
        "local_best": _root(scores.max()),
        "local_from_records": _root(has @ (near.weights * near.is_record)),
        "local_by_size": _root(has @ (near.weights * near.is_record / np.maximum(sizes, 1))),
        "local_company": np.sqrt(scores.clip(0) / (carriers + 1) @ together),
        "votes": np.sqrt(has @ squares / (squares.sum() + 1e-9)),
        "near_votes": np.sqrt(has @ fifths / (fifths.sum() + 1e-12)),
        "nearest_with": (has * similarities).max(axis=1, initial=0),
        "neighbours_with": np.log1p(has @ near.is_record),
        "uses_nearby": np.sqrt(has @ near.is_record / (uses + 1)),
        "nearest": similarities.max(initial=0),
        "density": similarities[:20].sum() / 20,
        "usual_concepts": np.log1p(sizes @ cubes / (cubes.sum() + 1e-12)),
        "text_terms": np.log1p(len(near.query.terms)),
        "title_terms": np.log1p(near.query.in_title.sum()),
    }


def _from_terms(near: Neighbourhood, has: Floats, uses: Indices) -> dict[str, Any]:
    """How surely single terms lead to each concept: the share of a term's records that are neighbours and have it."""
    lexicon, query = near.index.lexicon, near.query
    together = near.has_term.astype(np.float32) @ has.T.astype(np.float32)  # (n_strong_terms, n_candidates)
    others = lexicon.frequencies.take(query.strong_terms).astype(np.float32) - bool(query.own_rows)
    shares = together / (others[:, None] + 2)
    is_word = lexicon.kinds(query.strong_terms) != LETTERS
    in_title = query.in_title.take(query.terms.searchsorted(query.strong_terms))
    squares = query.weights.astype(np.float64) ** 2
    columns = {
        "text_in_its_records": squares @ (together > 0) / UNIT**2,
        "title_in_its_records": squares * in_title @ (together > 0) / (squares @ in_title + 1),
    }
    for name, chosen in {"word": is_word, "title_word": is_word & in_title, "letters": ~is_word}.items():
        own = shares[chosen]
        columns[f"surest_{name}"] = np.sqrt(own.max(axis=0, initial=0))
        columns[f"summed_{name}"] = np.log1p(3 * own.sum(axis=0))
        columns[f"typical_{name}"] = np.sqrt((own * together[chosen]).max(axis=0, initial=0) / (uses + 2))
    return columns


def _from_space(near: DenseNeighbourhood, concepts: Indices, scores: Floats, uses: Indices) -> dict[str, Any]:
    vectors, has, votes = near.space.of_concepts(concepts), near.having(concepts), near.similarities**2.5
    if near.space is not near.index.meanings:
        vectors[uses == 0] = 0  # only the absent records have taught these
    cosines, centred = vectors @ near.point, unit(near.summed_points(concepts) + vectors) @ near.point
    return {
        "cosine": cosines,
        "gap": cosines - cosines.max(),
        "centre_cosine": centred,
        "centre_gap": centred - centred.max(),
        "like_leaders": vectors @ unit(scores.clip(0) ** 2 @ vectors),
        "score": _root(has @ near.weights),
        "votes": np.sqrt(has @ votes / (votes.sum() + 1e-12)),
        "nearest_with": np.sqrt((has * near.similarities).max(axis=1, initial=0)),
        "nearest": np.sqrt(near.similarities.max(initial=0)),
    }


def _from_usage(
    near: Neighbourhood, concepts: Indices, n_absent: Indices, is_named: Flags, uses: Indices
) -> dict[str, Any]:
    """How the whole catalogue uses each concept. A record that is left out is taken off every count."""
    index = near.index
    in_language = (index.uses_in(near.query.language).take(concepts) - n_absent).clip(0)
    named = (index.mentions[0].take(concepts) - len(near.left_out)).clip(0)
    named_and_used = (index.mentions[1].take(concepts) - n_absent).clip(0, named)
    return {
        "uses": np.log1p(uses),
        "uses_in_language": (in_language + 0.5) / (uses + 1),
        "used_if_named": is_named * np.sqrt((named_and_used + 0.3) / (named + 2)),
        "times_named": is_named * np.log1p(named),
    }


def _from_labels(near: Neighbourhood, concepts: Indices) -> dict[str, Any]:
    """How much of each concept's best label is in the text."""
    index, query = near.index, near.query
    owners, rows = expand(index.label_starts, concepts)
    entries = SparseRows.of(index.vectors, rows)
    blocks = entries.rows * len(KINDS) + index.lexicon.kinds(entries.columns)
    rarities = index.lexicon.rarities(entries.columns)

    def by_kind(values: Numbers) -> Floats:
        """(3, n_labels): the sums for stems, pairs and runs of letters."""
        return totals(blocks, rarities * values, len(rows) * len(KINDS)).reshape(-1, len(KINDS)).T

    in_query = positions_in(query.terms, entries.columns.astype(np.intp))
    counts, in_title = np.append(query.counts, 0).take(in_query), np.append(query.in_title, False).take(in_query)
    whole = by_kind(np.ones(1)) + 1e-9
    covered, titled = by_kind(counts > 0) / whole, by_kind(in_title) / whole
    title_terms = query.terms[query.in_title]
    whole_title = np.bincount(index.lexicon.kinds(title_terms), index.lexicon.rarities(title_terms), len(KINDS)) + 5
    weights = np.zeros(len(query.terms) + 1)
    weights[query.terms.searchsorted(query.strong_terms)] = query.weights
    similarities = np.bincount(entries.rows, weights.take(in_query) * entries.values, len(rows)) / UNIT**2

    of_labels = {
        "label_similarity": np.sqrt(similarities),
        "label_similarity_share": similarities / (similarities.max(initial=0) + 1e-6),
        "label_words": np.log1p(np.bincount(blocks, minlength=len(rows) * len(KINDS))[:: len(KINDS)]),
    }
    measures = {
        "in_text": covered,
        "in_title": titled,
        "repeated": covered * by_kind(np.log1p(counts)) / whole,
        "rarity_in_text": np.log1p(covered**3 * whole),
        "share_of_title": titled**2 * whole / whole_title[:, None],
    }
    for measure, table in measures.items():
        of_labels |= {f"label_{kind}_{measure}": row for kind, row in zip(_KIND_NAMES, table, strict=True)}
    best = np.zeros((len(concepts), len(of_labels)))
    if len(rows):
        firsts = run_starts(owners)
        best[owners.take(firsts)] = np.maximum.reduceat(np.array(list(of_labels.values())).T, firsts)
    return dict(zip(of_labels, best.T, strict=True))


def _root(values: Floats) -> Floats:
    roots: Floats = np.sign(values) * np.sqrt(np.abs(values))
    return roots
