"""Boards that are dealt at random, and bid and played as beginners might."""

from collections import Counter
from random import Random

from cardref.sim.bridge.plot import Plot
from referee.bridge.auction import Auction
from referee.bridge.calls import Bid, Word
from referee.bridge.hands import CARDS_EACH, OPENING_GUIDE, RANKS_ASCENDING, Hands, high_card_points
from referee.bridge.play import TRICKS, Play
from referee.bridge.seats import Seat, dealer_of
from referee.cards import DECK, Card

_Dealt = dict[Seat, frozenset[Card]]
_REVOKES, _LEADS_OUT_OF_TURN, _CLAIMS = 0.35, 0.35, 0.35  # Of the boards.
_A_FIT = 8


def dealt(board: int, rng: Random) -> Plot:
    while True:
        pack = rng.sample(DECK, len(DECK))
        hands = {seat: frozenset(pack[n * CARDS_EACH : (n + 1) * CARDS_EACH]) for n, seat in enumerate(Seat)}
        auction = _bid(dealer_of(board), hands)
        if auction.contract and auction.declarer:
            break
    play = Play(auction.contract, auction.declarer, Hands())
    withdrawn = _play_out(play, hands, rng)
    tricks = [{seat: card for seat, card in trick.cards.items() if card} for trick in play.tricks]
    played = rng.randint(6, 11) if rng.random() < _CLAIMS else TRICKS
    agreed = play.tricks_won(auction.declarer.side)
    return Plot(board, hands, auction.calls, auction.declarer, tricks[:played], agreed, withdrawn)


def _bid(dealer: Seat, hands: _Dealt) -> Auction:
    """The first with the points opens their longest suit, and their partner names the contract."""
    auction, opener = Auction(dealer), None
    while not auction.over:
        player, bid = auction.turn, None
        if not opener and high_card_points(hands[player]) >= OPENING_GUIDE:
            opener, bid = player, Bid(1, _longest(hands[player])[0])
        elif opener and player is opener.clockwise(2):
            both = hands[opener] | hands[player]
            (suit, length), points = _longest(both), high_card_points(both)
            strain = suit if length >= _A_FIT and (suit in "HS" or points < 25) else "NT"
            bid = Bid(6 if points >= 32 else 2 if points < 25 else 3 if strain == "NT" else 4, strain)
        auction.call(player, bid if bid and not auction.objections(player, bid) else Word.PASS)
    return auction


def _longest(cards: frozenset[Card]) -> tuple[str, int]:
    return Counter(card.suit for card in sorted(cards)).most_common(1)[0]


def _play_out(play: Play, hands: _Dealt, rng: Random) -> dict[int, tuple[Seat, Card]]:
    revoke_in, out_of_turn_in = (rng.randint(2, 6) * (rng.random() < each) for each in (_REVOKES, _LEADS_OUT_OF_TURN))
    withdrawn = {}
    while not play.over:
        trick = play.trick
        player = trick.turn or play.declarer
        if trick.number == out_of_turn_in and not trick.cards:
            wrong = player.clockwise(rng.randint(1, 3))
            if rng.random() < 0.5:
                player = wrong
            else:
                withdrawn[trick.number] = wrong, rng.choice(sorted(hands[wrong] - set(play.gone)))
        held = sorted(hands[player] - set(play.gone), key=lambda card: (RANKS_ASCENDING.index(card.rank), card))
        following = [card for card in held if trick.lead and card.suit == trick.lead.suit]
        if following and trick.number == revoke_in and player is not play.declarer.clockwise(2):
            following, revoke_in = [card for card in held if card not in following], 0
        choices = following or [card for card in held if trick.cards and card.suit == trick.trumps] or held
        play.play(player, rng.choice([choices[0], choices[-1]] if trick.cards else choices))
    return withdrawn
