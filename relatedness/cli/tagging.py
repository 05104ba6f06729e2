"""The command that tidies a set of tags."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexing.errors import InputError, RelatednessError
from indexing.formats.table_writer import FORMATS, Record, table_format, write_table
from indexing.formats.tag_lists import read_tags
from indexing.formats.verdicts import check_undecided
from relatedness.cli import options
from relatedness.cli.output import emit, print_table
from relatedness.results import to_dict
from relatedness.tasks.decisions import read_decisions

if TYPE_CHECKING:
    from relatedness.tasks.tags import Tagging

_CLOUDS = (".html", ".htm")
_SUGGESTED = ["tag", "into", "decision", "score", "reason"]
_SUGGESTIONS_SHOWN = 20
_output_file = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("source", metavar="FILE", type=options.input_file)
@click.option("--into", type=options.input_file, help="Map the tags onto this vocabulary.")
@click.option("-k", "--k", "--top", "k", type=int, help="Terms to list with --into (default 3).")
@click.option("--decisions", type=options.input_file, help="Pairs to merge always or never.")
@click.option("--suggestions", type=_output_file, help="Write the near misses here, to review.")
@click.option("--threshold", type=float, help="Merge above this score (default: the matcher's).")
@click.option("--matcher", "name", default="default", metavar="NAME", help="Another matcher.")
@click.option("--no-store", is_flag=True, help="Use the string matchers alone.")
@options.one_context_options
@options.query_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--output", type=_output_file, help="Write a table, JSON, or an .html cloud.")
def tags(
    source: str,
    into: str | None,
    k: int | None,
    decisions: str | None,
    suggestions: Path | None,
    threshold: float | None,
    name: str,
    no_store: bool,
    texts: tuple[str, ...],
    text_files: tuple[str, ...],
    as_json: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Merge tags that mean the same into the heaviest of them.

    FILE is a table with the column 'tag', and perhaps 'weight'. Without weights, each row counts
    once.
    """
    from relatedness.matchers import named
    from relatedness.tasks.tags import map_tags, merge_tags

    if k is not None and not into:
        raise click.UsageError("-k lists the terms of a vocabulary, so it needs --into FILE.")
    if no_store and (texts or text_files or flags["store"]):
        raise click.UsageError("--no-store takes neither a store nor a context.")
    for target in (output, suggestions):
        options.check_inputs(target, source, into, decisions, *text_files)
    _check_outputs(output, suggestions)
    weights, vocabulary = read_tags(source), list(read_tags(into)) if into else []
    verdicts = read_decisions(decisions) if decisions else None
    context = options.read_one_context(texts, text_files)
    matcher = named(name, None if no_store else options.open_store(flags), context)
    options.end_start_up()
    if into:
        result = map_tags(weights, vocabulary, matcher, threshold, verdicts, 3 if k is None else k)
    else:
        result = merge_tags(weights, matcher, threshold, verdicts)
    _send(result, bool(into), as_json, output)
    if suggestions:
        blank = (to_dict(one) | {"decision": ""} for one in result.suggestions)
        write_table(suggestions, _SUGGESTED, blank)
    elif result.suggestions and not (as_json or output):
        print("\nNear misses:")
        shown = map(to_dict, result.suggestions[:_SUGGESTIONS_SHOWN])
        print_table(["tag", "into", "score", "reason"], shown)
    merged = sum(one.tag != one.into for one in result.tags)
    advice = " (--suggestions FILE lists them)" if result.suggestions and not suggestions else ""
    click.echo(
        f"Tags: {len(weights):,}. Merged: {merged:,}. "
        f"Near misses: {len(result.suggestions):,}{advice}.",
        err=True,
    )


def _check_outputs(output: Path | None, suggestions: Path | None) -> None:
    if output:
        if output.suffix.lower() not in (endings := (*FORMATS, *_CLOUDS)):
            raise InputError(f"Cannot write {str(output)!r}. End it with {', '.join(endings)}.")
        if not output.parent.is_dir():
            raise InputError(f"Cannot write {str(output)!r}. Make its folder first.")
    if not suggestions:
        return
    table_format(suggestions)
    if output and output.resolve() == suggestions.resolve():
        raise click.UsageError("Give --output and --suggestions different names.")
    check_undecided(suggestions)


def _send(result: "Tagging", mapped: bool, as_json: bool, output: Path | None) -> None:
    from relatedness.tasks.cloud import cloud_html

    if output and output.suffix.lower() in _CLOUDS:
        page = cloud_html(result.tags)
        try:
            with click.open_file(output, "w", encoding="utf-8", atomic=True) as file:
                file.write(page)
        except OSError as error:
            raise RelatednessError(f"Cannot write {str(output)!r}: {error.strerror}.") from None
        return
    columns = ["tag", "into", "weight", "total", "score", "reason", *["candidates"] * mapped]
    records = ({name: one[name] for name in columns} for one in map(to_dict, result.tags))
    emit(records, columns, as_json, output, _tag_row)


def _tag_row(record: Record) -> Record:
    listed = (f"{one['term']} ({one['score']:.2f})" for one in record.get("candidates", ()))
    return {**record, "candidates": "; ".join(listed)}


COMMANDS = [tags]
