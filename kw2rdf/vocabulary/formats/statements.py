"""Finding the concepts among RDF statements, in one pass and in any order."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from sys import intern
from typing import Any
from urllib.parse import unquote

import orjson
from pyoxigraph import Literal

from kw2rdf.vocabulary.formats import schemas
from kw2rdf.vocabulary.formats.schemas import CSO_TOPICS, Role, meaning
from kw2rdf.vocabulary.listing import FormatError, Label, LabelKind, ListedConcept, Listing

logger = logging.getLogger(__name__)

# Subject, predicate, object, and the object's language: "" for an untagged literal, None for a resource.
# A resource whose name has no colon is a blank node.
Statement = tuple[str, str, str, str | None]


def statements_of(quads: Iterable[Any]) -> Iterator[Statement]:
    """Those that matter. Most of a large file does not, so the predicate is looked at first."""
    subject = ""
    for quad in quads:
        if meaning(predicate := quad.predicate.value):
            if (name := quad.subject.value) != subject:  # else the same string serves again, which saves memory
                subject = name
            if type(value := quad.object) is Literal:
                yield subject, predicate, value.value, intern((value.language or "").lower())
            else:
                yield subject, predicate, getattr(value, "value", ""), None


def statements_in_results(text: str) -> Iterator[Statement]:
    """The JSON of a SPARQL answer whose columns are subject, predicate and object, as Getty offers its terms."""
    try:
        answer = orjson.loads(text)
        for row in answer["results"]["bindings"]:
            subject, predicate, value = (row[name] for name in answer["head"]["vars"])
            language = value.get("xml:lang", "").lower() if "literal" in value["type"] else None
            yield str(subject["value"]), str(predicate["value"]), str(value["value"]), language
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FormatError("it is not a whole SPARQL answer with a subject, a predicate and an object a row") from error


def list_concepts(statements: Iterable[Statement]) -> Listing:
    graph = _Graph()
    for subject, predicate, value, language in statements:
        if (known := meaning(predicate)) is None:
            continue
        role, kind = known
        if language is None:
            graph.add_link(subject, role, kind, value)
        else:
            graph.add_literal(subject, role, kind, value, language)
    return graph.listing()


class _Graph:
    def __init__(self) -> None:
        self.entries: defaultdict[str, ListedConcept] = defaultdict(ListedConcept)
        self.instances: defaultdict[str, set[str]] = defaultdict(set)
        self.names: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        self.label_resources: defaultdict[str, list[tuple[LabelKind, str]]] = defaultdict(list)
        self.members: Counter[str] = Counter()
        self.inactive: set[str] = set()
        self.foreign: set[str] = set()  # other thesauri's concepts, which LCSH's files describe beside its own

    def add_literal(self, subject: str, role: Role, kind: LabelKind, text: str, language: str) -> None:
        if role is Role.LABEL:
            self.entries[subject].labels.append(Label(kind, text, language))
        elif role is Role.GND_LABEL:
            self.entries[subject].labels.append(Label(kind, text, language or "de"))
            self.instances[schemas.CONCEPT_TYPES[0]].add(subject)
        elif role is Role.NAME:
            self.names[subject].append((text, language))
        elif role is Role.NOTATION:
            self.entries[subject].notations += (text,)
        elif role is Role.IDENTIFIER:
            self.entries[subject].identifiers += (text,)
        elif role is Role.GND_NUMBER:
            self.entries[subject].identifiers += (f"(DE-588){text}",)
        elif role is Role.DEPRECATED:
            self.entries[subject].deprecated |= _is_true(text)
        elif role is Role.ACTIVE and not _is_true(text):
            self.inactive.add(subject)
        elif role is Role.NO_SUBJECT:
            self.entries[subject].grouping = _is_true(text)

    def add_link(self, subject: str, role: Role, kind: LabelKind, target: str) -> None:
        if role is Role.TYPE:
            if target in schemas.KNOWN_TYPES:
                self.instances[target].add(subject)
        elif role is Role.BROADER and ":" in target:  # not an OWL restriction
            self.entries[subject].broader.append(target)
        elif role is Role.IN_SCHEME:
            if target not in self.entries[subject].schemes:
                self.entries[subject].schemes += (intern(target),)
                self.members[target] += 1
        elif role is Role.NARROWER:
            self.entries[target].broader.append(subject)
        elif role is Role.RELATED:
            self.entries[subject].related.append(target)
        elif role is Role.LABEL:
            self.label_resources[subject].append((kind, target))
        elif role is Role.NOTATION:  # a tree number of MeSH
            self.entries[subject].notations += (target.rpartition("/")[2],)
        elif role is Role.REPLACED_BY or (role is Role.SYNONYM_OF and target != subject):
            self.entries[subject].successors += (target,)
            self.entries[subject].deprecated |= role is Role.REPLACED_BY
        elif role is Role.HAS_MEMBER:
            self.entries[target].schemes += (subject,)
        elif role is Role.IN_COLLECTION:
            self.entries[subject].grouping |= target == schemas.LCSH_SUBDIVISIONS
        elif role is Role.MAPPED_TO and subject.startswith(schemas.LIBRARY_OF_CONGRESS):
            self.foreign.add(target)

    def listing(self) -> Listing:
        for subject in self.label_resources.keys() - self._label_holders():
            self.entries[subject].labels += self._linked_labels(subject, LabelKind.PREFERRED, depth=2)
        for iri in self._of_types(schemas.GROUPING_TYPES):
            self.entries[iri].grouping = True
        for iri in self._of_types(schemas.DEPRECATED_TYPES) | (self._of_types(schemas.MESH_TYPES) & self.inactive):
            self.entries[iri].deprecated = True
        foreign = {iri for iri in self.foreign if iri in self.entries and not self.entries[iri].schemes}
        concepts = {iri for iri in self._concepts() if ":" in iri}
        if foreign := foreign & concepts:
            logger.warning("passed over concepts of other thesauri, to which the file only maps: %d", len(foreign))
        entries = {iri: self._with_labels(iri) for iri in concepts if iri not in foreign}
        if 2 * sum(iri.startswith(CSO_TOPICS) for iri in entries) > len(entries):
            return Listing(entries, CSO_TOPICS, "Computer Science Ontology")  # the same scheme in every release
        scheme = self._scheme(len(entries))
        groups = {group for entry in entries.values() for group in entry.schemes}
        return Listing(entries, scheme, self._title(scheme), {group: self._title(group) for group in sorted(groups)})

    def _label_holders(self) -> set[str]:
        return {resource for linked in self.label_resources.values() for _, resource in linked}

    def _linked_labels(self, subject: str, surest: LabelKind, depth: int) -> Iterator[Label]:
        """SKOS-XL and MADS keep a label one step from its concept, and MeSH two."""
        for kind, resource in self.label_resources.get(subject, ()) if depth else ():
            kind = max(kind, surest)
            yield from (Label(kind, *name) for name in self.names.get(resource, ()))
            if resource in self.entries:  # MeSH's other word orders of a term
                yield from (label for label in self.entries[resource].labels if label.kind == LabelKind.HIDDEN)
            yield from self._linked_labels(resource, kind, depth - 1)

    def _of_types(self, types: Iterable[str]) -> set[str]:
        return set().union(*(self.instances[name] for name in types))

    def _concepts(self) -> set[str]:
        """SKOS concepts, which need not be typed as such. OWL classes count only in a file that has none."""
        classes, others = self._of_types(schemas.CLASS_TYPES), self._of_types(schemas.OTHER_TYPES)
        typed = self._of_types(schemas.CONCEPT_TYPES) | {iri for iri in self.names if iri.startswith(CSO_TOPICS)}
        labelled = {iri for iri, entry in self.entries.items() if entry.labels} - classes - others
        retired = {iri for iri, entry in self.entries.items() if entry.deprecated or entry.successors}
        if typed:
            untyped = labelled - typed
            placed = {iri for iri in untyped if self.entries[iri].broader}
            parents = {parent for iri in labelled for parent in self.entries[iri].broader if parent in untyped}
            return typed | placed | parents | retired
        return {iri for iri in classes if not iri.startswith("http://www.w3.org/")} | labelled | retired

    def _with_labels(self, iri: str) -> ListedConcept:
        """The entry, with `rdfs:label` standing in for a preferred label in the languages that have none."""
        entry = self.entries[iri]
        if iri in self.names:
            preferred = {label.language for label in entry.labels if label.kind == LabelKind.PREFERRED}
            entry.labels += [Label(LabelKind.PREFERRED, *name) for name in self.names[iri] if name[1] not in preferred]
        if not entry.labels and iri.startswith(CSO_TOPICS):
            name = unquote(iri.removeprefix(CSO_TOPICS)).replace("_", " ")
            entry.labels.append(Label(LabelKind.PREFERRED, name, "en"))
        return entry

    def _title(self, iri: str) -> str:
        titles = [(label.language[:2] != "en", label.text) for label in self._with_labels(iri).labels]
        return min(titles, default=(True, ""))[1]

    def _scheme(self, concepts: int) -> str:
        """The scheme that most concepts are in, or else the only one, or else the only ontology."""
        main = [scheme for scheme, members in self.members.items() if 2 * members > concepts]
        declared = self._of_types(schemas.SCHEME_TYPES) or self.instances[schemas.ONTOLOGY_TYPE]
        candidates = main or (declared if len(declared) == 1 else ())
        return min((iri for iri in candidates if ":" in iri and not iri.startswith("http://www.w3.org/")), default="")


def _is_true(text: str) -> bool:
    return text.strip().lower() in ("true", "1")
