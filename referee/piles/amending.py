"""A game's moves as they stand after its corrections."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, takewhile

from referee import history
from referee.cards import Card
from referee.moves import ImpossibleMoveError, Move
from referee.phrases import phrase
from referee.piles import corrections as c
from referee.piles import moves as m
from referee.piles.position import Position
from referee.piles.rules import FLIP_S, RACE_S, Rules

_STEP_S = 1e-6
_MISSED_FOR_AT_MOST_S = 8.0


def undone(corrections: Sequence[c.Correction]) -> set[int]:
    return history.undone([each.number if isinstance(each, c.Undo) else None for each in corrections])


class Amender:
    """Keeps the moves as each correction left them, so that a new one costs no more than the first did."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._played: list[Move] = []
        self._corrections: list[c.Correction] = []
        self._steps: list[tuple[int, list[Move]]] = []  # After each correction in force, by its number.

    def note(self, played: Sequence[Move]) -> None:
        self._played += played
        self._steps = []

    def keep(self, correction: c.Correction) -> None:
        self._corrections.append(correction)

    def amended(self, last: c.Correction) -> tuple[list[Move], list[Move]]:
        """The moves after one more correction, and those that it made. Raises ImpossibleMoveError about it alone."""
        earlier = self._corrections
        if isinstance(last, c.Undo) and (last.number > len(earlier) or last.number in undone(earlier)):
            raise ImpossibleMoveError(phrase("there is no correction %(number)s to undo", number=last.number))
        void = undone([*earlier, last])
        moves = self._after([n for n, each in enumerate(earlier, 1) if n not in void and not isinstance(each, c.Undo)])
        return moves, _apply(last, moves, self._rules)

    def _after(self, numbers: Sequence[int]) -> list[Move]:
        kept = takewhile(lambda pair: pair[0][0] == pair[1], zip(self._steps, numbers, strict=False))
        self._steps = [step for step, _ in kept]
        moves = list(self._steps[-1][1] if self._steps else self._played)
        for number in numbers[len(self._steps) :]:
            with suppress(ImpossibleMoveError):  # It was about something that has since been undone.
                _apply(self._corrections[number - 1], moves, self._rules)
            self._steps.append((number, list(moves)))
        return moves


def _apply(correction: c.Correction, moves: list[Move], rules: Rules) -> list[Move]:
    if isinstance(correction, c.Undo):
        return []
    at = min(correction.at, correction.t)
    gone: Sequence[Move] = ()
    made: list[Move] = []
    match correction:
        case c.Fix():
            gone, made = [old := _landing(moves, at, correction.pile)], [_fixed(old, correction, moves, rules)]
            names = dict(zip(_cards(old), correction.cards, strict=False))
            _rename(moves, old, names)
            for card in set(correction.cards).difference(_cards(old)):
                taken_for = next((was for was, now in names.items() if now == card), None)
                _free_the_card(moves, old, card, taken_for if correction.swap else None)
        case c.AddPlay(player=player, pile=pile, cards=cards):
            made = [m.Play(t=_free(at, moves), player=player, pile=pile, cards=cards, taken_from="row")]
        case c.DropPlay():
            gone = [move for move in moves if move.t == at and isinstance(move, m.Play | m.Answer)]
            if not gone:
                raise ImpossibleMoveError(phrase("there is no play at %(at)g s", at=at))
        case c.AddSlap(player=player):
            made = [m.Slap(t=at, player=player, exact=False, held_until=_shown_by(at, moves))]
        case c.VoidSlap(player=player):
            if not (gone := [slap for slap in _race(moves, at) if player in (slap.player, None)]):
                raise ImpossibleMoveError(
                    phrase("%(player)s made no slap at %(at)g s", player=player, at=at)
                    if player
                    else phrase("nobody made a slap at %(at)g s", at=at)
                )
        case c.DecideRace(player=player, false_slap=false_slap):
            gone = race = _race(moves, at)
            t, until = (race[0].t, race[0].held_until) if race else (at, _shown_by(at, moves))
            made = [m.Slap(t=t, player=player, held_until=until, decided="false" if false_slap else "won")]
        case c.DecideGame(player=player):
            made = [m.Answer(t=at, player=player, out_of_cards=True)]
    moves[:] = m.in_order([*(move for move in moves if not any(move is each for each in gone)), *made])
    return made


def _cards(landing: m.Play | m.Flip) -> tuple[Card, ...]:
    return landing.cards if isinstance(landing, m.Play) else tuple(filter(None, [landing.card]))


def _landings(moves: Sequence[Move]) -> list[m.Play | m.Flip]:
    return [move for move in moves if isinstance(move, m.Play | m.Flip)]


def _landing(moves: Sequence[Move], at: float, pile: str | None) -> m.Play | m.Flip:
    found = [landing for landing in _landings(moves) if landing.t == at]
    if len(found) > 1:
        found = [landing for landing in found if landing.pile == pile]
        if not found:
            raise ImpossibleMoveError(phrase("two cards landed at %(at)g s: name the pile", at=at))
    if not found:
        raise ImpossibleMoveError(phrase("there is no play or flip at %(at)g s", at=at))
    return found[0]


def _race(moves: Sequence[Move], at: float) -> list[m.Slap]:
    slaps = (move for move in moves if isinstance(move, m.Slap) and 0 <= round(move.t - at, 6) <= RACE_S)
    return sorted(slaps, key=lambda slap: slap.t)


def _free(t: float, moves: Sequence[Move]) -> float:
    """A time of its own, by which a later correction can name the move."""
    taken = {move.t for move in moves}
    while t in taken:
        t = round(t + _STEP_S, 6)
    return t


def _shown_by(t: float, moves: Sequence[Move]) -> float | None:
    """When the cards that may have lain under the hands at `t` had been seen."""
    return max(
        (each.t for each in _landings(moves) if each.after is not None and each.after <= t < each.t), default=None
    )


def _fixed(old: m.Play | m.Flip, fix: c.Fix, moves: Sequence[Move], rules: Rules) -> Move:
    if isinstance(old, m.Flip):
        if len(fix.cards) > 1:
            raise ImpossibleMoveError(phrase("a flip is one card"))
        return old.model_copy(update={"card": fix.cards[0]})
    new = {"cards": fix.cards, "player": fix.player or old.player, "pile": fix.pile or old.pile, "sure": True}
    play = old.model_copy(update=new | {"taken_from": "row"})
    return play if old.pile else play.model_copy(update={"t": _likeliest_moment(play, moves, rules)})


def _likeliest_moment(play: m.Play, moves: Sequence[Move], rules: Rules) -> float:
    """A card that turned up nowhere was ruled on seconds late, so it goes where it best fits on its pile."""

    def fits(upper: m.Play | m.Flip | None, lower: m.Play | m.Flip) -> bool:
        ranks = [cards[-1].rank for each in (upper, lower) if each and (cards := _cards(each))]
        return len(ranks) == 2 and rules.fits(*ranks)

    on_the_pile = [each for each in _landings(moves) if play.pile and each.pile == play.pile and each.t < play.t]
    gaps = [
        (fits(play, lower), fits(upper, play), round(upper.t - 10 * _STEP_S, 6) if upper else play.t)
        for lower, upper in pairwise([*on_the_pile, None])
        if lower and (upper is None or upper.t > play.t - _MISSED_FOR_AT_MOST_S)
    ]
    return max(gaps, default=(False, False, play.t))[2]


def _place(moves: Sequence[Move], move: Move) -> int:
    return next(place for place, each in enumerate(moves) if each is move)


def _free_the_card(moves: list[Move], fixed: m.Play | m.Flip, card: Card, instead: Card | None) -> None:
    """The nearest landing with the card was `instead`. With none, one that still lay on the piles is unseen."""
    rivals = [each for each in _landings(moves) if card in _cards(each) and (instead or each.t <= fixed.t)]
    if not (rival := min(rivals, key=lambda each: abs(each.t - fixed.t), default=None)):
        return
    there = _place(moves, rival)
    if instead:
        _rename(moves, rival, {card: instead})
    elif any(_may_take_up(move, rival, card) for move in moves[there : _place(moves, fixed)]):
        return
    cards = tuple(instead if each == card else each for each in _cards(rival)) if instead else ()
    moves[there] = rival.model_copy(update={"card": instead} if isinstance(rival, m.Flip) else {"cards": cards})


def _may_take_up(move: Move, landing: m.Play | m.Flip, card: Card) -> bool:
    """A typed game need not say that the piles were picked up before a flip."""
    if isinstance(move, m.TakeBack):
        return card in move.cards
    return isinstance(move, m.PickUp) or (isinstance(move, m.Flip) and move.t > landing.t + FLIP_S)


def _rename(moves: list[Move], old: m.Play | m.Flip, names: dict[Card, Card]) -> None:
    """The same misreading stood in the row that the card left, and in whatever took it off the pile."""

    def renamed(cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(names.get(card, card) for card in cards)

    here = _place(moves, old)
    for n in reversed(range(here)):
        if isinstance(row := moves[n], m.Row) and isinstance(old, m.Play) and row.player == old.player:
            if not any(card in names for stack in row.piles for card in stack):
                break
            moves[n] = row.model_copy(update={"piles": tuple(map(renamed, row.piles))})
    for n, move in enumerate(moves[here:], here):
        if isinstance(move, m.TakeBack):
            moves[n] = move.model_copy(update={"cards": renamed(move.cards)})
        elif isinstance(move, m.PickUp) and move.pile in (old.pile, None):
            moves[n] = move.model_copy(update={"leaves": renamed(move.leaves)})
            break


def as_far_as_possible(move: Move, table: Position) -> Move | None:
    """A correction outweighs the camera, so whatever the camera saw that now cannot be counts as unseen."""
    match move:
        case m.Flip(card=card) if card and table.pile_holding(card):
            return move.model_copy(update={"card": None})
        case m.Play(cards=cards) if any(map(table.pile_holding, cards)):
            return move.model_copy(update={"cards": ()})
        case m.Row(piles=piles):
            cards = tuple(card for stack in piles for card in stack)
            possible = {card for card in cards if cards.count(card) == 1 and not table.pile_holding(card)}
            return move.model_copy(update={"piles": tuple(tuple(filter(possible.__contains__, s)) for s in piles)})
        case m.TakeBack(cards=(), pile=str(pile)):
            top = table.top(pile)
            return move.model_copy(update={"cards": (top,) if top else ()}) if table.piles[pile] else None
        case m.TakeBack(cards=cards):
            cards = tuple(filter(table.pile_holding, dict.fromkeys(cards)))
            return move.model_copy(update={"cards": cards}) if cards else None
    return move
