"""An invented corpus in which a paper's keywords are the phrases that it mentions early and often."""

import random

from kw2rdf.document import Document, Section

TOPICS = [
    "graph partition", "query optimizer", "sensor network", "speech synthesis", "image retrieval", "cache coherence",
    "robot navigation", "protein geometry", "music notation", "traffic congestion", "forest ecology", "harbour crane",
]  # fmt: skip
FILLERS = ["result", "table", "figure", "example", "theorem", "lemma", "proof", "author", "claim", "student", "remark"]


def paper(number):
    chance = random.Random(number)
    first, second, *asides = chance.sample(TOPICS, 6)
    body = [first] * chance.randint(4, 7) + [second] * chance.randint(3, 6) + asides + chance.sample(FILLERS, 8)
    chance.shuffle(body)
    return Document(
        id=f"p{number}",
        title=f"On {first}, {number}",
        abstract=f"This is about {first} and about {second}.",
        sections=(
            Section("1 Method", "body", " ".join(f"There is the {phrase}." for phrase in body)),
            Section("2 Outlook", "conclusion", f"So much for {second}."),
        ),
        keywords=(first, second),
    )


def papers(count, start=0):
    return [paper(number) for number in range(start, start + count)]
