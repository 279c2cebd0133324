"""The `kw2rdf` command. Each subcommand is the `command` of its own module, imported when it is called."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from kw2rdf.cli.display.console import complain, show_warnings
from kw2rdf.cli.options.overwriting import guarded
from kw2rdf.errors import Kw2rdfError, UsageError
from kw2rdf.version import VERSION

COMMANDS = (
    "annotate",
    "read",
    "enrich",
    "reindex",
    "query",
    "search",
    "export",
    "remove",
    "report",
    "backup",
    "restore",
    "train",
    "evaluate",
    "check",
    "chains",
    "vocab",
    "review",
    "serve",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return guarded(import_module(f"{__name__}.commands.{cmd_name}").command) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has seen enough
        except (Kw2rdfError, OSError) as error:
            complain(str(error))
            sys.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="kw2rdf")
def main() -> None:
    """Give papers keywords and concepts, as Dublin Core and SKOS."""
    show_warnings()


# Our matrix products are small, so BLAS threads only spin, and would fight the worker processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
