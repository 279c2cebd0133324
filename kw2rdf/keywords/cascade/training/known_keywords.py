"""Choosing the one spelling in which the database keeps each keyword."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from kw2rdf.document import Document
from kw2rdf.keywords.cascade.candidates import LONGEST
from kw2rdf.keywords.cascade.database import KnownKeywords
from kw2rdf.keywords.cascade.wording.casing import proper_texts
from kw2rdf.keywords.cascade.words import BatchWords, WordRates
from kw2rdf.language.batch import Batch
from kw2rdf.language.normalize import tidy
from kw2rdf.language.tokens import ACRONYM, PUNCTUATION, STOP, tokenize
from kw2rdf.support.keys import ranks

_PLAIN_SHARE = 0.25  # a spelling with fewer capitals wins if this share of the sentences use it


def known_keywords(
    keywords: Iterable[str], usage: Counter[str], rates: WordRates, language: str, earlier: Sequence[str] = ()
) -> KnownKeywords:
    """Every distinct keyword that could be a candidate. Those of an `earlier` database keep their spelling.

    Authors' lists decide the words and their inflection. The case comes from `usage` in running text, because
    lists are so often in title case.
    """
    cases = _by_lower_case(usage)
    spellings = dict(_usual_spellings(Counter(map(tidy, keywords)), language))
    unused = [key for key, text in spellings.items() if text.lower() not in cases]
    recased = dict(zip(unused, _recased([spellings[key] for key in unused], rates, language), strict=True))
    texts = {key: recased.get(key) or _usual_case(cases[text.lower()]) for key, text in spellings.items()}
    texts.update(_usual_spellings(Counter(earlier), language))

    keys = sorted(texts)
    ordered = [texts[key] for key in keys]
    tokens = tokenize(ordered, language)
    content = (~tokens.has(PUNCTUATION | STOP) | tokens.has(ACRONYM)).nonzero()[0]
    owners = tokens.text_ids[content]
    stems = np.zeros((len(keys), LONGEST), np.uint64)
    stems[owners, np.minimum(ranks(owners, np.zeros(len(owners))), LONGEST - 1)] = tokens.stems[content]
    return KnownKeywords(np.array(keys, np.uint64), stems, ordered)


def _by_lower_case(spellings: Counter[str]) -> dict[str, Counter[str]]:
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, count in sorted(spellings.items()):
        found[text.lower()][text] = count
    return dict(found)


def _usual_spellings(given: Counter[str], language: str) -> Iterable[tuple[int, str]]:
    """The key and the commonest spelling of each keyword that is short enough and has no punctuation."""
    tokens = tokenize(list(given), language)
    keys, lengths = tokens.text_keys(tokens.stems)
    marks = np.bincount(tokens.text_ids[:-1], tokens.has(PUNCTUATION)[:-1], len(keys)) - 1  # less the separators
    is_usable = (marks == 0) & (lengths > 0) & (lengths <= LONGEST)
    by_key: defaultdict[int, Counter[str]] = defaultdict(Counter)
    uses = Counter[int]()
    for (text, count), key, usable in zip(given.items(), keys.tolist(), is_usable.tolist(), strict=True):
        uses[key] += count
        if usable:
            by_key[key][text] = count
    for key, spellings in by_key.items():
        if 2 * spellings.total() > uses[key]:  # or it is a rare misspelling of "quality of service (QoS)"
            yield key, max(_by_lower_case(spellings).values(), key=Counter.total).most_common(1)[0][0]


def _usual_case(cases: Counter[str]) -> str:
    common = [text for text, count in cases.most_common() if count >= _PLAIN_SHARE * cases.total()]
    return min(common or cases, key=lambda text: sum(map(str.isupper, text)))


def _recased(texts: Sequence[str], rates: WordRates, language: str) -> list[str]:
    """Each text treated as a title."""
    batch = Batch([Document(title=text) for text in texts], language)
    firsts, lasts = batch.document_starts[:-1] + 1, batch.document_starts[1:] - 1
    lasts[-1:] -= 1  # the separator after the last text
    return proper_texts(BatchWords(batch), rates, firsts, lasts, np.zeros(len(texts), np.bool_))
