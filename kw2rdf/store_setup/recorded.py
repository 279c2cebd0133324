"""A set-up, and what a store that has saved none tells of it."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from kw2rdf.annotator import Settings
from kw2rdf.errors import Kw2rdfError
from kw2rdf.keywords.model import Model
from kw2rdf.namespaces import DEFAULT_BASE
from kw2rdf.rdf.local import local_scheme
from kw2rdf.vocabulary import Vocabulary

if TYPE_CHECKING:  # a run without a store comes through here too, and should start quickly
    from kw2rdf.stores import Store

_BUILT_IN_OF_RELEASE_1 = "90e486bc8b5c3305"  # the fingerprint of its English model

_APPLIED = "?scheme kw:appliedToTitleOf|kw:appliedToAbstractOf|kw:appliedToFullTextOf ?paper"
_SCHEMES = f"SELECT ?scheme (SAMPLE(?paper) AS ?example) {{ {_APPLIED} }} GROUP BY ?scheme"
_LOCAL_SCHEMES = "SELECT ?scheme { ?scheme a skos:ConceptScheme ; rdfs:label 'Local keywords'@en }"
_ANNOTATORS = """SELECT ?model ?settings {
    { SELECT ?annotator { ?node prov:wasAttributedTo ?annotator } LIMIT 2000 }
    ?annotator kw:model ?model ; kw:settings ?settings }"""


class Setup(NamedTuple):
    models: list[Path] | None  # empty for the built-in ones; None for one that the store has no copy of
    vocabularies: list[str] | None  # files and names; None likewise
    schemes: list[str]
    semantic: bool
    settings: Settings


def recorded_setup(store: "Store") -> Setup | None:
    """What the triples and the kept texts tell of the annotator that filled the store."""
    if not (applied := store.select(_SCHEMES, scope="kw2rdf")):
        return None
    runs = Counter((row["model"].value, row["settings"].value) for row in store.select(_ANNOTATORS, scope="kw2rdf"))
    kept = (store.kept(row["example"].value) for row in applied)
    runs.update((annotation.provenance.model, annotation.provenance.settings) for annotation in kept if annotation)
    local = {row["scheme"].value for row in store.select(_LOCAL_SCHEMES, scope="kw2rdf")}
    # Without scores or texts only the local scheme tells a setting, the base.
    settings = Settings(detail="subjects", base=min(local, default=DEFAULT_BASE).removesuffix("keywords"))
    with suppress(IndexError, ValueError, Kw2rdfError):
        settings = settings_from(orjson.loads(runs.most_common(1)[0][0][1]))
    local |= {local_scheme(settings.base), local_scheme(DEFAULT_BASE)}
    schemes = sorted({row["scheme"].value for row in applied} - local)
    is_built_in = {model for model, _ in runs} <= {_BUILT_IN_OF_RELEASE_1, Model.default().fingerprint}
    names = ["none"] if not schemes else ["cso"] if tuple(schemes) == Vocabulary.load("cso").schemes else None
    return Setup([] if is_built_in else None, names, schemes, False, settings)


def settings_from(saved: Mapping[str, Any]) -> Settings:
    """Whether papers are described is up to each command."""
    names = {each.name for each in fields(Settings)} - {"describe_papers"}
    values: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in saved.items() if name in names
    }
    return Settings(**values)
