"""The index's tables."""

from kw2rdf.stores.index.words import TOKENIZER

FORMAT = 4  # raise it whenever the same triples would give other rows; an index of another format is made again
AUTHOR_BITS = 16  # an author's row number is the paper's, followed by this many bits

# The groups of annotated papers that `counts` has, in all and by language, source and year.
GROUPS = {
    "papers": "TRUE",
    "without_subjects": "subjects = 0",
    "without_concepts": "concepts = 0",
    "waiting": "undecided > 0",
    "begun": "decided > 0",
    "reviewed": "decided > 0 AND undecided = 0",
}

# These two have the same form in every release, and tell whether the others can be trusted.
BOOKKEEPING = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;  -- a power cut may undo the last transactions; see `IndexFile.note`
    CREATE TABLE IF NOT EXISTS state (name PRIMARY KEY, value) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS pending (papers, concepts);  -- JSON lists of what a write is changing
"""

LISTED = "IN (SELECT value FROM json_each(?))"

_FULL_TEXT = f'tokenize = "{TOKENIZER}", columnsize = 0'

CONTENT = f"""
    CREATE TABLE papers (
        id INTEGER PRIMARY KEY, iri UNIQUE, title, authors, year, language, source,
        certainty, undecided, decided, last_decision, annotated, subjects, concepts
    );
    CREATE INDEX least_certain ON papers (certainty, iri) WHERE undecided > 0;
    CREATE INDEX newest ON papers (year DESC, iri);
    CREATE INDEX languages_of_papers ON papers (language);
    CREATE INDEX sources_of_papers ON papers (source);
    CREATE INDEX last_decided ON papers (last_decision DESC, iri) WHERE decided > 0;
    -- `stated` and `headings` have the concepts' ids in JSON, so that a paper's rows can be found again.
    CREATE TABLE entries (id INTEGER PRIMARY KEY, stated, headings, packed);
    CREATE VIRTUAL TABLE titles USING fts5(tokens, {_FULL_TEXT}, detail = none);
    CREATE VIRTUAL TABLE authors USING fts5(tokens, {_FULL_TEXT}, detail = none);

    -- A keyword without a local concept has a row here too. `papers` includes those on narrower concepts.
    CREATE TABLE concepts (
        id INTEGER PRIMARY KEY, name UNIQUE, scheme DEFAULT '', labels DEFAULT '[]', parents DEFAULT '[]',
        papers DEFAULT 0, undecided DEFAULT 0
    );
    CREATE INDEX tops ON concepts (papers) WHERE parents = '[]' AND papers > 0;
    CREATE INDEX most_undecided ON concepts (undecided) WHERE undecided > 0;
    CREATE TABLE links (parent, child, PRIMARY KEY (parent, child)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE labels USING fts5(keys, tokens, {_FULL_TEXT}, detail = column);
    CREATE TABLE languages (language PRIMARY KEY) WITHOUT ROWID;

    -- A row for each subject of a paper and each of its ancestors, with the best score under that concept.
    CREATE TABLE subjects (concept INTEGER, paper INTEGER, score, PRIMARY KEY (concept, paper)) WITHOUT ROWID;
    CREATE TABLE headings (
        concept INTEGER, paper INTEGER, score, verdict, added, PRIMARY KEY (concept, paper)
    ) WITHOUT ROWID;
    CREATE INDEX verdicts ON headings (verdict, added, score) WHERE verdict != '';

    -- Running totals, so that no page has to count a large store's rows.
    CREATE TABLE counts (facet, value, number, PRIMARY KEY (facet, value)) WITHOUT ROWID;
    CREATE TABLE years (concept INTEGER, year INTEGER, number, PRIMARY KEY (concept, year)) WITHOUT ROWID;
"""
