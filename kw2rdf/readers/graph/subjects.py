"""The subjects that a library's graph states already."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kw2rdf.document import Heading
from kw2rdf.namespaces import KW
from kw2rdf.rdf.local import base_of, keyword_iri
from kw2rdf.rdf.terms import Iri, Literal, Term, write_term
from kw2rdf.rdf.triples import APPLIED_TO
from kw2rdf.stores import Store
from kw2rdf.stores.paging import rows_about

_STATED = """SELECT ?paper ?subject WHERE {
    { VALUES ?paper { $resources } ?paper dc:subject ?subject FILTER (LANG(?subject) != "") }
    UNION { VALUES ?paper { $resources } ?paper dcterms:subject ?subject FILTER isIRI(?subject) } }"""
_ANNOTATED = f"?scheme {'|'.join(APPLIED_TO.values())} ?paper"
_ORIGINS = f"""SELECT DISTINCT ?paper ?keyword ?origin WHERE {{
    {{ VALUES ?paper {{ $resources }} {_ANNOTATED} }}
    UNION {{ VALUES ?paper {{ $resources }} ?paper kw:added ?keyword }}
    UNION {{ VALUES ?paper {{ $resources }} ?node oa:hasTarget ?paper ; kw:keyword ?keyword ; kw:origin ?origin }}
    UNION {{ VALUES ?paper {{ $resources }} ?node oa:hasTarget ?paper ; oa:hasBody ?keyword ; itsrdf:taConfidence [] .
        ?paper dcterms:subject ?keyword }} }}"""


@dataclass(slots=True)
class Subjects:
    stated: set[Term] = field(default_factory=set)  # those in the form that we would give them
    ours: set[Term] = field(default_factory=set)  # subjects from our own output, which a library may have loaded

    def machine_subjects(self) -> tuple[Heading, ...]:
        return tuple(
            Heading(term.value, language=term.language) if isinstance(term, Literal) else Heading(identifier=term.value)
            for term in sorted(self.ours & self.stated, key=repr)
        )

    def written(self) -> tuple[str, ...]:
        return tuple(sorted(map(write_term, self.stated)))


def subjects_of(store: Store, papers: Sequence[Term]) -> dict[Term, Subjects]:
    subjects: dict[Term, Subjects] = defaultdict(Subjects)
    for row in rows_about(store, _STATED, papers):
        subjects[row["paper"]].stated.add(row["subject"])
    rows = rows_about(store, _ORIGINS, list(subjects))
    scored = {row["paper"] for row in rows if "origin" in row or isinstance(row.get("keyword"), Iri)}
    for row in rows:
        paper = subjects[row["paper"]]
        if "keyword" in row:
            paper.ours.add(row["keyword"])
        elif row["paper"] not in scored:  # the detail "subjects" does not say which are ours, but ours are all tagged
            paper.ours |= paper.stated
    for row in rows:
        if "origin" in row and write_term(row["origin"]) == KW.Author:
            subjects[row["paper"]].ours.discard(row["keyword"])
    for name in subjects.keys() - {row["paper"] for row in rows}:
        subjects[name].ours = _minted(subjects[name].stated)
    return subjects


def _minted(stated: set[Term]) -> set[Term]:
    """Where a library copied only our subject triples: the concepts that we minted for keywords, and those keywords."""
    concepts = {term.value: base for term in stated if isinstance(term, Iri) and (base := base_of(term.value))}
    return {
        term
        for term in stated
        for base in set(concepts.values())
        if (keyword_iri(term.value, term.language, base) if isinstance(term, Literal) else term.value) in concepts
    }
