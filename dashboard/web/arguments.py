"""Reads what a request asks for. A POST is of a type that a browser will not send from another site."""

from typing import TypeVar

from flask import abort, request
from pydantic import BaseModel, JsonValue, RootModel

from referee.phrases import phrase

R = TypeVar("R", bound=BaseModel)
Fields = RootModel[dict[str, JsonValue]]
"""An object that the game it is for will check."""


def json_bytes() -> bytes:
    if not request.is_json:
        abort(415, phrase("Send JSON."))
    return request.get_data()


def body(shape: type[R]) -> R:
    return shape.model_validate_json(json_bytes())


def query(shape: type[R]) -> R:
    """A form sends its empty fields, and a messaging app may add keys of its own to a link."""
    return shape.model_validate({key: value for key in shape.model_fields if (value := request.args.get(key))})
