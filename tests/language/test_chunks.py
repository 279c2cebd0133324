from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.language import chunks
from kw2rdf.language.chunks import Analysis, ChunkTable

LETTER = np.dtype([("code", "<u4")])
TEXTS = st.lists(st.text(st.sampled_from("aaab \0é😀\ud800"), max_size=60), max_size=5)


def spelt(chunks):
    widths = np.array([len(chunk) + 1 for chunk in chunks.split(" ")[:-1]])
    return Analysis(np.frombuffer(chunks.encode("utf-32-le", "surrogatepass"), LETTER), widths, widths)


def assert_gives_back(table, text):
    for found, expected in zip(table.analysis(text), spelt(f"{text} "), strict=True):
        assert found.tolist() == expected.tolist()


@given(TEXTS)
def test_the_records_are_those_of_each_chunk_in_order(texts):
    table = ChunkTable(spelt, LETTER)
    for text in texts * 2:
        assert_gives_back(table, text)


@given(TEXTS)
def test_a_crowded_table_stays_small_and_right(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_SLOT_BITS", 1)
        patch.setattr(chunks, "_MOST_BYTES", 200)
        table = ChunkTable(spelt, LETTER)
        for text in texts * 2:
            assert_gives_back(table, text)
            assert len(table._records) <= 200


@pytest.mark.parametrize(
    "pattern", ["{}{}", "1234567{}{}", "1234567{}123456{}", "1234567{}1234567{}", "{}" + "-" * 30 + "{}"]
)
def test_chunks_that_barely_differ_stay_apart(pattern):
    letters = [chr(code) for code in range(128) if code != ord(" ")]
    assert_gives_back(ChunkTable(spelt, LETTER), " ".join(pattern.format(*pair) for pair in product(letters, repeat=2)))


def test_a_chunk_is_analysed_once():
    seen = []
    table = ChunkTable(lambda chunks: seen.extend(chunks.split()) or spelt(chunks), LETTER)
    table.analysis("graph search graph")
    table.analysis("search graphs")
    assert sorted(seen) == ["graph", "graphs", "search"]


def test_threads_share_a_table():
    table = ChunkTable(spelt, LETTER)
    texts = [" ".join(map(str, range(start, start + 2_000))) for start in range(0, 20_000, 1_000)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: assert_gives_back(table, text), texts))
