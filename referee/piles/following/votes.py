"""How far the states agree on what a look showed, and so whether it can be ruled on."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from referee.piles.following import odds
from referee.piles.following.looks import Look
from referee.piles.following.state import Act, Verdict
from referee.piles.following.steps import Weighed

Account = tuple[float, list[Act]]


def _has_a_foul(acts: Sequence[Act]) -> bool:
    return any(act.verdict == "wrong" for act in acts)


def _likeliest(accounts: Sequence[Account]) -> Account:
    alike: defaultdict[object, list[Account]] = defaultdict(list)
    for account in accounts:
        alike[tuple(act.gist for act in account[1])].append(account)
    return max(((sum(weight for weight, _ in each), each[0][1]) for each in alike.values()), key=lambda each: each[0])


class Vote:
    """`acts` is the account with the most weight behind it, less whatever in it is only a guess."""

    def __init__(self, look: Look, beam: Sequence[Weighed], waiting: Iterable[Look], plain: Collection[str]) -> None:
        """`plain` has the ranks that have lately been seen on the pile, well read and with no finger on them."""
        self._look, self._plain = look, plain
        self._read = [each.reading.best for each in waiting if each.pile == look.pile and each.reading]
        self._accounts = [(weight, [act for act in state.story if act.look is look]) for weight, state in beam]
        self._share, acts = _likeliest(self._accounts)
        fouls = [account for account in self._accounts if _has_a_foul(account[1])]
        self._foul = sum(weight for weight, _ in fouls)
        if not acts and self._foul > odds.HIDDEN_FOUL:
            _, acts = _likeliest(fouls)  # It will be `unsure`, which is better than saying nothing.
        self._hearsay = [act for act in acts if act.kind == "play" and act.unnoticed and not self._was_read(act)]
        self.acts = [act for act in acts if act not in self._hearsay or self._behind(act, bool) >= odds.HEARSAY]

    def _was_read(self, act: Act) -> bool:
        """On the pile, now or once it was uncovered, or else on its way there."""
        in_flight = [guess.card for guess in act.reach.brought[:1]] if act.reach else []
        return any(card and card.rank == act.rank for card in (*self._read, *in_flight))

    def settled(self, waited_s: float) -> bool:
        undecided = odds.HIDDEN_FOUL < self._foul < odds.FOUL
        if waited_s >= (odds.PATIENCE_WITH_A_FOUL_S if undecided else odds.PATIENCE_S):
            return True
        unnamed = any(act.kind in ("play", "flip") and not act.cards for act in self.acts)
        if self._hearsay or unnamed or self._share < odds.at(odds.AGREED, waited_s):
            return False
        if _has_a_foul(self.acts):
            return all(self.is_foul(act, odds.FOUL_AT_ONCE) for act in self.acts if act.verdict == "wrong")
        return self._foul <= odds.NO_FOUL_AT_ONCE

    @property
    def makes_sense(self) -> bool | None:
        """Whether the new card was plainly laid, by the hand that was seen, and fitted. None if there was none."""
        look = self._look
        if not look.reading or look.earlier:
            return None
        if not self.acts:
            return False if look.reading.confidence >= odds.FOUL else None
        last = self.acts[-1]
        by_another = last.reach.seat != last.seat if last.reach else last.unnoticed and bool(look.reaches)
        return not (last.kind == "play" and (by_another or last.verdict == "wrong" or not self._was_read(last)))

    def _behind(self, act: Act, agrees: Callable[[Act], bool]) -> float:
        """The weight of the accounts in which a card of this rank was laid in such a way."""
        return sum(
            weight
            for weight, acts in self._accounts
            if any(each.kind == act.kind and each.rank == act.rank and agrees(each) for each in acts)
        )

    def is_foul(self, act: Act, certainty: float | None = None) -> bool:
        """However likely, it is none unless the camera has plainly seen the card, and the one that it does not fit."""
        behind = self._behind(act, lambda each: (each.verdict, each.seat, each.on) == ("wrong", act.seat, act.on))
        return behind >= (certainty or odds.FOUL) and act.rank in self._plain and act.on in self._plain

    def is_no_foul(self, act: Act, verdict: Verdict) -> bool:
        foul = self._behind(act, lambda each: each.verdict == "wrong")
        return (
            foul <= odds.HIDDEN_FOUL
            and self._behind(act, lambda each: each.verdict in (verdict, "unknown")) >= odds.NO_FOUL
        )

    def is_plainly_theirs(self, act: Act) -> bool:
        """Whether that player's hand was seen to lay it, as surely as a foul needs."""
        if not (act.reach and act.reach.seat == act.seat and act.rank in self._plain):
            return False
        if any(each.seat != act.seat and each.until > act.reach.since for each in self._look.reaches):
            return False  # The other's hand was there too.
        followed = self._look.followed(act.reach)
        return self._behind(act, lambda each: each.seat == act.seat) >= (odds.FOLLOWED_FOUL if followed else odds.FOUL)

    def knows_the_player(self, act: Act) -> bool:
        return self._behind(act, lambda each: each.seat == act.seat) >= odds.PLAYER_KNOWN * self._behind(act, bool)
