"""Downloads that resume, are checked by hash, and are kept in the user's cache folder."""

import fcntl
import hashlib
import time
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from indexing.errors import RelatednessError
from indexing.progress import progress

if TYPE_CHECKING:
    from httpx2 import Client

_ATTEMPTS = 3
TIMEOUT_SECONDS = 60


def cache_folder() -> Path:
    return platformdirs.user_cache_path("relatedness") / "downloads"


def new_client() -> "Client":
    import httpx2

    headers = {"User-Agent": user_agent()}
    return httpx2.Client(headers=headers, timeout=TIMEOUT_SECONDS, follow_redirects=True)


def download(client: "Client", url: str, path: Path, checksum: str) -> None:
    """Save `url` as `path`, which appears only when it is whole and has that SHA-256 or SHA-1."""
    import httpx2

    unfinished = path.with_name(f"{path.name}.part")
    reason = ""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_name(f"{path.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if has_hash(path, checksum):  # cached, perhaps by the last holder of the lock
                return
            for _ in range(_ATTEMPTS):
                try:
                    _append(client, url, unfinished)
                except httpx2.HTTPStatusError as error:
                    reason = reason_of(error)
                    if error.response.status_code in (429, 503):
                        wait = error.response.headers.get("Retry-After", "")
                        time.sleep(min(int(wait) if wait.isdecimal() else 5, TIMEOUT_SECONDS))
                except httpx2.HTTPError as error:
                    reason = reason_of(error)
                else:
                    if has_hash(unfinished, checksum):
                        unfinished.replace(path)
                        return
                    unfinished.unlink()
                    reason = f"its {_algorithm(checksum)} is not {checksum}"
    except OSError as error:
        raise RelatednessError(
            f"Cannot save {path}: {error.strerror}. Make room there, or set XDG_CACHE_HOME to a "
            "folder that you can write to."
        ) from error
    raise RelatednessError(
        f"Cannot download {path.name}: {reason}. Check the network and try again, "
        f"or copy the file into {path.parent}."
    )


def reason_of(error: Exception) -> str:
    """A refusal's own message quotes the address, which may hold a password."""
    import httpx2

    if isinstance(error, httpx2.HTTPStatusError):
        return f"the server answered {error.response.status_code}"
    return str(error) or type(error).__name__


def _append(client: "Client", url: str, unfinished: Path) -> None:
    with unfinished.open("ab") as file:
        # Ranges count the bytes as sent, so they must not be compressed on the way.
        headers = {"Accept-Encoding": "identity"}
        if start := file.tell():
            headers["Range"] = f"bytes={start}-"
        with client.stream("GET", url, headers=headers) as response:
            if response.status_code == 416:  # nothing is left to send
                return
            if response.raise_for_status().status_code != 206:
                start = file.truncate(0)
            length = response.headers.get("Content-Length")
            total = start + int(length) if length else None
            with progress(f"Downloading {unfinished.stem.partition('-')[0]}", total) as advance:
                advance(start)
                for chunk in response.iter_raw():
                    advance(file.write(chunk))


def has_hash(path: Path, checksum: str) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, _algorithm(checksum)).hexdigest() == checksum
    except OSError:
        return False


def _algorithm(checksum: str) -> str:
    return "SHA-1" if len(checksum) == 40 else "SHA-256"


def user_agent() -> str:
    return f"relatedness/{version('relatedness')} (corpus download)"
