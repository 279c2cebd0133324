"""Which paper an identifier belongs to: two versions of one paper meet, and two different papers are kept apart."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote

import orjson

from kw2rdf.identity.likeness import corrects, same_paper
from kw2rdf.identity.paper_version import PaperVersion
from kw2rdf.support.database import Database, as_json

logger = logging.getLogger(__name__)

# What becomes of a paper that comes twice: it is listed twice, its triples merge, or the later replaces the earlier.
Repeats = Literal["list", "merge", "replace"]
# The number of a piece, a position in it, and the paper there.
_Holder = tuple[int, int, PaperVersion]

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -8000;
    CREATE TABLE papers (serial INTEGER PRIMARY KEY, piece, version);
    CREATE TABLE identifiers (name PRIMARY KEY, serial) WITHOUT ROWID;
"""


@dataclass(slots=True)
class Resolution:
    """What is to become of the papers of one piece."""

    piece: int
    versions: dict[int, PaperVersion]  # by position; without repeats, and without other papers' identifiers
    clashes: list[str] = field(default_factory=list)  # one message each
    superseded: list[tuple[int, PaperVersion]] = field(default_factory=list)  # older versions, each with its piece


class Resolver:
    """The identifiers met in one run. They spill into a temporary file, so that memory stays flat."""

    def __init__(self, base: str, repeats: Repeats, stored: Callable[[Iterable[str]], list[PaperVersion]]) -> None:
        self._base = base
        self._repeats = repeats
        self._stored = stored  # finds the papers that earlier runs left in the destination
        self._database = Database(None, _SCHEMA)
        self._serial = 0

    def resolve(self, piece: int, versions: Sequence[PaperVersion]) -> Resolution:
        """Resolve the next piece. An identifier stays with the first paper that has it."""
        resolution = Resolution(piece, dict(enumerate(versions)))
        if names := [name for version in versions for name in self._names(version)]:
            self._settle(resolution, self._holders(names), self._stored_holders(versions))
        return resolution

    def close(self) -> None:
        self._database.close()

    def _names(self, version: PaperVersion) -> Sequence[str]:
        return version.identifiers or ([version.iri] if self._repeats == "replace" else [])

    def _settle(
        self, resolution: Resolution, holders: dict[str, _Holder], stored: Mapping[str, list[PaperVersion]]
    ) -> None:
        for position, version in list(resolution.versions.items()):
            if rivals := _rivals(version, holders, stored):
                version = resolution.versions[position] = self._apart(version, rivals, resolution)
                holders.update({**self._holders([version.iri]), **holders})
            if (
                version.iri in holders
                and self._repeats != "list"
                and not _prevails(version, holders[version.iri], resolution)
            ):
                del resolution.versions[position]
                continue
            for name in self._names(version):
                if name == version.iri or name not in holders:
                    holders[name] = (resolution.piece, position, version)
        self._remember(resolution, holders)

    def _apart(self, version: PaperVersion, rivals: Mapping[str, PaperVersion], resolution: Resolution) -> PaperVersion:
        """The paper without the identifiers of its rivals, and under a minted IRI if it has none left."""
        identifiers = [name for name in version.identifiers if name not in rivals]
        minted = f"{self._base}paper/{_hash([*rivals], version.title, version.author)}"
        iri = identifiers[0] if identifiers else minted
        for name, rival in rivals.items():
            resolution.clashes.append(
                f'two different papers claim {unquote(name)}: "{rival.title}" in {rival.source} keeps it, '
                f'and "{version.title}" in {version.source} is {iri}; correct one of them'
            )
        return version._replace(
            iri=iri, identifiers=identifiers, digest=version.digest and _hash(version.digest, iri, identifiers), file=""
        )

    def _holders(self, names: list[str]) -> dict[str, _Holder]:
        query = (
            "SELECT name, piece, version FROM json_each(?) JOIN identifiers ON name = value JOIN papers USING (serial)"
        )
        rows = self._database.rows(query, [as_json(names)])
        return {name: (piece, -1, PaperVersion(*orjson.loads(version))) for name, piece, version in rows}

    def _stored_holders(self, versions: Sequence[PaperVersion]) -> dict[str, list[PaperVersion]]:
        holders = defaultdict(list)
        for earlier in self._stored(name for version in versions for name in version.identifiers):
            for name in earlier.identifiers:
                holders[name].append(earlier)
        return holders

    def _remember(self, resolution: Resolution, holders: Mapping[str, _Holder]) -> None:
        papers, serials = {}, {}
        for name, (piece, position, version) in holders.items():
            if piece == resolution.piece:
                serials[name] = self._serial + position
                papers[position] = tuple(version)
        with self._database.transaction() as database:
            database.execute(
                "INSERT INTO papers SELECT ? + key, ?, value FROM json_each(?)",
                [self._serial, resolution.piece, as_json(papers)],
            )
            database.execute("REPLACE INTO identifiers SELECT key, value FROM json_each(?)", [as_json(serials)])
        self._serial += max(papers, default=0) + 1


def _rivals(
    version: PaperVersion, holders: Mapping[str, _Holder], stored: Mapping[str, list[PaperVersion]]
) -> dict[str, PaperVersion]:
    """The different papers that already hold the identifiers of this one."""
    rivals = {}
    for name in version.identifiers:
        if name in holders:
            if not same_paper(version, holders[name][2]):
                rivals[name] = holders[name][2]
        elif name in stored and not any(same_paper(version, earlier) for earlier in stored[name]):
            if not (corrected := next((earlier for earlier in stored[name] if corrects(version, earlier)), None)):
                rivals[name] = stored[name][0]
            elif name == version.iri:
                message = '%s was "%s" in %s, and is replaced by "%s" in %s; if they are two papers, correct one'
                logger.warning(message, unquote(name), corrected.title, corrected.source, version.title, version.source)
    return rivals


def _prevails(version: PaperVersion, holder: _Holder, resolution: Resolution) -> bool:
    """Whether a paper is wanted after an earlier version of it. If so, the earlier one gives way."""
    piece, position, earlier = holder
    if earlier.iri != version.iri:
        return True  # such as a PDF and its dblp record, which stay two resources that are the same
    if version.extent < earlier.extent or (version.digest and version.digest == earlier.digest):
        return False
    if piece == resolution.piece:
        del resolution.versions[position]
    else:
        resolution.superseded.append((piece, earlier))
    return True


def _hash(*content: object) -> str:
    return hashlib.sha256(orjson.dumps(content)).hexdigest()[:32]
