"""Speed's house rules, and its deal."""

from pydantic import model_validator

from referee.stress import rules as stress

CARDS_EACH = 20
HELD_CARDS = 5
SIDE_PILE = 5


class Rules(stress.Rules):
    """All the house rules of a table. Those about slaps and matching piles have no effect on Speed."""

    doubles: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_those_of_stress(cls, rules: object) -> object:
        return rules.model_dump() if isinstance(rules, stress.Rules) else rules

    def neighbours(self, rank: str) -> tuple[str, ...]:
        beside = super().neighbours(rank)
        if not self.doubles:
            return beside
        lowest = rank == {"low": "A", "high": "2"}.get(self.ace)
        return (rank, *beside) if lowest else (beside[0], rank, *beside[1:])
