"""The time in a row of decisions, which a spreadsheet may have rounded and rewritten in its country's way."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dateutil import parser

from kw2rdf.errors import UsageError

_DATE = re.compile(r"\d+([-./ ])\s?\w+\.?\1\s?\d+")
_CLOCK = re.compile(r"\d:\d\d(:\d\d([.,]\d+)?)?")


@dataclass(frozen=True, slots=True)
class WrittenTime:
    readings: tuple[datetime, ...]  # in UTC, earliest first; there are two where day and month can be swapped
    precision: timedelta

    def may_be(self, time: str) -> bool:
        return any(abs(datetime.fromisoformat(time) - reading) < self.precision for reading in self.readings)

    def is_after(self, time: str) -> bool:
        return self.readings[0] > datetime.fromisoformat(time)


def read_time(text: str) -> WrittenTime:
    """A time without a zone is in UTC, as we write it."""
    readings = set()
    with suppress(ValueError, OverflowError):
        if re.match(r"\d{4}", text) and _DATE.match(text):
            readings = {_in_utc(parser.parse(text))}
        elif date := _DATE.match(text):
            orders = [True] if date[1] == "." else [True, False]  # no country writes month.day.year
            readings = {_in_utc(parser.parse(text, dayfirst=day_first)) for day_first in orders}
    if not readings:
        raise UsageError(f"{text!r} is not a time; write it like 2027-01-31T12:00:00Z, or leave it out")
    return WrittenTime(tuple(sorted(readings)), _precision(text))


def _in_utc(time: datetime) -> datetime:
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)


def _precision(text: str) -> timedelta:
    clock = _CLOCK.search(text)
    if not clock:
        return timedelta(days=1)
    if not clock[1]:
        return timedelta(minutes=1)
    return timedelta(seconds=10 ** -min(len(clock[2] or ".") - 1, 6))
