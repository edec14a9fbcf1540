"""Random games, played with real lists of cards by players who break every rule now and then."""

from dataclasses import replace

from referee.cards import DECK
from referee.piles.history import judged
from referee.piles.judge import Judge
from referee.piles.moves import Flip, Play, Slap
from referee.piles.rules import Rules
from referee.stress.game import Start
from tests.referee.dice import rolled

PLAYERS = ("north", "south")
OTHER = {"north": "south", "south": "north", None: None}


class Game:
    def __init__(self, rng):
        self.rng = rng
        rules = Rules(
            ace=rng.choice(["both", "low", "high"]),
            tie_ms=rng.choice([0, 2, 50]),
            false_slap=rng.choice(["take_piles", "warn"]),
            covered_match=rng.choice(["ends", "stands"]),
            illegal_play=rng.choice(["flag", "flag", "take_piles"]),
        )
        deck = rng.sample(DECK, 52)
        self.held, self.piles = {"north": deck[:26], "south": deck[26:]}, {"north": [], "south": []}
        self.start, self.moves, self.t = Start(rules=rules), [], 1.0
        self.judge = Judge(self.start)
        self.flip()
        for _ in range(45):
            if self.judge.winner:
                break
            self.turn()

    def do(self, move):
        self.moves.append(move)
        self.judge.take(move)

    def wait(self, *choices):
        self.t = round(self.t + self.rng.choice(choices), 4)

    def turn(self):
        rng, ranks = self.rng, {pile[-1].rank for pile in self.piles.values()}
        self.wait(0.05, 0.25, 0.6, 1.2)
        if rng.random() < (0.6 if len(ranks) == 1 else 0.02):
            first = rng.choice(PLAYERS)
            self.do(Slap(t=self.t, player=first))
            self.wait(0, 0.001, 0.002, 0.03, 0.4)
            if rng.random() < 0.8:
                self.do(Slap(t=self.t, player=OTHER[first]))
            self.wait(1.1)
            self.judge.advance(self.t)
        else:
            self.play(rng.choices(PLAYERS, (4, 1) if self.start.rules.tie_ms else (1, 4))[0], rng.choice(PLAYERS))
        if self.judge.takers and rng.random() < 0.8 and not self.judge.winner:
            for pile, taker in self.judge.takers.items():
                self.held[taker] += self.piles[pile]
                self.piles[pile] = []
            self.flip()

    def flip(self):
        self.wait(2)
        for pile in PLAYERS:
            giver = None if len(self.held[pile]) > 2 else OTHER[pile]
            self.piles[pile].append(self.held[giver or pile].pop())
            self.do(Flip(t=self.t, pile=pile, card=self.piles[pile][-1], giver=giver))

    def play(self, player, pile):
        held, top = self.held[player], self.piles[pile][-1]
        fitting = [card for card in held if self.start.rules.fits(card.rank, top.rank)]
        if not held or (not fitting and self.rng.random() < 0.7):
            return
        rank = self.rng.choice(fitting if fitting and self.rng.random() < 0.95 else held).rank
        cards = [card for card in held if card.rank == rank][: self.rng.randint(1, 4)]
        self.do(Play(t=self.t, player=player, pile=pile, cards=cards))
        ruling = next(ruling for ruling in reversed(self.judge.rulings) if ruling.cards)
        if ruling.reason not in ("beaten_to_the_pile", "wrong_last_card"):
            self.held[player] = [card for card in held if card not in cards]
            self.piles[pile] += cards


def swapped(move):
    return move.model_copy(
        update={key: OTHER[getattr(move, key)] for key in ("player", "pile", "giver") if hasattr(move, key)}
    )


def mirrored(ruling):
    picks_up = {OTHER[player]: count for player, count in ruling.picks_up.items()}
    return replace(ruling, player=OTHER[ruling.player], pile=OTHER[ruling.pile], picks_up=picks_up)


def test_the_52_cards_are_conserved_through_every_kind_of_ruling():
    kinds = set()

    @rolled(120)
    def play(rng):
        game = Game(rng)
        table = game.judge.table
        assert sum(table.cards_left.values()) + sum(map(len, table.piles.values())) == 52
        assert table.cards_left == {player: len(cards) for player, cards in game.held.items()}
        assert {name: [laid.card for laid in pile] for name, pile in table.piles.items()} == game.piles
        assert game.judge.winner is None or not game.held[game.judge.winner]
        kinds.update(ruling.ruling for ruling in game.judge.rulings)

    play()
    assert kinds == {"legal", "illegal", "sent_back", "stress", "dead_heat", "false_slap", "noted", "win"}


@rolled(60)
def test_swapping_the_players_mirrors_the_rulings(rng):
    game = Game(rng)
    assert judged(game.start, map(swapped, game.moves)).rulings == list(map(mirrored, game.judge.rulings))


@rolled(60)
def test_the_order_in_which_moves_arrive_changes_nothing(rng):
    game = Game(rng)
    assert judged(game.start, rng.sample(game.moves, len(game.moves))).rulings == game.judge.rulings
