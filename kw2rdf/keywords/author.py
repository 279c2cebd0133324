"""Putting the author's own keywords before the selected ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kw2rdf.annotation import Evidence, Keyword
from kw2rdf.language import Analyser
from kw2rdf.language.batch import Batch
from kw2rdf.language.tokens import PUNCTUATION, tokenize

MOST_MENTIONS = 10


def with_author_keywords(batch: Batch, selected: Sequence[list[Keyword]], evidence: bool) -> list[list[Keyword]]:
    """Each document's own keywords, then those selected for it that say something else."""
    merged, language = [], batch.analyser.language
    for position, (document, keywords) in enumerate(zip(batch.documents, selected, strict=True)):
        if document.keywords:
            own = [
                Keyword(text, 1.0, "author", _mentions(batch, position, text) if evidence else (), language=language)
                for text in document.keywords
            ]
            keywords = _merge(own, keywords, batch.analyser)
        merged.append(keywords)
    return merged


def _merge(own: list[Keyword], selected: list[Keyword], analyser: Analyser) -> list[Keyword]:
    kept: dict[str, Keyword] = {}
    for keyword in own:
        kept.setdefault(_idea(keyword.text, analyser), keyword)
    others = []
    for keyword in selected:
        spellings = (keyword.text, *keyword.variants)
        twin = next((idea for text in spellings if (idea := _idea(text, analyser)) in kept), None)
        if twin is None:
            others.append(keyword)
        elif keyword.variants:
            kept[twin] = replace(kept[twin], variants=tuple(text for text in spellings if text != kept[twin].text))
    return [*kept.values(), *others]


def _idea(text: str, analyser: Analyser) -> str:
    """The same for "data sets" and "dataset", and for "digital libraries (DL)" and "digital library"."""
    phrase, bracket, acronym = text.removesuffix(")").rpartition(" (")
    abbreviated = bracket and acronym.removesuffix("s").isupper()
    return analyser.singular_form(phrase if abbreviated else text).replace(" ", "")


def _mentions(batch: Batch, position: int, phrase: str) -> tuple[Evidence, ...]:
    tokens = tokenize([phrase], batch.language)
    wanted = tokens.forms[~tokens.has(PUNCTUATION)]
    start, end = batch.document_starts[position : position + 2]
    firsts = np.arange(start, end - len(wanted) + 1) if len(wanted) else np.arange(0)
    for offset, form in enumerate(wanted):
        firsts = firsts[batch.tokens.forms[firsts + offset] == form]
    return tuple(batch.evidence(first, first + len(wanted) - 1) for first in firsts[:MOST_MENTIONS].tolist())
