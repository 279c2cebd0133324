"""What can be told of a store's papers without a ledger: it is from release 1, or the ledger was deleted."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from kw2rdf.document import Document, is_global
from kw2rdf.identity.identifiers import local_name, parse_identifier
from kw2rdf.identity.likeness import is_generic
from kw2rdf.identity.paper_version import PaperVersion, version_of
from kw2rdf.namespaces import DC, DCTERMS, KW
from kw2rdf.rdf.terms import Triple, iri, read_term
from kw2rdf.stores.backends.interface import Backend
from kw2rdf.stores.graphs import DECISIONS
from kw2rdf.stores.updates.statements import RICHNESS, read_statements

_SHA256 = re.compile(r"[0-9a-f]{64}")


def annotated_papers(backend: Backend, graph: str) -> set[str]:
    return {paper[1:-1] for _, predicate, paper in backend.triples(iri(graph)) if predicate in RICHNESS}


def reviewed_papers(backend: Backend, among: Collection[str] | None = None) -> set[str]:
    links = backend.triples(DECISIONS) if among is None else backend.links_to(DECISIONS, [KW.paper], [*map(iri, among)])
    return {paper[1:-1] for _, predicate, paper in links if predicate == KW.paper}


def described_documents(backend: Backend, graph: str, papers: Iterable[str]) -> dict[str, Document]:
    """Papers as their triples describe them, for a store that has not kept their texts."""
    statements = read_statements(backend, iri(graph), [*map(iri, papers)])
    return {paper[1:-1]: _document(paper, triples) for paper, triples in statements.items()}


def recovered_version(paper: str, document: Document) -> PaperVersion:
    """Release 1 kept handles, UUIDs and OAI identifiers only as an `id` or a link, and may have read a record worse."""
    version = version_of(replace(document, iri=paper))
    identifiers, clues = dict(version.identifiers), list(version.clues)
    for text in filter(None, (document.id, *document.identifiers.values())):
        parsed = parse_identifier(text)
        if parsed and parsed[0] != "marc" and (parsed[0] != "handle" or "://" in text):  # else it may be a local id
            if is_global(*parsed):
                identifiers.setdefault(*parsed)
            else:
                clues.append(local_name(parsed[1]))
    if not identifiers and not is_generic(version.title):
        clues.append(version.title_clue)
    return version._replace(iri=paper, identifiers=identifiers, clues=clues)


def _document(paper: str, triples: list[Triple]) -> Document:
    by_author = {node for node, predicate, value in triples if (predicate, value) == (KW.origin, KW.Author)}
    values: dict[str, list[str]] = defaultdict(list)
    for subject, predicate, value in sorted(triples):
        if subject == paper or (subject in by_author and predicate == KW.keyword):
            values[predicate].append(read_term(value).value)
    identifiers, ids = {}, []
    for text in values[DCTERMS.identifier]:  # the triples do not say of which scheme each is
        if _SHA256.fullmatch(text):
            identifiers["sha256"] = text
        elif "://" in text:
            identifiers["url"] = text
        elif (parsed := parse_identifier(text)) and parsed[0] != "handle":
            identifiers[parsed[0]] = parsed[1]
        else:
            ids.append(text)
    title, venue, year = ("".join(values[predicate][:1]) for predicate in (DCTERMS.title, DC.source, DCTERMS.issued))
    return Document(
        id="".join(ids[:1]),
        title=title,
        keywords=tuple(values[KW.keyword]),
        authors=tuple(values[DC.creator]),
        year=int(year[:4]) if year else None,
        venue=venue,
        identifiers=identifiers,
    )
