"""What the referee says when it does not trust what it sees: live, on a stored game's page, and after an import."""

from collections.abc import Iterable
from math import ceil

from dashboard.live.notice import Notice
from referee.log import Doubt, Doubted, Entered, Entry, Trouble
from referee.phrases import phrase

DOUBTS: dict[Doubted, Notice] = {
    "piles": Notice(
        phrase("The centre piles cannot be found"),
        phrase(
            "Cards are being played, but not where the referee is looking. No foul is called meanwhile. Keep two piles"
            " side by side in the middle of the picture, and take your hands away for a moment."
        ),
        fault=True,
    ),
    "sides": Notice(
        phrase("Who sits where is in doubt"),
        phrase(
            "Arms come from other sides than the referee expects. No foul is called meanwhile. Sit opposite each"
            " other, and if this stays, set the table up again."
        ),
        fault=True,
    ),
    "deck": Notice(
        phrase("This deck cannot be read"),
        phrase(
            "The readings contradict each other, as when one card shows in two places. No foul is called meanwhile."
            " Teach the referee this deck, or play with another."
        ),
        fault=True,
        offers_teaching=True,
    ),
    "mirrored": Notice(
        phrase("The picture is mirrored"),
        phrase(
            "The cards read backwards. No foul is called meanwhile. Turn mirroring off in the camera or in its app."
        ),
        fault=True,
    ),
    "play": Notice(
        phrase("The referee has lost track of the game"),
        phrase(
            "The cards that it sees keep not fitting. No foul is called meanwhile. Show it both piles for a moment,"
            " and check that the right game and house rules are chosen. An unusual deck may need to be taught."
        ),
        fault=True,
        offers_teaching=True,
    ),
    "unread": Notice(
        phrase("Several cards were not read"),
        phrase(
            "No foul is called until you have said which they were. Lay each card in its own place, clear of the"
            " others. An unusual deck may need to be taught."
        ),
        fault=True,
        offers_teaching=True,
    ),
}

# Each has a title, and what to do now that the game is over.
_AFTERWARDS: dict[Trouble, tuple[str, str]] = {
    "piles": (
        phrase("The centre piles could not be found"),
        phrase("Plays may be missing. Next time, keep both piles side by side and in full view from above."),
    ),
    "sides": (
        phrase("Who sat where was in doubt"),
        phrase("Check who played each card. Next time, sit at two opposite sides of the picture."),
    ),
    "deck": (
        phrase("This deck could not be read"),
        phrase("Check which cards were played. Teach the deck before the next game or import."),
    ),
    "mirrored": (
        phrase("The picture was mirrored"),
        phrase("Turn mirroring off in the camera, or flip the film back and import it again."),
    ),
}


def doubts_in(log: Iterable[Entry]) -> list[Notice]:
    """A notice for each kind of doubt in a game's log, with when it first came and how long it held in all."""
    watched = [entry for entry in log if not isinstance(entry, Entered)]
    doubts = [entry for entry in watched if isinstance(entry, Doubt)]
    ends = [*(doubt.t for doubt in doubts[1:]), max((entry.t for entry in watched), default=0)]
    spans: dict[Trouble, list[tuple[float, float]]] = {}
    for doubt, until in zip(doubts, ends, strict=False):
        if doubt.about:
            spans.setdefault(doubt.about, []).append((doubt.t, until))
    return [_afterwards(about, held) for about, held in spans.items()]


def _afterwards(about: Trouble, spans: list[tuple[float, float]]) -> Notice:
    title, advice = _AFTERWARDS[about]
    minutes, seconds = divmod(int(spans[0][0]), 60)
    text = phrase(
        "No foul was called for %(seconds)d s in all, first at %(time)s. %(advice)s",
        seconds=max(ceil(sum(until - since for since, until in spans)), 1),
        time=f"{minutes}:{seconds:02}",
        advice=advice,
    )
    return Notice(title, text, fault=True, offers_teaching=about == "deck")
