"""Which paper an identifier belongs to: two versions of one paper meet, and two different papers are kept apart."""

import hashlib
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote

import orjson

from kw2rdf.errors import StoreError
from kw2rdf.identity.likeness import corrects, same_paper
from kw2rdf.identity.paper_version import PaperVersion

logger = logging.getLogger(__name__)

# What becomes of a paper that comes twice: it is listed twice, its triples merge, or the later replaces the earlier.
Repeats = Literal["list", "merge", "replace"]
# The number of a piece, a place in it, and the paper there.
_Holder = tuple[int, int, PaperVersion]

_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -8000;
    CREATE TABLE papers (serial INTEGER PRIMARY KEY, piece, entry);
    CREATE TABLE claims (name PRIMARY KEY, serial) WITHOUT ROWID;
"""


@dataclass(slots=True)
class Resolution:
    """What is to become of the papers of one piece."""

    piece: int
    entries: dict[int, PaperVersion]  # by place, without needless repeats and without the identifiers that others hold
    clashes: list[str] = field(default_factory=list)  # one message each
    overruled: list[tuple[int, PaperVersion]] = field(default_factory=list)  # older versions, each with its piece


class Resolver:
    """The identifiers met in one run. They spill into a temporary file, so that memory stays flat."""

    def __init__(self, base: str, repeats: Repeats, stored: Callable[[Iterable[str]], list[PaperVersion]]) -> None:
        self._base = base
        self._repeats = repeats
        self._stored = stored  # finds the papers that earlier runs left in the destination
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._serial = 0

    def rule(self, piece: int, entries: Sequence[PaperVersion]) -> Resolution:
        """Settle the claims of the next piece. An identifier stays with the paper that claimed it first."""
        ruling = Resolution(piece, dict(enumerate(entries)))
        try:
            if names := [name for entry in entries for name in self._names(entry)]:
                self._settle(ruling, self._holders(names), self._stored_holders(entries))
        except sqlite3.OperationalError as error:
            raise StoreError(f"a temporary file cannot be written: {error}; free some space, or set TMPDIR") from error
        return ruling

    def close(self) -> None:
        self._database.close()

    def _names(self, entry: PaperVersion) -> Sequence[str]:
        return entry.claims or ([entry.iri] if self._repeats == "replace" else [])

    def _settle(
        self, ruling: Resolution, holders: dict[str, _Holder], stored: Mapping[str, list[PaperVersion]]
    ) -> None:
        for place, entry in list(ruling.entries.items()):
            if rivals := _rivals(entry, holders, stored):
                entry = ruling.entries[place] = self._apart(entry, rivals, ruling)
                holders.update({**self._holders([entry.iri]), **holders})
            if entry.iri in holders and self._repeats != "list" and not _prevails(entry, holders[entry.iri], ruling):
                del ruling.entries[place]
                continue
            for name in self._names(entry):
                if name == entry.iri or name not in holders:
                    holders[name] = (ruling.piece, place, entry)
        self._remember(ruling, holders)

    def _apart(self, entry: PaperVersion, rivals: Mapping[str, PaperVersion], ruling: Resolution) -> PaperVersion:
        """The paper without the identifiers of its rivals, and under a minted IRI if it has none left."""
        claims = [name for name in entry.claims if name not in rivals]
        minted = f"{self._base}paper/{_hash([*rivals], entry.title, entry.author)}"
        iri = claims[0] if claims else minted
        for name, rival in rivals.items():
            ruling.clashes.append(
                f'two different papers claim {unquote(name)}: "{rival.title}" in {rival.source} keeps it, '
                f'and "{entry.title}" in {entry.source} is {iri}; correct one of them'
            )
        return entry._replace(iri=iri, claims=claims, digest=entry.digest and _hash(entry.digest, iri, claims), file="")

    def _holders(self, names: list[str]) -> dict[str, _Holder]:
        query = "SELECT name, piece, entry FROM json_each(?) JOIN claims ON name = value JOIN papers USING (serial)"
        rows = self._database.execute(query, [_json(names)])
        return {name: (piece, -1, PaperVersion(*orjson.loads(entry))) for name, piece, entry in rows}

    def _stored_holders(self, entries: Sequence[PaperVersion]) -> dict[str, list[PaperVersion]]:
        holders = defaultdict(list)
        for earlier in self._stored(name for entry in entries for name in entry.claims):
            for name in earlier.claims:
                holders[name].append(earlier)
        return holders

    def _remember(self, ruling: Resolution, holders: Mapping[str, _Holder]) -> None:
        papers, serials = {}, {}
        for name, (piece, place, entry) in holders.items():
            if piece == ruling.piece:
                serials[name] = self._serial + place
                papers[place] = tuple(entry)
        with self._database:  # one statement for all rows is much faster than one for each
            self._database.execute(
                "INSERT INTO papers SELECT ? + key, ?, value FROM json_each(?)",
                [self._serial, ruling.piece, _json(papers)],
            )
            self._database.execute("REPLACE INTO claims SELECT key, value FROM json_each(?)", [_json(serials)])
        self._serial += max(papers, default=0) + 1


def _rivals(
    entry: PaperVersion, holders: Mapping[str, _Holder], stored: Mapping[str, list[PaperVersion]]
) -> dict[str, PaperVersion]:
    """The different papers that already hold the identifiers of this one."""
    rivals = {}
    for name in entry.claims:
        if name in holders:
            if not same_paper(entry, holders[name][2]):
                rivals[name] = holders[name][2]
        elif name in stored and not any(same_paper(entry, earlier) for earlier in stored[name]):
            if not (corrected := next((earlier for earlier in stored[name] if corrects(entry, earlier)), None)):
                rivals[name] = stored[name][0]
            elif name == entry.iri:
                message = '%s was "%s" in %s, and is replaced by "%s" in %s; if they are two papers, correct one'
                logger.warning(message, unquote(name), corrected.title, corrected.source, entry.title, entry.source)
    return rivals


def _prevails(entry: PaperVersion, holder: _Holder, ruling: Resolution) -> bool:
    """Whether a paper is wanted after an earlier version of it. If so, the earlier one gives way."""
    piece, place, earlier = holder
    if earlier.iri != entry.iri:
        return True  # such as a PDF and its dblp record, which stay two resources that are the same
    if entry.extent < earlier.extent or (entry.digest and entry.digest == earlier.digest):
        return False
    if piece == ruling.piece:
        del ruling.entries[place]
    else:
        ruling.overruled.append((piece, earlier))
    return True


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode()


def _hash(*content: object) -> str:
    return hashlib.sha256(orjson.dumps(content)).hexdigest()[:32]
