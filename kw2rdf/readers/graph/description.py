"""What a graph says about a resource, and the document that this makes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from kw2rdf.document import ClassMark, Document, Heading, Translation
from kw2rdf.language.normalize import primary_language
from kw2rdf.rdf import properties as known
from kw2rdf.rdf.terms import Blank, Iri, Literal, Term, iri
from kw2rdf.readers.fields import find_year, language_tag, one_line, split_keywords
from kw2rdf.readers.records.tidying import without_markup
from kw2rdf.readers.subjects.headings import heading
from kw2rdf.stores import Store
from kw2rdf.stores.paging import rows_about
from kw2rdf.stores.store import Scope

# A shorter description is a note, such as "Includes bibliographical references".
_LEAST_ABSTRACT_WORDS = 12
_LEAST_ARTICLE_ABSTRACT_WORDS = 5  # articles seldom have such notes
# Unlike "Rice, Wild" and "Bach, Johann Sebastian, 1685-1750".
_LIST = re.compile(r"[^,;\d]+(?:,[^,;\d]+){2,}")

_INNER = (
    known.TYPE,
    *known.NODE_TEXTS,
    *known.NODE_LINKS,
    *known.NODE_FORMATS,
    *known.NODE_SCHEMES,
    *known.SUBTITLES,
    *known.TITLES,
)


@dataclass(slots=True)
class Description:
    """A resource's values by property, and those of the nodes that it points to."""

    resource: Term
    values: dict[str, set[Term]] = field(default_factory=lambda: defaultdict(set))
    nodes: dict[Term, "Description"] = field(default_factory=dict)

    def all(self, properties: Iterable[str]) -> list[Term]:
        """The values in the order of `properties`, and otherwise in one that does not depend on the store."""
        return [value for name in properties if name in self.values for value in sorted(self.values[name], key=repr)]

    def texts(self, properties: Iterable[str]) -> list[Literal]:
        found: list[Literal] = []
        for name in properties:
            if name in self.values:
                found += sorted((text for value in self.values[name] for text in self._texts_of(value)), key=repr)
        return found

    def title(self, language: str) -> Literal | None:
        titles = self.texts(known.TITLES)
        has_abstract = bool(self.all(known.ABSTRACTS))
        if has_abstract or self._classes() & known.WRITTEN_WORKS:
            titles += self.texts(known.NAMES)
        return _best(titles or (self.texts(known.LABELS) if has_abstract else []), language)

    def is_doubtful(self) -> bool:
        """Whether only the links to it can tell it from a journal, a heading, or a work's instance."""
        return self._classes() <= {"Instance"} and not self.all(known.ABSTRACTS)

    def year(self) -> int | None:
        return next(filter(None, (find_year(date.value) for date in self.texts(known.DATES))), None)

    def document(self, language: str, indexing: bool = False) -> Document | None:
        """The resource as a document, in `language` where it has a choice. None if it is no paper.

        With `indexing`, headings are kept apart from keywords, so that they can be learnt from.
        """
        title = self.title(language)
        abstracts = self.texts(known.ABSTRACTS) or (self._summaries() if title else [])
        if not (title or abstracts) or self._is_something_else() or self._has_its_work_described():
            return None
        titles = [title, *self.texts(known.TITLES)] if title else []
        document = as_document(self.resource, titles, abstracts, self._keywords(indexing), language, self._pdf())
        subtitles = _in_language(self._subtitles(), document.language or language) if document.title else []
        subjects = self.all((*known.SUBJECTS, *known.TOPICS)) if indexing else []
        marks = {value: scheme for value in subjects if (scheme := self._classification_of(value))}
        return replace(
            document,
            title=": ".join([document.title, *subtitles[:1]]),
            language=document.language or self._stated_language(),
            concepts=tuple(dict.fromkeys(value.value for value in subjects if isinstance(value, Iri))),
            headings=tuple(
                dict.fromkeys(found for value in subjects if value not in marks for found in self._headings_of(value))
            ),
            class_marks=tuple(ClassMark(text.value, marks[value]) for value in marks for text in self._texts_of(value)),
        )

    def _headings_of(self, subject: Term) -> list[Heading]:
        if isinstance(subject, Literal) and "--" not in subject.value:
            return []
        identifier = subject.value if isinstance(subject, Iri) else ""
        return [heading(one_line(text.value), identifier, "", text.language) for text in self._texts_of(subject)[:1]]

    def _classification_of(self, subject: Term) -> str:
        """The scheme of a subject that says it is a class mark, as in Project Gutenberg's RDF."""
        schemes = self.nodes[subject].all(known.NODE_SCHEMES) if subject in self.nodes else []
        return next((one.value[-3:].lower() for one in schemes if one.value in known.CLASSIFICATIONS), "")

    def _texts_of(self, value: Term) -> list[Literal]:
        if isinstance(value, Literal):
            return [value] if value.value.strip() else []
        node = self.nodes.get(value)
        if node is None or node._classes() & known.OTHER_TITLES:
            return []
        return next(filter(None, (node.texts([name]) for name in known.NODE_TEXTS)), [])

    def _classes(self) -> set[str]:
        return {value.value.replace("#", "/").rpartition("/")[2] for value in self.values.get(known.TYPE, ())}

    def _is_something_else(self) -> bool:
        classes = {value.value for value in self.all([known.TYPE])}
        return not (self._classes().isdisjoint(known.NOT_PAPERS) and classes.isdisjoint(known.COPIES))

    def _has_its_work_described(self) -> bool:
        """BIBFRAME repeats a work's title on its instances, and subjects belong on the work."""
        return any(self.nodes[work].all(known.TITLES) for work in self.all(known.INSTANCE_OF) if work in self.nodes)

    def _summaries(self) -> list[Literal]:
        """The descriptions that read like abstracts, the longest first."""
        is_article = any(name.endswith(("Article", "Paper")) for name in self._classes())
        least = _LEAST_ARTICLE_ABSTRACT_WORDS if is_article else _LEAST_ABSTRACT_WORDS
        summaries = [text for text in self.texts(known.DESCRIPTIONS) if len(text.value.split()) >= least]
        return sorted(summaries, key=lambda text: -len(text.value))

    def _subtitles(self) -> list[Literal]:
        holders = [self, *(self.nodes[title] for title in self.all(known.TITLES) if title in self.nodes)]
        return [text for holder in holders for text in holder.texts(known.SUBTITLES)]

    def _keywords(self, indexing: bool) -> list[Literal]:
        # A subject with an IRI of its own is controlled already, and not free text.
        free = [value for value in self.all(known.SUBJECTS) if not isinstance(value, Iri)] + self.all(known.TOPICS)
        free = [value for value in free if not self._classification_of(value)]
        if indexing:
            free = [value for value in free if not self._headings_of(value)]
        headings = [text for value in free for text in self._texts_of(value) if "://" not in text.value]
        lines = self.texts(known.KEYWORD_LINES)
        lists = [text for text in self.all(known.SUBJECTS) if isinstance(text, Literal) and _is_list(text.value)]
        listed = [Literal(word, line.language) for line in (*lines, *lists) for word in split_keywords(line.value)]
        parts = (Literal(part, h.language) for h in headings if h not in lists for part in h.value.split("--"))
        return listed + sorted(parts, key=repr)

    def _stated_language(self) -> str:
        codes = [value.value.rpartition("/")[2] for value in self.all(known.LANGUAGES) if not isinstance(value, Blank)]
        return next(filter(None, map(language_tag, codes + [text.value for text in self.texts(known.LANGUAGES)])), "")

    def _pdf(self) -> str:
        for link in self.all(known.LINKS):
            node = self.nodes.get(link, Description(link))
            is_pdf = any("pdf" in value.value.lower() for value in node.all(known.NODE_FORMATS))
            for address in (*node.all(known.NODE_LINKS), link):
                if address.value.startswith(("http://", "https://", "file:")) and (is_pdf or _names_pdf(address.value)):
                    return address.value
        return ""


def describe(
    store: Store, resources: Sequence[Term], properties: Sequence[str], scope: Scope = "library"
) -> list[Description]:
    """Fetch these properties of the resources."""
    query = f"""SELECT ?resource ?property ?value ?inner ?innerValue WHERE {{
        VALUES ?resource {{ $resources }}
        ?resource ?property ?value FILTER (?property IN ({", ".join(map(iri, properties))}))
        OPTIONAL {{ ?value ?inner ?innerValue FILTER (?inner IN ({", ".join(map(iri, _INNER))})) }} }}"""
    descriptions = {resource: Description(resource) for resource in resources}
    for row in rows_about(store, query, resources, scope):
        description, value = descriptions[row["resource"]], row["value"]
        description.values[row["property"].value].add(value)
        if "inner" in row:
            description.nodes.setdefault(value, Description(value)).values[row["inner"].value].add(row["innerValue"])
    return list(descriptions.values())


def as_document(
    resource: Term, titles: list[Literal], abstracts: list[Literal], keywords: list[Literal], language: str, pdf: str
) -> Document:
    """A document in `language` if there are texts in it, with those in other languages as its translations."""
    best = _best([*abstracts, *titles], language)
    tag = best.language if best else ""
    tagged = {primary_language(text.language) for text in (*titles, *abstracts, *keywords) if text.language}
    others = tagged - {primary_language(tag or language)}
    return Document(
        id=resource.value,
        iri=resource.value,
        title=next(iter(_in_language(titles, tag or language)), ""),
        abstract=next(iter(_in_language(abstracts, tag or language)), ""),
        keywords=split_keywords(*_in_language(keywords, tag or language), commas=False),
        translations=tuple(_translation(other, titles, abstracts, keywords) for other in sorted(others)),
        language=tag,
        identifiers={"pdf": pdf} if pdf else {},
        reader="graph",
        source=resource.value,
    )


def _translation(language: str, *fields: list[Literal]) -> Translation:
    titles, abstracts, keywords = (
        _in_language([text for text in texts if text.language], language) for texts in fields
    )
    return Translation(language, "".join(titles[:1]), "".join(abstracts[:1]), split_keywords(*keywords, commas=False))


def _in_language(texts: list[Literal], language: str) -> list[str]:
    ranked = sorted(texts, key=lambda text: _fit(text, language))
    return [without_markup(text.value) for text in ranked if _fit(text, language) < 2]


def _fit(text: Literal, language: str) -> int:
    """0 for a text in the language, 1 for an untagged one, 2 for one in another."""
    if not text.language:
        return 1
    return 0 if primary_language(text.language) == primary_language(language) else 2


def _best(texts: list[Literal], language: str) -> Literal | None:
    return min(texts, key=lambda text: _fit(text, language), default=None)


def _is_list(subject: str) -> bool:
    return "--" not in subject and _LIST.fullmatch(subject) is not None


def _names_pdf(address: str) -> bool:
    path = address.lower().partition("#")[0].partition("?")[0]
    return path.endswith((".pdf", "/pdf")) or "/pdf/" in path
