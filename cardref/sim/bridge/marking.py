"""The referee's rulings on a simulated board, against what happened."""

from collections import Counter
from collections.abc import Iterable

from referee.bridge.irregularities import Kind
from referee.bridge.judge import Judge
from referee.bridge.moves import PlayCard, ReadCard
from referee.bridge.rulings import Ruling
from referee.zoned.history import History


def marked(truth: History[Judge], history: History[Judge]) -> tuple[Counter[str], list[str]]:
    """A board is right with every trick's winner, the score and every irregularity right, and no other called."""
    real, followed = truth.judge.board, history.judge.board
    tricks, seen = (board.play.tricks if board.play else [] for board in (real, followed))
    by_camera = {move.card for move in history.moves if isinstance(move, PlayCard | ReadCard) and move.seen is not None}
    given = {(trick.number, player): card for trick in seen for player, card in trick.cards.items()}
    plays = [(trick.number, player, card) for trick in tricks for player, card in trick.cards.items()]
    unread = [
        f"trick {number}: {player.label}'s {card} was "
        + ("not read" if given.get((number, player)) in (card, None) else f"taken for {given[number, player]}")
        for number, player, card in plays
        if given.get((number, player)) != card or card not in by_camera
    ]
    fouls, called = _fouls(truth.judge.rulings), _fouls(history.judge.rulings)
    missed = [f"not called: {text}" for foul, text in fouls.items() if foul not in called]
    false = [f"wrongly called: {text}" for foul, text in called.items() if foul not in fouls]
    wrong = missed + false
    if followed.outcome != real.outcome or [each.winner for each in seen] != [each.winner for each in tricks]:
        results = [judge.result.text if judge.result else "no result" for judge in (truth.judge, history.judge)]
        wrong.append("the tricks or the score are wrong: {}, and the referee has: {}".format(*results))
    counts = Counter(games_right=int(not wrong), plays=len(plays), plays_right=len(plays) - len(unread))
    counts.update(fouls=len(fouls), false_fouls=len(false), missed_fouls=len(missed))
    offences = _fouls(each for each in truth.judge.rulings if each.reason is Kind.PLAY_OUT_OF_TURN)
    counts.update(offences=len(offences), offences_called=len(offences.keys() & called.keys()))
    return counts, unread + wrong


def _fouls(rulings: Iterable[Ruling]) -> dict[object, str]:
    return {(each.reason, each.player, each.trick): each.text for each in rulings if each.tone == "foul"}
