"""Subject metadata for digital libraries: keywords and concepts from papers, as Dublin Core and SKOS."""

from importlib import import_module
from typing import TYPE_CHECKING

from kw2rdf.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from kw2rdf.annotation import Annotation as Annotation
    from kw2rdf.annotation import Concept as Concept
    from kw2rdf.annotation import Evidence as Evidence
    from kw2rdf.annotation import Keyword as Keyword
    from kw2rdf.annotation import Subject as Subject
    from kw2rdf.annotator import Annotator as Annotator
    from kw2rdf.annotator import Settings as Settings
    from kw2rdf.document import Document as Document
    from kw2rdf.document import Section as Section
    from kw2rdf.errors import Kw2rdfError as Kw2rdfError
    from kw2rdf.keywords.model import Model as Model
    from kw2rdf.plugin.graphs import enrich as enrich
    from kw2rdf.rdf.graph import to_graph as to_graph
    from kw2rdf.readers import ReadOptions as ReadOptions
    from kw2rdf.readers import read as read
    from kw2rdf.retrieval import search as search
    from kw2rdf.retrieval.queries import run_query as run_query
    from kw2rdf.retrieval.report import report as report
    from kw2rdf.review.desk import Desk as Desk
    from kw2rdf.review.learning.learner import load_corrector as load_corrector
    from kw2rdf.store_setup import save_setup as save_setup
    from kw2rdf.store_setup import stored_annotator as stored_annotator
    from kw2rdf.stores import open_store as open_store
    from kw2rdf.stores.backup import backup as backup
    from kw2rdf.stores.backup import restore as restore
    from kw2rdf.training import train as train
    from kw2rdf.vocabulary import Vocabulary as Vocabulary

# A name is imported at its first use, so that `import kw2rdf` costs a command or rdflib nothing.
_EXPORTS = {
    "annotation": ("Annotation", "Concept", "Evidence", "Keyword", "Subject"),
    "annotator": ("Annotator", "Settings"),
    "document": ("Document", "Section"),
    "errors": ("Kw2rdfError",),
    "keywords.model": ("Model",),
    "plugin.graphs": ("enrich",),
    "rdf.graph": ("to_graph",),
    "readers": ("ReadOptions", "read"),
    "retrieval": ("search",),
    "retrieval.queries": ("run_query",),
    "retrieval.report": ("report",),
    "review.desk": ("Desk",),
    "review.learning.learner": ("load_corrector",),
    "store_setup": ("save_setup", "stored_annotator"),
    "stores": ("open_store",),
    "stores.backup": ("backup", "restore"),
    "training": ("train",),
    "vocabulary": ("Vocabulary",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'kw2rdf' has no attribute {name!r}")
        return getattr(import_module(f"kw2rdf.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
