"""`kw2rdf train`: a model from documents that have keywords or concepts."""

import sys
from pathlib import Path

import click

from kw2rdf.cli.display.console import say, stages
from kw2rdf.cli.options.annotator import semantic_option, vocabulary_options
from kw2rdf.cli.options.reading import reading_options
from kw2rdf.cli.options.sections import SectionedCommand
from kw2rdf.cli.options.training import Corpus, method_options, unresolved_option
from kw2rdf.concepts.catalogue import catalogues_of, vocabulary_for
from kw2rdf.evaluation.report import details
from kw2rdf.evaluation.runs import unseen
from kw2rdf.keywords.model import Model
from kw2rdf.keywords.registry import method_class
from kw2rdf.language import LANGUAGES
from kw2rdf.readers import ReadOptions
from kw2rdf.training import Training, train_and_score


@click.command("train", cls=SectionedCommand)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The model file.")
@click.option("--method", default="cascade", show_default=True, metavar="NAME", help="cascade, wu, chains or kea.")
@method_options
@click.option("--language", metavar="TAG", help="Learn keywords in this language alone.  [default: all found]")
@vocabulary_options
@semantic_option
@click.option("--start-from", type=click.Path(path_type=Path), help="A model to adapt.  [default: the built-in one]")
@click.option("--from-scratch", is_flag=True, help="Learn from the given documents alone.")
@unresolved_option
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
    unresolved: Path | None,
    reading: ReadOptions,
) -> None:
    """Learn from a catalogue (give its --vocab), or from documents that have keywords.

    The method cascade adapts the built-in model of each language, so that a few hundred documents are enough.
    A model that has learnt concepts carries its vocabulary. The command ends with scores on held-back documents.
    """
    if start_from and from_scratch:
        raise click.UsageError("give either --start-from or --from-scratch")
    method_class(method)
    start = Model.load(start_from) if start_from else None
    vocabulary = None
    if vocabs or semantic or (start and catalogues_of(start)):
        own = [start] if start and not vocabs else [Model.default()]
        vocabulary = vocabulary_for(own, vocabs, base=vocab_base, semantic=semantic)

    with stages() as progress:
        corpus = Corpus(inputs, reading, progress)
        training = train_and_score(
            corpus,
            method=method,
            language=language,
            options=options,
            start_from=start,
            from_scratch=from_scratch,
            vocabulary=vocabulary,
            unresolved=unresolved,
            progress=progress,
        )
    model = training.model
    model.save(output)

    if training.with_keywords:
        origin = f"starting from {start_from or 'the built-in model'}" if training.start else "from scratch"
        languages = " and ".join(LANGUAGES[language].name.title() for language in model.languages)
        say(f"Wrote {output}: keywords in {languages} by the method {model.method.name}, {origin}.")
    else:
        say(f"Wrote {output}. Its keywords are those of {start_from or 'the built-in model'}.")
    _report_sources(training)
    if set(vocabs) - {"none"} and not catalogues_of(model):
        say("warning: no document has concepts, so there is nothing to learn about the vocabulary")
    _report_scores(training)
    if corpus.failed:
        sys.exit(1)


def _report_sources(training: Training) -> None:
    new = unseen(training.with_keywords, training.start) if training.start else training.with_keywords
    if new:
        keywords = sum(len(document.keywords) for document in new)
        full_texts = sum(document.extent == "fulltext" for document in new)
        say(f"Learnt from {keywords:,} keywords of {len(new):,} documents, {full_texts:,} of them with full text.")
    for catalogue in catalogues_of(training.model):
        concepts, records = catalogue.size
        say(f"Learnt {concepts:,} concepts of {catalogue.thesaurus.name} from {records:,} documents.")
    if known := len(training.with_keywords) - len(new):
        say(f"Passed over the keywords of {known:,} documents that had been learnt before.")
    if training.unlabelled:
        say(f"Passed over {training.unlabelled:,} documents that have nothing to learn from.")


def _report_scores(training: Training) -> None:
    if not training.scores.targets:
        say("No score: with fewer than 30 new documents none is held back.")
    for target, scores in training.scores.targets.items():
        say(f"Score for {target} on {scores.documents:,} held-back documents: {scores.summary()}")
        if target == "keywords" and training.start_scores:
            say(f"  the starting model on the same documents: {training.start_scores.summary()}")
        for name, value in details(scores, publishable=target == "concepts").items():
            say(f"  {name}: {value}")
