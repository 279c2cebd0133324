"""Annotate a dblp file and plot how many papers a year are on a topic. It needs the `plot` extra."""

from pathlib import Path

from matplotlib.figure import Figure

from kw2rdf import Annotator, open_store, read, run_query

TOPIC = "machine learning"

with open_store("dblp-store") as store:
    store.replace(Annotator().annotate_all(read(path=Path(__file__).parent / "dblp.xml")))
    rows = run_query(store, "subject-trend", {"concept": TOPIC})

figure = Figure(figsize=(6, 3), layout="constrained")
axes = figure.subplots()
axes.bar([int(row["year"].value) for row in rows], [int(row["papers"].value) for row in rows])
axes.set(title=f"Papers on {TOPIC}", ylabel="papers")
axes.locator_params(integer=True)
figure.savefig("trend.png")
print(f"Wrote trend.png, with {len(rows)} years")
