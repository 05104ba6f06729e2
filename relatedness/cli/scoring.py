"""Commands that score pairs, a document's bigrams, and topics."""

import sys
from collections.abc import Sequence
from contextlib import closing
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexing.formats.table_writer import Record, to_json
from indexing.formats.tables import Row, read_pairs
from indexing.formats.topics import read_topics
from relatedness.cli import options
from relatedness.cli.inputs import rating_column, rating_of, with_progress
from relatedness.cli.output import emit, kept_names, print_facts
from relatedness.results import to_dict

if TYPE_CHECKING:
    from relatedness.context import Context

_COUNTS = {"windows": "windows", "a": "with_a", "b": "with_b", "both": "with_both"}
_RESULT = ["score", "npmi", "status", *_COUNTS.values(), "communities", "unknown", "resolved"]
_COMMUNITIES_NAMED = 5
_UNKNOWN_NAMED = 20
_READINGS = {"inflection": "a form of", "alias": "an alias of", "words": "scored from the words"}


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
            print_facts(score_facts(record))
        return
    table = read_pairs(pairs)
    names = kept_names(table.columns, [*_RESULT, "counts", "terms"])
    source = table.rows
    if output or not sys.stdout.isatty():  # rows on the screen would tear a bar
        source = click.get_current_context().with_resource(closing(with_progress(source)))
    rows, for_terms, for_contexts = tee(source, 3)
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


@click.command()
@click.argument("source", metavar="FILE", type=options.input_file)
@click.option("--rating", metavar="COLUMN", help="The column of ratings (default rating).")
@click.option(
    "--measure",
    type=click.Choice(["score", "npmi"]),
    default="score",
    help="What to compare with the ratings (default score).",
)
@options.context_options
@options.window_option
@options.query_options
@options.output_options
def evaluate(
    source: str,
    rating: str | None,
    measure: str,
    texts: tuple[str, ...],
    text_files: tuple[str, ...],
    as_json: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Say how well scores agree with people's ratings.

    FILE is a table with the columns a, b and rating, and perhaps context, or context_a and
    context_b. A pair with an unknown term counts as 0.
    """
    from relatedness import evaluation

    options.check_inputs(output, source, *text_files)
    context, table = options.read_context(texts, text_files), read_pairs(source)
    column, rows = rating_column(source, table.columns, rating), list(table.rows)
    ratings = [rating_of(row, column) for row in rows]
    result = evaluation.evaluate(
        options.open_store(flags),
        [(row.cells["a"], row.cells["b"]) for row in rows],
        ratings,
        [_context_of(row, context) for row in rows],
        measure,
    )
    if output:
        columns = ["pairs", "spearman", "low", "high", "coverage", "unknown"]
        emit([to_dict(result)], columns, as_json, output, _evaluation_row)
    elif as_json:
        print(to_json(to_dict(result)))
    else:
        print_facts(
            {
                "pairs": result.pairs,
                "spearman": result.spearman if result.interval else "none: all values are equal",
                "95% interval": result.interval and "{:.3f} to {:.3f}".format(*result.interval),
                "coverage": f"{result.coverage:.1%}",
                "unknown": _first(result.unknown, _UNKNOWN_NAMED),
            }
        )


def score_facts(record: Record) -> dict[str, Any]:
    row = _score_row(record)
    return {name: row[name] for name in ["a", "b", *_RESULT]}


def described(reading: Record) -> str:
    """How a term that the corpus lacks as written was resolved."""
    text, how, suggestions = reading["text"], reading["how"], reading["suggestions"]
    if how in _READINGS:
        said = f"{text!r} is {_READINGS[how]} {reading['matched']!r}"
    else:
        said = f"{text!r} is unknown"
    return f"{said} (did you mean {', '.join(suggestions)}?)" if suggestions else said


def _context_of(row: Row, default: "Context") -> "Context":
    """A row's own contexts come before those of the command line."""
    shared = row.cells.get("context") or default or ""
    first, second = (shared, shared) if isinstance(shared, str) else shared
    first, second = row.cells.get("context_a") or first, row.cells.get("context_b") or second
    return (first, second) if first != second else first or None


def _score_row(record: Record) -> Record:
    names = [community["name"] for community in record["communities"]]
    return {
        **record,
        **{column: record["counts"][name] for name, column in _COUNTS.items()},
        "communities": _first(names, _COMMUNITIES_NAMED),
        "unknown": "; ".join(record["unknown"]),
        "resolved": "; ".join(described(one) for one in record["terms"] if one["how"] != "exact"),
    }


def _first(names: Sequence[str], count: int) -> str:
    more = [f"and {len(names) - count:,} more"] if len(names) > count else []
    return "; ".join([*names[:count], *more])


def _evaluation_row(record: Record) -> Record:
    low, high = record["interval"] or (None, None)
    return {**record, "low": low, "high": high, "unknown": "; ".join(record["unknown"])}


def _topic_row(record: Record) -> Record:
    return {**record, "words": ", ".join(record["words"]), "unknown": ", ".join(record["unknown"])}


COMMANDS = [score, bigrams, coherence, evaluate]
