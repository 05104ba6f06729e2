"""Where articles come from: presets, SPARQL endpoints, files, folders and standard input."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from indexing.article import Source
from indexing.errors import InputError
from indexing.keys import key_of
from indexing.progress import note
from indexing.settings import BuildSettings
from indexing.sources import dbpedia, documents, jsonl, mediawiki, sparql, wikimedia
from indexing.sources.files import reading
from indexing.sources.starter import open_starter

_ABOUT_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|notice|changelog|citation)([-_.].*)?|.*(md5|sha\d+|check)sums?",
    re.IGNORECASE,
)
_FILES_SHOWN = 5


class _Kind(Enum):
    DUMP = auto()
    RDF = auto()
    JSONL = auto()
    TABLE = auto()
    DOCUMENT = auto()
    OTHER = auto()


def open_sources(names: Sequence[str], settings: BuildSettings, store: Path) -> list[Source]:
    """Check, fetch and fingerprint each source."""
    if "" in names:
        raise InputError("A source's name is empty. Give a path, or a preset such as: starter")
    if settings.category and not any(map(_is_endpoint, names)):
        note(f"The category {settings.category!r} is not used: no source is a SPARQL endpoint.")
    remote = {name: _remote(name, settings, store) for name in names}
    # Paths come first, so that a mistyped one is reported before any download.
    opened: dict[str, list[Source]] = {}
    rdf: dict[str, list[Path]] = {}
    for name in (name for name, fetch in remote.items() if not fetch):
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own fails on "~draft.md")
        with reading(name):
            if name == "-" or not (path.is_dir() or path.is_file()):
                opened[name] = [jsonl.open_stream(name)]
                continue
            files = _folder_by_kind(path, store) if path.is_dir() else _file_by_kind(path)
            opened[name] = list(_open_files(path, files, settings))
        if _Kind.RDF in files:
            rdf[name] = files[_Kind.RDF]
    if rdf:  # an article's abstract, links and categories lie in different files
        paths = list(dict.fromkeys(path.absolute() for group in rdf.values() for path in group))
        label = ", ".join(Path(name).resolve().name for name in rdf)
        opened[next(iter(rdf))].append(dbpedia.open_files(paths, label, settings))
    return [
        replace(source, place=f"{key_of(name if fetch else os.path.realpath(name)):016x}")
        for name, fetch in remote.items()
        for source in (fetch() if fetch else opened[name])
    ]


def is_source_path(path: Path, store: Path) -> bool:
    """Whether the path exists and is no store, since stores get named after their presets."""
    is_store = (path / "LOCK").exists() and (path / "generations").is_dir()
    return path.exists() and not is_store and path.resolve() != store.resolve()


def _is_endpoint(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _remote(name: str, settings: BuildSettings, store: Path) -> Callable[[], list[Source]] | None:
    if name == "starter":
        return open_starter
    if name == "dbpedia":
        return lambda: [dbpedia.open_preset(settings)]
    if _is_endpoint(name):
        return lambda: [sparql.open_endpoint(name, settings)]
    # "mywiki" is the Burmese Wikipedia, and also what people call a folder of notes.
    if wikimedia.is_preset(name) and not is_source_path(Path(name), store):
        return lambda: [wikimedia.open_preset(name, settings)]
    return None


def _open_files(
    given: Path, files: dict[_Kind, list[Path]], settings: BuildSettings
) -> Iterator[Source]:
    name = given.resolve().name
    if paths := files.get(_Kind.DUMP):
        text = settings.text or mediawiki.default_text(path.name for path in paths)
        yield mediawiki.open_dump(paths, name, text)
    if paths := files.get(_Kind.JSONL):
        yield jsonl.open_files(paths, name)
    if paths := files.get(_Kind.DOCUMENT):
        yield documents.open_documents(paths, given if given.is_dir() else given.parent, name)
    yield from map(documents.open_table, files.get(_Kind.TABLE, ()))


def _file_by_kind(path: Path) -> dict[_Kind, list[Path]]:
    kind = _kind(path)
    return {_Kind.JSONL if kind is _Kind.OTHER else kind: [path]}


def _folder_by_kind(folder: Path, store: Path) -> dict[_Kind, list[Path]]:
    if folder.resolve() == store.resolve():
        raise InputError(
            f"The folder {str(folder)!r} is both a source and the store. "
            "Give the store a folder of its own with --store."
        )
    files = defaultdict(list)
    for path in _walk(folder, store.resolve()):
        with reading(str(path)):
            kind = _kind(path) if path.is_file() else _Kind.OTHER
        if kind is _Kind.TABLE and not documents.has_text_column(path):
            kind = _Kind.OTHER
        files[kind].append(path)
    left_out = files.pop(_Kind.OTHER, [])
    texts = files.get(_Kind.DOCUMENT, [])
    # Among other documents, a README is one more of them.
    if all(_ABOUT_A_CORPUS.fullmatch(path.stem) for path in texts):
        left_out += files.pop(_Kind.DOCUMENT, [])
    if left_out:
        shown = ", ".join(str(path.relative_to(folder)) for path in left_out[:_FILES_SHOWN])
        more = ", ..." if len(left_out) > _FILES_SHOWN else ""
        note(f"Leaving out {len(left_out):,} file(s) in {folder}: {shown}{more}")
    if not files:
        raise InputError(
            f"The folder {str(folder)!r} has no files of articles: text (.txt), Markdown (.md), "
            "JSON Lines, tables with a 'text' column, MediaWiki dumps or RDF. "
            "Rename the files, or give their own paths."
        )
    return dict(files)


def _walk(folder: Path, store: Path) -> Iterator[Path]:
    """Folders that are not entered come out as they are, so that they get reported."""
    with reading(str(folder)):
        paths = sorted(folder.iterdir())
    for path in paths:
        # Office keeps a "~$" file beside each one that is open.
        if path.name.startswith((".", "~$")) or (path.is_dir() and path.resolve() == store):
            continue
        if path.is_dir() and not path.is_symlink() and path.name != "node_modules":
            yield from _walk(path, store)
        else:
            yield path


def _kind(path: Path) -> _Kind:
    suffix = path.suffix.lower()
    if jsonl.is_jsonl(path):
        return _Kind.JSONL
    if suffix in documents.SUFFIXES:
        return _Kind.DOCUMENT
    if suffix in documents.TABLE_SUFFIXES:
        return _Kind.TABLE
    if dbpedia.is_rdf(path):
        return _Kind.RDF
    return _Kind.DUMP if mediawiki.is_dump(path) else _Kind.OTHER
