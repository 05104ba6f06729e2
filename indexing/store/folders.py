"""Folders that appear whole or not at all, and carry the checksums of their files."""

import json
import os
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import Any, cast

from xxhash import xxh3_128

from indexing.store.manifest import Checksums

_SEAL = "checksums.json"
PARTIAL = ".partial"


def make_folder(target: Path, work: Path, write: Callable[..., None], *arguments: Any) -> Path:
    """Call `write(folder, *arguments)`, unless an earlier run left the target in good order."""
    if is_sound(target):
        return target
    partial = work / f"{uuid.uuid4().hex}{PARTIAL}"
    partial.mkdir()
    try:
        write(partial, *arguments)
        checksums = {file.name: checksum(file) for file in sorted(partial.iterdir())}
        (partial / _SEAL).write_text(json.dumps(checksums))
        # A worker that was given up for lost may have finished the same task meanwhile.
        if not is_sound(target):
            _put_in_place(partial, target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return target


def _put_in_place(partial: Path, target: Path) -> None:
    remove_folder(target)
    if not target.exists():
        partial.rename(target)
        return
    # It holds files that are not ours to delete. The seal goes last.
    for name in [*sealed_checksums(partial), _SEAL]:
        (partial / name).replace(target / name)


def sealed_checksums(folder: Path) -> Checksums:
    return cast(Checksums, json.loads((folder / _SEAL).read_bytes()))


def checksum(file: Path) -> tuple[int, str]:
    with file.open("rb") as stream:
        return file.stat().st_size, file_digest(stream, cast(Any, xxh3_128)).hexdigest()


def is_sound(folder: Path) -> bool:
    try:
        sealed = sealed_checksums(folder)
        return all(checksum(folder / name) == tuple(value) for name, value in sealed.items())
    except (FileNotFoundError, ValueError):
        return False


def remove_folder(folder: Path) -> None:
    """Delete the files that the seal lists, and no others."""
    with suppress(FileNotFoundError, ValueError):
        for name in [*sealed_checksums(folder), _SEAL]:
            (folder / Path(name).name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
