"""`kw2rdf train`: a model from documents that have keywords or concepts."""

import os
import sys
from pathlib import Path

import click

from kw2rdf.cli.display.console import say, stages
from kw2rdf.cli.options.annotator import semantic_option, vocabulary_options
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.training import method_options, read_corpus
from kw2rdf.errors import ModelError
from kw2rdf.evaluation.runs import Evaluation, unseen, vocabulary_of
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.registry import method_class
from kw2rdf.language import DEFAULT_LANGUAGE
from kw2rdf.readers import ReadOptions
from kw2rdf.training import Training, check_language, train_and_score


@click.command("train")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The model file.")
@click.option("--method", default="cascade", show_default=True, metavar="NAME", help="cascade, wu, chains or kea.")
@method_options
@click.option("--language", metavar="TAG", help="The documents' language, such as de.  [default: en]")
@vocabulary_options
@semantic_option
@click.option("--start-from", type=click.Path(path_type=Path), help="A model to adapt.  [default: the built-in one]")
@click.option("--from-scratch", is_flag=True, help="Learn from the given documents alone.")
@reading_options
def command(
    inputs: tuple[str, ...],
    output: Path,
    method: str,
    options: dict[str, str],
    language: str | None,
    vocabs: tuple[str, ...],
    vocab_base: str | None,
    semantic: bool,
    start_from: Path | None,
    from_scratch: bool,
    reading: ReadOptions,
) -> None:
    """Learn from documents that have keywords, or concepts of the vocabulary given with --vocab.

    In English the method cascade adapts the built-in model, so that a few hundred documents are enough.
    Other methods and languages start from scratch. The command ends with the model's score on held-back documents.
    """
    if start_from and from_scratch:
        raise click.UsageError("give either --start-from or --from-scratch")
    method_class(method)
    _check_output(output, inputs)
    start = Model.load(start_from) if start_from else None
    language = language and check_language(language)

    with stages() as progress:
        documents, failed = read_corpus(inputs, reading, progress)
        vocabulary = vocabulary_of(documents, vocabs, vocab_base, language or DEFAULT_LANGUAGE, semantic=semantic)
        if vocabulary is None and set(vocabs) - {"none"}:
            say("warning: no document has concepts, so there is nothing to learn about the vocabulary")
        training = train_and_score(
            documents,
            method=method,
            language=language,
            options=options,
            start_from=start,
            from_scratch=from_scratch,
            vocabulary=vocabulary,
            progress=progress,
        )
    training.model.save(output)

    origin = f"starting from {start_from or 'the built-in model'}" if training.start else "from scratch"
    say(
        f"Wrote {output}: {training.model.method.name} ({', '.join(training.model.languages) or 'built-in'}), {origin}."
    )
    _report_sources(training, learnt_concepts=bool(vocabulary))
    _report_scores(training.scores, training.start_scores)
    if failed:
        sys.exit(1)


def _check_output(output: Path, inputs: tuple[str, ...]) -> None:
    """Refuse now what would fail, or destroy an input, after minutes of training."""
    if output.exists() and any(Path(given).exists() and output.samefile(given) for given in inputs):
        raise click.UsageError(f"{output} is one of the inputs; give the model a file of its own")
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) and not output.is_char_device():
        raise ModelError(f"cannot write the model {output}: {folder} is not a writable folder; choose another place")


def _report_sources(training: Training, *, learnt_concepts: bool) -> None:
    learnt, start = training.learnt, training.start
    with_keywords = [document for document in learnt if document.keywords]
    new = unseen(with_keywords, start) if start else with_keywords
    if new:
        keywords = sum(len(document.keywords) for document in new)
        full_texts = sum(document.extent == "fulltext" for document in new)
        say(f"Learnt from {keywords:,} keywords of {len(new):,} documents, {full_texts:,} of them with full text.")
    if learnt_concepts:
        say(f"Learnt concepts from {sum(bool(document.concepts) for document in learnt):,} documents.")
    if len(new) < len(with_keywords):
        say(f"Passed over the keywords of {len(with_keywords) - len(new):,} documents that the starting model knows.")
    if training.unlabelled:
        say(f"Passed over {training.unlabelled:,} documents that have nothing to learn from.")


def _report_scores(scores: Evaluation | None, before: Evaluation | None) -> None:
    if scores is None:
        say("No score: with fewer than 30 new documents none is held back.")
        return
    for target, own in scores.targets.items():
        say(f"Score for {target} on {own.documents:,} held-back documents: {own.summary()}")
        if before:
            say(f"  the starting model on the same documents: {before.targets[target].summary()}")
