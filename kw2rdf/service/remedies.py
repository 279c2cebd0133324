"""The library's messages for a visitor, who can change none of the server's settings."""

from kw2rdf.errors import SETTING

_REMEDIES = {
    "kind": "send a PDF, a text file or a file of records, with its usual extension",
    "encoding": "save it as UTF-8, or choose its encoding where the page offers that",
    "columns": "head one column 'title'",
    "vocabulary": "choose one of its concepts, or add a keyword",
    "DSpace.items": "add DSpace's metadata export of these items",
    "query_seconds": "narrow the query",
}
_PAST_A_LIMIT = "send a smaller one, or ask whoever runs this server to raise the limit"
_OTHERWISE = "ask whoever runs this server"


def for_visitors(message: str) -> str:
    """The message, with other advice in place of a remedy that names a setting or a command."""
    cause, _, remedy = message.rpartition("; ")
    if cause and "`" in remedy:
        setting = "".join(SETTING.findall(remedy)[:1])
        is_limit = setting.startswith(("Limits.", "Access."))
        message = f"{cause}; {_REMEDIES.get(setting, _PAST_A_LIMIT if is_limit else _OTHERWISE)}"
    return message
