"""Harvesting a repository by OAI-PMH, page by page."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

import requests

from kw2rdf.errors import ReadError
from kw2rdf.readers.source import HarvestEnd, Limits, ReadOptions, Source
from kw2rdf.readers.xml import iterparse, parse, root_tag, text_of
from kw2rdf.support import net

# Richest first, each with its usual prefixes and the start of its namespace. DSpace's own formats go before its MARC
# and MODS, which are lossy conversions.
_FORMATS = (
    (("dim",), "http://www.dspace.org/xmlns/dspace/dim"),
    (("xoai",), "http://www.lyncode.com/xoai"),
    (("datacite", "oai_datacite"), "http://datacite.org/schema/kernel-"),
    (("marc21", "marcxml"), "http://www.loc.gov/MARC21/slim"),
    (("mods",), "http://www.loc.gov/mods/v3"),
)
_PLAINEST = "oai_dc"  # every repository has it
_ONLY_IN_OJS = "rfc1807"  # Open Journal Systems gives all of an article's languages only in oai_dc
_ATTEMPTS = 3
_TOKEN = re.compile(rb"<(?:\w+:)?resumptionToken\b[^>]*(?<!/)>(.*?)</", re.DOTALL)
_DAY = re.compile(rb"<(?:\w+:)?responseDate[^>]*>\s*(\d{4}-\d\d-\d\d)")
_END = re.compile(rb"</(?:\w+:)?OAI-PMH\s*>|<(?:\w+:)?OAI-PMH[^<>]*/>")


def harvest(url: str, key: str, options: ReadOptions) -> Iterator[Source]:
    """The pages of a repository's records. Each is named by its URL, from which a harvest can go on."""
    query = dict(parse_qsl(urlsplit(url).query))
    is_whole = not ({"resumptionToken", "until"} & query.keys() or options.oai_until)
    tokens: set[str] = set()
    with net.session(retries=8, timeout=options.limits.seconds, busy=(*net.BUSY, 500)) as session:
        if "resumptionToken" in query:
            page = _fetch(session, url, query, options.limits)
        else:
            page = _first_page(session, url, query, options)
        day = _DAY.search(page.data)
        while token := _resumption_token(page):
            yield page
            if token in tokens:
                raise ReadError(f"{url} repeats a resumption token, so the harvest would not end; tell its keepers")
            tokens.add(token)
            is_whole = is_whole and _is_sound(page)
            page = _fetch(session, url, {"verb": "ListRecords", "resumptionToken": token}, options.limits)
    yield replace(page, harvest_end=HarvestEnd(key, day[1].decode())) if day and is_whole and _is_sound(page) else page


def _first_page(session: requests.Session, url: str, query: dict[str, str], options: ReadOptions) -> Source:
    chosen = {
        "metadataPrefix": options.oai_prefix,
        "set": options.oai_set,
        "from": options.oai_from,
        "until": options.oai_until,
    }
    query = {"verb": "ListRecords", **query} | {name: value for name, value in chosen.items() if value}
    if "metadataPrefix" not in query and (richest := _richest_format(url, options.limits)):
        page = _fetch(session, url, query | {"metadataPrefix": richest}, options.limits)
        if b"cannotDisseminateFormat" not in page.data[:4096]:
            return page
    return _fetch(session, url, {"metadataPrefix": _PLAINEST} | query, options.limits)


def _richest_format(url: str, limits: Limits) -> str:
    """Empty if the repository offers nothing richer than Dublin Core, or does not say."""
    try:
        with net.session(timeout=limits.seconds) as session:
            root = parse(_fetch(session, url, {"verb": "ListMetadataFormats"}, limits).data, url)
    except ReadError:
        return ""
    offered = {
        text_of(entry.find("{*}metadataPrefix")): text_of(entry.find("{*}metadataNamespace"))
        for entry in root.iter("{*}metadataFormat")
    }
    matches = (
        prefix
        for prefixes, namespace in _FORMATS
        for prefix in offered
        if prefix in prefixes or offered[prefix].startswith(namespace)
    )
    return "" if _ONLY_IN_OJS in offered else next(matches, "")


def _resumption_token(page: Source) -> str:
    """Found without parsing the page, so that one faulty record does not end the harvest."""
    match = _TOKEN.search(page.data)
    return (parse(b"<token>%b</token>" % match[1], page.name).text or "").strip() if match else ""


def _is_sound(page: Source) -> bool:
    """Whether the page hides no records, so that a later harvest need not fetch them again."""
    try:
        with page.open() as file:
            errors = iterparse(file, page.name, ["{*}error"], quietly=True)
            return all(error.get("code") in (None, "noRecordsMatch") for error in errors)
    except ReadError:
        return False


def _fetch(session: requests.Session, url: str, query: dict[str, str], limits: Limits) -> Source:
    """A page that is cut short is asked for again. After the last attempt its reader reports the fault."""
    url = urlsplit(url)._replace(query=urlencode(query)).geturl()
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt)
        with net.explaining(url, ReadError):
            data = _download(session, url, limits)
        if not data or root_tag(data[:4096]).endswith("OAI-PMH"):
            if _END.search(data[-4096:]):
                break
        elif root_tag(data[:4096]) or not data.startswith(b"<?xml"):
            raise ReadError(f"{url} does not answer in OAI-PMH; give the repository's OAI base URL")
    return Source(url, data=data, kind="oai")


def _download(session: requests.Session, url: str, limits: Limits) -> bytes:
    data = bytearray()
    with session.get(url, stream=True) as response:
        with suppress(requests.exceptions.ChunkedEncodingError, requests.ConnectionError):  # it is then cut short
            for block in response.iter_content(1 << 16):
                data += block
                limits.check_size(len(data), url)
        if b"OAI-PMH" not in data[:4096]:  # the protocol's own errors may come with any status
            response.raise_for_status()
    return bytes(data)
