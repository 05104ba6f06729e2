import pytest

from relatedness.service import deadline
from relatedness.service.problems import Refusal


def test_steps_cover_a_batch_once_and_in_order():
    items = list(range(5_000))
    assert deadline.in_time(items.__getitem__, len(items), "pairs") == items


def test_a_batch_that_uses_up_its_time_is_refused(monkeypatch):
    monkeypatch.setattr(deadline, "MAX_SECONDS", -1)
    with pytest.raises(Refusal, match="smaller batches"):
        deadline.in_time(list(range(100)).__getitem__, 100, "pairs")
