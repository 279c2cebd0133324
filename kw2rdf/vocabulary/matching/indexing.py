"""Building the arrays of a `LabelIndex`."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from kw2rdf.language import analyser_for
from kw2rdf.language.normalize import primary_language
from kw2rdf.language.tokens import PUNCTUATION, STOP, tokenize
from kw2rdf.support.archive import State
from kw2rdf.support.keys import Indices, extend, group, phrase_keys, ranges, run_starts
from kw2rdf.support.links import Links
from kw2rdf.vocabulary.labels import LabelRows, LabelTable
from kw2rdf.vocabulary.listing import LabelKind
from kw2rdf.vocabulary.matching.index import word_key
from kw2rdf.vocabulary.matching.variants import variants
from kw2rdf.vocabulary.matching.word_parts import index_words
from kw2rdf.vocabulary.strings import Arrays

_LABELS_AT_A_TIME = 40_000
_LONGEST_LABEL = 500  # in characters
_LONGEST_PATTERN = 16  # in tokens; no text repeats a longer label word for word
_MOST_NEIGHBOURS = 30
# These two bound the work for each word of a text, whatever the vocabulary.
_MOST_SENSES = 100  # of one pattern
_MOST_PHRASES = 300  # with the same rarest word


def index_labels(
    labels: LabelTable, is_subject: NDArray[np.bool_], broader: Links, related: Links, language: str
) -> State:
    chosen = labels.rows_for(primary_language(language))
    preferred = labels.texts.take(chosen.rows[run_starts(chosen.concepts)])
    # Where most labels are in capitals, that says nothing about acronyms.
    all_capitals = sum(text.isupper() and len(text) > 6 for text in preferred) > len(preferred) / 3
    kept = np.flatnonzero(is_subject[chosen.concepts])
    blocks = [
        _block(labels, LabelRows._make(column[rows] for column in chosen), language, all_capitals=all_capitals)
        for rows in np.array_split(kept, len(kept) // _LABELS_AT_A_TIME + 1)
    ]
    table = {name: np.concatenate([block.pop(name) for block in blocks]) for name in list(blocks[0])}
    for among in (table["needs_context"], table["keys"] != 0):
        senses = group(table["keys"][among])[1]
        is_crowded = (
            Links.from_pairs(senses, table["concepts"][among].astype(np.intp), len(senses)).counts > _MOST_SENSES
        )
        table["keys"][np.flatnonzero(among)[is_crowded[senses]]] = 0
    words, order = _words(table, len(is_subject)), _pattern_order(table)
    arrays = _trie(table, order) | words | _clues(table, words, broader, related)
    arrays |= _short_labels(table, order, labels, language)
    return State({"has_unmatched_labels": bool((table["keys"] == 0).any())}, arrays)


def _block(labels: LabelTable, chosen: LabelRows, language: str, *, all_capitals: bool) -> Arrays:
    """Columns of shape (n_patterns,) for these labels, then `prefixes` of the patterns and their `word_stems`."""
    analyser = analyser_for(language)
    texts = [text[:_LONGEST_LABEL] for text in labels.texts.take(chosen.rows)]
    found = [variants(text.lower() if all_capitals else text, analyser) for text in texts]
    rows = [variant for own in found for variant in own]
    at = np.arange(len(found)).repeat([len(own) for own in found])
    tokens = tokenize([variant.text for variant in rows], language)
    kinds = labels.kinds[chosen.rows[at]]
    lacks_qualifier = np.array([variant.lacks_qualifier for variant in rows], np.bool_)
    block: Arrays = {
        "label_rows": chosen.rows[at].astype(np.int32),
        "concepts": chosen.concepts[at].astype(np.int32),
        "kinds": np.where(lacks_qualifier, np.maximum(kinds, LabelKind.HIDDEN), kinds).astype(np.int8),
        "is_foreign": chosen.is_foreign[at],
        "is_label": np.diff(at, prepend=-1) > 0,  # and not a variant of it
        "needs_capitals": np.array([variant.needs_capitals for variant in rows], np.bool_),
        "needs_context": np.array([variant.needs_context for variant in rows], np.bool_),
        "word_keys": np.array([word_key(own.text) if analyser.plural_endings else 0 for own in rows], np.uint32),
        "lengths": np.array([len(variant.text) for variant in rows], np.int16),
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
    block["prefixes"] = group(phrase_keys(tokens.stems, starts.repeat(counts), shorter))[0]
    block["words_in_pattern"] = np.diff(bounds).astype(np.int16)

    content = ~tokens.has(PUNCTUATION | STOP)
    block["word_stems"] = tokens.stems[content]
    block["word_counts"] = np.bincount(tokens.text_ids[content], minlength=len(rows))
    return block


def _pattern_order(table: Arrays) -> Indices:
    """Patterns are ordered by key and concept, the surest first, and repeats are dropped."""
    order = np.lexsort([table[name] for name in ("kinds", "needs_context", "needs_capitals", "concepts", "keys")])
    order = order[table["keys"][order] != 0]
    identities = extend(table["forms"][order], table["concepts"][order].astype(np.uint64))
    distinct: Indices = order[np.sort(np.unique(identities, return_index=True)[1])]
    return distinct


def _trie(table: Arrays, order: Indices) -> Arrays:
    columns = ("forms", "concepts", "kinds", "needs_capitals", "needs_context", "is_foreign", "lengths", "word_keys")
    keys = table["keys"][order]
    nodes, positions = group(np.append(table["prefixes"], keys))
    return {
        "nodes": nodes,
        "node_patterns": np.append(keys.searchsorted(nodes), len(keys)).astype(np.int32),
        "continues": np.bincount(positions[: len(table["prefixes"])], minlength=len(nodes)) > 0,
        **{name: table[name][order] for name in columns},
    }


def _short_labels(table: Arrays, order: Indices, labels: LabelTable, language: str) -> Arrays:
    """The labels of one or two plain words, the preferred ones first, for finding as cognates and in compounds."""
    analyser = analyser_for(language)
    is_plain = table["is_label"] & ~table["needs_capitals"] & (table["kinds"] < LabelKind.LOOSE)
    is_word = (table["words_in_pattern"] == 1) & (table["is_foreign"] | bool(analyser.compound_links))
    # These languages put the two words of a borrowed term the other way round.
    is_pair = (table["words_in_pattern"] == 2) & table["is_foreign"] & analyser.head_first
    patterns = np.flatnonzero((is_plain & (is_word | is_pair))[order])
    patterns = patterns[table["kinds"][order[patterns]].argsort(kind="stable")]
    words = labels.texts.take(table["label_rows"][order[patterns]])
    return index_words(words, patterns.tolist(), table["is_foreign"][order[patterns]].tolist(), analyser)


def _words(table: Arrays, size: int) -> Arrays:
    """Which words the labels have, and how telling each is. Adds the column `words` to the table."""
    stems, table["words"] = np.unique(table["word_stems"], return_inverse=True)
    patterns = np.arange(len(table["concepts"])).repeat(table["word_counts"])
    concepts = table["concepts"].astype(np.intp)[patterns]
    uses = Links.from_pairs(table["words"], concepts, len(stems)).counts

    is_preferred = (table["is_label"] & (table["kinds"] == LabelKind.PREFERRED))[patterns]
    distinct_words = Links.from_pairs(patterns, table["words"], len(table["concepts"])).counts
    is_phrase = table["is_label"] & (table["kinds"] < LabelKind.LOOSE) & (distinct_words > 1) & ~table["is_foreign"]
    chosen = is_phrase[patterns]
    phrase_words = Links.from_pairs(is_phrase.cumsum()[patterns[chosen]] - 1, table["words"][chosen], is_phrase.sum())
    by_rarity = phrase_words.targets[np.lexsort([uses[phrase_words.targets], phrase_words.sources])]
    rarest = by_rarity[phrase_words.starts[:-1]]
    anchored = np.flatnonzero(np.bincount(rarest)[rarest] <= _MOST_PHRASES)
    return {
        "stems": stems,
        "word_weights": (uses**-0.5).astype(np.float32),
        "phrase_concepts": table["concepts"][is_phrase],
        **Links.from_pairs(concepts[is_preferred], table["words"][is_preferred], size).arrays("concept_words"),
        **Links(phrase_words.starts, by_rarity).arrays("phrase_words"),
        **Links.from_pairs(rarest[anchored], anchored, len(stems)).arrays("anchored"),
    }


def _clues(table: Arrays, words: Arrays, broader: Links, related: Links) -> Arrays:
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
