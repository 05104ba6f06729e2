"""Errors as `application/problem+json` (RFC 9457)."""

import reprlib
from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from flask import Response
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from indexing.formats.table_writer import to_json

MEDIA_TYPE = "application/problem+json"
_MOST_FAULTS = 10


class Fault(NamedTuple):
    field: str  # as in "pairs[3][1]"; "body" and "query" stand for all of one
    detail: str


class Problem(NamedTuple):
    type: str
    title: str
    status: int
    detail: str
    errors: list[Fault]


class Refusal(Exception):
    """A request is at fault, in these fields."""

    def __init__(self, *faults: Fault, status: int = 400) -> None:
        super().__init__(" ".join(f"{field}: {detail}" for field, detail in faults))
        self.faults, self.status = faults, status


def problem(status: int, detail: str, faults: Sequence[Fault] = ()) -> Response:
    body = Problem("about:blank", HTTPStatus(status).phrase, status, detail, [])._asdict()
    body["errors"] = [fault._asdict() for fault in faults]
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(to_json(body), status, headers, content_type=MEDIA_TYPE)


def refusal_of(error: ValidationError, fields: Sequence[str]) -> Refusal:
    found = error.errors(include_url=False)[:_MOST_FAULTS]
    return Refusal(*(_fault(one, fields) for one in found))


def _fault(error: ErrorDetails, fields: Sequence[str]) -> Fault:
    name, *within = error["loc"] or ("body",)
    field = str(name)[:100] + "".join(f"[{step}]" for step in within if isinstance(step, int))
    match error["type"]:
        case "extra_forbidden":
            return Fault(
                field, f"No such parameter. Those here are: {', '.join(fields) or 'none'}."
            )
        case "value_error":
            return Fault(field, f"{error['ctx']['error']}.")
        case "missing" | "too_long" | "too_short":
            return Fault(field, error["msg"].replace(" after validation", "") + ".")
    return Fault(field, f"{error['msg']}, not {reprlib.repr(error['input'])}.")
