"""The `kw2rdf` command. Each subcommand is the `command` of its own module, imported when it is called."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from kw2rdf.cli.display.console import complain, show_warnings
from kw2rdf.cli.options.overwriting import guarded
from kw2rdf.errors import Kw2rdfError, UsageError
from kw2rdf.support.memory import collect_rarely
from kw2rdf.version import VERSION

_SECTIONS = {
    "Giving subjects": ("annotate", "enrich", "reindex", "read"),
    "Learning": ("train", "evaluate", "check"),
    "Reviewing and publishing": ("serve", "review", "export"),
    "Asking": ("search", "query", "report", "vocab", "chains"),
    "Keeping a store": ("backup", "restore", "remove"),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)


def _load(name: str) -> click.Command:
    return guarded(import_module(f"{__name__}.commands.{name}").command)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), _load(name).get_short_help_str(100)) for name in names])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            hint = "".join(f" Did you mean {name!r}?" for name in get_close_matches(args[0], COMMANDS, 1))
            ctx.fail(f"No such command {args[0]!r}.{hint}")
        return super().resolve_command(ctx, args)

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
    """Give papers keywords and concepts, as Dublin Core and SKOS.

    To see what it makes of a paper, try: kw2rdf annotate paper.pdf --format table
    """
    show_warnings()
    if click.get_current_context().invoked_subcommand != "serve":
        collect_rarely()


# Our matrix products are small, so BLAS threads only spin, and would fight the worker processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
atexit.register(gc.freeze)  # Python's last search for garbage would take a tenth of a short command's time
