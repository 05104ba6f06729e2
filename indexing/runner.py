"""Runs stages, here or on an executor, each into a folder named by the hash of its inputs."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from communities.compiled import CORES
from indexing import analyser
from indexing.settings import BuildSettings
from indexing.store.folders import make_folder
from indexing.store.manifest import FORMAT_VERSION

Stage = Callable[..., None]  # takes the folder to fill, then its inputs

# These are needed only until the build is published.
_TEMPORARY = {"shard", "text", "links"}
# loky would take Java's heap and the mapped files for a leak, and keep restarting its workers.
_WORKER_VARIABLES = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


def digest(*inputs: object) -> str:
    """A folder counts by its name alone, so that a store may move."""
    versioned = [FORMAT_VERSION, analyser.VERSION, inputs]
    return xxh3_64_hexdigest(json.dumps(versioned, default=lambda path: path.name).encode())


class Runner:
    def __init__(self, root: Path, executor: Executor, workers: int) -> None:
        self._root, self._executor, self._workers = root, executor, workers

    def run(self, kind: str, stage: Stage, *inputs: Any) -> Path:
        return make_folder(self._target(kind, inputs), self._root / "work", stage, *inputs)

    def submit(self, kind: str, stage: Stage, *inputs: Any, key: object = None) -> Future[Path]:
        """`key` stands for inputs that cannot be hashed."""
        target = self._target(kind, key or inputs)
        return self._executor.submit(make_folder, target, self._root / "work", stage, *inputs)

    def in_order(self, submitting: Iterable[Future[Path]]) -> Iterator[Path]:
        """Draw only a few tasks ahead of the results, so that waiting input stays small."""
        waiting: deque[Future[Path]] = deque()
        for future in submitting:
            waiting.append(future)
            if len(waiting) > 2 * self._workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)

    def _target(self, kind: str, inputs: object) -> Path:
        return self._root / ("work" if kind in _TEMPORARY else "parts") / f"{kind}-{digest(inputs)}"


@contextmanager
def running(root: Path, settings: BuildSettings) -> Iterator[Runner]:
    from loky import ProcessPoolExecutor

    workers = settings.workers or CORES
    if workers == 1:
        threads = ThreadPoolExecutor(1)
        try:
            yield Runner(root, threads, 1)
        finally:
            threads.shutdown(cancel_futures=True)
        return
    processes = ProcessPoolExecutor(workers, env=_WORKER_VARIABLES)
    try:
        yield Runner(root, processes, workers)
    finally:
        processes.shutdown(kill_workers=True)
