"""What people, spreadsheets and programs write for "nothing"."""

import re

PLACEHOLDERS = frozenset(  # in lower case
    "n/a|n.a|na|nan|none|null|nil|undefined|unknown|unspecified|not available|not applicable|not specified|not given|"
    "no keywords|no keyword|no keywords available|no subject|keyword|tbd|tba|todo|xxx|k.a|keine|keine angabe|aucun|"
    "ninguno|ninguna|no aplica|nenhum|n. a|k. a|sin palabras clave".split("|")
)
_SYMBOLS = frozenset({"Na"})  # sodium
# A template's "Keyword 1", a stray number, bare punctuation, and a spreadsheet's errors in any language.
_PLACEHOLDER_SHAPE = re.compile(r"(?i:key ?word ?\d+)|\d{1,2}|[\W_]+|#[¡¿]?[A-Z/0]+[!?]|(?i:#n/?[adv])|Err:\d{3}")


def is_placeholder(term: str) -> bool:
    if term.lower().strip(".()[]") in PLACEHOLDERS:
        return term not in _SYMBOLS
    return bool(_PLACEHOLDER_SHAPE.fullmatch(term))
