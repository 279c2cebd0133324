"""What Annif calls projects: an annotator for each vocabulary alone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from anyio import to_thread

from kw2rdf.annotation import Annotation
from kw2rdf.annotator import Annotator, Corrector
from kw2rdf.document import Document
from kw2rdf.service.batching import Batcher
from kw2rdf.vocabulary import Vocabulary

# Up to this many characters take a few milliseconds, and are annotated in the event loop: a thread would add a tenth.
_BRIEF = 10_000
_Call = tuple[Annotator, Sequence[Document]]


class Projects:
    def __init__(self, annotator: Annotator) -> None:
        self.annotator = annotator
        self.languages = annotator.vocabulary.languages
        self.annotators = _by_name(annotator)
        self._batcher = Batcher(_annotate, lambda one, other: one[0].provenance == other[0].provenance)

    async def annotate(
        self, name: str, documents: Sequence[Document], top: int, threshold: float, corrector: Corrector | None
    ) -> list[Annotation]:
        """The documents of simultaneous calls make one batch."""
        annotator = _with_limits(self.annotators[name], top, threshold)
        return await self._batcher.submit((annotator.using(corrector=corrector) if corrector else annotator, documents))


@lru_cache(maxsize=16)
def _with_limits(annotator: Annotator, top: int, threshold: float) -> Annotator:
    return annotator.using(settings=replace(annotator.settings, top=top, threshold=threshold, detail="scores"))


async def _annotate(calls: list[_Call]) -> list[list[Annotation]]:
    documents = [document for _, own in calls for document in own]

    def work() -> list[list[Annotation]]:
        annotations = calls[0][0].annotate_all(documents)
        return [[next(annotations) for _ in own] for _, own in calls]

    is_brief = sum(len(one.title) + len(one.abstract) + len(one.text) for one in documents) <= _BRIEF
    return work() if is_brief else await to_thread.run_sync(work)


def _by_name(annotator: Annotator) -> dict[str, Annotator]:
    """The names are safe in a URL."""
    vocabulary = annotator.vocabulary
    projects: dict[str, Annotator] = {}
    for thesaurus in vocabulary.thesauri:
        alone = Vocabulary([thesaurus], vocabulary.language)
        settings = replace(
            annotator.settings,
            exclude=tuple(filter(alone.find, annotator.settings.exclude)),
            exclude_branches=tuple(filter(alone.find, annotator.settings.exclude_branches)),
        )
        name = re.sub(r"[^\w-]+", "-", thesaurus.name)
        name += f"-{len(projects) + 1}" if name in projects else ""
        projects[name] = Annotator(annotator.models, alone, settings, annotator.corrector)
    return projects
