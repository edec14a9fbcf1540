"""Speed behind the interface that every game has."""

from referee.phrases import phrase
from referee.speed.moves import Start
from referee.stress.game import PileGame

SPEED = PileGame(
    phrase("Speed"), Start, "start, flip, play, take_back, pick_up, question, answer or a correction such as fix"
)
