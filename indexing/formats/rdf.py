"""Triples from N-Triples, N-Quads and Turtle."""

import codecs
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse
from xopen import xopen

from indexing.article import Skipped
from indexing.errors import InputError

MAX_LINE_BYTES = 16_000_000

_BLOCK_BYTES = 64_000
# DBpedia's .ttl files hold one triple on each line, and so have none of these.
_TURTLE = re.compile(rb"(?im)^[ \t]*@?(prefix|base)\s|^[^#\n]*[>\"\w] *[;,][ \t\r]*\n[ \t]+\S")


def read_triples(path: Path) -> Iterator[Quad | Skipped]:
    """The triples of a file, which may be compressed, and the lines that could not be read."""
    with xopen(path, "rb", threads=0) as file:
        start = file.read(_BLOCK_BYTES)
    with xopen(path, "rb") as file:
        if start.startswith(codecs.BOM_UTF8):
            file.read(len(codecs.BOM_UTF8))
        if _TURTLE.search(start.removeprefix(codecs.BOM_UTF8)):
            try:
                yield from parse(file, RdfFormat.TURTLE, lenient=True)
            except SyntaxError as error:
                raise InputError(f"{str(path)!r} is not valid Turtle. {error.msg}.") from None
            return
        first_line, found = 1, False
        while block := file.read(_BLOCK_BYTES):
            rest = file.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES:
                raise InputError(
                    f"{str(path)!r} has a line of over {MAX_LINE_BYTES:,} bytes. "
                    "Put each triple on its own line."
                )
            block += rest
            lines = block.count(b"\n")
            triples = _parse(block)
            # An unclosed quote can swallow the lines after it without any error.
            if triples is not None and len(triples) == lines:
                found = True
                yield from triples
            else:
                for triple in _line_by_line(path, block, first_line):
                    found = found or isinstance(triple, Quad)
                    yield triple
            first_line += lines
    if not found and re.search(rb"(?m)^[ \t]*[^#\s]", start):
        raise InputError(f"{str(path)!r} is not N-Triples, N-Quads or Turtle in UTF-8.")


def _line_by_line(path: Path, block: bytes, first_line: int) -> Iterator[Quad | Skipped]:
    for number, line in enumerate(BytesIO(block), first_line):
        # Any line may carry the mark, since files get joined with `cat`.
        if (triples := _parse(line.removeprefix(codecs.BOM_UTF8))) is not None:
            yield from triples
        elif line.endswith(b"\n") or not line.startswith((b"<", b"_")):
            yield Skipped(f"{path}, line {number}", "not a valid triple")
        else:
            raise InputError(
                f"{str(path)!r}, line {number}, stops inside a triple: the file is cut short. "
                "Copy it again, or remove that line."
            )


def _parse(lines: bytes) -> list[Quad] | None:
    try:
        # Lenient, because DBpedia has malformed IRIs that still name an article.
        return list(parse(lines, RdfFormat.N_QUADS, lenient=True))
    except SyntaxError:
        return None
