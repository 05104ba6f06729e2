import pandas as pd
import pytest
from polyfuzz import PolyFuzz

from relatedness.matchers import Levenshtein, default_matcher
from relatedness.plugins.polyfuzz import PolyFuzzMatcher


def test_one_list_against_another(java):
    model = PolyFuzz(PolyFuzzMatcher(java, "beach")).fit(["islands"], ["python", "island"])
    expected = pytest.approx(default_matcher(java, "beach")("islands", "island"), abs=1e-4)
    assert model.get_matches().to_numpy().tolist() == [["islands", "island", expected]]
    assert model.transform(["Python"])["Relatedness"].To.tolist() == ["python"]


def test_within_a_list_nothing_matches_itself():
    tags = pd.Series(["photo", "hip-hop", "photos", "hip hop"], index=[9, 8, 7, 6])
    model = PolyFuzz(PolyFuzzMatcher()).match(tags)
    assert model.get_matches().To.tolist() == ["photos", "hip hop", "photo", "hip-hop"]
    model.group(PolyFuzzMatcher(), link_min_similarity=0.5, group_all_strings=True)
    assert model.get_matches().Group.nunique() == 2


@pytest.mark.parametrize("choices", [None, [], ["xyz"]])
def test_no_match_is_missing(choices):
    matches = PolyFuzz(PolyFuzzMatcher(matcher=Levenshtein())).match(["abc"], choices).get_matches()
    assert matches.To.isna().tolist() == [True] and matches.Similarity.tolist() == [0]
