import sys

import pytest

from relatedness.tasks.long_jobs import bar


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize("long", [False, True])
def test_only_a_long_job_on_a_terminal_shows(terminal, long, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with bar("Working", 2, long) as advance:
        advance(1)
    out, err = capsys.readouterr()
    assert (out, "Working" in err) == ("", terminal and long)
