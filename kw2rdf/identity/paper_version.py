"""What a run and a ledger know of a paper."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from kw2rdf.document import Document, content_digest, paper_iri, place_of
from kw2rdf.identity.identifiers import (
    ASSIGNED_SCHEMES,
    content_name,
    global_identifiers,
    global_name,
    local_name,
    own_id,
)
from kw2rdf.namespaces import DEFAULT_BASE

UNTITLED = "\N{HORIZONTAL ELLIPSIS}"  # marks opening words that stand in for a title

_MOST_CLUES = 24  # each edit adds some, so the oldest have to go
# All but `Document.source`, which changes when records are inserted above it.
_content = attrgetter(*(part.name for part in fields(Document) if part.compare))


class PaperVersion(NamedTuple):
    """One version of one paper: enough to know it again, and to tell it from another, without reading it."""

    iri: str
    identifiers: Mapping[str, str] = {}  # the global ones, by scheme
    clues: Sequence[str] = ()  # names that different papers may share: local ids, hashes and places in files
    title: str = UNTITLED
    author: str = ""  # the first
    year: int | None = None
    abstract: Sequence[str] = ()  # hashes of its start and of its end, one of which outlasts a correction
    place: Sequence[str] = ()  # venue, volume, issue and pages
    source: str = ""  # the file or URL
    is_catalogued: bool = True  # False while all is guessed from the paper's own file
    record_digest: str = ""  # of the content of its catalogue records
    file_digest: str = ""  # of the content of its own file
    recipe: str = ""  # a hash of the model, the vocabularies and the settings; in a ledger, empty until it is done
    file_key: str = ""  # a hash of that file's bytes, which spares the reading
    keeps_iri: bool = False  # a resource in a library's graph, which is not ours to rename
    is_deletion: bool = False

    @property
    def digest(self) -> str:
        """The same for versions that give the same result."""
        return self.recipe + self.record_digest + self.file_digest + self.iri

    @property
    def described(self) -> str:
        """For messages."""
        return f'"{self.title}" in {self.source}' if self.source else f'"{self.title}"'

    @property
    def names(self) -> set[str]:
        """Those under which it can be found."""
        names = self.global_names
        names.update(self.clues)
        if self.file_key:
            names.add(self.file_key)
        return names

    @property
    def global_names(self) -> set[str]:
        """Those that no different paper may have."""
        names = {self.iri}
        for scheme, value in self.identifiers.items():
            names.add(global_name(scheme, value))
        return names

    @property
    def names_to_try(self) -> set[str]:
        """Those under which a store may have it."""
        return {*self.names, *self.clues_after_edit, self.title_clue}

    @property
    def clues_after_edit(self) -> list[str]:
        """How a record without an identifier is found after an edit: one of its title and its abstract has stayed."""
        parts = (self.title.casefold(), *self.abstract[:1])
        if self.source not in ("", "-"):
            return [f"file {short_hash(self.source, part)}" for part in parts]
        if self.title.startswith(UNTITLED):  # its opening words change together with the start of its abstract
            parts += tuple(self.abstract[1:])
        return [f"work {short_hash(part)}" for part in parts] if self.abstract else []  # it was typed or piped

    @property
    def title_clue(self) -> str:
        """Given only to papers that a store had before it knew their identifiers."""
        return f"title {short_hash(self.title.casefold())}"

    def followed_by(self, later: "PaperVersion") -> "PaperVersion":
        """The paper once it has a later version: the same IRI, and the identifiers of both."""
        main, other = (self, later) if self.is_catalogued and not later.is_catalogued else (later, self)
        still_valid = self if self.recipe == later.recipe else PaperVersion("")
        return later._replace(
            iri=self.iri,
            identifiers={**other.identifiers, **main.identifiers},
            clues=[*dict.fromkeys([*later.clues, *self.clues])][:_MOST_CLUES],
            title=other.title if main.title.startswith(UNTITLED) and other.title != UNTITLED else main.title,
            author=main.author or other.author,
            year=main.year or other.year,
            abstract=main.abstract or other.abstract,
            place=[*map(_first, main.place, other.place)] or main.place or other.place,
            source=main.source,
            is_catalogued=main.is_catalogued,
            record_digest=later.record_digest or still_valid.record_digest,
            file_digest=later.file_digest or still_valid.file_digest,
            file_key="" if later.file_digest else still_valid.file_key,
        )


def version_of(
    document: Document,
    base: str = DEFAULT_BASE,
    source: str | None = None,
    *,
    recipe: str = "",
    keeps_iri: bool = False,
    for_store: bool = True,
    merges: bool = True,
) -> PaperVersion:
    """`source` is what `source_name` gives for the document's file; by default it is taken from the document.

    Unless the run `merges`, only records with a global identifier are compared, so of the others little is noted.
    """
    iri, identifiers, is_file = (
        paper_iri(document, base),
        global_identifiers(document),
        "sha256" in document.identifiers,
    )
    if source is None:
        source = source_name(document.source) if is_file else _file_of_record(document.source)
    digest = hashlib.sha256(orjson.dumps(_content(document), dict, orjson.OPT_SORT_KEYS)).hexdigest()[:24]
    if not (merges or identifiers):
        return PaperVersion(iri, source=source, record_digest=digest, recipe=recipe)
    clues, place = _clues(document, iri, identifiers, source), place_of(document)
    abstract = document.abstract or ("" if source or is_file else document.text)  # a typed one may be called its text
    version = PaperVersion(
        iri,
        identifiers,
        clues,
        title_or_opening(document),
        document.authors[0] if document.authors else "",
        document.year,
        _ends_of(abstract) if abstract else (),
        place if any(place) else (),
        source,
        not is_file or bool(document.catalogued),
        "" if is_file else digest,
        digest if is_file else "",
        recipe,
        "",
        keeps_iri,
        document.withdrawn,
    )
    if for_store and not is_file and not identifiers:
        clues += version.clues_after_edit
    return version


def title_or_opening(document: Document) -> str:
    if document.title:
        return document.title[:300]
    return UNTITLED + (document.abstract or document.text or "".join(part.text for part in document.sections))[:100]


def source_name(name: str) -> str:
    """The file or URL, the same from any working folder. A server's ledger shows it, so it has no login or token."""
    name = name if name in ("", "-") or "://" in name else str(Path(name).absolute())
    name = name.encode(errors="replace").decode()
    if "://" not in name:
        return name
    address, _, query = re.sub(r"(?<=://)[^/]*@", "", name, count=1).partition("?")
    return f"{address}?{hashlib.sha256(query.encode()).hexdigest()[:8]}" if query else address


def short_hash(*content: Any) -> str:
    return hashlib.blake2b(orjson.dumps(content), digest_size=12).hexdigest()


def _clues(document: Document, iri: str, identifiers: Mapping[str, str], source: str) -> list[str]:
    is_file = "sha256" in document.identifiers
    clues = [local_name(value)] if (value := own_id(document)) else []
    for scheme in ("url", "handle"):  # a plain link, and a handle that is unique only in its repository
        if (value := document.identifiers.get(scheme, "")) and scheme not in identifiers:
            clues.append(local_name(value))
    if minted := content_name(iri):
        clues.append(minted)
    if is_file or identifiers.keys().isdisjoint(ASSIGNED_SCHEMES):
        clues.append(f"{DEFAULT_BASE}paper/{content_digest(document)}")
        if not is_file and document.abstract and (document.authors or document.year):
            clues.append(f"work {short_hash(document.title.casefold(), document.authors, document.year)}")
    if is_file and source not in ("", "-"):
        clues.append(f"path {short_hash(source, document.id)}")
    return clues


def _ends_of(abstract: str) -> tuple[str, str]:
    """Without spaces and hyphens, which PDFs get wrong."""
    start, end = ("".join(part.casefold().split()).replace("-", "") for part in (abstract[:200], abstract[-200:]))
    length = 100 if len(abstract) > 250 else 40 if len(abstract) > 100 else 16  # so that the two do not overlap
    return short_hash(start[:length])[:8], short_hash(end[-length:])[:8]


def _file_of_record(place: str) -> str:
    """A record's source also says where it is in its file: "a.bib, line 3". One that was typed or sent has no file."""
    name = place.partition(", ")[0]
    return source_name(name) if "://" in name or os.path.isfile(name) else ""  # noqa: PTH113


def _first(one: str, other: str) -> str:
    return one or other
