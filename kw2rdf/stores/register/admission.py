"""Identity for the documents and annotations that come to a store from Python or the service, not in a batch."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count, islice

from kw2rdf.annotation import Annotation, Evidence, Keyword, Subject
from kw2rdf.document import Document
from kw2rdf.identity.merging import adds_nothing, as_paper
from kw2rdf.identity.paper_version import PaperVersion, version_of
from kw2rdf.identity.resolver import RESOLVED_AT_ONCE, Resolution, Resolver
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.stores.register.register import Register
from kw2rdf.stores.texts import unpack
from kw2rdf.stores.updates.prepared import PreparedPaper, prepare


def identify(register: Register, document: Document, base: str = DEFAULT_BASE) -> Document:
    version = version_of(document, base)
    with closing(Resolver(base, register.find, merges=False, whole_files=False)) as resolver:
        resolution = resolver.resolve(0, [version]).logged()
    paper = resolution.versions.get(0, version)
    if not resolution.stored and paper.digest == version.digest:
        return document
    return as_paper(paper, [document], register.documents([paper]).get(paper.iri))


def corrected(register: Register, paper: str, annotation: Annotation) -> PreparedPaper:
    """The paper with a person's correction. Its sources count as done, so only a change in them overrides that."""
    (known,), new = register.versions([paper]), _version(annotation)
    done = {name: getattr(known, name) for name in ("record_digest", "file_digest", "file_key", "recipe", "source")}
    version = known.followed_by(new)._replace(**done, keeps_iri=known.keeps_iri)
    return prepare([replace(annotation, iri=paper)], [version])[0]


class Admission:
    """Prepares the annotations of one call, each under its paper's IRI and added up with what the store has."""

    def __init__(self, register: Register, force: bool) -> None:
        self.iris: list[str] = []
        self._register = register
        self._force = force
        self._unwritten: dict[str, PreparedPaper] = {}

    def prepared(self, items: Iterable[PreparedPaper | Annotation]) -> Iterator[PreparedPaper]:
        resolver, remaining = None, iter(items)
        try:
            for number in count():
                if not (some := list(islice(remaining, RESOLVED_AT_ONCE))):
                    return
                papers: Iterator[list[PreparedPaper]] = iter(())
                if annotations := [item for item in some if isinstance(item, Annotation)]:
                    base = annotations[0].provenance.base
                    resolver = resolver or Resolver(
                        base, self._register.find, merges=False, whole_files=False, force=self._force
                    )
                    papers = self._admit(annotations, resolver.resolve(number, [*map(_version, annotations)]).logged())
                for item in some:
                    admitted = next(papers) if isinstance(item, Annotation) else [item]
                    self.iris.append(admitted[0].paper)
                    yield from admitted
        finally:
            if resolver:
                resolver.close()

    def written(self, papers: Iterable[PreparedPaper]) -> None:
        for paper in papers:
            if self._unwritten.get(paper.paper) is paper:
                del self._unwritten[paper.paper]

    def _admit(self, annotations: Sequence[Annotation], resolution: Resolution) -> Iterator[list[PreparedPaper]]:
        stored = self._register.documents([resolution.versions[position] for position in resolution.stored])
        for position, annotation in enumerate(annotations):
            version = resolution.versions[position]
            if version.keeps_iri:
                papers = prepare([annotation], [version])
            else:
                unwritten = self._unwritten.get(version.iri)
                kept = unpack(unwritten.packed) if unwritten else self._register.kept(version.iri)
                papers = self._added_up(annotation, version, kept, kept.document if kept else stored.get(version.iri))
            self._unwritten[version.iri] = papers[-1]
            yield papers

    def _added_up(
        self, annotation: Annotation, version: PaperVersion, kept: Annotation | None, stored: Document | None
    ) -> list[PreparedPaper]:
        """A store cannot annotate, so it takes the author's keywords from one annotation and the rest from one."""
        own = annotation.document
        if not stored and version.digest == _version(annotation).digest:
            return prepare([annotation], [version])
        document = as_paper(version, [own], stored, force=self._force)
        annotation = replace(annotation, iri=version.iri)
        by_author = kept if kept and document.keywords != own.keywords else annotation
        if document.extent == own.extent or not kept:
            return prepare([_combined(annotation, by_author, document)], [version])
        # The poorer annotation may still bring a vocabulary, and the kept one gets the new fields.
        (poorer,) = prepare([replace(annotation, document=as_paper(version, [own]))], [version])
        if adds_nothing(document, stored):
            return [poorer]
        (richer,) = prepare([_combined(kept, by_author, document)], [version])
        return [poorer, richer._replace(descriptions=poorer.descriptions)]  # a kept annotation lacks the ancestors


def _version(annotation: Annotation) -> PaperVersion:
    provenance, document = annotation.provenance, annotation.document
    version = version_of(document, provenance.base, keeps_iri=not provenance.describe_papers)
    if version.iri == annotation.iri:
        return version
    return version_of(replace(document, iri=annotation.iri), keeps_iri=True)._replace(iri=annotation.iri)


def _combined(main: Annotation, by_author: Annotation, document: Document) -> Annotation:
    fitted = _fitted(main, document)
    if by_author is main:
        return fitted
    authors = [keyword for keyword in _fitted(by_author, document).keywords if keyword.source == "author"]
    taken = {keyword.text.casefold() for keyword in authors}
    others = [
        keyword for keyword in fitted.keywords if keyword.source != "author" and keyword.text.casefold() not in taken
    ]
    return replace(fitted, keywords=(*authors, *others))


def _fitted(annotation: Annotation, document: Document) -> Annotation:
    """The annotation of `document`, without the evidence in those parts of the text that it has replaced."""
    old = annotation.document

    def is_intact(section: str) -> bool:
        name = section if section in ("title", "abstract", "text") else "sections"
        return bool(getattr(old, name) == getattr(document, name)) and old.translations == document.translations

    def evidence(item: Keyword | Subject) -> tuple[Evidence, ...]:
        return tuple(mention for mention in item.evidence if is_intact(mention.section))

    return replace(
        annotation,
        document=document,
        keywords=tuple(replace(keyword, evidence=evidence(keyword)) for keyword in annotation.keywords),
        concepts=tuple(replace(subject, evidence=evidence(subject)) for subject in annotation.concepts),
    )
