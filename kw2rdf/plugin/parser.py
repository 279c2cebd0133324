"""`Graph().parse("paper.pdf", format="kw2rdf")`."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rdflib import Graph
from rdflib.parser import InputSource, Parser

from kw2rdf.annotator import Annotator, default_annotator
from kw2rdf.identity.resolver import told_apart
from kw2rdf.rdf.graph import to_graph
from kw2rdf.readers import ReadOptions, read


class PaperParser(Parser):
    """Reads any input of `annotate`. `parse` passes on `annotator=`, `kind=` and `options=`."""

    def parse(
        self,
        source: InputSource,
        sink: Graph,
        annotator: Annotator | None = None,
        kind: str | None = None,
        options: ReadOptions | None = None,
        **_: Any,
    ) -> None:
        name = str(source.getSystemId() or source.getPublicId() or "")
        path = Path(url2pathname(urlsplit(name).path))
        if name.startswith("file:") and path.is_file():
            documents = read(path=path, kind=kind, options=options)
        else:
            stream = source.getByteStream()
            content = stream.read() if stream else b""
            data = content.encode() if isinstance(content, str) else content
            documents = read(data=data, name=name, kind=kind, options=options)
        annotator = annotator or default_annotator()
        to_graph(annotator.annotate_all(told_apart(documents, annotator.settings.base)), into=sink)
