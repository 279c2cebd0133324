"""Finding a keyword method by its name."""

from importlib import import_module
from operator import attrgetter

from kw2rdf.errors import ModelError
from kw2rdf.keywords.method import Method

ENTRY_POINT_GROUP = "kw2rdf.methods"

# Not entry points themselves, because scanning the installed packages would slow every start.
_BUILT_IN = {
    "cascade": ("kw2rdf.keywords.cascade", "Cascade"),
    "wu": ("kw2rdf.keywords.published.wu", "Wu"),
    "chains": ("kw2rdf.keywords.published.chains.method", "Chains"),
    "kea": ("kw2rdf.keywords.published.kea", "Kea"),
}


def method_names() -> list[str]:
    """The built-in methods, then those of other packages."""
    from importlib.metadata import entry_points

    return [*_BUILT_IN, *sorted(entry_points(group=ENTRY_POINT_GROUP).names - _BUILT_IN.keys())]


def method_class(name: str) -> type[Method]:
    """Import a method. Raises `ModelError` if there is none of that name."""
    module, attribute = _BUILT_IN.get(name) or _installed(name)
    try:
        found: type[Method] = attrgetter(attribute)(import_module(module))
    except (ImportError, AttributeError) as error:
        raise ModelError(f"the method '{name}' cannot be loaded ({error}); reinstall its package") from error
    return found


def _installed(name: str) -> tuple[str, str]:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        return entry.module, entry.attr
    known = ", ".join(method_names())
    raise ModelError(f"there is no method '{name}'; choose one of {known}, or install the package that adds it")
