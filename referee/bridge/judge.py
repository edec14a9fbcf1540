"""Takes a board's moves to its rules, and announces what follows."""

from typing import Any

from referee.bridge import moves
from referee.bridge.board import Board, Outcome
from referee.bridge.calls import Word, read_call
from referee.bridge.irregularities import Irregularity, Kind
from referee.bridge.rulings import Reason, Ruling
from referee.bridge.scene import Scene
from referee.bridge.seats import Seat
from referee.bridge.trick import Trick
from referee.bridge.turns import Turns
from referee.cards import Card
from referee.moves import Move


class Judge:
    """`board.phase` says whether cards are being played or shown, and `board.showing` whose hand is laid out.

    `board.play.trick` is the open trick, with its `cards`, who is `due` to lead and whose `turn` it is.
    `board.play.gone` has the cards played, and `board.play.unread` those that the referee asks for. A trick takes one
    card from each player, so one that was never seen has to be given as unread before the next trick can begin.
    """

    def __init__(self, start: moves.Start) -> None:
        self.board, self.start, self._t = Board(start.board), start, start.t
        self.rulings: list[Ruling] = []
        self.result: Ruling | None = None
        self._played_at: dict[tuple[int, Seat], float] = {}
        self._seen_at: dict[Card, float] = {}  # When it was played or shown.
        self._asked_to_show: set[Seat] = set()
        self._turns = Turns()

    def scene(self) -> Scene:
        trick = self.board.play.trick if self.board.play else None
        led_at = min((self._played_at[trick.number, seat] for seat in trick.cards), default=None) if trick else None
        return Scene.of(self.board, led_at)

    def take(self, move: Move) -> None:
        board, self._t = self.board, move.t
        outcome, winners = board.outcome, board.play.winners if board.play else []
        match move:
            case moves.MakeCall():
                self._call(move)
            case moves.AlertCall():
                self._alert(move)
            case moves.UndoCall():
                self._rule(Reason.CALL_UNDONE, move.player, call=str(board.undo(move.player)))
            case moves.PlayCard():
                self._play(move)
            case moves.ReadCard():
                self._read(move)
            case moves.TakeBack():
                self._take_back(move)
            case moves.Claim():
                board.claim(move.tricks)
                self._rule(Reason.CLAIMED, board.contracted().declarer, tricks=move.tricks)
            case moves.PlayOn():
                board.play_on()
                self._rule(Reason.CLAIM_WITHDRAWN)
            case moves.Transfer():
                board.transfer(move.to, move.tricks)
                self._rule(Reason.TRANSFERRED, side=move.to, tricks=move.tricks)
            case moves.Showing():
                board.after_a_claim()
                board.showing = move.player
                self._asked_to_show.clear()
            case moves.Show():
                self._show(move)
        self._name_winners(winners)
        if board.outcome != outcome:
            self.result = self._score(board.outcome) if board.outcome else None

    def _call(self, move: moves.MakeCall) -> None:
        before = self.board.play
        if found := self.board.call(move.player, read_call(move.call)):
            self._report(found)
        else:
            self._rule(Reason.CALLED, move.player, call=move.call)
        if not before and (play := self.board.play):
            contract, needed = str(play.contract), play.contract.tricks_needed
            self._rule(Reason.AUCTION_ENDED, play.declarer, contract=contract, declarer=play.declarer, tricks=needed)

    def _alert(self, move: moves.AlertCall) -> None:
        """It brings no ruling, since everyone is told of those."""
        auction = self.board.auction
        place = auction.place_of(move.player, read_call(move.call) if move.call else None)
        if move.withdrawn:
            auction.alerts.pop(place, None)
        else:
            auction.alert(place, move.explanation)

    def _play(self, move: moves.PlayCard) -> None:
        play = self.board.in_play()
        before, trick = play.trick, play.trick.number
        found = play.play(move.player, move.card, in_order=move.in_order)
        self._played_at[trick, move.player] = move.t
        if move.card:
            self._seen_at[move.card] = move.t
        else:
            self._rule(Reason.CARD_NOT_READ, move.player, trick=trick)
        if self.start.minds_every_rule:
            self._check_the_turn(before, move)
        self._report(found)

    def _check_the_turn(self, trick: Trick, move: moves.PlayCard) -> None:
        if early := self._turns.out_of_turn(trick, move):
            kind = Kind.DOUBTFUL_PLAY_OUT_OF_TURN if self.board.contracted().lost else Kind.PLAY_OUT_OF_TURN
            evidence = tuple(self._played_at[trick.number, seat] for seat in (*trick.cards, move.player))
            self._rule(kind, early, trick=trick.number, evidence=evidence)

    def _read(self, move: moves.ReadCard) -> None:
        found = self.board.contracted().read(move.trick, move.player, move.card)
        played_at = self._seen_at[move.card] = self._played_at[move.trick, move.player]
        self._rule(Reason.CARD_READ, move.player, trick=move.trick, evidence=(played_at,))
        self._report(found)

    def _take_back(self, move: moves.TakeBack) -> None:
        play = self.board.in_play()
        proven, found = play.irregularities, play.take_back(move.player)
        trick = play.trick.number
        self._rule(Reason.TAKEN_BACK, move.player, trick=trick, evidence=(self._played_at[trick, move.player],))
        self._withdraw_revokes(proven)
        self._report(found)

    def _show(self, move: moves.Show) -> None:
        play, player, cards = self.board.after_a_claim(), move.player, list(filter(None, move.cards))
        before, proven = play.shown[player], play.irregularities
        found = play.show(player, cards, instead=move.instead)
        self._seen_at |= dict.fromkeys(play.shown[player] - before, move.t)
        if len(play.shown[player]) == play.cards_left(player):
            self.board.showing = None if self.board.showing is player else self.board.showing
            if play.shown[player] != before:
                self._rule(Reason.HAND_SHOWN, player)
        elif player not in self._asked_to_show:  # Once is enough, while the cards go down one by one.
            self._asked_to_show.add(player)
            self._rule(Reason.HAND_NOT_READ, player)
        self._withdraw_revokes(proven)
        self._report(found)

    def _report(self, found: list[Irregularity]) -> None:
        for each in found:
            cards = {"lead": each.lead, "card": each.card, "held": each.held}
            evidence = [self._seen_at[card] for card in cards.values() if card in self._seen_at]
            if each.trick and not each.card:
                evidence = [self._played_at[each.trick, each.player]]
            call = str(each.call) if each.call else None
            self._rule(each.kind, each.player, call=call, trick=each.trick, evidence=tuple(evidence), **cards)

    def _withdraw_revokes(self, proven_before: list[Irregularity]) -> None:
        """The card that proved one may have been misread."""
        proven = {(each.player, each.trick) for each in self.board.contracted().irregularities if each.held}
        for each in proven_before:
            if each.held and (each.player, each.trick) not in proven:
                self._rule(Reason.REVOKE_NOT_PROVEN, each.player, trick=each.trick)

    def _name_winners(self, named: list[Seat | None]) -> None:
        for number, winner in enumerate(self.board.play.winners if self.board.play else (), 1):
            if winner and named[number - 1 : number] != [winner]:
                evidence = tuple(sorted(self._played_at[number, seat] for seat in Seat))
                self._rule(Reason.TRICK_WON, winner, trick=number, evidence=evidence)

    def _score(self, outcome: Outcome) -> Ruling:
        if outcome.contract is None or outcome.tricks is None:
            return self._rule(Reason.PASSED_OUT, contract=str(Word.PASS), score_ns=0)
        return self._rule(
            Reason.MADE if outcome.tricks >= outcome.contract.tricks_needed else Reason.DEFEATED,
            contract=str(outcome.contract),
            declarer=outcome.declarer,
            tricks=outcome.tricks,
            side="NS" if outcome.score_ns > 0 else "EW",
            score_ns=outcome.score_ns,
        )

    def _rule(self, reason: Reason | Kind, player: Seat | None = None, **details: Any) -> Ruling:
        seat = player or details.get("declarer")
        self.rulings.append(Ruling(self._t, reason, player, self.start.name_of(seat) if seat else None, **details))
        return self.rulings[-1]
