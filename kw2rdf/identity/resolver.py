"""Which paper each record of a run is: the versions of one paper meet, and different papers are kept apart."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, count, islice
from typing import Self
from urllib.parse import unquote

from kw2rdf.document import Document, identifier_iris, minted_iri
from kw2rdf.identity.identifiers import global_name
from kw2rdf.identity.known_papers import KnownPaper, KnownPapers, Position
from kw2rdf.identity.matching import (
    Match,
    corrects_identifier,
    differing_schemes,
    is_misread,
    is_repeat,
    like_abstracts,
    match,
    may_be_alike,
)
from kw2rdf.identity.merging import as_paper
from kw2rdf.identity.paper_version import PaperVersion, short_hash, version_of

logger = logging.getLogger(__name__)

RESOLVED_AT_ONCE = 256  # documents that come one by one; each piece costs a few queries

_COMBINED = "+"  # begins the digest of several records

FindStored = Callable[[Iterable[str]], list[PaperVersion]]  # a store's papers that have any of these names


@dataclass(slots=True)
class Resolution:
    """What is to become of the records of one piece. Keys and sets are positions in it."""

    piece: int
    # The papers to give results for.
    versions: dict[int, PaperVersion] = field(default_factory=dict)
    earlier: dict[int, list[Position]] = field(default_factory=dict)  # the run's other records of the paper
    stored: set[int] = field(default_factory=set)  # papers to merge with what the store has
    seen_before: set[int] = field(default_factory=set)  # those of them whose record the store has taken in already
    unchanged: set[int] = field(default_factory=set)  # papers that the store has just as they would be
    relisted: set[int] = field(default_factory=set)  # unchanged papers that have a new clue, such as another path
    superseded: list[tuple[int, str]] = field(default_factory=list)  # results that no longer hold: piece and IRI
    withdrawn: list[str] = field(default_factory=list)  # IRIs
    clashes: list[str] = field(default_factory=list)  # one message each
    repeats: int = 0

    def logged(self) -> Self:
        """After warning of its clashes."""
        for clash in self.clashes:
            logger.warning("%s", clash)
        return self


class Resolver:
    """Resolves the pieces of one run, in order. An identifier stays with the first paper that has it.

    Unless it `merges`, each record keeps a result of its own, under its paper's IRI. With `force` nothing is
    unchanged, and a stored paper may get a wholly new title from any file. Without `whole_files` a run may be a part
    of a file, so that a new title from a paper's file may just be the next record's.
    """

    def __init__(
        self,
        base: str,
        find_stored: FindStored | None = None,
        *,
        merges: bool = True,
        force: bool = False,
        whole_files: bool = True,
    ) -> None:
        self._base = base
        self._find_stored = find_stored
        self._merges = merges
        self._force = force
        self._whole_files = whole_files
        self._known = KnownPapers()
        self._piece: Sequence[PaperVersion] = ()
        self._piece_by_name: dict[str, list[PaperVersion]] = {}  # made when it is first needed

    def resolve(self, piece: int, versions: Sequence[PaperVersion]) -> Resolution:
        resolution = Resolution(piece)
        self._piece, self._piece_by_name = versions, {}
        compares_all = self._merges or self._find_stored
        names = [version.names if compares_all or version.identifiers else () for version in versions]
        tried: Sequence[Collection[str]] = (
            [version.names_to_try for version in versions] if self._find_stored else names
        )
        counts = Counter(chain.from_iterable(tried))
        self._known.load(counts, self._find_stored(counts) if self._find_stored and counts else ())
        shared = {name for name, times in counts.items() if times > 1}.union(self._known.names)
        related = []
        for position, version in enumerate(versions):
            if not shared.isdisjoint(tried[position]):
                related.append(position)
            elif not version.is_deletion:
                resolution.versions[position] = version
        self._known.note(piece, resolution.versions, names)
        for position in related:
            if candidates := self._known.named(tried[position]):
                self._place(versions[position], position, candidates, resolution)
            elif not versions[position].is_deletion:
                self._add(versions[position], position, resolution)
        if related:
            resolution.versions = dict(sorted(resolution.versions.items()))
        resolution.earlier = {position: own[:-1] for position, own in resolution.earlier.items() if len(own) > 1}
        self._known.save()
        return resolution

    def leftovers(self) -> Iterator[list[KnownPaper]]:
        """After the last piece: the stored papers that waited for more records in vain, and have no result yet."""
        return self._known.waiting(RESOLVED_AT_ONCE)

    def close(self) -> None:
        self._known.close()

    def _add(self, version: PaperVersion, position: int, resolution: Resolution) -> None:
        paper = KnownPaper.of(version, (resolution.piece, position))
        self._known.update(paper, version)
        resolution.versions[position] = paper.version

    def _place(
        self,
        version: PaperVersion,
        position: int,
        candidates: list[KnownPaper],
        resolution: Resolution,
    ) -> None:
        """Resolve a record that shares a name with known papers."""
        if version.keeps_iri:
            paper = next((known for known in candidates if known.version.iri == version.iri), None)
        else:
            matches = {known: self._match(version, known) for known in candidates}
            paper = max(candidates, key=lambda known: (matches[known], known.version.iri == version.iri))
            paper = paper if matches[paper] else None
            if version.is_deletion:
                return _withdraw(paper, version, resolution) if paper else None
            if paper and matches[paper] == Match.SAME_FILE:
                for scheme in sorted(differing_schemes(version, paper.version)):
                    was, now = (one.identifiers[scheme] for one in (paper.version, version))
                    message = "%s had the %s %s, and now has %s; if they are two papers, give each its own id"
                    logger.warning(message, version.described, scheme.upper(), was, now)
            rivals = [known.version for known in candidates if matches[known] < Match.COPIED_ID and known is not paper]
            version = self._apart(version, paper, rivals, resolution) if rivals else version
        if paper:
            return self._join(paper, version, position, resolution)
        return self._add(version, position, resolution)

    def _match(self, version: PaperVersion, known: KnownPaper) -> Match:
        found = match(version, known.version, side_by_side=version.source in known.sources)
        if found == Match.SAME_FILE and not self._whole_files:
            is_related = may_be_alike(version, known.version) or like_abstracts(version, known.version)
            found = found if is_related else Match.NONE
        if not found and self._whole_files and corrects_identifier(version, known.version):
            found = Match.SAME_FILE
        if not found and self._force and not known.sources:
            # As if it came from the paper's own file
            found = min(match(version._replace(source="any"), known.version._replace(source="any")), Match.SAME_FILE)
        if found == Match.SAME_FILE and (known.sources or self._has_better_match(known.version)):
            return Match.NONE  # the paper is still there, so this is not its correction
        return found

    def _has_better_match(self, known: PaperVersion) -> bool:
        if not self._piece_by_name:
            for version in self._piece:
                for name in version.names:
                    self._piece_by_name.setdefault(name, []).append(version)
        related = (version for name in known.names for version in self._piece_by_name.get(name, ()))
        return any(match(version, known) > Match.SAME_FILE for version in related)

    def _apart(
        self, version: PaperVersion, paper: KnownPaper | None, rivals: list[PaperVersion], resolution: Resolution
    ) -> PaperVersion:
        """The record without the identifiers that different papers hold, and under an IRI that none of them has."""
        held = {name: rival for rival in rivals for name in rival.global_names}
        own = paper.version.global_names if paper else set()
        names = {scheme: global_name(scheme, value) for scheme, value in version.identifiers.items()}
        lost = {scheme: name for scheme, name in names.items() if name in held and name not in own}
        if not lost and (paper or version.iri not in held):
            return version
        identifiers = {scheme: value for scheme, value in version.identifiers.items() if scheme not in lost}
        iri = paper.version.iri if paper else self._free_iri(version, identifiers, held)
        for name in lost.values():
            resolution.clashes.append(
                f"two different papers claim {unquote(name)}: {held[name].described} keeps it, "
                f"and {version.described} is {iri}; correct one of them"
            )
        record_digest, file_digest = (digest and short_hash(digest, iri, identifiers) for digest in _digests(version))
        return version._replace(
            iri=iri,
            identifiers=identifiers,
            clues=[*version.clues, *lost.values()],
            record_digest=record_digest,
            file_digest=file_digest,
        )

    def _free_iri(self, version: PaperVersion, identifiers: dict[str, str], held: dict[str, PaperVersion]) -> str:
        own = [identifiers["iri"]] if "iri" in identifiers else []
        minted = (minted_iri(self._base, version.iri, version.title, version.author, number) for number in count())
        for iri in chain(own, identifier_iris(identifiers, self._base), minted):
            stored = self._find_stored([iri]) if self._find_stored else []
            if iri not in held and not self._known.has_iri(iri) and all(other.iri != iri for other in stored):
                break
        return iri

    def _join(self, paper: KnownPaper, version: PaperVersion, position: int, resolution: Resolution) -> None:
        """Make the record the latest version of the paper."""
        before, rank = paper.version, 0 if version.record_digest else 1
        digest = _digests(version)[rank]
        if version.source not in paper.sources:
            paper.sources.append(version.source)
        if self._merges and digest == paper.latest_digests[rank]:
            resolution.repeats += 1
            return
        if not (version.keeps_iri or any(test(version, before) for test in (is_repeat, may_be_alike, is_misread))):
            message = "%s was %s, and is replaced by %s; if they are two papers, correct one"
            logger.warning(message, unquote(before.iri), before.described, version.described)
        if paper.latest_digests[rank]:  # the result now depends on all of the run's records of this rank
            digests = _digests(version)
            digests[rank] = _COMBINED + short_hash(_digests(before)[rank], digest)
            version = version._replace(record_digest=digests[0], file_digest=digests[1])
        paper.latest_digests[rank] = digest
        is_written = paper.positions and paper.positions[-1][0] != resolution.piece and not paper.is_waiting
        if is_written and before.digest != paper.stored_digest:
            paper.stored_digest = ""  # an earlier piece has replaced it
        is_same = before.recipe == version.recipe and _digests(before)[rank] == _digests(version)[rank]
        if not is_same or not set(version.clues).issubset(before.clues):
            self._known.update(paper, before.followed_by(version))
        if self._merges:
            resolution.repeats += _supersede(paper, resolution)
        paper.positions.append((resolution.piece, position))
        is_current = bool(version.recipe) and paper.stored_digest.startswith(version.recipe) and not self._force
        is_unchanged = is_current and paper.version.digest == paper.stored_digest
        # The store's version was added up from several records, so the others are likely to follow.
        is_combined = _COMBINED in paper.stored_digest.removesuffix(before.iri) and not version.keeps_iri
        paper.is_waiting = is_current and is_combined and not is_unchanged
        if paper.is_waiting:
            return
        resolution.versions[position] = paper.version
        if is_unchanged:
            resolution.unchanged.add(position)
            if paper.version is not before:
                resolution.relisted.add(position)
        elif not version.keeps_iri:
            if self._merges:
                resolution.earlier[position] = paper.positions
            if paper.is_stored:
                resolution.stored.add(position)
                is_finished_record = before.recipe and digest == before.record_digest
                if is_finished_record and len(paper.positions) == 1 and not self._force:
                    resolution.seen_before.add(position)


def told_apart(documents: Iterable[Document], base: str) -> Iterator[Document]:
    """For a graph in memory: the records of one paper under one IRI, and different papers under different ones."""
    remaining = iter(documents)
    with closing(Resolver(base, merges=False)) as resolver:
        for number, some in enumerate(iter(lambda: list(islice(remaining, RESOLVED_AT_ONCE)), [])):
            versions = [version_of(document, base, for_store=False) for document in some]
            for position, paper in resolver.resolve(number, versions).logged().versions.items():
                is_as_read = paper.digest == versions[position].digest
                yield some[position] if is_as_read else as_paper(paper, [some[position]])


def _withdraw(paper: KnownPaper, deletion: PaperVersion, resolution: Resolution) -> None:
    _supersede(paper, resolution)
    resolution.withdrawn.append(paper.version.iri)
    paper.version = paper.version._replace(record_digest="", file_digest="", file_key="", recipe="")
    paper.positions, paper.sources, paper.latest_digests = [], [deletion.source], ["", ""]
    paper.is_stored, paper.stored_digest, paper.is_waiting = False, "", False


def _supersede(paper: KnownPaper, resolution: Resolution) -> bool:
    """Take back the paper's latest result in this run. Says whether that spared the work on it."""
    if not paper.positions:
        return False
    if paper.is_waiting:
        return True
    piece, position = paper.positions[-1]
    if piece != resolution.piece:
        resolution.superseded.append((piece, paper.version.iri))
        return False
    resolution.versions.pop(position, None)
    resolution.earlier.pop(position, None)
    for positions in (resolution.stored, resolution.seen_before, resolution.unchanged, resolution.relisted):
        positions.discard(position)
    return True


def _digests(version: PaperVersion) -> list[str]:
    return [version.record_digest, version.file_digest]
