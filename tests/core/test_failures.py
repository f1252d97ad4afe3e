"""The table of failures, and how two answers are found to be alike."""

import pytest

from linkspider.core import failures, symptoms
from linkspider.core.outline import Outline
from linkspider.core.records import Fault, FetchResult


def answer(status=None, **fields):
    return FetchResult(0, "http://site.test/", status, **fields)


def test_temporary_statuses():
    found = {status for status in range(100, 1000) if failures.of(answer(status)).is_temporary}
    assert found == {408, 421, 425, 429, *range(500, 600)}


def test_challenge_is_not_temporary_whatever_its_status():
    assert not failures.of(answer(503, challenger="Cloudflare")).is_temporary


FAILURES = [answer(status) for status in range(400, 1000)] + [
    answer(fault=fault) for fault in set(Fault) - {Fault.ABANDONED, Fault.EXHAUSTED}
]


def test_stored_failure_may_pass_exactly_if_its_row_says_so():
    for result in FAILURES:
        reason = failures.judge(result, internal=True).reason
        assert failures.may_pass(reason, result.status) == failures.of(result).may_pass, result


@pytest.mark.parametrize("other", [Outline(3, 1, 10, False, 21), Outline(3, 1, 11, False, 20)])
def test_pages_that_are_alike_share_a_key_without_being_equal(other):
    one, other = symptoms.of_outline(Outline(3, 1, 10, False, 20)), symptoms.of_outline(other)
    assert one.is_like(other)
    assert one != other
    assert one.key() == other.key()


def test_pages_with_other_links_are_not_alike():
    assert not Outline(3, 1, 10, False, 21).is_like(Outline(3, 1, 11, False, 20))
