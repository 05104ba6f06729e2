import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.exceptions import NotFittedError
from sklearn.metrics import silhouette_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from relatedness import InputError
from relatedness.matchers import default_matcher
from relatedness.plugins.sklearn import LabelDistances

TAGS = ["hip hop", "hip-hop", "photo", "photos", "jazz"]
CUT = 1 - default_matcher().threshold


@pytest.mark.parametrize("form", [list, pd.Series, pd.DataFrame])
def test_clustering_in_a_pipeline(form):
    clusterer = DBSCAN(eps=CUT, min_samples=1, metric="precomputed")
    clusters = make_pipeline(LabelDistances(), clusterer).fit_predict(form(TAGS))
    assert clusters.tolist() == [0, 0, 1, 1, 2]


def test_the_distances_suit_strict_estimators():
    distances = LabelDistances().fit_transform(TAGS)
    assert distances == pytest.approx(distances.T)
    clusterer = AgglomerativeClustering(3, metric="precomputed", linkage="average")
    assert silhouette_score(distances, clusterer.fit_predict(distances), metric="precomputed") > 0


def test_a_clone_shares_the_store_and_classifies_new_labels(java):
    neighbours = KNeighborsClassifier(1, metric="precomputed")
    model = clone(make_pipeline(LabelDistances(java, "beach"), neighbours))
    assert (model[0].r, model[0].context) == (java, "beach")
    model.fit(["island", "python"], ["place", "language"])
    assert model.predict(["Python", "islands"]).tolist() == ["language", "place"]


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        LabelDistances().transform(TAGS)
    with pytest.raises(InputError, match="None"):
        LabelDistances().fit_transform(["jazz", None])
