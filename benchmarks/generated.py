"""Seeded inputs of any size, in which a few words, works or items are far commoner than most."""

from itertools import accumulate


def zipf(names, rng):
    """A function that draws k of the names, the first ones most often."""
    weights = list(accumulate(1 / rank for rank in range(1, len(names) + 1)))
    return lambda k: rng.choices(names, cum_weights=weights, k=k)


def offers(count, words, rng):
    """Trees of about 15 nodes, with phrases, numbers, a date and a price range."""
    draw = zipf(words, rng)

    def group(*names):
        arcs = {name: " ".join(draw(rng.randint(1, 3))) for name in names if rng.random() < 0.9}
        return {"arcs": arcs | {"grade": rng.randint(1, 9)}}

    def arcs():
        return {
            "place": group("city", "street", "view"),
            "inside": group("style", "floor", "heating", "kitchen"),
            "rent": {"weight": 0.3, "label": f">= {rng.randint(300, 3000)}"},
            "from": f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "size": rng.randint(20, 200),
        }

    return [{"id": f"offer {n}", "label": "Flat", "arcs": arcs()} for n in range(count)]


def citations(count, rng):
    """Rows of citing and cited: 5 to 45 references each, in topics of unequal size."""
    topic, famous, near = (zipf(range(size), rng) for size in (count // 50, 5 * count, 800))
    return [
        (f"paper {number}", cited)
        for number, own in enumerate(topic(count))
        for cited in [f"work {own}.{rank}" for rank in near(rng.randint(3, 30))]
        + [f"work {rank}" for rank in famous(rng.randint(2, 15))]
    ]


def taggings(users, words, rng):
    """Rows of user, item and tag: about 100 a user, with tags one or two deep."""
    item, tag = zipf([f"item {n}" for n in range(8 * users)], rng), zipf(words[:2000], rng)
    rows = []
    for user in range(users):
        own = ["/".join(tag(rng.randint(1, 2))) for _ in range(rng.randint(2, 30))]
        size = min(2000, int(rng.lognormvariate(4, 1.1)) + 2)
        rows += [(f"user {user}", one, rng.choice(own)) for one in item(size)]
    return rows
