"""The options of commands that write to a remote store."""

from collections.abc import Callable
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., object])


def remote_options(command: Command) -> Command:
    """Hands the command `update_url` and `graph_store_url`, for `open_store`."""
    update = click.option(
        "--update-url", metavar="URL", help="A remote store's update endpoint, if it does not follow from its address."
    )
    graph_store = click.option("--graph-store-url", metavar="URL", help="Likewise its Graph Store Protocol endpoint.")
    return update(graph_store(command))
