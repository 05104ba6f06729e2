"""What kind of source a file is, and which files of a folder are read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path

from indexing.errors import InputError
from indexing.progress import note
from indexing.sources import dbpedia, documents, jsonl, mediawiki
from indexing.sources.files import file_errors

_ABOUT_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|notice|changelog|citation)([-_.].*)?|.*(md5|sha\d+|check)sums?",
    re.IGNORECASE,
)
_FILES_SHOWN = 5


class FileKind(Enum):
    DUMP = auto()
    RDF = auto()
    JSONL = auto()
    TABLE = auto()
    DOCUMENT = auto()
    OTHER = auto()


def file_by_kind(path: Path) -> dict[FileKind, list[Path]]:
    kind = _kind(path)
    return {FileKind.JSONL if kind is FileKind.OTHER else kind: [path]}


def folder_by_kind(folder: Path, store: Path) -> dict[FileKind, list[Path]]:
    if folder.resolve() == store.resolve():
        raise InputError(
            f"The folder {str(folder)!r} is both a source and the store. "
            "Give the store a folder of its own with --store."
        )
    files = defaultdict(list)
    for path in _walk(folder, store.resolve()):
        with file_errors(str(path)):
            kind = _kind(path) if path.is_file() else FileKind.OTHER
        if kind is FileKind.TABLE and not documents.has_text_column(path):
            kind = FileKind.OTHER
        files[kind].append(path)
    left_out = files.pop(FileKind.OTHER, [])
    texts = files.get(FileKind.DOCUMENT, [])
    # Among other documents, a README is one more of them.
    if all(_ABOUT_A_CORPUS.fullmatch(path.stem) for path in texts):
        left_out += files.pop(FileKind.DOCUMENT, [])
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
    with file_errors(str(folder)):
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    for path in paths:
        is_folder = path.is_dir()
        # Office keeps a "~$" file beside each one that is open.
        if path.name.startswith((".", "~$")) or (is_folder and path.resolve() == store):
            continue
        if is_folder and not path.is_symlink() and path.name != "node_modules":
            yield from _walk(path, store)
        else:
            yield path


def _kind(path: Path) -> FileKind:
    suffix = path.suffix.lower()
    if jsonl.is_jsonl(path):
        return FileKind.JSONL
    if suffix in documents.SUFFIXES:
        return FileKind.DOCUMENT
    if suffix in documents.TABLE_SUFFIXES:
        return FileKind.TABLE
    if dbpedia.is_rdf(path):
        return FileKind.RDF
    return FileKind.DUMP if mediawiki.is_dump(path) else FileKind.OTHER
