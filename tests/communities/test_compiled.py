import runpy

import numba

from communities import compiled

SOURCE = """
from communities.compiled import kernel

@kernel
def double(x):
    return 2 * x
"""


def test_a_read_only_install_uses_its_owners_cache_and_then_the_users(tmp_path, monkeypatch):
    def misses(value):
        double = runpy.run_path(str(tmp_path / "doubling.py"), run_name=__name__)["double"]
        assert double(value) == 2 * value
        return len(double.stats.cache_misses)

    (tmp_path / "doubling.py").write_text(SOURCE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    assert misses(1) == 1
    installed = sorted((tmp_path / "__pycache__").iterdir())

    monkeypatch.setattr(compiled, "_READ_ONLY", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "user"))
    assert [misses(1), misses(1.5), misses(1.5)] == [0, 1, 0]
    assert sorted((tmp_path / "__pycache__").iterdir()) == installed
