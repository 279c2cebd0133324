"""kw2rdf inside rdflib. rdflib imports these modules through entry points, so they start light."""

FUNCTION_NAMES = ("keywords", "concepts", "keywordAt", "conceptAt")
MOST_ROWS_AHEAD = 256  # of a query, whose texts are annotated together
