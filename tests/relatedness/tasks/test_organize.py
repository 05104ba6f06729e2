import random

import pytest

from indexing.errors import InputError
from relatedness.tasks.organize import Organizer, by_features


def taggings(**users):
    return [(u, item, tag) for u, tags in users.items() for tag in tags for item in tags[tag]]


def tags(result):
    found = {}
    for subtree in result.subtrees:
        for one in subtree.placements:
            found[subtree.source, one.tag] = found.get((subtree.source, one.tag), "") + one.item
    return found


EXAMPLE = taggings(
    t1={"rock": "a", "jazz": "bc"}, t2={"pop": "d", "rap": "f"}, t3={"home": "ax", "work": "dy"}
)
PLACES = {item: [at] for item, at in zip("abcdefg", [0, 9, 11, 20, 21, 30, 31], strict=True)}


def test_the_worked_example():
    first, last = Organizer(EXAMPLE, classify=by_features(PLACES)).organize(list("abcdefg"))
    assert list(tags(first).values()) == ["bc", "a", "de", "fg"]
    assert tags(last) == {("t3", "home"): "ab", ("t3", "work"): "cdefg"}
    assert (first.quality, last.quality) == (5, 2)


def test_items_that_nobody_tagged_stay_unsorted():
    assert tags(Organizer(EXAMPLE).organize(list("abcdefg"))[0])[None, "unsorted"] == "eg"


def test_leftovers_follow_items_that_others_tag_alike():
    organizer = Organizer(taggings(u={"x": "ab", "y": "cd"}, v={"loud": "a", "soft": "c"}))
    assert tags(organizer.organize(list("abcd"))[1]) == {("v", "loud"): "ab", ("v", "soft"): "cd"}


def test_an_item_keeps_all_its_tags_whatever_their_case():
    organizer = Organizer(taggings(u={"Rock/old": "a", "rock / Old": "B", "live": "ac"}))
    [result] = organizer.organize(list("abc"))
    assert tags(result) == {("u", "Rock/old"): "ab", ("u", "live"): "ac"}


def test_features_match_other_items():
    match = by_features({"a": [0], "b": [9], "p": [0.05], "q": [9.05]})
    [result] = Organizer(taggings(u={"x": "a", "y": "b"}), match).organize(list("pqz"))
    assert tags(result) == {("u", "x"): "p", ("u", "y"): "q", (None, "unsorted"): "z"}


def test_an_item_matches_itself_before_its_twin():
    organizer = Organizer(taggings(u={"x": "a", "y": "b"}), by_features({"a": [0], "b": [0]}))
    assert tags(organizer.organize(["a", "b"])[0]) == {("u", "x"): "a", ("u", "y"): "b"}


def test_leaving_a_user_out_equals_never_having_seen_them():
    own, items = taggings(me={"rock": "ae", "pop": "bcfg"}), list("abcdefg")
    expected = Organizer(EXAMPLE).organize(items)
    assert Organizer(own + EXAMPLE).organize(items, without="me") == expected


@pytest.mark.parametrize("seed", range(5))
def test_asking_for_fewer_trees_changes_no_rank(seed):
    pick = random.Random(seed).choice
    rows = [(pick("abcdefghijklmnop"), str(pick(range(40))), pick("xyz")) for _ in range(150)]
    organizer, items = Organizer(rows, subtrees=2), list(map(str, range(20)))
    many = organizer.organize(items, 12)
    assert len(many) > 5 and many[0].quality == max(one.quality for one in many[:5])
    for k in (1, 2, 5, 7):
        assert organizer.organize(items, k) == many[:k]


def test_a_user_with_too_many_items_does_not_stop_an_evaluation(monkeypatch):
    monkeypatch.setattr("relatedness.tasks.organize.MAX_ITEMS", 3)
    assert Organizer(EXAMPLE).evaluate().users == 2


def test_twins_predict_each_other_and_a_stranger_gets_one_tag():
    tree = {"x": "ab", "y": "cd"}
    found = Organizer(taggings(u=tree, v=tree, w={"x": "pq", "y": "rs"})).evaluate()
    assert found.users == 3
    assert found.first == found.best == pytest.approx((8 / 9, 2 / 3, 4 / 9))


@pytest.mark.parametrize(
    "call",
    [
        lambda: Organizer([]),
        lambda: Organizer(EXAMPLE, threshold=0),
        lambda: Organizer([("u", "a", "x/" * 51)]),
        lambda: Organizer(EXAMPLE).organize([]),
        lambda: Organizer(EXAMPLE).organize(map(str, range(5001))),
        lambda: Organizer(EXAMPLE).organize(["a"], without="nobody"),
        lambda: Organizer(EXAMPLE[:3]).evaluate(),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()
