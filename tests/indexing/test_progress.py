import sys
import time

import pytest

from indexing import progress


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize("slow", [False, True])
def test_only_the_outermost_slow_job_shows_and_only_on_a_terminal(
    terminal, slow, capsys, monkeypatch
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "SECONDS_BEFORE_BAR", 0 if slow else 60)
    with progress.progress_if_slow("Outer", 2) as advance, progress.progress_if_slow("Inner"):
        advance(1)
        time.sleep(0.2)
    out, err = capsys.readouterr()
    assert (out, "Outer" in err, "Inner" in err) == ("", terminal and slow, False)


def test_a_job_that_fails_is_not_shown_as_done(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress, "SECONDS_BEFORE_BAR", 0)
    with pytest.raises(KeyboardInterrupt), progress.progress_if_slow("Working", 4) as advance:
        advance(1)
        time.sleep(0.2)
        raise KeyboardInterrupt
    err = capsys.readouterr().err
    assert "25%" in err and "100%" not in err
