"""The rules of Stress and Speed: moves in, rulings out."""

from collections import Counter
from dataclasses import replace
from math import inf

from referee.moves import ImpossibleMoveError, Move
from referee.phrases import phrase
from referee.piles import moves as m
from referee.piles.flips import Flips
from referee.piles.moves import Start
from referee.piles.notes import Notes
from referee.piles.plays import source_of, weigh
from referee.piles.position import Laid, Position
from referee.piles.race import Race
from referee.piles.rules import FLIP_S, MOST_IN_A_ROW, RACE_S
from referee.piles.rulings import Reason, Ruling
from referee.piles.tops import Finding, Tops
from referee.precision import too_close_to_tell

_LATE_PRESS_S = 0.25  # A real button's press is reported a little after its stamp.
_MISFITS = (Reason.WRONG_RANK, Reason.MIXED_PLAY, Reason.SEVERAL_CARDS, Reason.BEATEN_TO_THE_PILE, Reason.FROM_THE_HAND)
_BY_SOURCE = {"hand": Reason.FROM_THE_HAND, "other_row": Reason.FROM_THE_OTHER_ROW}


class Judge:
    """`moves` are those that it has judged. `counted_out` are wins by the count, which nobody was asked about."""

    def __init__(self, start: Start) -> None:
        self.start, self.rules = start, start.rules
        self.table = Position(start)
        self.rulings: list[Ruling] = []
        self.advanced_to = 0.0
        self.counted_out: list[m.Answer] = []
        self.tops = Tops(self.start.players, self.rules)
        self.moves: list[Move] = []
        self.result: Ruling | None = None
        self.race: Race | None = None
        self.takers: dict[str, str] = {}  # By pile, who has been ruled to pick it up.
        self._last_race: Race | None = None
        self._ruled_at = -inf
        self._half_flip: m.Flip | None = None
        self._flips, self._notes = Flips(), Notes(start, self.table)

    @property
    def winner(self) -> str | None:
        return self.result.player if self.result else None

    def advance(self, t: float) -> None:
        """No move before `t` is still to come."""
        self.advanced_to = max(self.advanced_to, t)
        if self.race and round(t - self.race.t, 6) > RACE_S + _LATE_PRESS_S * self.start.watched:
            self.close_race()
        if self._flips.overdue(t):
            self._end_flip()

    def take(self, move: Move) -> None:
        self.advance(m.taken_at(move))
        if isinstance(move, m.Slap | m.PickUp | m.Answer) and self._flips.holding:
            self._end_flip()
        if self.winner is None:
            self.moves.append(move)
            getattr(self, f"_{move.event}")(move)

    def _rule(self, ruling: Ruling) -> None:
        if ruling.ruling == "win":
            helped = self.start.cards_each - self.start.dealt_to(ruling.player or "")
            self.result = ruling = replace(ruling, handicap_cards=helped if helped > 0 else None)
        self.rulings.append(ruling)

    # Flips and rows

    def _flip(self, flip: m.Flip) -> None:
        first, late = self._half_flip, self._flips.answers(flip)
        self._end_flip(flip if late else None)
        if self.winner:
            return
        if paired := bool(first and first.pile != flip.pile and m.earliest(flip) - first.t <= FLIP_S):
            self.tops.retire(flip.pile, m.earliest(first or flip))
        elif not late:
            self._begin_flip(flip)
        # A late card may yet prove to be the first of a flip, if a camera took a play for the one before.
        self._half_flip, begins = None if paired else flip, not (paired or late)
        self.rulings += self._notes.on_a_flip(flip)
        owner = None if self.start.side_cards else flip.giver or flip.pile
        self.table.check_held(owner, [flip.card] if flip.card else [])
        self.table.lay(Laid(flip.card, owner, flip.t), flip.pile)
        self.tops.show(flip.pile, flip.card, m.earliest(flip), flip.t)
        if begins and not self._few_cards_left():
            self.tops.retire(self.start.other(flip.pile), m.earliest(flip))  # No match until both cards are down.
        if begins and self.start.minds_every_rule and self._another_card_to_flip():
            hands = any(map(self.table.has_a_hand, self.start.players))
            self._flips.begin(flip, may_be_alone=not (hands or self.start.side_cards))
        self._check_win(flip.t)

    def _another_card_to_flip(self) -> bool:
        table = self.table
        return bool(table.side_cards if self.start.side_cards else sum(map(table.in_hand, self.start.players)) > 0)

    def _end_flip(self, second: m.Flip | None = None) -> None:
        rulings = self._flips.end(second)
        for ruling in rulings:
            self._rule(ruling)
            if ruling.reason is Reason.BEFORE_THE_FLIP:
                self._send_back(ruling)
        if plays := [ruling for ruling in rulings if ruling.about == "play"]:
            self._check_win(plays[-1].t)

    def _send_back(self, ruling: Ruling) -> None:
        """At a watched table the card lies until it is seen to go, and wins nothing meanwhile."""
        if ruling.player and not self.start.watched:
            self._take_back(m.TakeBack(t=ruling.t, player=ruling.player, cards=ruling.cards))
        for pile in self.table.piles.values():
            pile[:] = [replace(laid, misfit=True) if laid.card in ruling.cards else laid for laid in pile]

    def _begin_flip(self, flip: m.Flip) -> None:
        self.close_race()
        if not self.start.watched:
            if self.takers:
                self._pick_up(m.PickUp(t=flip.t))
            elif flip.card and self._nothing_to_flip() and self.table.pile_holding(flip.card):
                self._pick_up(m.PickUp(t=flip.t))  # The card can only have come from the centre piles.
        if not all(self.table.piles.values()):
            self.takers = {}
        elif self.takers:
            self._waive(flip.t)
        elif not self.table.counts_in_doubt:
            self.rulings += self._notes.on_a_missed_play(flip.t)

    def _nothing_to_flip(self) -> bool:
        return not self.table.side_cards if self.start.side_cards else self._few_cards_left()

    def _few_cards_left(self) -> bool:
        return self.table.counts_in_doubt or max(self.table.cards_left.values()) <= MOST_IN_A_ROW + 1

    def _row(self, row: m.Row) -> None:
        self.table.set_row(row.player, row.piles)
        self.table.counts_in_doubt |= not row.sure
        (self.table.partly_seen.discard if row.whole else self.table.partly_seen.add)(row.player)
        self.rulings += self._notes.on_a_row(row)

    # Plays

    def _play(self, play: m.Play) -> None:
        table, player = self.table, play.player
        source = source_of(play, table) if self.start.has_rows and self.start.minds_every_rule else "row"
        lender = self.start.other(player) if player and source == "other_row" else None
        table.check_held(lender or player, play.cards)
        last = player is not None and len(play.cards) == table.cards_left[player] and not table.counts_in_doubt
        last &= not lender
        if last:
            self.close_race()  # A slap made before the last card may leave its player with piles to pick up.
        if self.takers and play.pile and m.earliest(play) > self._ruled_at + RACE_S:
            self._waive(play.t)
        pile = play.pile or player or self.start.players[0]
        top, bare = table.top(pile) if play.pile else None, not table.piles[pile]
        reason = weigh(play, table.piles[pile], self.rules)
        if len(play.cards) > 1 and not self.start.has_rows and reason is not Reason.LANDING_NOT_SEEN:
            reason = Reason.SEVERAL_CARDS
        if source in _BY_SOURCE and play.sure and play.cards:
            reason = _BY_SOURCE[source]
        table.counts_in_doubt |= not (play.sure and play.cards and play.pile)
        foul = reason in (Reason.WRONG_RANK, *_BY_SOURCE.values())
        penalised = foul and self.rules.illegal_play == "take_piles" and player is not None
        goes_back = reason is Reason.BEATEN_TO_THE_PILE or (last and reason in _MISFITS and not penalised)
        for card in play.cards or (None,):
            table.lay(Laid(card, player, play.t, True, reason in _MISFITS, lender), pile, underneath=play.pile is None)
        if goes_back and player and not self.start.watched:
            for card in play.cards:
                table.take_back(player, card)
        elif play.pile:
            self.tops.show(pile, table.top(pile), m.earliest(play), play.t)
        picks_up = {}
        if penalised and player and not self.takers and not self.race:
            picks_up = self._order_pick_up(dict.fromkeys(self.start.players, player), play.t)
        needs = self.rules.neighbours(top.rank) if top and reason is Reason.WRONG_RANK else ()
        if goes_back and reason is Reason.WRONG_RANK:
            reason = Reason.WRONG_LAST_CARD
        ruling = Ruling(play.t, reason, player, play.pile, play.cards, top, needs, picks_up=picks_up)
        if self._flips.half and (reason is Reason.FITS or (reason is Reason.TOP_NOT_SEEN and bare)):
            self._flips.hold(play, ruling)
        else:
            self._rule(ruling)
        self._check_win(play.t)

    def _take_back(self, move: m.TakeBack) -> None:
        if not move.cards and move.pile:
            self.table.take_back_unseen(move.player, move.pile)
            self.tops.show(move.pile, self.table.top(move.pile), move.t, move.t)
        for card in move.cards:
            pile = self.table.pile_holding(card)
            was_on_top = pile is not None and self.table.top(pile) == card
            self.table.take_back(move.player, card)
            if pile and was_on_top and self.table.piles[pile]:
                self.tops.show(pile, self.table.top(pile), move.t - RACE_S * self.start.watched, move.t)
            elif pile and was_on_top:
                self.tops.clear(pile)

    # Races and pick-ups

    def _slap(self, slap: m.Slap) -> None:
        if self.race and self.race.includes(slap.t):
            self.race.join(slap)
            if len(self.race.slaps) == 2:
                self.close_race()
            return
        self.close_race()
        repeated = self._last_race is not None and self._last_race.includes(slap.t)
        if self.start.buttons_alone and not repeated:
            self.race = Race(slap)
        if not all(self.table.piles.values()) or self.takers or repeated:
            return
        before_the_flip = any(slap.t < pile[0].t for pile in self.table.piles.values() if not pile[0].played)
        if not before_the_flip or self.tops.at(slap.t) is Finding.MATCH:
            self.race = Race(slap)

    def close_race(self) -> None:
        if race := self.race:
            outcome = race.outcome(self._finding(race), self.start)
            self.race, self._last_race = None, race
            self.tops.settle(race.t)
            picks_up = {} if self.start.buttons_alone else self._order_pick_up(outcome.takers, race.t)
            ruling = Ruling(race.t, outcome.reason, outcome.player, margin_ms=outcome.margin_ms, picks_up=picks_up)
            finest = too_close_to_tell(outcome.margin_ms, self.rules.tie_ms, *race.precisions)
            self._rule(replace(ruling, exact=race.exact, handicap_ms=outcome.handicap_ms, resolution_ms=finest))

    def _finding(self, race: Race) -> Finding:
        """With no camera the players see to the match themselves. A stamp that may be late makes no foul."""
        if self.start.buttons_alone:
            return Finding.MATCH
        if self.tops.at(race.t + self.start.camera_lag_s) is Finding.MATCH:
            return Finding.MATCH
        finding, sooner = self.tops.at(race.t), self.tops.at(race.t - race.late_ms / 1000)
        return Finding.UNSEEN if finding is Finding.COVERED and sooner is Finding.MATCH else finding

    def leader(self, t: float) -> str | None:
        """The winner of the open race, if no slap after `t` could change it."""
        race = self.race
        if not race or race.doubtful:
            return None
        tie_ms = max(self.rules.tie_ms, race.late_ms)
        if (t - race.t) * 1000 <= tie_ms + self.start.head_start_ms(self.start.other(race.slaps[0].player)):
            return None
        return race.slaps[0].player if self._finding(race) is Finding.MATCH else None

    @property
    def hint(self) -> bool:
        """Whether to tell beginners that the piles match. Without the `hints` rule, never."""
        wanted = self.start.has_races and self.rules.hints
        return wanted and not (self.takers or self.race or self.winner) and self.tops.matching

    def _order_pick_up(self, takers: dict[str, str], t: float) -> dict[str, int]:
        self.takers, self._ruled_at = dict(takers), t
        counts: Counter[str] = Counter()
        for pile, player in takers.items():
            counts[player] += len(self.table.piles[pile])
        return dict(+counts)

    @property
    def gathering(self) -> bool:
        """Whether the piles are due to be picked up. In a film, the slaps behind that may be unknown."""
        return bool(self.takers) or (self.start.filmed and self.start.has_races and self.tops.awaiting_a_race)

    def _award(self, award: m.Award) -> None:
        self.close_race()
        if not self.takers or self._last_race is None or self._last_race.t != self._ruled_at:
            raise ImpossibleMoveError(
                phrase("there is no race to award: an award comes before the piles are picked up")
            )
        takers = dict.fromkeys(self.start.players, self.start.other(award.player))
        picks_up = self._order_pick_up(takers, self._ruled_at)
        self._rule(Ruling(award.t, Reason.MISSING_CALL, award.player, picks_up=picks_up))

    def _no_call(self, move: m.NoCall) -> None:
        """One microphone cannot tell who spoke, and may miss a word, so this only asks."""
        race = next((each for each in reversed(self.rulings) if each.about == "race" and each.t == move.at), None)
        if self.rules.call == "heard" and race and race.ruling == "stress" and race.reason is not Reason.AGREED_WON:
            self._rule(Ruling(race.t, Reason.NO_CALL_HEARD, race.player))

    def _waive(self, t: float) -> None:
        self.takers = {}
        self._rule(Ruling(t, Reason.PICK_UP_WAIVED))

    def _pick_up(self, move: m.PickUp) -> None:
        self.close_race()
        table = self.table
        if not self.start.watched and (astray := [card for card in move.leaves if not table.pile_holding(card)]):
            raise ImpossibleMoveError(phrase("%(card)s cannot be left behind: it is on neither pile", card=astray[0]))
        if self.gathering and not self.takers:
            self._rule(Ruling(max(pile[-1].t for pile in table.piles.values()), Reason.SLAPS_NOT_KNOWN))
        first_of_the_two = all(table.piles.values())
        self._end_flip()
        self.rulings += self._notes.on_a_pick_up(move, self.takers, matching=self.tops.matching)
        unexplained = not move.player and not self.takers and any(map(table.in_hand, self.start.players))
        reshuffled = bool(self.start.side_cards) and not self.takers  # Nobody's count changes.
        if not reshuffled:
            table.counts_in_doubt |= not move.sure or (self.start.watched and first_of_the_two and unexplained)
        for pile in [move.pile] if move.pile else self.start.players:
            table.pick_up(None if reshuffled else move.player or self.takers.get(pile, pile), pile, move.leaves)
            self.tops.clear(pile)
        if not any(table.piles.values()):
            self.takers = {}
        self._half_flip = None

    # Winning

    def _ended_on_a_misfit(self, player: str) -> bool:
        own = [laid for pile in self.table.piles.values() for laid in pile if laid.player == player]
        return bool(own) and max(own, key=lambda laid: laid.t).misfit

    def _check_win(self, t: float) -> None:
        if self.table.counts_in_doubt or self._flips.holding or self.winner:
            return
        for player in self.start.players:
            if self.table.is_out(player) and player not in self.takers.values() and not self._ended_on_a_misfit(player):
                self._rule(Ruling(t, Reason.OUT_OF_CARDS, player))
                return

    def _question(self, question: m.Question) -> None:
        self._rule(Ruling(question.t, Reason.COUNT_IN_DOUBT, question.player))

    def _answer(self, answer: m.Answer) -> None:
        if not answer.out_of_cards:
            self.table.counts_in_doubt |= self.table.cards_left[answer.player] == 0
        elif self._ended_on_a_misfit(answer.player):
            self._rule(Ruling(answer.t, Reason.LAST_CARD_GOES_BACK, answer.player))
        else:
            self.close_race()
            self.table.cards_left[answer.player] = 0
            unasked = self.start.filmed or answer in self.counted_out
            self._rule(Ruling(answer.t, Reason.OUT_OF_CARDS if unasked else Reason.SAYS_OUT_OF_CARDS, answer.player))
