"""Commands that make and describe a store."""

from pathlib import Path
from typing import Any

import click

from indexing.formats.table_writer import to_json
from relatedness.cli import options
from relatedness.cli.output import emit_one


@click.command()
@click.argument("sources", nargs=-1, required=True)
@click.option("--replace", is_flag=True, help="Replace a store that was built from other sources.")
@click.option("--workers", type=int, help="Processes to build with.")
@click.option("--language", metavar="CODE", help="The language of the articles, such as en.")
@click.option("--resolution", type=float, help="Higher values give smaller communities.")
@click.option("--json", "as_json", is_flag=True, help="Print the build id as JSON.")
@options.store_options
def build(sources: tuple[str, ...], replace: bool, as_json: bool, **flags: Any) -> None:
    """Build a store from articles.

    SOURCES are JSON Lines files, folders of them, or the preset 'starter'.
    """
    from relatedness.api import build

    options.end_start_up()
    build_id = build(list(sources), replace=replace, config=options.settings(flags))
    click.echo(f"Build {build_id}", err=True)
    if as_json:
        print(to_json({"build_id": build_id}))


@click.command()
@options.store_options
@options.output_options
def info(as_json: bool, output: Path | None, **flags: Any) -> None:
    """Describe a store and list its communities."""
    record = options.open_store(flags).info()
    communities = record["communities"]
    facts = {
        name: to_json(value) if isinstance(value, dict | list) else value
        for name, value in {**record, "communities": len(communities)}.items()
    }
    emit_one(record, facts, ["id", "articles", "words", "name"], communities, as_json, output)


COMMANDS = [build, info]
