"""Marks a trial. What was visible comes from the simulator's record, never from the referee's answer."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from cardref.sim.marks import Marks
from cardref.sim.piles.witness import Exposure
from referee.piles.rulings import Reason, Ruling

_RACES = ("stress", "dead_heat")
_FOULS = ("illegal", "false_slap")
_OFFENCES = (
    *(Reason.FROM_THE_HAND, Reason.FROM_THE_OTHER_ROW, Reason.BEFORE_THE_FLIP, Reason.FLIPPED_LATE),
    *(Reason.FLIPPED_ALONE, Reason.SHORT_ROW, Reason.NEEDLESS_GIFT, Reason.WRONG_PICK_UP, Reason.EARLY_PICK_UP),
)
_RULED_WITHIN_S = 8.0
_PLAIN_FRAMES = 3
_SAME_SLAP_S, _SAME_MARGIN_MS = 0.001, 0.1


@dataclass(frozen=True)
class Trial:
    """What really happened, and what the referee announced and when."""

    truth: list[Ruling]
    exposures: list[Exposure]
    frames_of_matches: list[int]
    has_rows: bool
    announced: list[tuple[Ruling, float]]


def _is_play(ruling: Ruling) -> bool:
    return ruling.about == "play"


def mark(trial: Trial) -> Marks:
    marks = Marks()
    _mark_plays(trial, marks)
    _mark_slaps(trial, marks)
    _mark_offences(trial, marks)
    _describe_the_table(trial, marks.counts)
    counts, announced = marks.counts, [ruling for ruling, _ in trial.announced]
    true_winner, winner = ([r.player for r in rulings if r.ruling == "win"] for rulings in (trial.truth, announced))
    if winner != true_winner:
        marks.mistakes.append(f"the winner was {true_winner}, and was given as {winner}")
    spoilt = counts["false_fouls"] or counts["missed_fouls"] or counts["false_races"]
    counts["games"] = 1
    counts["games_right"] = int(winner == true_winner and counts["races_right"] == counts["races"] and not spoilt)
    counts["rulings"] = len(announced)
    counts["unsure"] = sum(ruling.ruling == "unsure" for ruling in announced)
    return marks


def _note(marks: Marks, true: Ruling | None, said: Ruling | None) -> None:
    def words(ruling: Ruling | None) -> str:
        if ruling is None:
            return "nothing"
        return f"{ruling.ruling} {' '.join(ruling.cards)} by {ruling.player} ({ruling.text}) at {ruling.t:.2f}"

    marks.mistakes.append(f"{words(true)} was ruled as {words(said)}")


def _mark_plays(trial: Trial, marks: Marks) -> None:
    unmatched = [(ruling, when) for ruling, when in trial.announced if _is_play(ruling)]
    plays = list(zip(filter(_is_play, trial.truth), trial.exposures, strict=True))
    answers: dict[int, tuple[Ruling, float]] = {}
    for by_card in (True, False):
        pairs = [
            (abs(said.t - true.t), n, k)
            for n, (true, _) in enumerate(plays)
            for k, (said, _) in enumerate(unmatched)
            if -0.2 < said.t - true.t < _RULED_WITHIN_S
            if (set(said.cards) & set(true.cards) if by_card else not said.cards)
        ]
        for _, n, k in sorted(pairs):
            if n not in answers and unmatched[k] not in answers.values():
                answers[n] = unmatched[k]
    for n, (true, exposure) in enumerate(plays):
        said, when = answers.get(n, (None, 0))
        _mark_play(true, exposure, said, marks)
        if said:
            marks.from_letting_go_s.append(when - true.t)
        if said and exposure.frames_on_the_pile and (exposure.in_its_row or not trial.has_rows):
            marks.delays_s.append(when - exposure.frames_on_the_pile[0])
        elif said:
            marks.delays_apart_s.append(when - [*exposure.frames_on_the_pile, true.t][0])
    for said, _ in (each for each in unmatched if each not in answers.values()):
        marks.counts["plays_invented"] += 1
        marks.counts["false_fouls"] += said.ruling in _FOULS
        _note(marks, None, said)


def _mark_play(true: Ruling, exposure: Exposure, said: Ruling | None, marks: Marks) -> None:
    counts, ruled = marks.counts, said.ruling if said else None
    invisible = not (exposure.frames_on_the_pile or exposure.in_its_row)
    same = said and (set(said.cards), said.pile, said.player) == (set(true.cards), true.pile, true.player)
    right = bool(same and ruled == true.ruling) or (invisible and ruled == "unsure")
    counts["plays"] += 1
    counts["plays_right"] += right
    if true.ruling == "illegal":
        counts["fouls"] += 1
        plain_to_see = len(exposure.frames_on_the_pile) >= _PLAIN_FRAMES
        counts["missed_fouls"] += ruled == "legal" or (plain_to_see and ruled != "illegal")
    blames_another = said is not None and said.player not in (true.player, None)
    counts["false_fouls"] += ruled == "illegal" and (true.ruling != "illegal" or blames_another)
    if not right:
        _note(marks, true, said)


def _mark_slaps(trial: Trial, marks: Marks) -> None:
    counts, kinds = marks.counts, (*_RACES, "false_slap")
    unmatched = [ruling for ruling, _ in trial.announced if ruling.ruling in kinds]
    for true in (ruling for ruling in trial.truth if ruling.ruling in kinds):
        said = next((ruling for ruling in unmatched if abs(ruling.t - true.t) < _SAME_SLAP_S), None)
        right = said is not None and (said.ruling, said.player) == (true.ruling, true.player)
        if said:
            unmatched.remove(said)
            counts["false_fouls"] += said.ruling == "false_slap" and not right
        if true.ruling in _RACES:
            right &= said is not None and abs((said.margin_ms or 0) - (true.margin_ms or 0)) <= _SAME_MARGIN_MS
            counts["races"] += 1
            counts["races_right"] += right
        else:
            counts["fouls"] += 1
            counts["missed_fouls"] += not right
        if not right:
            _note(marks, true, said)
    for said in unmatched:
        counts["false_races" if said.ruling in _RACES else "false_fouls"] += 1
        _note(marks, None, said)


def _mark_offences(trial: Trial, marks: Marks) -> None:
    """No camera can tell whose face-down card was flipped, nor anything of a card that never lay uncovered."""
    plays = zip(filter(_is_play, trial.truth), trial.exposures, strict=True)
    hidden = [play for play, exposure in plays if len(exposure.frames_on_the_pile) < _PLAIN_FRAMES]
    unmatched = [ruling for ruling, _ in trial.announced if ruling.reason in _OFFENCES]
    for true in (ruling for ruling in trial.truth if ruling.reason in _OFFENCES):
        alike = (each for each in unmatched if each.reason is true.reason and true.player in (each.player, None))
        if said := next((each for each in alike if abs(each.t - true.t) < _RULED_WITHIN_S), None):
            unmatched.remove(said)
        if true.reason is not Reason.NEEDLESS_GIFT and true not in hidden:
            marks.counts.update({"offences": 1, "offences_called": int(said is not None)})
            marks.counts.update({true.reason: 1, f"{true.reason}_called": int(said is not None)})
            if not said and not _is_play(true):
                _note(marks, true, None)
    for said in (ruling for ruling in unmatched if ruling.ruling != "illegal"):
        marks.counts["false_notes"] += 1
        _note(marks, None, said)


def _describe_the_table(trial: Trial, counts: Counter[str]) -> None:
    plays = list(filter(_is_play, trial.truth))
    frames = [len(exposure.frames_on_the_pile) for exposure in trial.exposures]
    margins = [ruling.margin_ms for ruling in trial.truth if ruling.ruling in _RACES]
    counts["within_400_ms"] = sum(later.t - earlier.t <= 0.4 for earlier, later in pairwise(plays))
    counts["five_frames_or_fewer"] = sum(n <= 5 for n in frames)
    counts["never_uncovered"] = frames.count(0)
    counts["wrong_cards"] = sum(ruling.ruling == "illegal" for ruling in plays)
    counts["races_under_10_ms"] = sum(margin is not None and margin < 10 for margin in margins)
    counts["matches_under_three_frames"] = sum(n < 3 for n in trial.frames_of_matches)
