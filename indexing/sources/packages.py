"""Files of Python packages, fetched for their data from the user's package index."""

import configparser
import os
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import platformdirs

from indexing.download import (
    TIMEOUT_SECONDS,
    cache_folder,
    download,
    has_hash,
    reason_of,
    user_agent,
)
from indexing.errors import RelatednessError


class PackageFile(NamedTuple):
    requirement: str
    name: str
    sha256: str


def fetch_package(file: PackageFile) -> Path:
    """The file in the cache, fetched from the user's package index if need be."""
    path = cache_folder() / file.name
    if has_hash(path, file.sha256):
        return path
    # These are slow to import, and a full cache needs neither.
    import httpx2
    import unearth

    finder = unearth.PackageFinder(index_urls=_index_urls(), ignore_compatibility=True)
    client = finder.session
    assert isinstance(client, httpx2.Client)
    client.headers["User-Agent"] = user_agent()
    client.timeout = httpx2.Timeout(TIMEOUT_SECONDS)
    client.follow_redirects = True
    try:
        with client:
            for package in finder.find_matches(file.requirement, allow_yanked=True):
                if package.link.filename == file.name:
                    download(client, package.link.normalized, path, file.sha256)
                    return path
        reason = "the package index does not offer it"
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        reason = f"the package index cannot be reached ({reason_of(error)})"
    raise RelatednessError(
        f"Cannot download {file.name}: {reason}. Check the network, or set PIP_INDEX_URL to an "
        f"index that has {file.requirement}, or copy the file into {path.parent}."
    )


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
