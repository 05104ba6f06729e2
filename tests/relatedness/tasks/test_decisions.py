import pytest

from relatedness import InputError
from relatedness.tasks.decisions import Decisions, read_decisions


def read(tmp_path, text):
    (tmp_path / "d.csv").write_text(text)
    return read_decisions(tmp_path / "d.csv")


def test_pairs_have_no_order_and_a_blank_decides_nothing(tmp_path):
    found = read(tmp_path, "Tag;Into;Decision\nb;a;Always\n'@c;d;no\ne;f;\n")
    assert (found.always, found.never) == ({("a", "b")}, {("@c", "d")})


def test_letter_case_matters_only_where_it_tells_names_apart():
    decisions = Decisions([("US", "usa"), ("Us", "we"), ("we", "absent")])
    assert decisions.among(["US", "us", "USA", "we"]).always == {("US", "USA")}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("x,y,maybe", "line 2: the decision 'maybe'"),
        ("x,,never", "line 2 lacks a name"),
        ("x,y,always\ny,x,never", "both always and never"),
    ],
)
def test_unclear_decisions_are_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"a,b,decision\n{rows}\n")


def test_accents_may_be_composed_or_not():
    decided = Decisions(never=[("cafe\u0301", "cafe")]).among(["caf\xe9", "cafe"])
    assert decided.never == {("cafe", "caf\xe9")}
