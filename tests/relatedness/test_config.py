from pathlib import Path

import pytest
import yaml

from relatedness import InputError
from relatedness.config import Config, load_config


def test_the_commented_file_lists_every_default():
    listed = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_text())
    assert listed == {name: field.default for name, field in Config.model_fields.items()}


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    file = tmp_path / "config.yaml"
    file.write_text("window: 5\nport: 1\nworkers: 3\n")
    monkeypatch.setenv("RELATEDNESS_WINDOW", "6")
    monkeypatch.setenv("RELATEDNESS_PORT", "2")
    config = load_config(file, window=7, port=None)
    assert (config.window, config.port, config.workers) == (7, 2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [("windoe: 5", "no setting 'windoe'"), ("window: 1", "cannot be 1"), ("[", "cannot be read")],
)
def test_a_bad_file_is_an_error(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_config(tmp_path / "config.yaml")
