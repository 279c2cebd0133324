"""The check, made for every command, that no file which it writes is one that it reads."""

from collections.abc import Iterator
from functools import cache, wraps
from pathlib import Path
from typing import Any

import click

_WRITTEN = {"--output", "--failures", "--plot"}
_NOT_READ = {*_WRITTEN, "--retry", "--parts"}  # a run may list its failures where it found the earlier ones


@cache
def guarded(command: click.Command) -> click.Command:
    """Whatever else names a file or folder on its command line counts as an input."""
    for subcommand in getattr(command, "commands", {}).values():
        guarded(subcommand)
    if callback := command.callback:

        @wraps(callback)
        def checked(*arguments: Any, **values: Any) -> Any:
            written = [parameter for parameter in command.params if _WRITTEN.intersection(parameter.opts)]
            read = [parameter for parameter in command.params if _NOT_READ.isdisjoint(parameter.opts)]
            for output in filter(Path.is_file, map(Path, _names(written, values))):
                from kw2rdf.batch.overwriting import protect_inputs

                protect_inputs(output, _names(read, values))
            return callback(*arguments, **values)

        command.callback = checked
    return command


def _names(parameters: list[click.Parameter], values: dict[str, Any]) -> Iterator[str | Path]:
    for parameter in parameters:
        if not isinstance(parameter.type, click.Choice):
            given = values.get(parameter.name or "")
            yield from (
                name for name in (given if isinstance(given, tuple) else [given]) if isinstance(name, str | Path)
            )
