"""The library names settings, and each front end words them for its own users."""

import ast
import re

import click

from kw2rdf.cli import main
from kw2rdf.cli.display.flags import FLAGS, with_flags
from kw2rdf.service.remedies import for_visitors
from tests.helpers import ROOT

MESSAGE = "a.pdf has 3 pages, past the limit of 2; raise `Limits.pages`"


def flags_of(command):
    yield from (flag for parameter in command.params for flag in [*parameter.opts, *parameter.secondary_opts])
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from flags_of(command.get_command(context, name))


def test_each_front_end_words_the_remedy():
    assert with_flags(MESSAGE).endswith("limit of 2; raise --max-pages")
    assert for_visitors(MESSAGE).endswith("ask whoever runs this server to raise the limit")


def test_every_setting_becomes_a_flag_that_exists():
    assert set(FLAGS.values()) <= set(flags_of(main))


def test_only_the_command_line_names_flags():
    flag = re.compile("|".join(rf"(?<![\w-]){name}\b" for name in flags_of(main) if name.startswith("--")))
    named = [
        (path.name, node.value)
        for path in (ROOT / "kw2rdf").rglob("*.py")
        if not path.is_relative_to(ROOT / "kw2rdf" / "cli")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and flag.search(node.value)
    ]
    assert named == []
