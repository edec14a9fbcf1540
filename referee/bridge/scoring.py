"""Duplicate scoring."""

from referee.bridge.calls import Contract
from referee.bridge.seats import Seat, Vulnerability

_TRICK = {"C": 20, "D": 20, "H": 30, "S": 30, "NT": 30}
_FIRST_NO_TRUMP_EXTRA = 10
_GAME_AT = 100
_PART_SCORE = 50
_FOR_EACH_DOUBLE = 50

# Each pair is for a side that is not vulnerable, and for one that is.
_GAME = (300, 500)
_SLAM = {6: (500, 750), 7: (1000, 1500)}
_DOUBLED_OVERTRICK = (100, 200)
_UNDERTRICK = (50, 100)
_DOUBLED_UNDERTRICKS = ((100, 200, 200), (200, 300, 300))
_LATER_DOUBLED_UNDERTRICK = 300


def score_ns(contract: Contract, declarer: Seat, tricks: int, vulnerability: Vulnerability) -> int:
    """North and South's score when declarer takes `tricks`."""
    vulnerable = vulnerability in (declarer.side, "All")
    over = tricks - contract.tricks_needed
    score = _made(contract, over, vulnerable) if over >= 0 else -_penalty(contract, -over, vulnerable)
    return score if declarer.side == "NS" else -score


def _made(contract: Contract, overtricks: int, vulnerable: bool) -> int:
    level, strain, doubles = contract.bid.level, contract.bid.strain, contract.doubles
    for_tricks = (level * _TRICK[strain] + _FIRST_NO_TRUMP_EXTRA * (strain == "NT")) * (1, 2, 4)[doubles]
    bonus = _GAME[vulnerable] if for_tricks >= _GAME_AT else _PART_SCORE
    slam = _SLAM[level][vulnerable] if level in _SLAM else 0
    overtrick = _DOUBLED_OVERTRICK[vulnerable] * doubles if doubles else _TRICK[strain]
    return for_tricks + bonus + slam + _FOR_EACH_DOUBLE * doubles + overtricks * overtrick


def _penalty(contract: Contract, undertricks: int, vulnerable: bool) -> int:
    if not contract.doubles:
        return undertricks * _UNDERTRICK[vulnerable]
    first = _DOUBLED_UNDERTRICKS[vulnerable][:undertricks]
    return (sum(first) + (undertricks - len(first)) * _LATER_DOUBLED_UNDERTRICK) * contract.doubles
