"""Downloading a known vocabulary."""

from pathlib import Path

from kw2rdf.errors import VocabularyError
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.support import net
from kw2rdf.support.files import replacing
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary.known import KNOWN, fetched_path
from kw2rdf.vocabulary.loading import compile_file

MOST_MEGABYTES = 1000


def fetch(name: str, *, url: str | None = None, progress: Progress = silent) -> Path:
    """Download one of `KNOWN`, from `url` if it has moved. An earlier copy stays unless the new one can be read."""
    known, path = KNOWN[name], fetched_path(name)
    url = url or known.url
    data = bytearray()
    with net.explaining(url, VocabularyError), net.session() as session, session.get(url, stream=True) as response:
        response.raise_for_status()
        for block in response.iter_content(1 << 20):
            data += block
            progress(f"Fetching {known.title}", len(data), None)
            if len(data) > MOST_MEGABYTES * 1e6:
                raise VocabularyError(f"{url} is past {MOST_MEGABYTES} MB; download it yourself and give the file")
    try:
        compile_file(Path(path.name), bytes(data), known.base, DEFAULT_LANGUAGE)
    except VocabularyError as error:
        raise VocabularyError(f"{url} did not send the vocabulary; give its address with `url` ({error})") from error
    with replacing(path) as file:
        file.write(data)
    return path
