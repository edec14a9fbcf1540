"""What a ruling rests on, from a game's log and moves. It explains the judge's word and never replaces it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile
from math import inf

from referee.cards import Card
from referee.log import SEATS, Entry, Press, Sighting
from referee.moves import Move
from referee.piles.judge import Judge
from referee.piles.moves import Flip, PickUp, Play, Slap, Start, earliest, taken_at
from referee.piles.rules import RACE_S
from referee.piles.tops import Finding
from referee.precision import finest_ms

_CLEARLY_READ = 0.8
_ROUNDING_S = 1e-4


@dataclass(frozen=True)
class Landing:
    """A card came on top of a pile between `after` and `t`.

    `move` laid it, which was earlier if a take-back has uncovered it. `read` is what the camera made of the pile then.
    """

    card: Card | None
    after: float
    t: float
    move: Flip | Play | None
    read: Sighting | None

    @property
    def clearly_read(self) -> bool:
        return self.read is not None and self.read.confidence >= _CLEARLY_READ


@dataclass(frozen=True)
class CardEvidence:
    """`before` is None for an empty pile, or one that is not known."""

    move: Flip | Play
    before: Landing | None
    landing: Landing


@dataclass(frozen=True)
class Slapper:
    """Times in ms are from the race's first press. `press` is None for a slap that was marked in review."""

    player: str
    t: float
    ms: float
    press: Press | None
    void: bool
    edges_ms: tuple[tuple[float, bool], ...]
    reaction_ms: float | None
    give_or_take_ms: float | None


@dataclass(frozen=True)
class PhotoFinish:
    """`tops` are by pile. If they matched, `match` is when the later of them landed, and `cover` what ended it."""

    t: float
    slappers: tuple[Slapper, ...]
    tops: dict[str, Landing]
    match: tuple[float, float] | None
    cover: Landing | None
    tie_ms: float
    decided: bool  # By the players, whatever the slaps say.

    def ms(self, t: float) -> float:
        return _ms(t - self.t)

    @property
    def margin_ms(self) -> float | None:
        return round(self.slappers[1].ms - self.slappers[0].ms, 3) if len(self.slappers) > 1 else None

    @property
    def exact(self) -> bool:
        return all(slapper.press and slapper.press.exact for slapper in self.slappers)

    @property
    def resolution_ms(self) -> float:
        return finest_ms(*(slapper.press.precision for slapper in self.slappers if slapper.press))

    @property
    def several_clocks(self) -> bool:
        presses = (slapper.press for slapper in self.slappers if slapper.press)
        return len({press.precision.clock if press.precision else "" for press in presses}) > 1

    @property
    def doubtful(self) -> bool:
        return any(slapper.press and slapper.press.doubtful for slapper in self.slappers)


def card_evidence(start: Start, log: Sequence[Entry], moves: Sequence[Move], laid: Flip | Play) -> CardEvidence:
    """For a play or a flip, which need not be among the moves: a correction may have dropped it."""
    piles = _Piles(start, log)
    for move in takewhile(lambda move: taken_at(move) < laid.t, moves):
        piles.take(move)
    lying = piles.landings[laid.pile] if laid.pile else []
    return CardEvidence(laid, lying[-1] if lying else None, piles.landing_of(laid))


def photo_finish(start: Start, log: Sequence[Entry], moves: Sequence[Move], since: float) -> PhotoFinish:
    """For the race that began at `since` or within a second of it. A film's may have no slaps at all."""
    players = dict[str, str](zip(SEATS, start.players, strict=True))
    presses = {(entry.t, players[entry.button]): entry for entry in log if isinstance(entry, Press)}
    judged = [move for move in moves if isinstance(move, Slap)]
    slaps = {(slap.t, slap.player) for slap in judged if not slap.decided}
    t = min((at for at, _ in (*presses, *slaps) if _in_the_race(at, since)), default=since)
    racing = [(at, player) for at, player in (*presses, *slaps) if _in_the_race(at, t)]
    # A player's first slap that counts, or failing that their first.
    firsts = {player: at for at, player in sorted(racing, key=lambda slap: (slap in slaps, -slap[0]))}
    piles = _Piles(start, log)
    for move in _up_to_the_slap(moves, t):
        piles.take(move)
    tops, match, cover = piles.at(t)
    decided, slappers = any(slap.decided and _in_the_race(slap.t, since) for slap in judged), []
    for player, at in sorted(firsts.items(), key=lambda first: first[1]):
        press, void = presses.get((at, player)), not decided and (at, player) not in slaps
        edges = tuple((_ms(edge - t), down) for edge, down in press.edges) if press else ()
        slappers.append(Slapper(player, at, _ms(at - t), press, void, edges, *_reaction_ms(match, at)))
    race = PhotoFinish(t, tuple(slappers), tops, match, cover, start.rules.tie_ms, decided)
    return replace(race, tie_ms=max(race.tie_ms, race.resolution_ms))


def _in_the_race(t: float, began: float) -> bool:
    return 0 <= round(t - began, 6) <= RACE_S


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 3)


def _reaction_ms(match: tuple[float, float] | None, slapped: float) -> tuple[float, float] | tuple[None, None]:
    """The middle of what is possible, and how far either end lies from it. Nobody reacts before the card is down."""
    if match is None:
        return None, None
    longest, shortest = (max(slapped - landed, 0) for landed in match)
    return _ms((longest + shortest) / 2), _ms((longest - shortest) / 2)


def _up_to_the_slap(moves: Sequence[Move], t: float) -> Sequence[Move]:
    """With any card that may have been down by then, though it was seen later."""
    on_these_piles = list(takewhile(lambda move: not (isinstance(move, PickUp) and move.t > t), moves))
    return moves[: max((n + 1 for n, move in enumerate(on_these_piles) if earliest(move) <= t), default=0)]


class _Piles:
    """Follows the judge through a game, noting each card that has been on top since its pile was last picked up."""

    def __init__(self, start: Start, log: Sequence[Entry]) -> None:
        self.judge = Judge(start)
        self.landings: dict[str, list[Landing]] = {pile: [] for pile in start.players}
        self._reads = {pile: _new_cards(log, seat) for seat, pile in zip(SEATS, start.players, strict=True)}

    def take(self, move: Move) -> None:
        table = self.judge.table
        before = {pile: cards[-1:] for pile, cards in table.piles.items()}
        self.judge.take(move)
        for pile, cards in table.piles.items():
            if not cards:
                self.landings[pile] = []
            elif cards[-1:] == before[pile]:
                continue
            elif isinstance(move, Flip | Play) and move.pile == pile:
                self.landings[pile].append(self.landing_of(move))
            else:
                top = cards[-1]
                laid = next((each for each in self.landings[pile] if each.t == top.t), None)
                by, read = (laid.move, laid.read) if laid else (None, None)
                self.landings[pile].append(Landing(top.card, move.t - RACE_S, move.t, by, read))

    def landing_of(self, move: Flip | Play) -> Landing:
        card, after = move.card if isinstance(move, Flip) else next(reversed(move.cards), None), earliest(move)
        reads = [read for read in self._reads.get(move.pile or "", ()) if after <= read.t <= move.t + _ROUNDING_S]
        # One read in the very frame that the pile was last seen without this card is of the card before.
        read = min(reads, key=lambda read: (read.card != card, read.t == after), default=None)
        return Landing(card, after, move.t, move, read)

    def at(self, t: float) -> tuple[dict[str, Landing], tuple[float, float] | None, Landing | None]:
        """The top cards that a slap at `t` was judged by, when they made a match, and the card that covered it."""
        if self.judge.tops.at(t) in (Finding.MATCH, Finding.COVERED):
            covered = [zip(each, [*each[1:], None], strict=True) for each in self.landings.values()]
            matches = []
            for (one, on_one), (other, on_other) in product(*covered):
                after = max(one.after, other.after)
                cover = min(filter(None, (on_one, on_other)), key=lambda landing: landing.t, default=None)
                together = after <= t and after < (cover.t if cover else inf)
                if together and one.card and other.card and one.card.rank == other.card.rank:
                    tops = dict(zip(self.landings, (one, other), strict=True))
                    matches.append((tops, (after, max(one.t, other.t)), cover))
            if matches:
                return max(matches, key=lambda match: match[1])
        return {pile: landings[-1] for pile, landings in self.landings.items() if landings}, None, None


def _new_cards(log: Sequence[Entry], seat: str) -> list[Sighting]:
    """A centre pile's sightings of a card other than the one that it showed last."""
    seen = [
        entry
        for entry in log
        if isinstance(entry, Sighting) and (entry.seat, entry.place) == (seat, None) and entry.shows != "hidden"
    ]
    return [
        now for last, now in zip([None, *seen], seen, strict=False) if now.card and now.card != (last and last.card)
    ]
