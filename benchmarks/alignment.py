"""`align` on OAEI Conference and Russia, beside equal strings, and on 3,000 x 3,000 classes."""

import csv
import random
import resource
import time

from benchmarks.harness import data_folder, table
from benchmarks.stores import opened
from indexing.formats.alignment import read_alignment
from relatedness.tasks.align import Entity, Quality, align, read_ontology

# Urdiales-Nieto, Martinez-Gil and Aldana-Montes (2009), table 2: FOAM, RiMOM and MaSiMe.
PUBLISHED = [
    ("food", "food", 1, 0.50, 1),
    ("drink", "drink", 1, 0.71, 1),
    ("document", "document", 1, 0.99, 1),
    ("health_risk", "disease_type", 0, 0.17, 0.17),
    ("inhabitant", "citizen_of_russia", 0, 0.11, 0.12),
    ("adventure", "sport", 0, 0.01, 0.11),
    ("river_transfer", "cruise", 0, 0.21, 0.21),
    ("political_area", "political_region", 0, 0.40, 0.69),
    ("building", "public_building", 0.80, 0.60, 0.53),
    ("traveler", "normal_traveler", 0, 0, 0.90),
    ("approval", "certificate", 0, 0.21, 0.24),
    ("monetary_unit", "currency", 0, 0, 0.29),
    ("flight", "air_travel", 0, 0, 1),
]


def main():
    data = data_folder()
    folder = data / "gold/ontologies"
    with opened(data, "starter") as r:
        systems = {
            "equal strings": equal_strings,
            "align --no-store": lambda a, b: pairs_of(align(a, b)),
            "align": lambda a, b: pairs_of(align(a, b, r)),
        }
        compare("OAEI Conference, all 21 pairs pooled", conference(folder), systems)
        a, b = (read_ontology(folder / f"russia/russia{n}.owl") for n in (2, 1))
        reference = read_alignment(folder / "russia/reference.tsv")
        compare("Russia1 and Russia2", [(a, b, reference)], systems)
        published(a, b, reference, r)
        large(data, r)


def conference(folder):
    ontologies = {path.stem: read_ontology(path) for path in folder.glob("conference/*.owl")}
    return [
        (*(ontologies[name] for name in path.stem.split("-")), read_alignment(path))
        for path in sorted(folder.glob("conference/reference/*.rdf"))
    ]


def compare(title, tasks, systems):
    reference = {pair for _, _, pairs in tasks for pair in pairs}
    rows = []
    for name, system in systems.items():
        quality = Quality.of({pair for a, b, _ in tasks for pair in system(a, b)}, reference)
        rows.append([name, quality.precision, quality.recall, quality.f1])
    table(title, ["system", "precision", "recall", "F1"], rows)


def published(a, b, reference, r):
    labels = {one.id: one.label.lower() for one in a + b}
    known = {frozenset(labels.get(key) for key in pair) for pair in reference}
    ours = {frozenset((labels[m.a], labels[m.b])): m.score for m in align(a, b, r).matches}
    rows = [
        [*row, ours.get(frozenset(row[:2]), "unmatched"), frozenset(row[:2]) in known]
        for row in PUBLISHED
    ]
    header = ["a", "b", "FOAM", "RiMOM", "MaSiMe", "align", "in the reference"]
    table("Russia, beside the published scores", header, rows)


def large(data, r, size=3000):
    """Real tags as labels, in random trees. No label is shared, so none skips the matcher."""
    with (data / "gold/tags/stackoverflow_tags.csv").open(encoding="utf-8") as file:
        tags = [row[0] for row in csv.reader(file)][1:]
    chance = random.Random(0)
    tags = chance.sample(tags, 2 * size)
    a, b = (
        [
            Entity(str(at), tag, parents=(str(chance.randrange(at)),) if at else ())
            for at, tag in enumerate(half)
        ]
        for half in (tags[:size], tags[size:])
    )
    rows = []
    for name, store in (("align --no-store", None), ("align", r)):
        wall, cpu = time.perf_counter(), time.process_time()
        align(a, b, store)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        rows.append([name, time.perf_counter() - wall, time.process_time() - cpu, peak])
    table(f"{size:,} x {size:,} classes", ["system", "seconds", "CPU seconds", "peak MB"], rows)


def equal_strings(a, b):
    index = {(one.kind, one.label.lower()): one.id for one in b}
    return {(one.id, index[key]) for one in a if (key := (one.kind, one.label.lower())) in index}


def pairs_of(alignment):
    return {(one.a, one.b) for one in alignment.matches}


if __name__ == "__main__":
    main()
