"""The command that aligns two ontologies."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexing.errors import InputError, RelatednessError
from indexing.formats.table_writer import FORMATS, Record, table_format, write_table
from indexing.formats.verdicts import check_undecided
from relatedness.cli import options
from relatedness.cli.output import emit
from relatedness.tasks.decisions import read_decisions

if TYPE_CHECKING:
    from relatedness.tasks.align import Alignment

_COLUMNS = ["a", "b", "label_a", "label_b", "kind", "score", "reason"]
_output_file = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("a", type=options.input_file)
@click.argument("b", type=options.input_file)
@click.option("--language", default="en", help="The language of the labels to use (default en).")
@click.option("--many-to-one", is_flag=True, help="Let several entities of A match one of B.")
@click.option("--reference", type=options.input_file, help="Print precision, recall and F1.")
@click.option("--decisions", type=options.input_file, help="Pairs to match always or never.")
@click.option("--suggestions", type=_output_file, help="Write the near misses here, to review.")
@click.option("--no-store", is_flag=True, help="Use the string matchers alone.")
@options.one_context_options
@options.query_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--output", type=_output_file, help="Write a table, JSON, or an .rdf alignment.")
def align(
    a: str,
    b: str,
    language: str,
    many_to_one: bool,
    reference: str | None,
    decisions: str | None,
    suggestions: Path | None,
    no_store: bool,
    texts: tuple[str, ...],
    text_files: tuple[str, ...],
    as_json: bool,
    output: Path | None,
    **flags: Any,
) -> None:
    """Match the classes and properties of two ontologies.

    A and B are OWL, RDFS or SKOS, in RDF/XML or Turtle, or tables with the columns 'id', 'label'
    and perhaps 'synonyms'.
    """
    from indexing.formats.alignment import read_alignment
    from relatedness.tasks import align as task

    if no_store and (texts or text_files or flags["store"]):
        raise click.UsageError("--no-store takes neither a store nor a context.")
    for target in (output, suggestions):
        options.check_inputs(target, a, b, reference, decisions, *text_files)
    _check_outputs(output, suggestions)
    ours, theirs = task.read_ontology(a, language), task.read_ontology(b, language)
    wanted = task.oriented(read_alignment(reference), ours, theirs) if reference else None
    verdicts = read_decisions(decisions) if decisions else None
    context = options.read_one_context(texts, text_files)
    store = None if no_store else options.open_store(flags)
    options.end_start_up()
    result = task.align(ours, theirs, store, context, many_to_one=many_to_one, decisions=verdicts)
    if output and output.suffix.lower() == ".rdf":
        _write_rdf(output, result, many_to_one)
    else:
        emit(_records(result), _COLUMNS, as_json, output, dict if output else _for_people)
    if suggestions:
        # A decision has no direction, so an id that both inputs use needs its side.
        shared = {one.id for one in ours} & {one.id for one in theirs}
        blank = (
            asdict(one)
            | {"decision": ""}
            | ({"a": f"A:{one.a}", "b": f"B:{one.b}"} if {one.a, one.b} <= shared else {})
            for one in result.suggestions
        )
        write_table(suggestions, [*_COLUMNS, "decision"], blank)
    click.echo(
        f"Matched: {len(result.matches):,}. Unmatched: {len(result.unmatched_a):,} in A, "
        f"{len(result.unmatched_b):,} in B. Near misses: {len(result.suggestions):,}.",
        err=True,
    )
    if wanted:
        quality = result.evaluate(wanted)
        click.echo(
            f"Precision {quality.precision:.3f}, recall {quality.recall:.3f}, F1 {quality.f1:.3f}",
            err=as_json and not output,  # which must stay JSON
        )


def _check_outputs(output: Path | None, suggestions: Path | None) -> None:
    if output and output.suffix.lower() not in (endings := (".rdf", *FORMATS)):
        raise InputError(f"Cannot write {str(output)!r}. End it with {', '.join(endings)}.")
    if output and not output.parent.is_dir():
        raise InputError(f"Cannot write {str(output)!r}. Make its folder first.")
    if suggestions:
        table_format(suggestions)
        if output and output.resolve() == suggestions.resolve():
            raise click.UsageError("Give --output and --suggestions different names.")
        check_undecided(suggestions)


def _records(result: "Alignment") -> list[Record]:
    records: list[Record] = [asdict(one) for one in result.matches]
    blank = dict.fromkeys(_COLUMNS) | {"reason": "unmatched"}
    for side, entities in (("a", result.unmatched_a), ("b", result.unmatched_b)):
        records += [
            blank | {side: one.id, f"label_{side}": one.label, "kind": one.kind} for one in entities
        ]
    return records


def _for_people(record: Record) -> Record:
    """Whole IRIs would push the labels off the screen."""
    iris = {side: record[side] for side in "ab" if "://" in (record[side] or "")}
    return {
        **record,
        **{s: iri.rstrip("/").replace("#", "/").split("/")[-1] for s, iri in iris.items()},
    }


def _write_rdf(output: Path, result: "Alignment", many_to_one: bool) -> None:
    from indexing.formats.alignment import alignment_xml

    cells = [(one.a, one.b, one.score) for one in result.matches]
    unmatched = [[one.id for one in side] for side in (result.unmatched_a, result.unmatched_b)]
    document = "".join(alignment_xml(cells, unmatched, many_to_one))
    try:
        with click.open_file(output, "w", encoding="utf-8", atomic=True) as file:
            file.write(document)
    except OSError as error:
        raise RelatednessError(f"Cannot write {str(output)!r}: {error.strerror}.") from None


COMMANDS = [align]
