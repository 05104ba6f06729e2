import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from relatedness.cli import run
from relatedness.config import default_store


@pytest.fixture(scope="module", params=["table", "lucene"])
def port(request, java_store):
    command = [sys.executable, "-m", "relatedness", "serve", "--port", "0"]
    command += ["--store", java_store, "--engine", request.param]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
    assert server.returncode == 0


def ask(port, path, method="GET", **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        assert response.headers["Content-Type"] == "application/json"
        return response.status, json.load(response)


def test_health_names_the_build(port, java):
    assert ask(port, "/health") == (200, {"status": "ok", "build_id": java.build_id})


def test_concurrent_scores_equal_those_of_the_api(port, java):
    queries = [
        {"a": "java", "b": "code"},
        {"a": "java", "b": "code", "context": ""},
        {"a": "java", "b": "code", "context": "python class", "window": 2},
        {"a": "java", "b": "coffee bean", "context": ["python class", "island beach"]},
        {"a": "日本", "b": "<b>this&that"},
    ] * 8
    paths = ["/v1/score?" + urlencode(query, doseq=True) for query in queries]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda path: ask(port, path), paths))
    assert answers == [(200, java.score(**query).to_dict()) for query in queries]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("a=java", "'b'"),
        ("a=java&a=bean&b=code", "'a'"),
        ("a=java&b=code&contxt=x", "'contxt'"),
        ("a=java&b=code&context=x&context=y&context=z", "'context'"),
        ("a=java&b=code&window=wide", "'window'"),
        ("a=java&b=code&window=0", "window"),
    ],
)
def test_bad_parameters_are_named(port, query, message):
    status, body = ask(port, "/v1/score?" + query)
    assert status == 400 and message in body["error"]


def test_other_paths_methods_and_host_names_are_refused(port):
    assert ask(port, "/v1/nothing")[0] == 404
    assert ask(port, "/v1/score", "POST")[0] == 405
    assert ask(port, "/health", Host="example.invalid")[0] == 400
    assert ask(port, "/health", Host=f"localhost:{port}")[0] == 200


def test_a_port_in_use_is_an_error(port, java_store, capsys):
    assert run(["serve", "--store", str(java_store), "--port", str(port)]) == 1
    assert "Cannot listen" in capsys.readouterr().err


def test_serve_never_builds(capsys):
    assert run(["serve", "--port", "0"]) == 1
    assert "build" in capsys.readouterr().err
    assert not default_store().exists()
