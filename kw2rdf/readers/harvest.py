"""Harvesting a repository by OAI-PMH, page by page."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode, urlsplit

import requests

from kw2rdf.errors import ReadError
from kw2rdf.readers.source import Limits, ReadOptions, Source
from kw2rdf.readers.xml import parse, root_tag
from kw2rdf.support import net

_TOKEN = re.compile(rb"<(?:\w+:)?resumptionToken\b[^>]*(?<!/)>(.*?)</", re.DOTALL)


def harvest(url: str, options: ReadOptions) -> Iterator[Source]:
    """The pages of a repository's records. Each is named by its URL, from which a harvest can go on."""
    address = urlsplit(url)
    query = dict(parse_qsl(address.query))
    if "resumptionToken" not in query:
        chosen = {"set": options.oai_set, "from": options.oai_from, "until": options.oai_until}
        query = {"verb": "ListRecords", "metadataPrefix": "oai_dc", **query}
        query |= {name: value for name, value in chosen.items() if value}
    tokens: set[str] = set()
    with net.session(retries=8, timeout=options.limits.seconds) as session:
        while True:
            page = _fetch(session, address._replace(query=urlencode(query)).geturl(), options.limits)
            yield page
            token = _resumption_token(page)
            if not token:
                return
            if token in tokens:
                raise ReadError(f"{url} repeats a resumption token, so the harvest would not end; tell its keepers")
            tokens.add(token)
            query = {"verb": "ListRecords", "resumptionToken": token}


def _resumption_token(page: Source) -> str:
    """Found without parsing the page, so that one faulty record does not end the harvest."""
    match = _TOKEN.search(page.data)
    return (parse(b"<token>%b</token>" % match[1], page.name).text or "").strip() if match else ""


def _fetch(session: requests.Session, url: str, limits: Limits) -> Source:
    with net.explaining(url, ReadError), session.get(url, stream=True) as response:
        data = bytearray()
        for block in response.iter_content(1 << 16):
            data += block
            limits.check_size(len(data), url)
        if not root_tag(bytes(data[:4096])).endswith("OAI-PMH"):  # the protocol's own errors may come with any status
            response.raise_for_status()
            raise ReadError(f"{url} does not answer in OAI-PMH; give the repository's OAI base URL")
    return Source(url, data=bytes(data), kind="oai")
