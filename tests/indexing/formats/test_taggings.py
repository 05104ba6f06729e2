import pytest

from indexing.errors import InputError
from indexing.formats.taggings import read_features, read_items, read_taggings


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / ("file.json" if text.startswith(("[", "{")) else "file.csv")
        path.write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "user,item,tag\nu,7,a/b\nu,8,\n",
        "Export\n\nTag;User ID;Item\na/b;u;7\n",
        '{"u": {"a": {"b": [7]}}}',
        '{"u": {"a": [{"b": ["7"]}]}}',
        '[{"User": "u", "item": 7, "tag": "a/b"}]',
        '[{"user": "u", "item": 7, "tag": ["a/b", " "]}, {"user": "u", "item": 8, "tag": null}]',
    ],
)
def test_shapes_of_taggings(saved, text):
    assert read_taggings(saved(text)) == [("u", "7", "a/b")]


@pytest.mark.parametrize(
    "text",
    [
        "Apollo 13\n\nOne item, two\n",
        'Mine\n\nyear,Item\n1,Apollo 13\n2,"One item, two"\n',
        'item,\nApollo 13,\n"One item, two",\n',
        '["Apollo 13", "One item, two"]',
    ],
)
def test_shapes_of_items(saved, text):
    assert read_items(saved(text)) == ["Apollo 13", "One item, two"]


def test_features_with_decimal_commas(saved):
    assert read_features(saved("item;x;y\na;1,5;2\n")) == {"a": [1.5, 2]}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_taggings, "user,item,tag\n,a,b\n", "line 2 has no user"),
        (read_taggings, "user,item,tag\n", "no taggings"),
        (read_taggings, '{"u": {"a": [null]}}', "no name"),
        (read_taggings, '{"u": ["a"]}', "'u' holds"),
        (read_items, "Vogue\nArtist\nJuicy\n", "an item or the header"),
        (read_items, "Vogue\n\nArtist\nJuicy\n", "an item or the header"),
        (read_items, "Vogue\nPrince, artist\nJuicy\n", "an item or the header"),
        (read_items, "a\tb\n", "several columns"),
        (read_features, "item,x\na,1\nA,2\n", "one row"),
        (read_features, "item,x\na,high\n", "not a number"),
    ],
)
def test_faults_are_named(saved, read, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))
