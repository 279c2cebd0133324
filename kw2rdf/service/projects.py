"""What Annif calls projects: an annotator for each vocabulary alone."""

import re
from dataclasses import replace
from functools import lru_cache

from kw2rdf.annotator import Annotator
from kw2rdf.vocabulary import Vocabulary


class Project:
    def __init__(self, annotator: Annotator) -> None:
        self.annotator = annotator
        own = annotator.model.language
        # Those of its labels. The first is the default: the model's, if the vocabulary has that.
        self.languages = sorted(annotator.vocabulary.languages or [own], key=lambda language: language != own)
        self.limited = lru_cache(maxsize=16)(self._limited)

    def _limited(self, top: int, threshold: float) -> Annotator:
        settings = replace(self.annotator.settings, top=top, threshold=threshold, detail="scores")
        return self.annotator.using(settings=settings)


def projects_of(annotator: Annotator) -> dict[str, Project]:
    """By names that are safe in a URL."""
    projects: dict[str, Project] = {}
    for thesaurus in annotator.vocabulary.thesauri:
        alone = Vocabulary([thesaurus], annotator.vocabulary.language)
        settings = replace(
            annotator.settings,
            exclude=tuple(filter(alone.find, annotator.settings.exclude)),
            exclude_branches=tuple(filter(alone.find, annotator.settings.exclude_branches)),
        )
        name = re.sub(r"[^\w-]+", "-", thesaurus.name)
        name += f"-{len(projects) + 1}" if name in projects else ""
        projects[name] = Project(Annotator(annotator.models, alone, settings, annotator.corrector, annotator.limits))
    return projects
