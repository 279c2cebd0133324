"""How long jobs report to whoever is waiting."""

from collections.abc import Callable

# Called with the name of a stage, the steps done in it, and its total where that is known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """The progress of a caller who does not want any."""
