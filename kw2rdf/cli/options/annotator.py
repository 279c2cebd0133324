"""The options that choose a model, vocabularies and settings."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from kw2rdf.annotation import Detail
from kw2rdf.namespaces import DEFAULT_BASE

Command = Callable[..., Any]


def stacked(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several of Click's decorators as one."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


vocabulary_options = stacked(
    click.option(
        "--vocab",
        "vocabs",
        multiple=True,
        metavar="FILE|NAME",
        help="A vocabulary; may be repeated. 'cso' is built in, and 'none' gives keywords only.",
    ),
    click.option("--vocab-base", metavar="IRI", help="The base for a vocabulary that has only relative IRIs."),
)

semantic_option = click.option(
    "--semantic", is_flag=True, help="Choose concepts by meaning too. Slower; needs the 'semantic' extra."
)

_annotator_options = stacked(
    click.option(
        "--model",
        "models",
        multiple=True,
        type=click.Path(path_type=Path),
        help="A model from `train`, for its languages; may be repeated.  [default: built-in]",
    ),
    vocabulary_options,
    semantic_option,
    click.option("--top", type=click.IntRange(min=1), metavar="K", help="Give the K best keywords and concepts."),
    click.option("--threshold", type=click.FloatRange(0, 1), help="The lowest score.  [default: calibrated]"),
    click.option("--no-author-keywords", is_flag=True, help="Hide the documents' own keywords."),
    click.option(
        "--detail",
        type=click.Choice(get_args(Detail)),
        default="scores",
        show_default=True,
        help="How much is said about each subject.",
    ),
    click.option("--base", metavar="IRI", default=DEFAULT_BASE, show_default=True, help="The prefix of minted IRIs."),
    click.option("--exclude", multiple=True, metavar="CONCEPT", help="An IRI or label never to assign; repeatable."),
    click.option(
        "--exclude-branch", multiple=True, metavar="CONCEPT", help="The same, with all its narrower concepts."
    ),
    click.option(
        "--corrector",
        type=click.Path(path_type=Path),
        metavar="STORE",
        help="Apply what was learnt from the reviewers' decisions in that store.",
    ),
)


def annotator_options(command: Command) -> Command:
    """Add the options of an annotator, and hand the command the `annotator` that they describe."""

    @_annotator_options
    @wraps(command)
    def with_annotator(
        *,
        models: tuple[Path, ...],
        vocabs: tuple[str, ...],
        vocab_base: str | None,
        semantic: bool,
        top: int | None,
        threshold: float | None,
        no_author_keywords: bool,
        detail: Detail,
        base: str,
        exclude: tuple[str, ...],
        exclude_branch: tuple[str, ...],
        corrector: Path | None,
        **others: Any,
    ) -> Any:
        from kw2rdf.annotator import Annotator, Settings
        from kw2rdf.concepts.catalogue import vocabulary_for
        from kw2rdf.keywords.model import Model

        settings = Settings(
            top=top,
            threshold=threshold,
            author_keywords=not no_author_keywords,
            detail=detail,
            base=base,
            exclude=exclude,
            exclude_branches=exclude_branch,
        )
        learnt = None
        if corrector:
            from kw2rdf.review.learning.learner import load_corrector

            learnt = load_corrector(corrector)
        loaded = [Model.load(model) for model in models] or [Model.default()]
        vocab_base = vocab_base or (None if base == DEFAULT_BASE else base)
        vocabulary = vocabulary_for(loaded, vocabs, base=vocab_base, semantic=semantic)
        return command(annotator=Annotator(loaded, vocabulary, settings, learnt), **others)

    return with_annotator
