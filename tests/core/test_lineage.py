"""A URL's lineage does not depend on the order in which its links are found."""

from hypothesis import given
from hypothesis import strategies as st

from linkspider.core.lineage import Lineage

lineages = st.builds(
    Lineage,
    st.integers(0, 2),
    st.booleans(),
    st.sampled_from("abc"),
    st.none(),
    st.integers(0, 2),
    st.booleans(),
)


@given(lineages, lineages, lineages)
def test_lineages_merge_the_same_in_any_order(a, b, c):
    assert a.merged(b).merged(c) == c.merged(a).merged(b) == b.merged(c.merged(a))
