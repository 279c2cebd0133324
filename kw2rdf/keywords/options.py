"""Checking the options of a method."""

import math
from collections.abc import Mapping, Sequence

from kw2rdf.errors import UsageError


def read_options(given: Mapping[str, str], method: str, known: Mapping[str, Sequence[str] | float]) -> dict[str, str]:
    """Every option's value. `known` has each one's choices, the default first, or a default positive number."""
    for name, value in given.items():
        if name not in known:
            offer = f"its options are {', '.join(known)}" if known else "it has none"
            raise UsageError(f"the method {method} has no option '{name}'; {offer}")
        allowed = known[name]
        if isinstance(allowed, Sequence) and value not in allowed:
            raise UsageError(f"the option {name} of {method} is {' or '.join(allowed)}, not '{value}'")
        if not isinstance(allowed, Sequence) and not _is_positive(value):
            raise UsageError(f"the option {name} of {method} is a positive number, not '{value}'")
    defaults = {name: allowed[0] if isinstance(allowed, Sequence) else str(allowed) for name, allowed in known.items()}
    return defaults | dict(given)


def _is_positive(number: str) -> bool:
    try:
        return 0 < float(number) < math.inf
    except ValueError:
        return False
