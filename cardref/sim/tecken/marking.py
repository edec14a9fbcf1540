"""The referee's rulings on a simulated game, against what happened."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cardref.sim.tecken.slaps import Verdict
from referee.moves import Move
from referee.tecken.moves import Slap, Take
from referee.tecken.rulings import Reason, Ruling

_FOULS, _RACES = ("void", "forfeit"), ("pile", "dead_heat")
_SAME_MOMENT_S = 0.01


def marked(
    truth: Sequence[Move],
    verdicts: Sequence[Verdict],
    teams: Mapping[str, str],
    standing: Sequence[Ruling],
    moves: Sequence[Move],
) -> tuple[Counter[str], list[str]]:
    """`teams` are the names by colour."""
    counts: Counter[str] = Counter(games=1)
    mistakes = _on_the_score(counts, truth, teams, standing, moves)
    lag = _first_slap(moves) - _first_slap(truth)  # The referee's clock has a zero of its own.
    unmatched = [
        ruling for ruling in standing if ruling.ruling in _FOULS + _RACES or ruling.reason is Reason.SLAPS_APART
    ]
    for verdict in verdicts:
        due = verdict.kind, verdict.named and teams[verdict.named]
        then = [ruling for ruling in unmatched if abs(ruling.t - lag - verdict.t) < _SAME_MOMENT_S]
        right = [r for r in then if (r.ruling, r.player) == due and (r.ruling not in _RACES or r.pile == verdict.pile)]
        if verdict.kind in _FOULS:
            counts.update(fouls=1, missed_fouls=int(not right))
        elif verdict.kind == "noted":
            counts.update(offences=1, offences_called=int(bool(right)))
        else:
            counts.update(races=1, races_right=int(bool(right)))
        if right:
            unmatched.remove(right[0])
        else:
            mistakes.append(f"{verdict.t:.2f} s: no ruling of {due[0]} for {due[1] or 'nobody'}")
    counts["false_fouls"] += sum(ruling.ruling in _FOULS for ruling in unmatched)
    counts["false_notes"] += sum(ruling.ruling == "noted" for ruling in unmatched)
    return counts, mistakes + [f"{ruling.t:.2f} s: wrongly ruled: {ruling.text}" for ruling in unmatched]


def _first_slap(moves: Sequence[Move]) -> float:
    return min((move.t for move in moves if isinstance(move, Slap)), default=0)


def _on_the_score(
    counts: Counter[str],
    truth: Sequence[Move],
    teams: Mapping[str, str],
    standing: Sequence[Ruling],
    moves: Sequence[Move],
) -> list[str]:
    won = [(move.t, move.team, move.card) for move in truth if isinstance(move, Take) and move.card]
    seen = {(move.t, move.team, move.card) for move in moves if isinstance(move, Take) and move.seen is not None}
    scored = {(ruling.t, ruling.player, ruling.cards[0]) for ruling in standing if ruling.ruling == "card"}
    by_camera = {(team, card) for _, team, card in scored & seen}
    unread = [f"{t:.2f} s: {team}'s {card} was not read" for t, team, card in won if (team, card) not in by_camera]
    totals = dict.fromkeys(teams.values(), 0)
    for _, team, card in won:
        totals[team] += int(card.rank.replace("T", "10"))
    winner = max(totals, key=totals.__getitem__) if len(set(totals.values())) > 1 else None
    results = [(ruling.player, ruling.totals) for ruling in standing if ruling.tone == "result"]
    right = results == [(winner, totals)]
    counts.update(games_right=int(right), plays=len(won), plays_right=len(won) - len(unread))
    return unread if right else [*unread, f"the game ended {totals}, and the referee has {results or 'no result'}"]
