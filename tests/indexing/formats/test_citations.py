import io

import pytest

from indexing.errors import InputError
from indexing.formats.citations import Document, read_documents


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "citing,cited\n007,x\n7,\n007,1.0\n"),
        ("a.csv", "My export\n\nCited;Citing\nx;007\n\n1.0;007\n;7\n"),
        ("a.csv", "```csv\nciting,cited\n007,x\n7,\n007,1.0\n```\n"),
        ("a.csv", "id,references\n007,x; 1.0\n7,\n"),
        ("a.jsonl", '{"id": "007", "links": ["x", {"target": "1.0"}]}\n\n{"id": 7}\n'),
    ],
)
def test_every_shape_gives_the_same_documents(tmp_path, monkeypatch, name, content, piped):
    (tmp_path / name).write_text(content)
    with (tmp_path / name).open("rb") as file:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(file))
        found = read_documents("-" if piped else tmp_path / name)
    assert found == [Document("007", ["x", "1.0"]), Document("7")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "1,2\n3,4\n", "header"),
        ("a.csv", "citing,cited\n", "no documents"),
        ("a.csv", "citing,cited\n,x\n", "line 2 has no id"),
        ("a.csv", "id,text\na,one\na,two\n", "line 3: 'a' already has"),
        ("a.jsonl", '{"id": "a", "links": "b"}', "line 1"),
    ],
)
def test_bad_files_are_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_documents(tmp_path / name)


def test_json_takes_the_names_of_the_columns(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": "a ", "references": ["x"], "abstract": "lava"}')
    assert read_documents(tmp_path / "a.jsonl") == [Document("a", ["x"], text="lava")]


def test_texts_join_by_id(tmp_path):
    cites, texts = tmp_path / "cites.csv", tmp_path / "texts.csv"
    cites.write_text("citing,cited\na,x\n")
    texts.write_text("id,abstract\na,lava\n")
    assert read_documents(cites, texts) == [Document("a", ["x"], text="lava")]
    texts.write_text("id,abstract\nA,lava\n")
    assert read_documents(cites, texts) == [Document("a", ["x"], text="lava")]
    texts.write_text("id,abstract\nb,lava\n")
    with pytest.raises(InputError, match="no id in common"):
        read_documents(cites, texts)


def test_an_id_is_one_however_its_accents_are_composed(tmp_path):
    (tmp_path / "c.csv").write_text("citing,cited\ncaf\xe9,x\ncafe\u0301,y\n")
    assert [one.references for one in read_documents(tmp_path / "c.csv")] == [["x", "y"]]
