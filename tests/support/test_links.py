from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.support.links import Links

GRAPHS = st.lists(st.lists(st.integers(0, 5), max_size=3), min_size=6, max_size=6)


@given(GRAPHS, GRAPHS)
def test_merged_links_lead_where_either_does(ones, others):
    merged = Links.from_lists(ones).merged(Links.from_lists(others))
    assert [merged[source] for source in range(6)] == [one + other for one, other in zip(ones, others, strict=True)]


@given(GRAPHS, st.integers(0, 6))
def test_what_is_reachable_in_so_many_steps(graph, steps):
    within = {0}
    for _ in range(steps):
        within |= {target for source in within for target in graph[source]}
    links = Links.from_lists(graph)
    assert sorted(links.reachable([0], steps)) == sorted(within - {0})
    assert links.reachable([0])[: len(within) - 1] == links.reachable([0], steps)
