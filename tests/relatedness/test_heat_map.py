from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from relatedness import InputError
from relatedness.heat_map import MAX_TERMS, save_heat_map


def test_terms_stay_text(tmp_path):
    terms, others = ["$5 or $6", r"$\frac$", "<b>&"], ["東京", "a\x1bb"]
    save_heat_map(tmp_path / "map.svg", np.array([[1, 0.25], [0, 0], [np.nan] * 2]), terms, others)
    texts = set(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert {*terms, "東京", "a b", "0.25", "?"} <= texts


def test_cells_are_coloured_on_a_fixed_scale(tmp_path):
    for name, score in [("low.PNG", 0.1), ("high.png", 0.9)]:
        save_heat_map(tmp_path / name, np.full((2, 2), score), ["a", "b"])
    assert imread(tmp_path / "high.png").mean() < imread(tmp_path / "low.PNG").mean() - 0.05


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [("map.txt", 1, ".png"), ("no/map.png", 1, "folder"), ("map.png", MAX_TERMS + 1, "301 by 301")],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, name, size, message):
    with pytest.raises(InputError, match=message):
        save_heat_map(tmp_path / name, np.zeros((size, size)), ["a"] * size)
    assert not list(tmp_path.iterdir())
