from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from linkspider.audit.frontier.dispatcher import Dispatcher
from linkspider.audit.frontier.rate_limiter import HostLimits, RateLimiter
from linkspider.audit.frontier.spill_queue import CHUNK, SpillQueue
from linkspider.audit.health.backoff import Backoff
from linkspider.audit.jobs import Job
from linkspider.core.records import RequestKind


@given(st.lists(st.tuples(st.integers(0, 3 * CHUNK), st.integers(0, 3 * CHUNK)), max_size=6))
def test_spill_queue_is_first_in_first_out_across_spills(turns):
    class Spill(list):
        def put(self, chunk):
            self.append(chunk)
            return len(self) - 1

        take = list.__getitem__

    queue, pushed, popped = SpillQueue(Spill()), 0, 0
    for pushes, pops in turns:
        for _ in range(pushes):
            queue.push(pushed := pushed + 1)
        for _ in range(min(pops, pushed - popped)):
            popped += 1
            assert queue.pop() == popped
        assert bool(queue) == (pushed > popped)


def test_cooldown_doubles_to_its_cap_and_decays():
    failures, pauses = Backoff(), []
    for now in range(9):
        failures.count += 1
        pauses.append(failures.cool(now, now, cap=5))
    failures.reset()
    assert [*pauses, failures.cooldown] == [0, 0, 0.25, 0.5, 1, 2, 4, 5, 5, 2.5]


def test_the_dispatcher_keeps_to_the_total_by_itself():
    """Scrapy's limit would hide a fault here, but workers have no such limit."""
    limiter = RateLimiter(
        lambda host: HostLimits(4), SimpleNamespace(start_spacing=0.0), lambda: 1.0
    )
    dispatcher = Dispatcher(None, limiter, lambda host: True, concurrency=6, reserved=0)
    for n in range(20):
        dispatcher.queue.push_job(Job(RequestKind.LINK, f"http://h{n % 5}.test/{n}"))
    while taken := dispatcher.take(1.0):
        dispatcher.start(taken, 1.0)
    assert dispatcher.in_flight == 6
