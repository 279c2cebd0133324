"""The check, made before every command, that the files which it writes can be written and destroy no input."""

import os
from collections.abc import Iterator
from functools import cache, wraps
from pathlib import Path
from typing import Any

import click

from kw2rdf.errors import StoreError, UsageError

_RESULTS = {"--output", "--plot", "--unresolved"}
_WRITTEN = {*_RESULTS, "--failures"}
_NOT_READ = {*_WRITTEN, "--retry", "--parts"}  # a run may list its failures where it found the earlier ones


@cache
def guarded(command: click.Command) -> click.Command:
    """Whatever else names a file or folder on its command line counts as an input."""
    for subcommand in getattr(command, "commands", {}).values():
        guarded(subcommand)
    if callback := command.callback:

        @wraps(callback)
        def checked(*arguments: Any, **values: Any) -> Any:
            read = [parameter for parameter in command.params if _NOT_READ.isdisjoint(parameter.opts)]
            _protect(_files(command, _WRITTEN, values), list(_names(read, values)))
            for result in _files(command, _RESULTS, values):
                _check_writable(result)
            return callback(*arguments, **values)

        command.callback = checked
    return command


def _protect(outputs: list[Path], inputs: list[str | Path]) -> None:
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise UsageError(f"{outputs[-1]} is named for two outputs; give one of them another name")
    for output in filter(Path.is_file, outputs):
        from kw2rdf.batch.overwriting import protect_inputs

        protect_inputs(output, inputs)


def _check_writable(output: Path) -> None:
    """Refuse now what would otherwise fail after minutes of work."""
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) and not output.is_symlink():  # as /dev/stdout is
        raise StoreError(f"cannot write {output}: {folder} is not a writable folder; choose another place")


def _files(command: click.Command, flags: set[str], values: dict[str, Any]) -> list[Path]:
    """What these options name, without standard output, pipes and devices."""
    names = _names([parameter for parameter in command.params if flags.intersection(parameter.opts)], values)
    return [path for path in map(Path, names) if str(path) != "-" and (path.is_file() or not path.exists())]


def _names(parameters: list[click.Parameter], values: dict[str, Any]) -> Iterator[str | Path]:
    for parameter in parameters:
        if not isinstance(parameter.type, click.Choice):
            given = values.get(parameter.name or "")
            yield from (
                name for name in (given if isinstance(given, tuple) else [given]) if isinstance(name, str | Path)
            )
