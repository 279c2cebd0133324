"""One-to-many relations between numbers, as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from kw2rdf.support.keys import Indices, ranges, run_starts


@dataclass(frozen=True, slots=True)
class Links:
    """Source `n` leads to `targets[starts[n] : starts[n + 1]]`."""

    starts: Indices
    targets: Indices

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]]) -> Self:
        starts = np.fromiter(chain([0], map(len, lists)), np.intp).cumsum()
        return cls(starts, np.fromiter(chain.from_iterable(lists), np.intp))

    @classmethod
    def from_pairs(cls, sources: Indices, targets: Indices, size: int) -> Self:
        """The distinct pairs, for sources below `size`. Each source's targets are in order."""
        pairs = np.sort(sources << 32 | targets)
        pairs = pairs.take(run_starts(pairs))
        return cls((pairs >> 32).searchsorted(np.arange(size + 1)), pairs & 0xFFFFFFFF)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(arrays[f"{name}.starts"].astype(np.intp), arrays[f"{name}.targets"].astype(np.intp))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}.starts": self.starts.astype(np.int32), f"{name}.targets": self.targets.astype(np.int32)}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, source: int) -> list[int]:
        targets: list[int] = self.targets[self.starts.item(source) : self.starts.item(source + 1)].tolist()
        return targets

    @property
    def counts(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]

    @property
    def sources(self) -> Indices:
        """The source of each of `targets`."""
        return np.arange(len(self)).repeat(self.counts)

    def degrees(self, sources: Indices) -> Indices:
        return self.starts[1:][sources] - self.starts[sources]

    def reversed(self, size: int) -> "Links":
        return Links.from_pairs(self.targets, self.sources, size)

    def merged(self, others: "Links") -> "Links":
        """Each source's targets, and then its targets among the others."""
        targets = np.empty(len(self.targets) + len(others.targets), np.intp)
        targets[ranges(self.starts[:-1] + others.starts[:-1], self.counts)] = self.targets
        targets[ranges(self.starts[1:] + others.starts[:-1], others.counts)] = others.targets
        return Links(self.starts + others.starts, targets)

    def follow(self, sources: Indices) -> tuple[Indices, Indices]:
        """For every link from any of `sources`: the position of its source among them, and its target."""
        positions, links = expand(self.starts, sources)
        return positions, self.targets[links]

    def reachable(self, sources: Iterable[int], steps: float = inf) -> list[int]:
        """All that the links lead to in up to so many steps, the nearest first. Cycles do no harm."""
        latest = list(sources)
        seen, found = set(latest), []
        while latest and steps > 0:
            targets = dict.fromkeys([target for source in latest for target in self[source]])
            latest = [target for target in targets if target not in seen]
            seen.update(latest)
            found += latest
            steps -= 1
        return found


def expand(starts: Indices, runs: Indices) -> tuple[Indices, Indices]:
    """For every item of the chosen runs of a table: the position of its run among `runs`, and its row."""
    ends = starts[1:][runs]
    lengths = ends - starts[runs]
    positions = np.arange(len(runs)).repeat(lengths)
    return positions, np.arange(len(positions)) + (ends - np.add.accumulate(lengths))[positions]
