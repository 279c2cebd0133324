"""The options of commands that write to a remote store."""

from kw2rdf.cli.options.sections import option_in, stacked

_option = option_in("Remote stores")

remote_options = stacked(
    _option("--update-url", metavar="URL", help="The update endpoint, if it does not follow from the store's address."),
    _option("--graph-store-url", metavar="URL", help="Likewise the Graph Store Protocol endpoint."),
)
