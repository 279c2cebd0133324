"""A record divided by language, as a thesis with a German title, a German text and an English abstract."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kw2rdf.document import Document
from kw2rdf.language import DEFAULT_LANGUAGE, LANGUAGES
from kw2rdf.language.detection import (
    detect,
    is_plainly_default,
    likeliest,
    probabilities,
    stated_language,
    stated_weight,
)

# How many times likelier a title or an abstract is to be in the language of the rest than in any other.
_SAME_LANGUAGE_WEIGHT = 400.0
# How many times likelier another language must be for a keyword than that of its list: one that the record has
# text in; any other; and any other for a single word, since German "Gift" and French "pain" look English.
_FAMILIAR_ODDS, _PHRASE_ODDS, _WORD_ODDS = 3, 300, 480
_UNLIKELY = 0.002
_SECTIONS_SAMPLED = 12


class Version(NamedTuple):
    """What a record says in one language."""

    language: str
    document: Document  # with only the texts and keywords of that language
    translations: Mapping[str, int]  # for a "title" or "abstract" that is from one of `Document.translations`, which

    @property
    def has_text(self) -> bool:
        return bool(self.document.title or self.document.abstract or self.document.text or self.document.sections)


def versions(document: Document, expected: str = "") -> list[Version]:
    """One for each language of the record. The first is that of its longest text, and most records have no other.

    `expected` is the language of the collection, if that is known.
    """
    stated = stated_language(document.language)
    texts = {"title": document.title, "abstract": document.abstract, "text": _body(document)}
    longest = max(texts.values(), key=len)
    main = detect(longest or "; ".join(document.keywords), stated, expected)
    languages = {}
    is_one_language = not document.translations
    for name, text in texts.items():
        if text:
            languages[name] = language = main if text is longest else _language_of_part(text, longest, main, stated)
            is_one_language &= language == main
    if is_one_language and (not document.keywords or main == (stated or main) == DEFAULT_LANGUAGE):
        return [Version(main, document, {})]

    fields: dict[str, dict[str, Any]] = {main: {}}
    for name, language in languages.items():
        fields.setdefault(language, {})[name] = getattr(document, name)
    fields[languages.get("text", main)]["sections"] = document.sections
    origins: dict[str, dict[str, int]] = {}
    lists = [(document.keywords, stated, False)]  # each with its likely language, and whether that is its tag
    for index, translation in enumerate(document.translations):
        language = ""
        for name in ("title", "abstract"):
            if text := getattr(translation, name):
                language = detect(text, translation.language)
                if name not in fields.setdefault(language, {}):  # a second one is rather a note than a translation
                    fields[language][name] = text
                    origins.setdefault(language, {})[name] = index
        tag = stated_language(translation.language)
        lists.append((translation.keywords, tag or language, bool(tag)))
    keywords = [
        pair
        for own, language, is_tagged in lists
        for pair in (
            [(keyword, language) for keyword in own] if is_tagged else _keyword_languages(own, fields, language)
        )
    ]
    for keyword, language in keywords:
        own = fields.setdefault(language, {})
        own["keywords"] = (*own.get("keywords", ()), keyword)
    bare = replace(document, title="", abstract="", text="", sections=(), keywords=(), translations=())
    return [
        Version(language, replace(bare, language=language, **own), origins.get(language, {}))
        for language, own in fields.items()
    ]


def by_language(documents: Iterable[Document], expected: str = "") -> dict[str, list[Document]]:
    """The documents' versions that have text and an analyser, the commonest language first."""
    found: dict[str, list[Document]] = {}
    for document in documents:
        for version in versions(document, expected):
            if version.language in LANGUAGES and version.has_text:
                found.setdefault(version.language, []).append(version.document)
    return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))


def _body(document: Document) -> str:
    if document.text or not document.sections:
        return document.text
    prose = [section.text for section in document.sections if section.role != "references"]
    return " ".join(sorted(prose, key=len)[-_SECTIONS_SAMPLED:]) or " "


def _language_of_part(text: str, longest: str, main: str, stated: str) -> str:
    """That of a title or an abstract beside a longer text."""
    if main == (stated or main) and (
        (main == DEFAULT_LANGUAGE and is_plainly_default(text)) or (len(text) < 300 and _shares_words(text, longest))
    ):
        return main
    return likeliest(text, stated_weight(stated) | {main: _SAME_LANGUAGE_WEIGHT})


def _shares_words(title: str, text: str) -> bool:
    """Whether most of the title's longest words are in the text, apart from their capitals and endings."""
    words = sorted(title.lower().split(), key=len)[-3:]
    return 2 * sum([word[1:7] in text for word in words if len(word) > 4]) > len(words)


def _keyword_languages(
    keywords: Sequence[str], fields: Mapping[str, Mapping[str, Any]], stated: str
) -> list[tuple[str, str]]:
    """Each keyword with its language: that of a text that has it, else that of its list unless it clearly differs."""
    texts = {language: f"{own.get('title', '')} {own.get('abstract', '')}".lower() for language, own in fields.items()}
    homes = [[language for language, text in texts.items() if keyword.lower() in text] for keyword in keywords]
    usual = stated if stated in fields else next(iter(fields))
    others = [*fields, stated or usual, DEFAULT_LANGUAGE]

    def judged(phrase: str, expected: str) -> str:
        if {*others} <= {expected, DEFAULT_LANGUAGE} and expected != DEFAULT_LANGUAGE and not phrase.isascii():
            return expected
        found = probabilities(phrase)
        strange_odds = _PHRASE_ODDS if " " in phrase else _WORD_ODDS
        odds = {other: _FAMILIAR_ODDS if other in (*fields, stated) else strange_odds for other in others}
        return max([expected, *others], key=lambda one: found.get(one, _UNLIKELY) / (one == expected or odds[one]))

    if len(keywords) > 1 and not any(usual in own for own in homes):
        usual = judged(", ".join(keywords), usual)
    return [
        (keyword, (usual if usual in own else own[0]) if own else judged(keyword, usual))
        for keyword, own in zip(keywords, homes, strict=True)
    ]
