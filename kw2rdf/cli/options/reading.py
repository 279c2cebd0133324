"""The options of every command that reads inputs."""

import codecs
import re
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kw2rdf.cli.options.sections import Command, Decorator, NumberRange, option_in, stacked
from kw2rdf.readers import Limits, ReadOptions, Selection
from kw2rdf.readers.kinds import DBLP_TYPES, KINDS, kind_name

_RECORD_TYPES = (*DBLP_TYPES, "inbook", "techreport", "misc", "unpublished", "manual", "booklet", "online")
_POSITIVE = NumberRange(min=0, max=1_000_000, min_open=True)
_option = option_in("Reading")


def year_spans(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[range, ...]:
    spans = []
    for span in ",".join(given).split(",") if given else ():
        match = re.fullmatch(r"(\d{4})?(-|–|\.\.|:)?(\d{4})?", span.strip())
        if not match or not (match[1] or match[3]):
            raise click.BadParameter(f"{span!r} is not a year or a range, such as 2020, 2015-2020 or 2015-")
        spans.append(range(int(match[1] or 0), int(match[3] or (9999 if match[2] else match[1])) + 1))
        if not spans[-1]:
            raise click.BadParameter(f"{span!r} ends before it begins")
    return tuple(spans)


def check_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding, such as cp1252 or latin-1") from None
    return name and codecs.lookup(name).name


def _abstracts(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is None or given in ("openalex", "semanticscholar") or Path(given).exists():
        return given
    raise click.BadParameter(f"{given!r} is not openalex, semanticscholar or a file")


def _columns(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    if not given:
        return ()
    from kw2rdf.readers.records.sheets.columns import check_field

    if wrong := [choice for choice in given if "=" not in choice]:
        raise click.BadParameter(f"{wrong[0]!r} is not a heading and a field, such as Inhalt=abstract")
    return tuple(
        (heading, check_field(field.strip().lower())) for heading, field in (choice.rsplit("=", 1) for choice in given)
    )


def _limit(name: str, values: click.IntRange | click.FloatRange, text: str) -> Decorator:
    return option_in("Limits")(
        f"--max-{name}", type=values, default=getattr(Limits(), name), show_default=True, metavar="N", help=text
    )


_record_options = stacked(
    _option(
        "--from", "kind", metavar="KIND", help=f"The inputs' kind, in place of the detected one: {', '.join(KINDS)}."
    ),
    _option(
        "--encoding", callback=check_encoding, metavar="NAME", help="Of text files without a BOM.  [default: UTF-8]"
    ),
    _option("--year", "years", multiple=True, callback=year_spans, metavar="YEARS", help="Only 2020, or 2015-2020."),
    _option("--venue", "venues", multiple=True, metavar="NAME", help="Only this venue, such as JCDL or conf/jcdl."),
    _option(
        "--type",
        "types",
        multiple=True,
        type=click.Choice(_RECORD_TYPES, case_sensitive=False),
        metavar="TYPE",
        help="Only dblp or BibTeX records of this type, such as article. Each of these filters may be repeated.",
    ),
    _option(
        "--abstracts",
        callback=_abstracts,
        metavar="SERVICE|FILE",
        help="Add missing abstracts by DOI, from openalex, semanticscholar or a file of records.",
    ),
    _option(
        "--pdfs",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Add to records the full texts in this folder.",
    ),
    _option(
        "--column",
        "columns",
        multiple=True,
        callback=_columns,
        metavar="HEADING=FIELD",
        help="Read a sheet's column as this field, such as Inhalt=abstract or Notes=ignore. May be repeated.",
    ),
    _option("--oai-prefix", metavar="NAME", help="Harvest this format, such as oai_dc.  [default: the richest]"),
    _option("--oai-set", metavar="SET", help="Harvest this set from an OAI-PMH URL."),
    _option("--oai-from", metavar="DATE", help="Harvest what changed on or after YYYY-MM-DD."),
    _option("--oai-until", metavar="DATE", help="Harvest what changed on or before YYYY-MM-DD."),
)

_paper_options = stacked(
    _option("--grobid", envvar="GROBID_URL", show_envvar=True, metavar="URL", help="Send PDFs to this GROBID."),
    _limit("megabytes", _POSITIVE, "The largest document, decompressed."),
    _limit("pages", click.IntRange(min=1), "The most pages of a document."),
    _limit("characters", click.IntRange(min=1), "The longest text of a document."),
    _limit("seconds", _POSITIVE, "The longest time to read a document."),
)


def paper_options(command: Command) -> Command:
    """Add the options for reading one paper, and hand them to the command as `reading`."""

    @_paper_options
    @wraps(command)
    def with_paper_options(*arguments: Any, grobid: str | None, **given: Any) -> Any:
        limits = Limits(**{limit.name: given.pop(f"max_{limit.name}") for limit in fields(Limits)})
        return command(*arguments, reading=ReadOptions(grobid=grobid, limits=limits), **given)

    return with_paper_options


def reading_options(command: Command) -> Command:
    """Add the options for reading any input, and hand them to the command as `reading`."""

    @_record_options
    @paper_options
    @wraps(command)
    def with_reading(*arguments: Any, reading: ReadOptions, kind: str | None, **given: Any) -> Any:
        selection = Selection(given.pop("years"), given.pop("venues"), given.pop("types"))
        plain = {
            name: given.pop(name)
            for name in ("encoding", "abstracts", "pdfs", "columns", "oai_prefix", "oai_set", "oai_from", "oai_until")
        }
        reading = replace(reading, kind=kind and kind_name(kind), selection=selection, **plain)
        return command(*arguments, reading=reading, **given)

    return with_reading
