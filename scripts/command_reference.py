"""Write docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click

from kw2rdf.cli import main
from kw2rdf.cli.options.sections import Section

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

`python -m scripts.command_reference` makes this page from `kw2rdf --help`.

Results go to standard output, and progress and messages to standard error. The exit status is 0 when all was done,
1 when an input or a service failed, and 2 for wrong usage.
"""


def sections(context: click.Context, shown: dict[str, str]) -> Iterator[str]:
    """`shown` has the sections of shared options that were listed already, each with its command."""
    parts = []
    for part in context.get_help().split("\n\n"):
        title = part.partition(":\n")[0]
        first = shown.setdefault(part, context.command_path) if title in get_args(Section) else context.command_path
        parts.append(part if first == context.command_path else f"{title}: as for {first}")
    text = "\n\n".join(parts)
    yield f"\n## {context.command_path}\n\n```text\n{text}\n```\n"
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from sections(click.Context(command, context, name), shown)


def reference() -> str:
    context = click.Context(main, info_name="kw2rdf", terminal_width=110, **main.context_settings)
    return INTRODUCTION + "".join(sections(context, {}))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
