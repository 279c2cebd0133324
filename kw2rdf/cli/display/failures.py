"""The list of a run's failures: JSON Lines of `source` and `message`, which `annotate --retry` reads."""

import json
import logging
from contextlib import suppress
from pathlib import Path

from kw2rdf.cli.display.flags import with_flags
from kw2rdf.errors import Failure, UsageError

logger = logging.getLogger(__name__)


class FailureList:
    """Lists the failures of this run alone. Without any, there is no file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._count = 0

    def add(self, failure: Failure) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a" if self._count else "w") as file:
                print(json.dumps({"source": failure.source, "message": with_flags(failure.message)}), file=file)
        except OSError as error:  # no reason to leave the other inputs undone
            logger.warning("%s cannot list this failure: %s; check the path", self.path, error.strerror)
        self._count += 1

    def finish(self) -> None:
        from kw2rdf.batch.overwriting import is_ours

        if not self._count and self.path.is_file() and is_ours(self.path):
            with suppress(OSError):
                self.path.unlink()


def read_failures(path: Path) -> list[str]:
    """The inputs that failed, each once."""
    try:
        with path.open("rb") as file:
            return list(dict.fromkeys(str(json.loads(line)["source"]) for line in file if line.strip()))
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is not a list of failures; give the file that the failed run named") from error
