"""Random whole games, in which the players move real piles of cards by the rules."""

from referee.cards import DECK
from referee.tecken.game import Tecken
from referee.tecken.moves import Guess, Lap, Show, Slap, Start, Take
from referee.transcript import format_line, judge_transcript
from tests.referee.dice import rolled

OTHER = {"red": "blue", "blue": "red"}
SETS = {"red": ["QC", "QD", "QH", "QS"], "blue": ["KC", "KD", "KH", "KS"]}


class Game:
    def __init__(self, rng):
        self.rng = rng
        self.start = Start(joker=self.rng.choice(["JK", "TH"]), watched=False)
        cards = [card for card in self.rng.sample(DECK, 52) if card.rank not in "JQKA" and card != self.start.joker]
        self.piles = {"left": cards[:18], "right": cards[18:]}
        self.t, self.moves, self.totals = 0, [], {"red": 0, "blue": 0}
        while cards := self.piles["left"] + self.piles["right"]:
            if not all(self.piles.values()):
                half = (len(cards) + 1) // 2
                self.piles = {"left": cards[:half], "right": cards[half:]}
            self.rng.choice([self.guess, *[self.round] * 5])()

    def do(self, kind, **fields):
        self.t += 5
        self.moves.append(kind(t=self.t, **fields))

    def take(self, team, *piles):
        for card in [self.piles[pile].pop() for pile in piles if self.piles[pile]]:
            if self.rng.random() < 0.1:
                self.do(Take, team=team, card=None)
            self.do(Take, team=team, card=card)
            self.totals[team] += int(card.rank.replace("T", "10"))

    def guess(self):
        team, right = self.rng.choice(list(OTHER)), self.rng.random() < 0.5
        self.do(Guess, team=team, right=right)
        self.take(team if right else OTHER[team], *self.piles)

    def round(self):
        rng = self.rng
        if rng.random() < 0.2:
            self.do(Slap, team="red", pile="left")
        self.do(Lap)
        buttons = rng.sample([(team, pile) for team in OTHER for pile in self.piles], rng.randint(1, 4))
        slaps = [(rng.choice([0, 1, 2, 3, 400, 1500, 2500]) * bool(at), *button) for at, button in enumerate(buttons)]
        self.moves += [Slap(t=self.t + 1 + ms / 1000, team=team, pile=pile) for ms, team, pile in slaps]
        holders = rng.sample(list(OTHER), rng.choice([0, 1, 1, 1, 2]))
        for team in OTHER:
            self.do(Show, team=team, cards=SETS[team] if team in holders else [])

        def quickest(piles):
            times = [(ms, team) for ms, team, pile in slaps if pile in piles and ms <= 2000]
            return {team for ms, team in times if ms - min(times)[0] <= 2}

        if not holders:
            if len(first := quickest(self.piles)) == 1:
                self.take(OTHER[first.pop()], *self.piles)
            return
        for piles in [["left"], ["right"]] if all(self.piles.values()) else [list(self.piles)]:
            first = quickest(piles)
            if len(takers := first if len(first) < 2 else set(holders)) == 1:
                self.take(takers.pop(), *piles)


def payments(rulings):
    return [(ruling.t, ruling.reason, ruling.pile, ruling.takes) for ruling in rulings if ruling.takes]


@rolled(60)
def test_every_game_ends_on_the_right_score_with_every_card_counted(rng):
    game = Game(rng)
    *before, last = Tecken(game.start).judge(game.moves)
    winner = None if game.totals["red"] == game.totals["blue"] else max(game.totals, key=game.totals.get)
    assert (last.ruling, last.player, last.totals) == ("win" if winner else "draw", winner, game.totals)
    assert sum(last.totals.values()) == (216 if game.start.joker == "JK" else 206)
    assert not any(ruling.ruling in ("win", "draw") for ruling in before)


@rolled(20)
def test_neither_team_nor_the_order_of_the_lines_is_favoured(rng):
    game = Game(rng)
    swapped = game.start.model_copy(update={"teams": ("blue", "red")})
    lines = [format_line(move) for move in [swapped, *game.moves]]
    rng.shuffle(lines)
    assert payments(judge_transcript(lines)) == payments(Tecken(game.start).judge(game.moves))
