"""From what a user types to the subjects in a store's index."""

import difflib
from typing import NamedTuple

import orjson

from kw2rdf.document import public_iri
from kw2rdf.errors import UsageError
from kw2rdf.rdf.terms import Iri, is_iri
from kw2rdf.rdf.terms import iri as written_iri
from kw2rdf.stores import Store
from kw2rdf.stores.index import Index

_IRI_PREFIXES = ("http://", "https://", "urn:")
_MOST_COMPARED = 3_000  # concepts whose labels are compared with a misspelt term
# A keyword's row outlives its last paper, whereas a concept may be known without any.
_IN_USE = "(papers OR name NOT LIKE '\"%')"


class NamedSubject(NamedTuple):
    number: int  # of its row
    name: str  # a concept's IRI, or a keyword's literal
    papers: int

    @property
    def is_concept(self) -> bool:
        return not self.name.startswith('"')


def typed_iri(text: str) -> Iri | None:
    """The IRI that a user means by `text`, bare or in angle brackets."""
    if text.startswith("<") and text.endswith(">") and ":" in text:
        return Iri(text[1:-1])
    return Iri(text) if text.startswith(_IRI_PREFIXES) else None


def typed_paper(store: Store, text: str) -> Iri:
    """The paper that a user means by any of its identifiers. An IRI or a DOI may also be that of one not annotated."""
    bare = text.strip().removeprefix("<").removesuffix(">")
    if found := store.find_paper(bare):
        return Iri(found)
    if bare.lower().startswith(("10.", "doi:")):
        return Iri(public_iri("doi", bare.lower().removeprefix("doi:").strip()))
    if not is_iri(bare):
        raise UsageError(f"no paper in {store.location} has the identifier {text!r}; `kw2rdf search` shows their IRIs")
    return Iri(bare)


def subjects_named(index: Index, term: str) -> list[NamedSubject]:
    """Those with this IRI or label, in any case, number, spacing and language. Those with most papers come first."""
    if iri := typed_iri(term):
        name = written_iri(iri.value)[1:-1]
        rows = index.rows("SELECT id, name, papers FROM concepts WHERE name = ?", name)
        return [NamedSubject(*rows[0]) if rows else NamedSubject(0, name, 0)]
    query = f"""SELECT id, name, papers FROM concepts WHERE id IN (SELECT rowid FROM labels WHERE labels MATCH ?)
        AND {_IN_USE} ORDER BY papers DESC, name"""
    # Stems join more than they should, so they count only where no label is spelt like the term.
    spelt_alike, inflected = index.label_keys(term)
    rows = index.rows(query, f"keys: {spelt_alike}") or index.rows(query, f"keys: {inflected}")
    return list(map(NamedSubject._make, rows))


def similar_labels(index: Index, term: str) -> list[str]:
    """Up to three labels that `term` may be a misspelling of, which keeps its first letters or those near its end."""
    term = term.casefold()
    query = f"""SELECT labels FROM concepts WHERE {_IN_USE} AND (labels LIKE ? OR labels LIKE ?)
        ORDER BY papers DESC, name LIMIT {_MOST_COMPARED}"""
    rows = index.rows(query, f'%"{term[:3]}%', f"%{term[-5:-1]}%")
    texts = {text.casefold(): text for (labels,) in reversed(rows) for _, text, _ in orjson.loads(labels)}
    return [texts[text] for text in difflib.get_close_matches(term, texts, 3, 0.7)]
