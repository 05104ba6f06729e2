"""How compiled kernels are made, and how they are spread over the cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

CORES: int = numba.config.NUMBA_DEFAULT_NUM_THREADS
_READ_ONLY = not os.access(Path(__file__).parent, os.W_OK)


def kernel(function: Function) -> Function:
    """Compile serially and without the GIL: numba's `parallel` aborts under threads or a fork."""
    return _compiled(function)


def vector_kernel(function: Function) -> Function:
    """A kernel that may add floats in any order, as vector instructions do."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def cache_folders() -> tuple[Path | None, Path | None]:
    """Where this package's kernels are saved, and where a read-only install has its own."""
    own = _own_cache(kernel).cache_path
    return own and Path(own), Path(_InstallCache(kernel).cache_path) if _READ_ONLY else None


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over all cores. The pool ends with the call, so a later fork inherits no dead threads."""
    tasks = list(items)
    if len(tasks) == 1:
        return [function(tasks[0])]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(function, tasks))


def _compiled(function: Function, **options: Any) -> Function:
    compiled = numba.njit(cache=not _READ_ONLY, nogil=True, error_model="numpy", **options)(
        function
    )
    if _READ_ONLY:
        compiled._cache = _InstallCache(function)
    return cast(Function, compiled)


def _own_cache(function: Callable[..., Any]) -> Any:
    try:
        return caching.FunctionCache(function)
    except RuntimeError:  # no folder can be written to
        return caching.NullCache()


class _InstallCache(caching.FunctionCache):  # type: ignore[misc]
    """What the install's owner compiled, and behind it the user's own cache.

    By itself, numba ignores a cache that it cannot write to, and fails if it finds no other.
    """

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]
        class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
            def ensure_cache_path(self) -> None:
                """It is only read."""

        _locator_classes = (_Locator,)

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._own = _own_cache(function)

    def load_overload(self, *key: Any) -> Any:
        with suppress(OSError):  # the owner may keep these files private
            if found := super().load_overload(*key):
                return found
        return self._own.load_overload(*key)

    def save_overload(self, *entry: Any) -> None:
        self._own.save_overload(*entry)


def _count_bits(_typing: Any, word: Any) -> Any:
    """The processor's own instruction, for a 64-bit word inside a kernel."""
    return numba.int64(word), lambda _context, builder, _signature, words: builder.ctpop(*words)


count_bits: Callable[[Any], int] = intrinsic(_count_bits)
