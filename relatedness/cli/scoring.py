"""Commands that score pairs, a document's bigrams, and topics."""

from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexing.formats.table_writer import Record, to_json
from indexing.formats.tables import Row, read_pairs
from indexing.formats.topics import read_topics
from relatedness.cli import options
from relatedness.cli.output import emit, kept_names, print_facts

if TYPE_CHECKING:
    from relatedness.context import Context

_COUNTS = {"windows": "windows", "a": "with_a", "b": "with_b", "both": "with_both"}
_RESULT = ["score", "npmi", "status", *_COUNTS.values(), "communities", "unknown"]
_COMMUNITIES_NAMED = 5


@click.command()
@click.argument("terms", nargs=-1, metavar="[A B]")
@click.option(
    "--pairs",
    type=options.input_file,
    help="A table with the columns a and b, and perhaps context, or context_a and context_b.",
)
@options.context_options
@options.window_option
@click.option("--scale", type=float, nargs=2, metavar="LOW HIGH", help="Map NPMI onto this range.")
@options.query_options
@options.output_options
def score(
    terms: tuple[str, ...],
    pairs: str | None,
    texts: tuple[str, ...],
    text_files: tuple[str, ...],
    scale: tuple[float, float] | None,
    as_json: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Say how related two terms are, or each pair of a file."""
    if len(terms) != (0 if pairs else 2):
        raise click.UsageError('Give two terms, quoting a phrase ("new york"), or --pairs FILE.')
    options.check_inputs(output, pairs, *text_files)
    context = options.read_context(texts, text_files)
    if not pairs:
        a, b = terms
        record = options.open_store(flags).score(a, b, context, scale=scale).to_dict()
        if output:
            emit([record], ["a", "b", *_RESULT], as_json, output, _score_row)
        elif as_json:
            print(to_json(record))
        else:
            row = _score_row(record)
            print_facts({name: row[name] for name in ["a", "b", *_RESULT]})
        return
    table = read_pairs(pairs)
    names = kept_names(table.columns, [*_RESULT, "counts"])
    rows, for_terms, for_contexts = tee(table.rows, 3)
    results = options.open_store(flags).score_many(
        ((row.cells["a"], row.cells["b"]) for row in for_terms),
        (_context_of(row, context) for row in for_contexts),
        scale=scale,
    )
    records = (
        {names[name]: cell for name, cell in row.cells.items()} | result.to_dict()
        for row, result in zip(rows, results, strict=True)
    )
    emit(records, [*names.values(), *_RESULT], as_json, output, _score_row)


@click.command()
@click.argument("document", type=options.input_file)
@options.window_option
@options.query_options
@options.output_options
def bigrams(document: str, as_json: bool, output: Path | None, **flags: Any) -> None:
    """Rank the two-word phrases of a text.

    DOCUMENT is a text file, or '-' for standard input. It is also the context.
    """
    options.check_inputs(output, document)
    text = options.read_text(document)
    records = (found.to_dict() for found in options.open_store(flags).bigrams(text))
    emit(records, ["phrase", "npmi", "weight", "count"], as_json, output)


@click.command()
@click.argument("source", metavar="TOPICS", type=options.input_file)
@click.option(
    "--measure",
    type=click.Choice(["score", "npmi"]),
    default="score",
    help="What to average over a topic's pairs (default score).",
)
@click.option("--window", default=10, help="Words in a window, 2 to 200 (default 10).")
@click.option("--epsilon", default=0.0, help="Smoothing for npmi; papers use 1e-12 (default 0).")
@options.query_options
@options.output_options
def coherence(
    source: str,
    measure: str,
    window: int,
    epsilon: float,
    as_json: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Say how well the words of each topic go together.

    TOPICS has one word list to a line, or is a table with the column 'words'.
    """
    options.check_inputs(output, source)
    topics, columns = read_topics(source), ["words", "value", "unknown"]
    names = kept_names(topics[0].others if topics else [], columns)
    store = options.open_store(flags)
    results = store.coherence([topic.words for topic in topics], measure, window, epsilon)
    records = (
        {names[name]: cell for name, cell in topic.others.items()} | result.to_dict()
        for topic, result in zip(topics, results, strict=True)
    )
    emit(records, [*names.values(), *columns], as_json, output, _topic_row)


def _context_of(row: Row, default: "Context") -> "Context":
    """A row's own contexts come before those of the command line."""
    shared = row.cells.get("context") or default or ""
    first, second = (shared, shared) if isinstance(shared, str) else shared
    first, second = row.cells.get("context_a") or first, row.cells.get("context_b") or second
    return (first, second) if first != second else first or None


def _score_row(record: Record) -> Record:
    names = [community["name"] for community in record["communities"][:_COMMUNITIES_NAMED]]
    if more := len(record["communities"]) - len(names):
        names.append(f"and {more} more")
    return {
        **record,
        **{column: record["counts"][name] for name, column in _COUNTS.items()},
        "communities": "; ".join(names),
        "unknown": "; ".join(record["unknown"]),
    }


def _topic_row(record: Record) -> Record:
    return {**record, "words": ", ".join(record["words"]), "unknown": ", ".join(record["unknown"])}


COMMANDS = [score, bigrams, coherence]
