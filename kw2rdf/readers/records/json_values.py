"""Parsing JSON as programs really write it, and streaming a list of any length."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from kw2rdf.errors import ReadError
from kw2rdf.readers.source import Limits, ReadOptions, Source

_BLOCK_CHARACTERS = 1 << 20
_NEXT_VALUE = re.compile(r"[^\s,]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def json_values(source: Source, options: ReadOptions) -> Iterator[object]:
    with source.open_text(options.encoding) as file:
        yield from _values(file, source.name, options.limits)


def loads_leniently(line: str) -> object:
    """Also what Python and pandas write and strict JSON forbids: NaN for no value, and half of a surrogate pair."""
    if _SURROGATE.search(line):
        raise ReadError("is not UTF-8 text; save it as UTF-8, or name its encoding, as in `encoding` cp1252")
    try:
        return _without_surrogates(_DECODER.decode(line.strip("\ufeff\n")))  # joined files have a BOM within
    except (ValueError, RecursionError) as error:
        raise ReadError(f"is not valid JSON ({_fault(error)}); give one whole object a line") from error


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.lower().removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _without_surrogates(value: object) -> object:
    return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))


def _values(file: TextIO, name: str, limits: Limits) -> Iterator[object]:
    """The items of a list, or the objects that follow one another, with only a few in memory at a time."""
    text = file.read(_BLOCK_CHARACTERS)
    position, line, in_list = 0, 1, False
    while True:
        position = start.start() if (start := _NEXT_VALUE.search(text, position)) else len(text)
        if text.startswith("]" if in_list else "[", position):
            position, in_list = position + 1, not in_list
            continue
        try:
            value, end = _DECODER.raw_decode(text, position)
            yield _without_surrogates(value) if _ESCAPED_SURROGATE.search(text, position, end) else value
            position = end
        except (ValueError, RecursionError) as error:
            # A record that the block's end cuts off fails at that end, or at the start of its last string.
            fault = getattr(error, "pos", position)
            is_cut = len(text) - fault < len(r"\ud800\udc00") or str(error).startswith("Unterminated string")
            if is_cut and (block := file.read(max(_BLOCK_CHARACTERS, len(text) - position))):
                limits.check_size(len(text) - position, f"a record of {name}")
                line += text.count("\n", 0, position)
                text, position = text[position:] + block, 0
            elif position == len(text) and not in_list:
                return
            else:
                line += text.count("\n", 0, fault)
                raise ReadError(f"{name}, line {line} is not valid JSON ({_fault(error)}); mend it") from error
