"""`kw2rdf evaluate`: models against the documents' own keywords and concepts."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import click
import orjson

from kw2rdf.cli.display.console import stages
from kw2rdf.cli.display.tables import print_rows
from kw2rdf.cli.options.annotator import semantic_option, vocabulary_options
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.sections import NumberRange, SectionedCommand
from kw2rdf.cli.options.training import Corpus, method_options, unresolved_option
from kw2rdf.evaluation import report
from kw2rdf.evaluation.runs import Evaluation, cross_validate, evaluate, gold_vocabulary
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.registry import method_class
from kw2rdf.readers import ReadOptions
from kw2rdf.review.learning.learner import load_corrector
from kw2rdf.training import check_language, train

_BUILT_IN = "default"
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def _plot_path(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path is not None:
        if path.suffix.lower() not in _PLOT_SUFFIXES:
            raise click.BadParameter(f"{path} must end in one of {', '.join(_PLOT_SUFFIXES)}")
        import_module("kw2rdf.evaluation.plot")  # to miss matplotlib before the work, not after it
    return path


@click.command("evaluate", cls=SectionedCommand)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="FILE",
    help=f"A model from `train`, or '{_BUILT_IN}' for the built-in one. Repeat it to compare models.",
)
@vocabulary_options
@semantic_option
@click.option("--threshold", type=NumberRange(0, 1), help="For the figures at the threshold.  [default: the model's]")
@click.option(
    "--corrector",
    "reviewed",
    type=click.Path(path_type=Path),
    metavar="STORE",
    help="Also score each model with what was learnt from the reviewers' decisions in that store.",
)
@click.option("--folds", type=click.IntRange(min=2), metavar="K", help="Train and test by K-fold cross-validation.")
@click.option(
    "--method", "methods", multiple=True, metavar="NAME", help="With --folds; may be repeated.  [default: cascade]"
)
@method_options
@click.option("--language", metavar="TAG", help="With --folds: learn keywords in this language alone.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="How to print the figures.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_plot_path,
    help="Draw precision-recall and calibration curves into a .png, .svg or .pdf file.",
)
@unresolved_option
@reading_options
def command(
    inputs: tuple[str, ...],
    models: tuple[str, ...],
    vocabs: tuple[str, ...],
    vocab_base: str | None,
    semantic: bool,
    threshold: float | None,
    reviewed: Path | None,
    folds: int | None,
    methods: tuple[str, ...],
    options: dict[str, str],
    language: str | None,
    output: str,
    plot: Path | None,
    unresolved: Path | None,
    reading: ReadOptions,
) -> None:
    """Score models against the documents' own keywords and concepts.

    These are hidden from the model. Give documents that it was not trained on, or use --folds.
    Concepts are scored where documents have them: of the model's vocabulary, of CSO, or of that given with --vocab.
    """
    if folds and (models or reviewed):
        raise click.UsageError("--folds trains its own models; give --method in place of --model, and no --corrector")
    if not folds and (methods or options or language):
        raise click.UsageError("--method, its options and --language go with --folds; a model knows its own")
    language = language and check_language(language)
    loaded = {name: Model.default() if name == _BUILT_IN else Model.load(name) for name in models or [_BUILT_IN]}
    for method in methods:
        method_class(method)
    corrector = load_corrector(reviewed) if reviewed else None
    evaluations = {}
    with stages() as progress:
        documents = list(corpus := Corpus(inputs, reading, progress))
        if folds:
            vocabulary = gold_vocabulary(documents, [Model.default()], vocabs, vocab_base, semantic=semantic)
            for method in methods or ["cascade"]:
                fit = partial(train, method=method, language=language, options=options, vocabulary=vocabulary)
                evaluations[method] = cross_validate(
                    documents, fit, folds, vocabulary, threshold=threshold, unresolved=unresolved, progress=progress
                )
        else:
            for name, model in loaded.items():
                vocabulary = gold_vocabulary(documents, [model], vocabs, vocab_base, semantic=semantic)
                score = partial(
                    evaluate,
                    documents,
                    model,
                    vocabulary,
                    threshold=threshold,
                    unresolved=unresolved,
                    progress=progress,
                )
                evaluations[name] = score()
                if corrector:
                    evaluations[f"{name}, corrected"] = score(corrector=corrector)
    _present(evaluations, folds, output, plot)
    if corpus.failed:
        sys.exit(1)


def _present(evaluations: dict[str, Evaluation], folds: int | None, output: str, plot: Path | None) -> None:
    targets = report.by_target(evaluations)
    if output == "json":
        click.echo(orjson.dumps(report.as_json(evaluations, folds), option=orjson.OPT_INDENT_2))
    else:
        for target, columns in targets.items():
            heading = f"{target} of {next(iter(columns.values())).documents:,} documents"
            print_rows([heading, *columns], report.as_rows(columns), "table")
        click.echo(click.wrap_text(f"Protocol: {report.protocol(folds)}"))
    if plot:
        from kw2rdf.evaluation.plot import save_plot

        save_plot(targets, plot)
