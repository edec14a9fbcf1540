"""A game of two centre piles on the simulated table."""

from collections.abc import Sequence

from cardref.sim.clock import Script
from cardref.sim.marks import Marks
from cardref.sim.piles.director import new_game
from cardref.sim.piles.marking import Trial, mark
from cardref.sim.piles.stage import PileStage
from cardref.sim.piles.witness import Witness
from cardref.sim.world import Deal, World
from referee import rulings
from referee.history import History
from referee.log import SEATS, Seat
from referee.moves import Move
from referee.piles.follower import Reply
from referee.piles.moves import Start
from referee.piles.rulings import Reason, Ruling
from vision.geometry import Pixels

_TO_ANSWER_S = 1.0
_LINGER_S = 20.0


class PileWorld(World):
    start: Start
    stage: PileStage

    def __init__(self, deal: Deal) -> None:
        assert isinstance(deal.start, Start)
        self.start, self._phone, self._heard_a_win = deal.start, deal.phone, False
        self.stage = self._staged(deal).filmed(deal.seed, deal.deck)
        self._witness, self._marked, self._frames = Witness(self.stage), deal.marked, 0

    def _staged(self, deal: Deal) -> PileStage:
        return new_game(deal.seed, self.start.rules, deal.conditions, has_rows=self.start.has_rows)

    @property
    def over(self) -> bool:
        return bool(self.stage.winner) and (self._heard_a_win or self.stage.t > self.moves[-1].t + _LINGER_S)

    @property
    def moves(self) -> Sequence[Move]:
        return self.stage.moves

    @property
    def transcript(self) -> Sequence[Start | Move]:
        return [self.start.model_copy(update={"watched": False}), *self.moves]

    def picture(self) -> Pixels | None:
        pixels, self._frames = super().picture(), self._frames + 1
        if pixels is not None and self._marked:
            self._witness.note_a_frame()
        return pixels

    def hear(self, ruling: rulings.Ruling) -> None:
        self._heard_a_win |= ruling.tone == "result"
        if ruling.reason is Reason.COUNT_IN_DOUBT:
            self.stage.start(self._answer(SEATS[self.start.players.index(ruling.player)]))

    def _answer(self, seat: Seat) -> Script:
        yield _TO_ANSWER_S
        self._phone.enter(**Reply(seat=seat, out_of_cards=self.stage.sides[seat].cards_left == 0).as_entered())

    def marks(self, history: History, announced_at: Sequence[float] = ()) -> Marks:
        stage, witness = self.stage, self._witness
        said = [(each, at) for each, at in zip(history.rulings, announced_at, strict=True) if isinstance(each, Ruling)]
        marks = mark(Trial(stage.truth.rulings, witness.exposures(), witness.frames_of_matches(), stage.has_rows, said))
        bumps = int(stage.lens.bumped_at < stage.t)
        marks.counts.update(frames=self._frames, frames_dropped=stage.lens.frames_dropped, bumps=bumps)
        return marks

    def verdict(self, history: History) -> tuple[bool, str]:
        result, winner = history.judge.result, self.stage.winner
        truth = f"On the simulated table, {winner or 'nobody'} is out of cards."
        right = (result and result.player) == winner
        return right, truth if right else f"{truth} The referee did not name that winner."


class TenCards(PileWorld):
    """Two rows and two centre piles, as the set-up asks for. Nobody plays."""

    def _staged(self, deal: Deal) -> PileStage:
        stage = PileStage(deal.seed, self.start.rules, deal.conditions)
        for side in stage.sides.values():
            for heap in (side.pile, *side.row):
                stage.put(heap, [side.hand.cards.pop().card])
        return stage
