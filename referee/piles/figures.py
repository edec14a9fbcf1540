"""How each player did in one game, as it has been corrected."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from referee.figures import Figures, Reaction, pooled
from referee.moves import Move
from referee.piles.evidence import photo_finish
from referee.piles.moves import Flip, Play, Slap, Start
from referee.piles.rulings import Reason, Ruling

LONGEST_LULL_S = 10.0
_TOO_VAGUE_MS = 500  # Give or take this much, a reaction time says nothing, and would swamp the others in a mean.
_RACED = (Reason.FASTER, Reason.LONE_SLAP, Reason.TOO_CLOSE)


def figures_of(start: Start, moves: Sequence[Move], standing: Sequence[Ruling]) -> list[Figures]:
    """By seat."""
    landings = sorted(move.t for move in moves if isinstance(move, Flip | Play))
    playing_s = sum(min(later - earlier, LONGEST_LULL_S) for earlier, later in pairwise(landings))
    played = [ruling for ruling in standing if ruling.about == "play" and ruling.ruling in ("legal", "unsure")]
    reactions, race_winners = list(_reactions(start, moves, standing)), _race_winners(standing)
    return [
        Figures(
            cards=sum(len(ruling.cards) or 1 for ruling in played if ruling.player == player),
            playing_s=playing_s,
            fouls=sum(ruling.player == player and ruling.ruling in ("illegal", "false_slap") for ruling in standing),
            races=len(race_winners),
            races_won=race_winners.count(player),
            reaction=pooled(reaction for slapper, reaction in reactions if slapper == player),
        )
        for player in start.players
    ]


def _race_winners(standing: Iterable[Ruling]) -> list[str | None]:
    winners: list[str | None] = []
    counted = False  # Whether the last race, which an award is about, is among them.
    for ruling in standing:
        if ruling.has_a_call:
            counted = ruling.ruling in ("stress", "dead_heat")
            winners += [ruling.player] * counted
        elif ruling.ruling == "awarded" and counted:
            winners[-1] = ruling.player
    return winners


def _reactions(start: Start, moves: Sequence[Move], standing: Iterable[Ruling]) -> Iterator[tuple[str, Reaction]]:
    stamped = {(move.t, move.player) for move in moves if isinstance(move, Slap) and move.exact and not move.doubtful}
    for ruling in standing:
        if ruling.reason not in _RACED:
            continue
        race = photo_finish(start, (), moves, ruling.t)
        # A card that was added in review has a time that someone chose, and no interval from the camera.
        landing_seen = race.match is not None and race.match[0] < race.match[1]
        for slapper in race.slappers:
            ms, give_or_take_ms = slapper.reaction_ms, slapper.give_or_take_ms
            if ms is not None and give_or_take_ms is not None and give_or_take_ms < _TOO_VAGUE_MS:
                exact = landing_seen and (slapper.t, slapper.player) in stamped
                yield slapper.player, Reaction(1, ms, give_or_take_ms, exact)
