"""What the typed and stored formats have in common."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import ErrorDetails, core_schema

from referee.cards import JOKER, Card
from referee.phrases import phrase

MAX_NAME_LENGTH = 30
_JOINERS = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")  # Some scripts, emoji and flags are spelt with these.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and signs by their category, which show nothing.

Json = Mapping[str, object]
# The mistakes that a form can make. Pydantic's own words serve for those that only a script can.
_CAUSES = {
    "missing": phrase("is missing"),
    "extra_forbidden": phrase("is not a known key"),
    "literal_error": phrase("should be %(expected)s"),
    "greater_than_equal": phrase("should be greater than or equal to %(ge)s"),
    "less_than_equal": phrase("should be less than or equal to %(le)s"),
    "string_too_long": phrase("should have at most %(max_length)s characters"),
    "finite_number": phrase("should be a finite number"),
    "float_type": phrase("should be a valid number"),
    "float_parsing": phrase("should be a valid number"),
    "int_type": phrase("should be a valid integer"),
    "int_parsing": phrase("should be a valid integer"),
    "int_from_float": phrase("should be a valid integer"),
    "date_from_datetime_parsing": phrase("should be a valid date, such as 2025-12-31"),
}


class Record(BaseModel):
    """Unknown keys are refused, since a misspelt one would otherwise change a ruling in silence."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)


def _name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(phrase("a name has 1 to %(limit)s printable characters", limit=MAX_NAME_LENGTH))
    return name


def _visible(name: str) -> str:
    kinds = {unicodedata.category(letter) for letter in _JOINERS.sub("", name) if letter not in _BLANKS}
    if "Cf" in kinds or not any(kind[0] in "LNPS" for kind in kinds):
        raise ValueError(phrase("that name has invisible characters; type it afresh"))
    return name


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _not_yes_or_no(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(phrase("should be a number, not true or false"))
    return value


Number = BeforeValidator(_not_yes_or_no)
Name = Annotated[str, AfterValidator(_name)]
NewName = Annotated[Name, AfterValidator(_visible)]
"""Stricter than `Name`, which must take whatever has been stored."""
Seconds = Annotated[float, Field(ge=0, le=1e10, allow_inf_nan=False), Number]


def check_new_names(names: Iterable[str]) -> None:
    """Raises ValidationError."""
    TypeAdapter(list[NewName]).validate_python(list(names))


def _has_a_winner(games: int) -> int:
    if games % 2 == 0:
        raise ValueError(phrase("should be an odd number, not %(games)s", games=games))
    return games


MatchLength = Annotated[int, Field(ge=1, le=99), Number, AfterValidator(_has_a_winner)]
CardField = Annotated[
    Card, GetPydanticSchema(lambda *_: core_schema.no_info_after_validator_function(Card, core_schema.str_schema()))
]


def _no_joker(card: Card) -> Card:
    if card == JOKER:
        raise ValueError(phrase("this game is played without jokers"))
    return card


PlainCard = Annotated[CardField, AfterValidator(_no_joker)]


def first_problem(error: ValidationError, *, skip: int = 0) -> str:
    """One line with the key and what is wrong with it. `skip` leaves out the first parts of the key's path."""
    problem = max(error.errors(), key=lambda problem: problem["type"] == "extra_forbidden")
    key = ".".join(repr(part)[1:-1][:40] for part in problem["loc"][skip:] if isinstance(part, str))
    cause = _cause(problem)
    if key and problem["type"] not in ("extra_forbidden", "missing", "value_error"):
        cause = phrase("%(cause)s, not %(given).40r", cause=cause, given=problem["input"])
    return phrase("%(key)s: %(cause)s", key=key, cause=cause) if key else cause


def _cause(problem: ErrorDetails) -> str:
    details = problem.get("ctx", {})
    if problem["type"] == "value_error" and "error" in details:
        return str(details["error"])
    if known := _CAUSES.get(problem["type"]):
        # A float's limit of 100 comes as 100.0.
        return known.filled(
            **{name: int(x) if isinstance(x, float) and x.is_integer() else x for name, x in details.items()}
        )
    return problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
