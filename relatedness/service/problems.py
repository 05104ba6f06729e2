"""Errors as `application/problem+json` (RFC 9457)."""

import reprlib
from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from flask import Response
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from relatedness.results import to_dict
from relatedness.service.replies import json_reply

MEDIA_TYPE = "application/problem+json"
_MOST_FAULTS = 10
_MOST_ERRORS_READ = 100_000  # pydantic words them all or none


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
    body = Problem("about:blank", HTTPStatus(status).phrase, status, detail, list(faults))
    return json_reply(to_dict(body), status, MEDIA_TYPE)


def refusal_of(error: ValidationError, fields: Sequence[str]) -> Refusal:
    if (count := error.error_count()) > _MOST_ERRORS_READ:
        return Refusal(Fault("body", f"{count:,} values are wrong. Send a few, to see why."))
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
