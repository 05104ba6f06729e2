"""Where articles come from: presets, SPARQL endpoints, files, folders and standard input."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from indexing.article import Source
from indexing.errors import InputError
from indexing.keys import key_of
from indexing.progress import note
from indexing.settings import BuildSettings
from indexing.sources import dbpedia, documents, jsonl, mediawiki, wikimedia
from indexing.sources.files import file_errors
from indexing.sources.kinds import FileKind, file_by_kind, folder_by_kind
from indexing.sources.starter import open_starter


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
        with file_errors(name):
            if name == "-" or not (path.is_dir() or path.is_file()):
                opened[name] = [jsonl.open_stream(name)]
                continue
            files = folder_by_kind(path, store) if path.is_dir() else file_by_kind(path)
            opened[name] = list(_open_files(path, files, settings))
        if FileKind.RDF in files:
            rdf[name] = files[FileKind.RDF]
    if rdf:  # an article's abstract, links and categories lie in different files
        paths = list(dict.fromkeys(path.absolute() for group in rdf.values() for path in group))
        label = ", ".join(Path(name).resolve().name for name in rdf)
        opened[next(iter(rdf))].append(dbpedia.open_files(paths, label, settings))
    return [
        replace(source, place=f"{key_of(name if fetch else os.path.realpath(name)):016x}")
        for name, fetch in remote.items()
        for source in (fetch() if fetch else opened[name])
    ]


def origin_of(names: Sequence[str], sources: Sequence[Source], store: Path) -> str:
    """A hash of where the sources are, whatever they hold today."""
    places = [
        str(path.resolve()) if _is_source_path(path := Path(name), store) else name
        for name in names
    ]
    return origin_hash(sorted(places), [source.fingerprint for source in sources if "-" in names])


def origin_hash(*inputs: object) -> str:
    """Manifests hold it, so it is the same in every release. The ones are part of the format."""
    return f"{key_of(json.dumps([1, 1, inputs])):016x}"


def _is_source_path(path: Path, store: Path) -> bool:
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
        from indexing.sources import sparql  # slow to import

        return lambda: [sparql.open_endpoint(name, settings)]
    # "mywiki" is the Burmese Wikipedia, and also what people call a folder of notes.
    if wikimedia.is_preset(name) and not _is_source_path(Path(name), store):
        return lambda: [wikimedia.open_preset(name, settings)]
    return None


def _open_files(
    given: Path, files: dict[FileKind, list[Path]], settings: BuildSettings
) -> Iterator[Source]:
    name = given.resolve().name
    if paths := files.get(FileKind.DUMP):
        text = settings.text or mediawiki.default_text(path.name for path in paths)
        yield mediawiki.open_dump(paths, name, text)
    if paths := files.get(FileKind.JSONL):
        yield jsonl.open_files(paths, name)
    if paths := files.get(FileKind.DOCUMENT):
        yield documents.open_documents(paths, given if given.is_dir() else given.parent, name)
    yield from map(documents.open_table, files.get(FileKind.TABLE, ()))
