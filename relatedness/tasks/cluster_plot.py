"""The comparison of the two orders as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from indexing.errors import RelatednessError
from relatedness.tasks.cluster import Level


def save_comparison(path: Path, levels: Sequence[Level]) -> None:
    """Coherence against the number of clusters found, in the format of the file's extension."""
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="Clusters", ylabel="Coherence (bits; higher is better)")
    for order, name, style in ((1, "First order", "o--"), (2, "Second order", "s-")):
        points = sorted((one.clusters, one.coherence) for one in levels if one.order == order)
        axes.plot(*zip(*points, strict=True), style, label=name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise RelatednessError(f"Cannot write {str(path)!r}: {error.strerror}.") from None
