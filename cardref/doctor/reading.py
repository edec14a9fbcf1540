"""Do the models read a card, and fast enough?"""

import timeit
from collections.abc import Iterator
from random import Random
from statistics import median

import cv2

from cardref.doctor.finding import Finding, judged
from hardware.computer import is_a_pi
from referee.cards import Card
from vision.eyes import Eyes
from vision.geometry import turned_rectangle
from vision.recognition.finder import BEST_CARD_PX
from vision.synth.decks import Style, drawn_deck
from vision.synth.paint import lay
from vision.synth.tables import cloth

_CARD, _CARD_PX, _ZONE_PX = Card("7H"), 140, 280
_SLOWEST_MS = 100  # Any slower, and cards played in a run begin to go unseen.


def check_reading(eyes: Eyes) -> Iterator[Finding]:
    deck = drawn_deck(Style())
    corners = turned_rectangle(_ZONE_PX / 2, _ZONE_PX / 2, _CARD_PX / deck.aspect, _CARD_PX, 0.2)
    zone = cv2.cvtColor(cloth(_ZONE_PX, _ZONE_PX, (70, 110, 40), 0.02, Random(0)), cv2.COLOR_BGR2BGRA)
    lay(zone, deck.sprite(_CARD), corners, shadow=0.3)
    zone = cv2.cvtColor(zone, cv2.COLOR_BGRA2BGR)
    read = " ".join(reading.card.label for reading in eyes.read(zone)) or "nothing"
    yield judged("models", read == _CARD.label, f"A drawn {_CARD.label} is read as {read}.", "Install cardref again.")

    def find_and_read() -> None:
        eyes.finder.find(zone, BEST_CARD_PX / _CARD_PX, least_score=0.5)
        eyes.close_in(zone, corners)

    card_ms = median(timeit.repeat(find_and_read, number=1, repeat=15)) * 1000
    remedy = "cool the Pi, or use a Pi 5" if is_a_pi() else "plug in the charger, or use a faster computer"
    yield judged(
        "reading_speed",
        card_ms <= _SLOWEST_MS,
        f"Finding and reading a card takes {card_ms:.0f} ms.",
        f"Play needs {_SLOWEST_MS} ms or less: close other programs, {remedy}.",
        card_ms=round(card_ms, 1),
    )
