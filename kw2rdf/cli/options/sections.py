"""Options that several commands share, and the sections of `--help` in which they are listed."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args

import click

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Section = Literal["Output", "Subjects", "Reading", "Limits", "Remote stores"]


class NumberRange(click.FloatRange):
    """Click's own range lets "nan" through, since no comparison with it holds."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


class SharedOption(click.Option):
    def __init__(self, *arguments: Any, section: Section, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.section = section


class SectionedCommand(click.Command):
    """Lists the command's own options first, and then the shared ones by section."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in ("Options", *get_args(Section))}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[parameter.section if isinstance(parameter, SharedOption) else "Options"].append(row)
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=22)


def option_in(section: Section) -> Callable[..., Decorator]:
    """`click.option`, for the options of one section."""
    return partial(click.option, cls=SharedOption, section=section)


def stacked(*decorators: Decorator) -> Decorator:
    """Several of Click's decorators as one."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate
