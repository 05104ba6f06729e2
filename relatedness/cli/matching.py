"""Commands built on MaSiMe."""

from pathlib import Path
from typing import Any

import click

from relatedness.cli import options
from relatedness.cli.output import emit_one


@click.command()
@click.argument("a")
@click.argument("b")
@options.context_options
@options.window_option
@click.option("--granularity", default=0.1, help="The step between weights (default 0.1).")
@options.query_options
@options.output_options
def match(
    a: str,
    b: str,
    texts: tuple[str, ...],
    text_files: tuple[str, ...],
    granularity: float,
    as_json: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Compare two terms by spelling and meaning (MaSiMe)."""
    from relatedness.matchers import MaSiMe, all_matchers

    if not (a.strip() and b.strip()):
        raise click.UsageError("A term is empty. Give two words or phrases.")
    options.check_inputs(output, *text_files)
    context, store = options.read_context(texts, text_files), options.open_store(flags)
    result = MaSiMe(all_matchers(store, context), granularity).explain(a, b)
    unknown = store.score(a, b).unknown
    record: dict[str, Any] = result.to_dict() | {"unknown": unknown}
    facts = {"a": a, "b": b, "score": result.score, "unknown": "; ".join(unknown)}
    emit_one(record, facts, ["name", "value", "weight"], record["matchers"], as_json, output)


COMMANDS = [match]
