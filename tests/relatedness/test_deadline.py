from types import SimpleNamespace

import pytest

from relatedness.service import deadline
from relatedness.service.problems import Refusal


def test_steps_cover_a_batch_once_and_results_keep_its_order():
    items, seen = list(range(5_000)), []
    assert deadline.in_time(lambda some: seen.extend(some) or some, items, "pairs") == items
    assert sorted(seen) == items


def test_a_store_remembered_from_an_earlier_task_has_the_time_of_this_one(java, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(deadline, "MAX_SECONDS", -1)
        earlier = deadline.Timed(java)
        with pytest.raises(Refusal):
            earlier.score_pairs([("java", "java")])
    assert deadline.Timed(java) in {earlier}
    assert earlier.score_pairs([("java", "java")]).tolist() == [1]


@pytest.mark.parametrize("cheap", [0, 50_000, 99_000])
def test_a_costly_batch_is_refused_in_time_wherever_its_cost_lies(monkeypatch, cheap):
    clock = [0.0]
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: clock[0]))

    def work(costs):
        clock[0] += sum(costs)
        return costs

    with pytest.raises(Refusal, match="smaller batches"):
        deadline.in_time(work, [1e-6] * cheap + [0.1] * (100_000 - cheap), "pairs")
    assert clock[0] < 2 * deadline.MAX_SECONDS
