"""Publishing a generation atomically, holding one open, and pruning those that nobody needs."""

import fcntl
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from communities.compiled import in_threads
from indexing.errors import StoreError
from indexing.store.folders import PARTIAL, flush, remove_folder
from indexing.store.manifest import Manifest, damaged, read_manifest

_BUILD_ID = re.compile("[0-9a-f]{16}")
_OUR_FOLDER = re.compile(rf"[a-z]+-[0-9a-f]{{16}}|[0-9a-f]{{32}}\{PARTIAL}")


def exists(root: Path) -> bool:
    return (root / "CURRENT").is_file()


def current_id(root: Path) -> str:
    if not exists(root):
        raise StoreError(
            f"There is no store in {root}. Make one with: relatedness build starter --store {root}"
        )
    build_id = (root / "CURRENT").read_text(errors="replace").strip()
    if not _BUILD_ID.fullmatch(build_id):
        raise damaged(root, "CURRENT names no generation")
    return build_id


def manifest_of(root: Path, build_id: str) -> Manifest:
    return read_manifest(root / "generations" / f"{build_id}.json")


def hold_current(root: Path) -> tuple[Manifest, BinaryIO]:
    """The generation in service, and an open file whose lock keeps it from being pruned."""
    while True:
        build_id = current_id(root)
        try:
            lock = (root / "generations" / f"{build_id}.lock").open("rb")
            fcntl.flock(lock, fcntl.LOCK_SH)
            return manifest_of(root, build_id), lock
        except (FileNotFoundError, StoreError):
            # A writer may have pruned it since we read its name.
            if current_id(root) == build_id:
                manifest_of(root, build_id)
                raise damaged(root, f"{build_id}.lock is missing") from None


@contextmanager
def writing(root: Path) -> Iterator[None]:
    """Make the store's folders, and keep other writers out."""
    for name in ("generations", "parts", "work"):
        (root / name).mkdir(parents=True, exist_ok=True)
    with (root / "LOCK").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(f"Another process is writing to {root}. Wait for it to end.") from None
        yield


def publish(root: Path, manifest: Manifest) -> None:
    folders = [root / "parts" / part for part in manifest.checksums]
    files = [file for folder in folders for file in folder.iterdir()]
    in_threads(flush, [*files, *folders, root / "parts"])
    (root / "generations" / f"{manifest.id}.lock").touch()
    _replace(root / "generations" / f"{manifest.id}.json", manifest.to_json())
    _replace(root / "CURRENT", manifest.id + "\n")
    _prune(root, keep={manifest.id, manifest.parent})


def _replace(path: Path, text: str) -> None:
    partial = path.with_suffix(PARTIAL)
    partial.write_text(text)
    flush(partial)
    partial.replace(path)
    flush(path.parent)


def _prune(root: Path, keep: set[str | None]) -> None:
    needed: set[str] = set()
    for path in (root / "generations").glob("*.json"):
        if _BUILD_ID.fullmatch(path.stem) and (path.stem in keep or not _retire(path)):
            with suppress(StoreError):
                needed.update(read_manifest(path).checksums)
    for folder in [*(root / "parts").iterdir(), *(root / "work").iterdir()]:
        if _OUR_FOLDER.fullmatch(folder.name) and folder.name not in needed:
            if folder.suffix == PARTIAL:
                shutil.rmtree(folder, ignore_errors=True)
            else:
                remove_folder(folder)


def _retire(manifest_path: Path) -> bool:
    """Delete a generation's manifest, unless a process is reading it."""
    lock_path = manifest_path.with_suffix(".lock")
    with lock_path.open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        manifest_path.unlink()
        lock_path.unlink()
        return True
