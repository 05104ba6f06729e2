import csv
import io
import json
import signal
import subprocess
import sys
import time

import pytest

from relatedness.cli import run
from tests.conftest import ISLANDS, SOFTWARE, cliques, write_jsonl

COMMAND = [sys.executable, "-m", "relatedness"]
IN_SOFTWARE, OVERALL = pytest.approx(0.4150, abs=5e-5), pytest.approx(0.3390, abs=5e-5)


@pytest.fixture
def cli(java_store, capsys, monkeypatch, tmp_path):
    """Runs a command on the tiny store, checks its exit code, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RELATEDNESS_STORE", str(java_store))

    def call(*arguments, stdin="", status=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        code = run(arguments)
        out, err = capsys.readouterr()
        assert code == status, err
        return err if status else json.loads(out) if "--json" in arguments else out

    return call


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "coherence" in done.stdout and "click" in imported
    assert not imported & {"numpy", "numba", "pydantic", "rich", "flask", "rapidfuzz"}


def test_build_then_info(cli, tmp_path):
    write_jsonl(tmp_path / "one.jsonl", cliques(SOFTWARE, ISLANDS))
    write_jsonl(tmp_path / "two.jsonl", cliques(ISLANDS))
    flags = ["--store", "new", "--workers", "1"]
    built = cli("build", "one.jsonl", *flags, "--json")
    info = cli("info", "--store", "new", "--json")
    assert (info["build_id"], info["articles"]) == (built["build_id"], 8)
    assert info["communities"][1]["name"] in cli("info", "--store", "new")
    assert "--replace" in cli("build", "two.jsonl", *flags, status=2)
    cli("build", "two.jsonl", *flags, "--replace")
    assert cli("info", "--store", "new", "--json")["articles"] == 4


def test_score_gives_what_the_api_gives(cli, java):
    result = cli("score", "java", "code", "--context", "python class", "--json")
    assert result == java.score("java", "code", "python class").to_dict()
    assert result["npmi"] == IN_SOFTWARE
    shown = cli("score", "java", "code", "--context-file", "-", stdin="python class")
    assert "0.415" in shown and result["communities"][0]["name"] in shown


def test_score_takes_two_contexts_a_scale_and_an_engine(cli):
    contexts = ["--context", "python class", "--context", "island beach"]
    result = cli("score", "java", "code", *contexts, "--engine", "lucene", "--json")
    assert (result["npmi"], len(result["communities"])) == (OVERALL, 2)
    assert cli("score", "java", "code", "--scale", "-10", "10", "--json")["npmi"] / 10 == OVERALL


def test_flags_beat_the_settings_file(cli, tmp_path):
    (tmp_path / "settings.yaml").write_text("window: 1\n")
    arguments = ["score", "java", "code", "--config", "settings.yaml"]
    assert "window cannot be 1" in cli(*arguments, status=2)
    assert cli(*arguments, "--window", "5", "--json")["npmi"] == OVERALL


def test_each_pair_takes_its_own_context_before_the_shared_one(cli):
    rows = (
        "a,b,context,context_b\njava,code,island beach\njava,code\njava,code,,island beach\n,code"
    )
    results = cli("score", "--pairs", "-", "--context", "python class", "--json", stdin=rows)
    assert [result["status"] for result in results] == ["not_in_context", "ok", "ok", "unknown"]
    assert [result["npmi"] for result in results] == [None, IN_SOFTWARE, OVERALL, None]


def test_output_keeps_rows_and_their_columns(cli, tmp_path):
    rows = "id;Word 1;Word 2;score\n007;code;class;-7,5\n2;=1+1;null;3\n"
    assert cli("score", "--pairs", "-", "--output", "out.csv", stdin=rows) == ""
    header, *written = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header[:7] == ["id", "a", "b", "input_score", "score", "npmi", "status"]
    assert [row[:7] for row in written] == [
        ["007", "code", "class", "-7,5", "0.0", "-1.0", "never_together"],
        ["2", "'=1+1", "null", "3", "", "", "unknown"],
    ]


def test_a_header_alone_gives_an_empty_list(cli):
    assert cli("score", "--pairs", "-", "--json", stdin="a,b\n") == []


def test_output_never_replaces_the_input(cli, tmp_path):
    (tmp_path / "pairs.csv").write_text("java,code\n")
    assert "is an input" in cli(
        "score", "--pairs", "pairs.csv", "--output", "./pairs.csv", status=2
    )
    assert (tmp_path / "pairs.csv").read_text() == "java,code\n"


def test_bigrams(cli, java):
    text = "Java code. Python class."
    results = cli("bigrams", "-", "--json", stdin=text)
    assert results == [bigram.to_dict() for bigram in java.bigrams(text)]
    assert results[0]["phrase"] in cli("bigrams", "-", stdin=text)


def test_coherence(cli):
    topics = "id,words\n1,java code\n2,java zzzz\n"
    assert cli("coherence", "-", "--measure", "npmi", "--json", stdin=topics) == [
        {"id": "1", "words": ["java", "code"], "value": OVERALL, "unknown": []},
        {"id": "2", "words": ["java", "zzzz"], "value": -1, "unknown": ["zzzz"]},
    ]
    assert "java, code  0.339" in cli("coherence", "-", stdin=topics)


def test_match_shows_every_matcher(cli):
    result = cli("match", "java", "code", "--context", "python class", "--json")
    assert len(result["matchers"]) == 7
    assert result["matchers"][-1] == {"name": "NPMI", "value": IN_SOFTWARE, "weight": 1}
    assert result["score"] == IN_SOFTWARE
    assert "unknown  javas" in cli("match", "java", "javas zzzz")


def test_users_text_cannot_steer_the_terminal(cli):
    text = "\x1b[2J\x9b\u202e[bold]x[/nope]"
    for shown in [
        cli("score", text, "java"),
        cli("match", text, "java"),
        cli("score", "--pairs", "-", stdin=f"a,b,{text}\n{text},java,\n"),
        cli("score", "a", "b", "--config", text, status=2),
    ]:
        assert r"\x1b[2J\x9b\u202e[bold]x[/nope]" in shown
        assert not set(shown) & set("\x1b\x9b\u202e")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 2, "Commands:"),
        ("score java", 2, "Give two terms"),
        ("score a b --pairs -", 2, "Give two terms"),
        ("score a b --context x --context y --context z", 2, "once or twice"),
        ("score a b --window 201", 2, "201"),
        ("score a b --scale nan 1", 2, "nan"),
        ("score a b --output out.pdf", 2, ".csv"),
        ("score --pairs missing.csv", 2, "missing.csv"),
        ("score --pairs -", 2, "standard input is empty"),
        ("score --pairs - --context-file -", 2, "Only one input"),
        ("score a b --store missing", 1, "missing"),
        ("match a b --granularity 2", 2, "granularity"),
        ("serve --store missing", 1, "missing"),
    ],
)
def test_errors_say_what_is_wrong(cli, arguments, status, message):
    error = cli(*arguments.split(), status=status)
    assert message in error and "PYTHONDEVMODE" not in error


def test_a_closed_pipe_ends_quietly(java_store, tmp_path):
    (tmp_path / "pairs.csv").write_text("java,code\n" * 20_000)
    arguments = [*COMMAND, "score", "--pairs", tmp_path / "pairs.csv", "--store", java_store]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"npmi" in process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 1


def test_an_interrupt_leaves_no_file_and_no_traceback(java_store, tmp_path):
    arguments = [*COMMAND, "score", "--pairs", "-", "--store", java_store, "--output", "out.csv"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, cwd=tmp_path, **pipes) as process:
        process.stdin.write(b"java,code\n" * 200)
        process.stdin.flush()
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)  # handled as Ctrl-C is, which a shell may have ignored
        assert process.stderr.read().splitlines()[1:] == [b"Error: Interrupted."]
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])
