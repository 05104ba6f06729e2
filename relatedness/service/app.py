"""The routes. Every answer, an error too, is a JSON object."""

from collections.abc import Mapping

from flask import Flask, Response, request
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from indexing.errors import InputError
from indexing.formats.table_writer import to_json
from relatedness.api import Relatedness


class ScoreQuery(BaseModel, extra="forbid"):
    a: str
    b: str
    context: list[str] = Field(default=[], max_length=2)
    window: int | None = None


def create_app(store: Relatedness, hosts: list[str] | None = None) -> Flask:
    """`hosts` are the names that requests may be addressed to; None allows any."""
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = hosts

    @app.get("/health")
    def health() -> Response:
        return _json({"status": "ok", "build_id": store.build_id})

    @app.get("/v1/score")
    def score() -> Response:
        # A repeated parameter stays a list, so that the model refuses it.
        given = {
            name: values if name == "context" or len(values) > 1 else values[0]
            for name, values in request.args.lists()
        }
        query = ScoreQuery.model_validate(given)
        context = query.context if len(query.context) == 2 else "".join(query.context)
        return _json(store.score(query.a, query.b, context, query.window).to_dict())

    @app.errorhandler(ValidationError)
    def bad_parameters(error: ValidationError) -> Response:
        faults = (f"Parameter {fault['loc'][0]!r}: {fault['msg']}." for fault in error.errors())
        return _json({"error": " ".join(faults)}, 400)

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> Response:
        return _json({"error": str(error)}, 400)

    @app.errorhandler(HTTPException)
    def other_error(error: HTTPException) -> Response:
        response = _json({"error": error.description}, error.code)
        response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
        return response

    return app


def _json(body: Mapping[str, object], status: int | None = 200) -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(to_json(body) + "\n", status, headers, mimetype="application/json")
