"""Building the arrays of a `LabelIndex`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import analyser_for
from kw2rdf.language.tokens import PUNCTUATION, STOP, tokenize
from kw2rdf.support.archive import State
from kw2rdf.support.keys import extend, phrase_keys, ranges, run_starts
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.listing import Label, LabelKind
from kw2rdf.vocabulary.variants import variants

_Arrays = dict[str, NDArray[Any]]

_CONCEPTS_AT_A_TIME = 20_000
_LONGEST_PATTERN = 16  # in tokens; no text repeats a longer label word for word
_MOST_NEIGHBOURS = 30


def index_labels(labels: Sequence[Sequence[Label]], broader: Links, related: Links, language: str) -> State:
    """Index each concept's labels, of which the first is its preferred one."""
    # Where most labels are in capitals, that says nothing about acronyms.
    all_capitals = sum(own[0].text.isupper() and len(own[0].text) > 6 for own in labels if own) > len(labels) / 3
    blocks = [
        _block(labels[first : first + _CONCEPTS_AT_A_TIME], first, language, all_capitals=all_capitals)
        for first in range(0, len(labels), _CONCEPTS_AT_A_TIME)
    ]
    table = {name: np.concatenate([block.pop(name) for block in blocks]) for name in list(blocks[0])}
    words = _words(table, len(labels))
    return State(arrays=_trie(table) | words | _clues(table, words, broader, related))


def _block(labels: Sequence[Sequence[Label]], first: int, language: str, *, all_capitals: bool) -> _Arrays:
    """Columns of the patterns, and of their words, for the concepts from number `first` on."""
    analyser = analyser_for(language)
    rows = [
        (concept, max(label.kind, LabelKind.HIDDEN) if variant.lacks_qualifier else label.kind, order, variant)
        for concept, own in enumerate(labels, first)
        for label in own
        for order, variant in enumerate(variants(label.text.lower() if all_capitals else label.text, analyser))
    ]
    tokens = tokenize([variant.text for *_, variant in rows], language)
    block: _Arrays = {
        "concepts": np.array([concept for concept, *_ in rows], np.int32),
        "kinds": np.array([kind for _, kind, *_ in rows], np.int8),
        "is_label": np.array([order == 0 for _, _, order, _ in rows], np.bool_),  # and not a variant of it
        "needs_capitals": np.array([variant.needs_capitals for *_, variant in rows], np.bool_),
        "needs_context": np.array([variant.needs_context for *_, variant in rows], np.bool_),
    }
    # A pattern runs from its first word to its last, with any punctuation between them.
    words = np.flatnonzero(~tokens.has(PUNCTUATION))
    bounds = tokens.text_ids[words].searchsorted(np.arange(len(rows) + 1))
    padded = np.append(words, 0)
    starts = padded[bounds[:-1]]
    lengths = np.where(np.diff(bounds) > 0, padded[bounds[1:] - 1] + 1 - starts, 0)
    lengths[lengths > _LONGEST_PATTERN] = 0
    block["keys"], block["forms"] = (phrase_keys(keys, starts, lengths) for keys in (tokens.stems, tokens.forms))
    shorter = ranges(np.ones_like(lengths), counts := np.maximum(lengths - 1, 0))
    block["prefixes"] = np.unique(phrase_keys(tokens.stems, starts.repeat(counts), shorter))

    content = ~tokens.has(PUNCTUATION | STOP)
    block["word_stems"] = tokens.stems[content]
    block["word_counts"] = np.bincount(tokens.text_ids[content], minlength=len(rows))
    return block


def _trie(table: _Arrays) -> _Arrays:
    """Patterns are ordered by key and concept, the surest first, and repeats are dropped."""
    order = np.lexsort([table[name] for name in ("kinds", "needs_context", "needs_capitals", "concepts", "keys")])
    order = order[table["keys"][order] != 0]
    identities = extend(table["forms"][order], table["concepts"][order].astype(np.uint64))
    order = order[np.sort(np.unique(identities, return_index=True)[1])]
    keys = table["keys"][order]
    nodes = np.union1d(keys, table["prefixes"])
    return {
        "nodes": nodes,
        "node_patterns": np.append(keys.searchsorted(nodes), len(keys)).astype(np.int32),
        "continues": np.isin(nodes, table["prefixes"]),
        **{name: table[name][order] for name in ("forms", "concepts", "kinds", "needs_capitals", "needs_context")},
    }


def _words(table: _Arrays, size: int) -> _Arrays:
    """Which words the labels have, and how telling each is. Adds the column `words` to the table."""
    stems, table["words"] = np.unique(table["word_stems"], return_inverse=True)
    patterns = np.arange(len(table["concepts"])).repeat(table["word_counts"])
    concepts = table["concepts"].astype(np.intp)[patterns]
    uses = Links.from_pairs(table["words"], concepts, len(stems)).counts

    is_preferred = (table["is_label"] & (table["kinds"] == LabelKind.PREFERRED))[patterns]
    distinct_words = Links.from_pairs(patterns, table["words"], len(table["concepts"])).counts
    is_phrase = table["is_label"] & (table["kinds"] < LabelKind.LOOSE) & (distinct_words > 1)
    chosen = is_phrase[patterns]
    phrase_words = Links.from_pairs(is_phrase.cumsum()[patterns[chosen]] - 1, table["words"][chosen], is_phrase.sum())
    by_rarity = phrase_words.targets[np.lexsort([uses[phrase_words.targets], phrase_words.sources])]
    rarest = by_rarity[phrase_words.starts[:-1]]
    return {
        "stems": stems,
        "word_weights": (uses**-0.5).astype(np.float32),
        "phrase_concepts": table["concepts"][is_phrase],
        **Links.from_pairs(concepts[is_preferred], table["words"][is_preferred], size).arrays("concept_words"),
        **Links(phrase_words.starts, by_rarity).arrays("phrase_words"),
        **Links.from_pairs(rarest, np.arange(len(rarest)), len(stems)).arrays("anchored"),
    }


def _clues(table: _Arrays, words: _Arrays, broader: Links, related: Links) -> _Arrays:
    """For each concept with an ambiguous pattern: the words of its other labels, and of its neighbours'."""
    size = len(broader)
    order = np.lexsort([table["concepts"], table["keys"]])
    starts = run_starts(table["keys"][order])
    ends = np.append(starts[1:], len(order))
    is_shared = table["concepts"][order[starts]] != table["concepts"][order[ends - 1]]
    is_ambiguous = table["needs_context"].copy()
    is_ambiguous[order] |= is_shared.repeat(ends - starts)

    narrower = broader.reversed(size)
    homonyms = np.unique(table["concepts"][is_ambiguous]).astype(np.intp)
    neighbours = Links.from_lists(
        [
            list(islice(_neighbours(concept, broader, narrower, related), _MOST_NEIGHBOURS))
            for concept in homonyms.tolist()
        ]
    )
    at, borrowed = Links.from_arrays(words, "concept_words").follow(neighbours.targets)
    owners = table["concepts"].astype(np.intp).repeat(table["word_counts"])
    is_own = np.isin(owners, homonyms)
    pairs = np.append(homonyms[neighbours.sources[at]] << 32 | borrowed, (owners << 32 | table["words"])[is_own])
    pairs = np.setdiff1d(pairs, (owners << 32 | table["words"])[is_ambiguous.repeat(table["word_counts"])])

    # A qualifier is there to tell senses apart, so it counts in full, however common its words are.
    labels = table["is_label"].cumsum()
    is_qualified = table["is_label"] & np.isin(labels, labels[table["needs_context"]])
    is_qualifier = np.isin(pairs, (owners << 32 | table["words"])[is_qualified.repeat(table["word_counts"])])
    weights = np.where(is_qualifier, np.float32(1), words["word_weights"][pairs & 0xFFFFFFFF])
    return {"clue_weights": weights} | Links.from_pairs(pairs >> 32, pairs & 0xFFFFFFFF, size).arrays("clues")


def _neighbours(concept: int, broader: Links, narrower: Links, related: Links) -> Iterator[int]:
    """The concepts around one, the most telling first."""
    parents = broader[concept]
    yield from parents
    for parent in parents:
        yield from broader[parent]
    for links, source in ((related, concept), (narrower, concept), *((narrower, parent) for parent in parents)):
        yield from links.targets[links.starts[source] : links.starts[source + 1]][:_MOST_NEIGHBOURS].tolist()
