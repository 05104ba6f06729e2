"""The command that runs the REST service."""

from typing import Any

import click

from relatedness.cli import options


@click.command()
@click.option("--host", help="The address to listen on (default 127.0.0.1).")
@click.option("--port", type=int, help="The port to listen on; 0 picks a free one.")
@options.query_options
def serve(**flags: Any) -> None:
    """Answer over HTTP, from a store that is already built."""
    from relatedness.service.server import serve

    options.end_start_up()
    serve(options.settings(flags))


COMMANDS = [serve]
