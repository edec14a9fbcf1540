"""What the typed and stored formats have in common."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, GetPydanticSchema, ValidationError
from pydantic_core import core_schema

from referee.cards import JOKER, Card

MAX_NAME_LENGTH = 30


class Record(BaseModel):
    """Unknown keys are refused, since a misspelt one would otherwise change a ruling in silence."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)


def _name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"a name has 1 to {MAX_NAME_LENGTH} printable characters")
    return name


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _not_yes_or_no(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Number = BeforeValidator(_not_yes_or_no)
Name = Annotated[str, AfterValidator(_name)]
Seconds = Annotated[float, Field(ge=0, le=1e10, allow_inf_nan=False), Number]
CardField = Annotated[
    Card, GetPydanticSchema(lambda *_: core_schema.no_info_after_validator_function(Card, core_schema.str_schema()))
]


def _no_joker(card: Card) -> Card:
    if card == JOKER:
        raise ValueError("Stress is played without jokers")
    return card


StressCard = Annotated[CardField, AfterValidator(_no_joker)]


def first_problem(error: ValidationError, *, skip: int = 0) -> str:
    """One line with the key and what is wrong with it. `skip` leaves out the first parts of the key's path."""
    problem = max(error.errors(), key=lambda problem: problem["type"] == "extra_forbidden")
    key = ".".join(repr(part)[1:-1][:40] for part in problem["loc"][skip:] if isinstance(part, str))
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if problem["type"] in ("extra_forbidden", "missing"):
        cause = "is missing" if problem["type"] == "missing" else "is not a known key"
    elif problem["type"] != "value_error" and key:
        cause += f", not {problem['input']!r:.40}"
    return f"{key}: {cause}" if key else cause
