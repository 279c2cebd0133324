import io
import json

from kw2rdf.batch import run_batch, to_stream

TOPICS = ["digital libraries", "query optimisation", "neural networks", "lexical chains", "information retrieval"]
METHODS = ["support vector machines", "decision trees", "graph mining", "linked data", "genetic algorithms"]
# An unknown field is not read, but it fills a piece: about 13 records make one.
PADDING = " " * 40_000


def record(number, **fields):
    title = f"{TOPICS[number % 5].capitalize()} with {METHODS[number // 5 % 5]}: study {number}"
    return {"title": title, "identifiers": {"doi": f"10.1000/{number}"}, "padding": PADDING, **fields}


def write(path, records):
    path.write_text("".join((item if isinstance(item, str) else json.dumps(item)) + "\n" for item in records))
    return path


def printed(inputs, annotator, format="nt"):
    """What an unbroken run in one process gives."""
    file = io.BytesIO()
    run_batch(inputs, annotator, to_stream(file, format), workers=1)
    return file.getvalue()


def lines(data):
    return set(data.splitlines())


def exported(store):
    file = io.BytesIO()
    store.export(file, "nt")
    return file.getvalue()
