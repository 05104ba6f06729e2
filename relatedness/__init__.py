"""How related two terms are in a given context."""

from typing import TYPE_CHECKING, Any

from indexing.errors import InputError, RelatednessError, StoreError

if TYPE_CHECKING:
    from relatedness.api import Relatedness, build

__all__ = ["InputError", "Relatedness", "RelatednessError", "StoreError", "build"]


def __getattr__(name: str) -> Any:
    """Load NumPy and numba on first use, so that `--help` does not wait for them."""
    if name in __all__:
        from relatedness import api

        return getattr(api, name)
    raise AttributeError(f"module 'relatedness' has no attribute {name!r}")
