"""Write docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from kw2rdf.cli import main

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

`python -m scripts.command_reference` makes this page from `kw2rdf --help`.

Results go to standard output, and progress and messages to standard error. The exit status is 0 when all was done,
1 when an input or a service failed, and 2 for wrong usage.
"""


def sections(context: click.Context) -> Iterator[str]:
    yield f"\n## {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from sections(click.Context(command, context, name))


def reference() -> str:
    context = click.Context(main, info_name="kw2rdf", terminal_width=110, **main.context_settings)
    return INTRODUCTION + "".join(sections(context))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
