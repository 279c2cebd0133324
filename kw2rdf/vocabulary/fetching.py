"""Downloading a known vocabulary."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kw2rdf.errors import VocabularyError
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.support import net
from kw2rdf.support.files import replacing
from kw2rdf.support.progress import Progress, silent
from kw2rdf.vocabulary.known import KNOWN, fetched_path
from kw2rdf.vocabulary.loading import load_thesauri

MOST_MEGABYTES = 1000


def fetch(name: str, *, url: str | None = None, progress: Progress = silent) -> Path:
    """Download one of `KNOWN`, from `url` if it has moved. An earlier copy stays unless the new one can be read."""
    known, path = KNOWN[name], fetched_path(name)
    url = url or known.url
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        download = Path(folder) / path.name
        _download(url, download, f"Fetching {known.title}", progress)
        try:
            load_thesauri(download, known.base, DEFAULT_LANGUAGE)
        except VocabularyError as error:
            cause = str(error).replace(str(download), "it")
            raise VocabularyError(
                f"{url} did not send the vocabulary; give its address with `url` ({cause})"
            ) from error
        download.replace(path)
    return path


def _download(url: str, path: Path, stage: str, progress: Progress) -> None:
    with net.explaining(url, VocabularyError), net.session() as session, session.get(url, stream=True) as response:
        response.raise_for_status()
        with replacing(path) as file:
            for block in response.iter_content(1 << 20):
                file.write(block)
                progress(stage, file.tell(), None)
                if file.tell() > MOST_MEGABYTES * 1e6:
                    raise VocabularyError(f"{url} is past {MOST_MEGABYTES} MB; download it yourself and give the file")
