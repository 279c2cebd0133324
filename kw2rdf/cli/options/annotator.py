"""The options that choose a model, vocabularies and settings."""

from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
from click.core import ParameterSource

from kw2rdf.annotation import Detail
from kw2rdf.cli.options.sections import Command, NumberRange, option_in, stacked
from kw2rdf.namespaces import DEFAULT_BASE

if TYPE_CHECKING:
    from kw2rdf.stores import Store

_option = option_in("Subjects")

vocabulary_options = stacked(
    _option(
        "--vocab",
        "vocabs",
        multiple=True,
        metavar="FILE|NAME",
        help="A vocabulary; may be repeated. 'cso' is built in, and 'none' gives keywords only.",
    ),
    _option("--vocab-base", metavar="IRI", help="The base for a vocabulary that has only relative IRIs."),
)

semantic_option = _option(
    "--semantic", is_flag=True, help="Choose concepts by meaning too. Slower; needs the 'semantic' extra."
)

_annotator_options = stacked(
    _option(
        "--model",
        "models",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="A model from `train`, for its languages; may be repeated.  [default: built-in]",
    ),
    vocabulary_options,
    semantic_option,
    _option("--top", type=click.IntRange(1, 1_000_000), metavar="K", help="Give the K best keywords and concepts."),
    _option("--threshold", type=NumberRange(0, 1), metavar="SCORE", help="The lowest score.  [default: calibrated]"),
    _option("--no-author-keywords", is_flag=True, help="Hide the documents' own keywords."),
    _option(
        "--detail",
        type=click.Choice(get_args(Detail)),
        default="scores",
        show_default=True,
        help="How much is said about each subject.",
    ),
    _option("--base", metavar="IRI", default=DEFAULT_BASE, show_default=True, help="The prefix of minted IRIs."),
    _option("--exclude", multiple=True, metavar="CONCEPT", help="An IRI or label never to assign; repeatable."),
    _option("--exclude-branch", multiple=True, metavar="CONCEPT", help="The same, with all its narrower concepts."),
    _option(
        "--corrector",
        metavar="STORE",
        help="Apply what was learnt from the reviewers' decisions in that store.",
    ),
    _option("--ignore-setup", is_flag=True, help="Start from the defaults, and not from the store's set-up."),
)


def annotator_options(command: Command, *, changes_setup: bool = False) -> Command:
    """Add the options of an annotator, and hand the command the `annotator` that they describe.

    What is not given comes from the set-up of the command's store: its `location`, or that of its `output`.
    """

    @_annotator_options
    @wraps(command)
    def with_annotator(
        *,
        models: tuple[Path, ...],
        vocabs: tuple[str, ...],
        vocab_base: str | None,
        semantic: bool,
        no_author_keywords: bool,
        exclude_branch: tuple[str, ...],
        corrector: str | None,
        ignore_setup: bool,
        **others: Any,
    ) -> Any:
        from kw2rdf.store_setup import Choices, annotator_for

        source = click.get_current_context().get_parameter_source
        values = {name: others.pop(name) for name in ("top", "threshold", "detail", "base", "exclude")}
        settings = {name: value for name, value in values.items() if source(name) != ParameterSource.DEFAULT}
        if no_author_keywords:
            settings["author_keywords"] = False
        if exclude_branch:
            settings["exclude_branches"] = exclude_branch
        learnt = None
        if corrector:
            from kw2rdf.review.learning.learner import load_corrector

            learnt = load_corrector(corrector)
        choices = Choices(
            models=models, vocabularies=vocabs, vocabulary_base=vocab_base, semantic=semantic, settings=settings
        )
        location = others.get("location") or getattr(others.get("output"), "store", None)
        with _existing_store(None if ignore_setup else location) as store:
            annotator = annotator_for(store, choices, learnt, quietly=changes_setup)
        return command(annotator=annotator, **others)

    return with_annotator


def _existing_store(location: str | None) -> "AbstractContextManager[Store | None]":
    if not location:
        return nullcontext()
    from kw2rdf.stores import open_store, store_exists
    from kw2rdf.stores.errors import UnreadableError

    if not store_exists(location):
        return nullcontext()
    try:
        return open_store(location, mode="read")
    except UnreadableError:  # its creation may have been interrupted, which only a writer can mend
        return open_store(location, mode="write")
