"""Downloads that resume, are checked by hash, and are kept in the user's cache folder."""

import configparser
import fcntl
import hashlib
import os
import sys
import time
import tomllib
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs

from indexing.errors import RelatednessError
from indexing.progress import progress

if TYPE_CHECKING:
    from httpx2 import Client

_ATTEMPTS = 3
_TIMEOUT_SECONDS = 60


class PackageFile(NamedTuple):
    requirement: str
    name: str
    sha256: str


def fetch_package(file: PackageFile) -> Path:
    """The file in the cache, fetched from the user's package index if need be."""
    path = cache_folder() / file.name
    if _has_hash(path, file.sha256):
        return path
    # These are slow to import, and a full cache needs neither.
    import httpx2
    import unearth

    finder = unearth.PackageFinder(index_urls=_index_urls(), ignore_compatibility=True)
    client = finder.session
    assert isinstance(client, httpx2.Client)
    client.headers["User-Agent"] = user_agent()
    client.timeout = httpx2.Timeout(_TIMEOUT_SECONDS)
    client.follow_redirects = True
    try:
        with client:
            for package in finder.find_matches(file.requirement, allow_yanked=True):
                if package.link.filename == file.name:
                    download(client, package.link.normalized, path, file.sha256)
                    return path
        reason = "the package index does not offer it"
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        reason = f"the package index cannot be reached ({error})"
    raise RelatednessError(
        f"Cannot download {file.name}: {reason}. Check the network, or set PIP_INDEX_URL to an "
        f"index that has {file.requirement}, or copy the file into {path.parent}."
    )


def cache_folder() -> Path:
    return platformdirs.user_cache_path("relatedness") / "downloads"


def new_client() -> "Client":
    import httpx2

    headers = {"User-Agent": user_agent()}
    return httpx2.Client(headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True)


def download(client: "Client", url: str, path: Path, checksum: str) -> None:
    """Save `url` as `path`, which appears only when it is whole and has that SHA-256 or SHA-1."""
    import httpx2

    unfinished = path.with_name(f"{path.name}.part")
    reason = ""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_name(f"{path.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _has_hash(path, checksum):  # cached, perhaps by the last holder of the lock
                return
            for _ in range(_ATTEMPTS):
                try:
                    _append(client, url, unfinished)
                except httpx2.HTTPStatusError as error:
                    reason = f"the server answered {error.response.status_code}"
                    if error.response.status_code in (429, 503):
                        wait = error.response.headers.get("Retry-After", "")
                        time.sleep(min(int(wait) if wait.isdecimal() else 5, _TIMEOUT_SECONDS))
                except httpx2.HTTPError as error:
                    reason = str(error) or type(error).__name__
                else:
                    if _has_hash(unfinished, checksum):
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


def _append(client: "Client", url: str, unfinished: Path) -> None:
    with unfinished.open("ab") as file:
        # Ranges count the bytes as sent, so they must not be compressed on the way.
        headers = {"User-Agent": user_agent(), "Accept-Encoding": "identity"}
        if start := file.tell():
            headers["Range"] = f"bytes={start}-"
        with client.stream("GET", url, headers=headers, follow_redirects=True) as response:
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


def _has_hash(path: Path, checksum: str) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, _algorithm(checksum)).hexdigest() == checksum
    except OSError:
        return False


def _algorithm(checksum: str) -> str:
    return "SHA-1" if len(checksum) == 40 else "SHA-256"


def user_agent() -> str:
    return f"relatedness/{version('relatedness')} (corpus download)"


def _index_urls() -> list[str]:
    """The index that pip or uv is told to use, if any: unearth does not look it up."""
    for variable in ("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"):
        if url := os.environ.get(variable):
            return [url]
    try:
        return _pip_index() or _uv_index()
    except (configparser.Error, OSError, ValueError, KeyError) as error:
        # The message is left out, since it may quote a line that holds a password.
        raise RelatednessError(
            f"Cannot read pip.conf or uv.toml ({type(error).__name__}). "
            "Repair the file, or set PIP_INDEX_URL."
        ) from None


def _pip_index() -> list[str]:
    folders = ["/etc", "~/.pip", "~/.config/pip", platformdirs.user_config_dir("pip"), sys.prefix]
    files = [Path(folder, "pip.conf").expanduser() for folder in folders]
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    settings = configparser.RawConfigParser(strict=False)
    settings.read([] if chosen == os.devnull else [*files, chosen])
    return settings.get("global", "index-url", fallback="").split()


def _uv_index() -> list[str]:
    usual = Path(os.environ.get("XDG_CONFIG_HOME", "~/.config"), "uv", "uv.toml").expanduser()
    path = Path(os.environ.get("UV_CONFIG_FILE", usual))
    settings = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
    return [index["url"] for index in settings.get("index", []) if index.get("default")]
