import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.support.keys import KeyIndex, group, group_numbers, positions_in, ranks

KEYS = st.lists(st.integers(0, 2**64 - 2) | st.integers(0, 9), max_size=30)


@given(KEYS, KEYS)
def test_keys_are_found_as_a_dictionary_finds_them(stored, others):
    table, groups = group(np.array(stored, np.uint64))
    assert table[groups].tolist() == stored
    positions = {key: position for position, key in enumerate(sorted(set(stored)))}
    wanted = np.array(stored + others, np.uint64)
    expected = [positions.get(key, -1) for key in stored + others]
    assert KeyIndex(table).find(wanted).tolist() == positions_in(table, wanted).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(width=32, allow_nan=False)), max_size=20))
def test_ranks_agree_with_a_stable_sort(rows):
    expected = [
        sum(
            own == other and (better > score or (better == score and before < at))
            for before, (other, better) in enumerate(rows)
        )
        for at, (own, score) in enumerate(rows)
    ]
    groups, scores = np.array([own for own, _ in rows], np.intp), np.array([score for _, score in rows])
    assert ranks(groups, scores).tolist() == expected


@given(st.lists(st.integers(0, 2**40)))
def test_numbers_are_grouped_as_keys_are(values):
    numbers = np.array(values, np.intp)
    distinct, groups = group_numbers(numbers)
    assert distinct.tolist() == sorted(set(values)) and distinct[groups].tolist() == values
