"""kw2rdf inside rdflib. rdflib imports these modules through entry points, so they start light."""

FUNCTION_NAMES = ("keywords", "concepts", "keywordAt", "conceptAt")
