"""Sorting a record's titles, abstracts and keywords into its main version and its translations."""

import re
from collections.abc import Mapping
from itertools import filterfalse

from kw2rdf.document import Translation
from kw2rdf.readers.records.tidying import keywords_of, tidy_abstract, without_markup

MainVersion = tuple[str, str, str, tuple[str, ...]]  # its language, title, abstract and keywords

_LEAST_SECOND_ABSTRACT = 200  # characters; a shorter description is a note, such as a funder's name
# What arXiv, cataloguers and DSpace's workflow put among the descriptions.
_NOTE = re.compile(
    r"Comment:|(?:Thesis|Dissertation|Thèse|Tesis|Tese) ?\(|Includes (?:bibliograph|index)|Catalogu?ed from "
    r"|Submitted by |Approved for entry |Made available in DSpace"
)


def by_language(
    titles: list[str], abstracts: list[str], keywords: list[str], language_of: Mapping[str, str], stated: str
) -> tuple[MainVersion, tuple[Translation, ...]]:
    """`language_of` has the texts that are tagged with a language, and `stated` is the record's own."""
    is_single = len(titles) < 2 and len(abstracts) < 2
    tags = set(filter(None, map(language_of.get, titles + abstracts + keywords))) if language_of else set()
    if len(tags) == 1 and ((titles and titles[0] in language_of) or (is_single and not stated)):
        tags, language_of = set(), {}  # DSpace gives every value the site's default, so a single tag says nothing
    if is_single and not tags:
        return (stated, "".join(titles), "".join(abstracts), keywords_of(*keywords) if keywords else ()), ()
    stated_subtag = stated.partition("-")[0]
    main = _main_language(stated_subtag, titles, abstracts, language_of)

    def tagged(texts: list[str], tag: str) -> list[str]:
        return [text for text in texts if language_of.get(text) == tag]

    def in_main_language(texts: list[str]) -> list[str]:
        untagged = [text for text in texts if text not in language_of]
        return list(dict.fromkeys(tagged(texts, main) + untagged))

    translations = [
        _translation(tag, tagged(titles, tag), tagged(abstracts, tag), tagged(keywords, tag))
        for tag in sorted(tags - {main})
    ]
    title, *further_titles = in_main_language(titles) or [""]
    abstract, *further_abstracts = in_main_language(abstracts) or [""]
    if further_titles or further_abstracts:  # their language is found when they are annotated
        translations.append(_translation("", further_titles, further_abstracts, []))
    language = stated if stated_subtag == main else main
    return (language, title, abstract, keywords_of(*in_main_language(keywords))), tuple(translations)


def abstracts_among(descriptions: list[str], language_of: Mapping[str, str]) -> list[str]:
    """The longest description in each language, and any that is nearly as long."""
    descriptions = list(filterfalse(_NOTE.match, descriptions))
    if len(descriptions) < 2:
        return descriptions
    longest = {language_of.get(text): len(text) for text in sorted(descriptions, key=len)}
    least = {tag: min(most, max(most // 2, _LEAST_SECOND_ABSTRACT)) for tag, most in longest.items()}
    return [text for text in descriptions if len(text) >= least[language_of.get(text)]]


def _main_language(stated: str, titles: list[str], abstracts: list[str], language_of: Mapping[str, str]) -> str:
    """The stated one if there may be a title in it, else the first title's, else that of the abstracts."""
    of_titles = [language_of.get(title, "") for title in titles] or [""]
    if stated and (stated in of_titles or "" in of_titles):
        return stated
    of_abstracts = [language_of.get(abstract, "") for abstract in abstracts] or [""]
    return of_titles[0] or ("" if "" in of_abstracts else of_abstracts[0])


def _translation(language: str, titles: list[str], abstracts: list[str], keywords: list[str]) -> Translation:
    abstract = " ".join(filter(None, map(tidy_abstract, abstracts)))
    return Translation(language, without_markup("".join(titles[:1])), abstract, keywords_of(*keywords))
