"""The house rules, and the fixed figures that the rules leave open."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field, model_validator

from referee.cards import RANKS
from referee.fields import AnyCase, MatchLength, Number, Record

ROW_PILES = 4
MOST_IN_A_ROW = 16
RACE_S = 1.0
COVERED_MATCH_S = 0.3
COLLISION_S = 0.3
FLIP_S = 1.5
FLIPS_APART_S = 1.0


@cache
def _neighbours(rank: str, ace: str) -> tuple[str, ...]:
    ladder = {"both": f"K{RANKS}A", "low": RANKS, "high": f"{RANKS[1:]}A"}[ace]
    at = ladder.index(rank, 1 if ace == "both" else 0)
    return tuple(ladder[max(at - 1, 0) : at] + ladder[at + 1 : at + 2])


class Rules(Record):
    ace: Annotated[Literal["both", "low", "high"], AnyCase] = "both"
    tie_ms: Annotated[float, Number] = Field(default=2, ge=0, le=100)
    false_slap: Annotated[Literal["take_piles", "warn"], AnyCase] = "take_piles"
    covered_match: Annotated[Literal["ends", "stands"], AnyCase] = "ends"
    illegal_play: Annotated[Literal["flag", "take_piles"], AnyCase] = "flag"
    call: Annotated[Literal["honour", "heard"], AnyCase] = "honour"
    hints: bool = False
    best_of: MatchLength = 1

    def neighbours(self, rank: str) -> tuple[str, ...]:
        """The ranks that may go on `rank`, the lower first."""
        return _neighbours(rank, self.ace)

    def fits(self, rank: str, on: str) -> bool:
        return rank in self.neighbours(on)


class HouseRules(Rules):
    """All the house rules of a table. Each game takes those that it knows."""

    doubles: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_the_common_ones(cls, rules: object) -> object:
        return rules.model_dump() if isinstance(rules, Rules) else rules

    def neighbours(self, rank: str) -> tuple[str, ...]:
        beside = super().neighbours(rank)
        if not self.doubles:
            return beside
        lowest = rank == {"low": "A", "high": "2"}.get(self.ace)
        return (rank, *beside) if lowest else (beside[0], rank, *beside[1:])
