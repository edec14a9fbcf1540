"""The slaps of a filmed game, from a CSV as people save it: a player, and seconds from the video's start."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from io import StringIO

from cardref.storage.text_files import InputError
from referee.log import SEATS, Seat
from referee.phrases import phrase

MAX_BYTES, MAX_SLAPS = 1_000_000, 1000

_TIME = re.compile(
    r"(?:(?:(\d{1,2}):(?=[0-5]?\d:))?(\d{1,3}):(?=[0-5]\d(?!\d)))?"
    r"((?:\d{0,9}[.,])?\d{1,20}(?:e[+-]\d\d)?) ?(?:s|secs?|seconds|sek|sekunder)?"
)
_TIME_HEADING = re.compile(r"(?<![^\W_])(t|s|time|timestamp|secs?|seconds?|tid|tidpunkt|sek|sekund(?:er)?)(?![^\W_])")
_PLAYER_HEADING = re.compile(r"player|name|who|seat|side|spelare|namn|vem|sida")
_OTHER_UNIT = re.compile(
    r"(?:(?:time|tid)\W*_?)?(?:in? )?(ms|milliseconds|millisekunder|frames?|bildrut(?:a|or)|min|minute[sr])\W*"
)

_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Slap:
    """`place` is its file and line, for a message."""

    t: float
    seat: Seat
    place: str


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def _seconds(time: str) -> float:
    hours, minutes, seconds = (float(part.replace(",", ".") or 0) for part in _TIME.findall(time)[0])
    return round(3600 * hours + 60 * minutes + seconds, 6)


def read_slaps(text: str, name: str, players: tuple[str, str]) -> list[Slap]:
    """In order of time. A player's own name comes before `north` and `south`."""
    seats = dict(zip(map(_plain, (*SEATS, *players)), SEATS * 2, strict=True))

    def fit(rows: list[_Row]) -> tuple[int, int]:
        whole = sum(any(cell in seats for cell in cells) and any(map(_TIME.fullmatch, cells)) for _, cells in rows)
        return whole, sum(len(cells) > 1 for _, cells in rows)

    # The comma comes last, since where another fits as well the commas are decimal ones.
    rows = max((_rows(text, name, delimiter) for delimiter in "\t;,"), key=fit)
    heading, rows = _below_the_heading(rows, name, seats)
    if len(rows) > MAX_SLAPS:
        raise InputError(
            phrase(
                "%(name)s: line %(line)s: too many slaps; the limit is %(limit)s",
                name=name,
                line=rows[MAX_SLAPS][0],
                limit=MAX_SLAPS,
            )
        )
    found = [
        (line, *_slap(cells, heading, seats, phrase("%(name)s: line %(line)s", name=name, line=line)))
        for line, cells in rows
    ]
    if any("." in time for _, _, time in found):
        for line, _, time in found:
            if re.fullmatch(r"[1-9],\d{3}", time):
                raise InputError(
                    phrase(
                        "%(name)s: line %(line)s: is the comma in %(time)r a decimal one? Others have a point",
                        name=name,
                        line=line,
                        time=time,
                    )
                )
    places = {
        (_seconds(time), seat): phrase("%(name)s: line %(line)s", name=name, line=line) for line, seat, time in found
    }
    return [Slap(t, seat, place) for (t, seat), place in sorted(places.items())]


def _rows(text: str, name: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_plain(cell) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(
            phrase("%(name)s: line %(line)s: not CSV: %(error)s", name=name, line=reader.line_num, error=error)
        ) from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _below_the_heading(rows: list[_Row], name: str, seats: dict[str, Seat]) -> tuple[list[str], list[_Row]]:
    """Titles and remarks are left out, but never a row that could be a mistyped slap."""
    heading: list[str] = []
    body: list[_Row] = []
    slapped = False
    for line, cells in rows:
        timed, named = any(map(_TIME.fullmatch, cells)), sum(cell in seats for cell in cells)
        if cells == heading or (cells[0].startswith(("#", "//")) and not named and not _is_heading(cells)):
            continue
        slapped |= timed and named > 0
        if slapped or timed or named == 1:
            body.append((line, cells))
        elif _is_heading(cells):
            heading, body = cells, []
            if not _timing(heading):
                unit = next(filter(None, map(_OTHER_UNIT.fullmatch, heading)))[1]
                raise InputError(
                    phrase(
                        "%(name)s: line %(line)s: the times are in %(unit)s; give them in seconds",
                        name=name,
                        line=line,
                        unit=unit,
                    )
                )
    if rows and not (body or heading):
        raise InputError(
            phrase(
                "%(name)s: line %(line)s: no slap here or below; a row has a player and seconds: north,12.5",
                name=name,
                line=rows[0][0],
            )
        )
    return heading, body


def _is_heading(cells: list[str]) -> bool:
    names_the_time = any(_TIME_HEADING.search(cell) or _OTHER_UNIT.fullmatch(cell) for cell in cells)
    return names_the_time and sum(map(bool, cells)) > 1


def _timing(heading: list[str]) -> list[int]:
    return [n for n, cell in enumerate(heading) if _TIME_HEADING.search(cell) and not _OTHER_UNIT.fullmatch(cell)]


def _slap(cells: list[str], heading: list[str], seats: dict[str, Seat], place: str) -> tuple[Seat, str]:
    """The seat, and the time as it was typed."""
    players = [n for n, cell in enumerate(cells) if cell in seats]
    times = [n for n, cell in enumerate(cells) if _TIME.fullmatch(cell)]
    # A number with no heading over it is likely the second half of a time with a decimal comma.
    if heading and not any(n >= len(heading) or (n and not heading[n]) for n in times):
        players = _headed(heading, _PLAYER_HEADING, players) or players
        times = [n for n in times if n in _timing(heading)]
    pairs = [(seats[cells[player]], cells[time]) for player in players for time in times if player != time]
    if len(pairs) == 1:
        return pairs[0]
    row = repr(" | ".join(filter(None, cells))[:60])
    if not players:
        known = ", ".join(seats)
        raise InputError(
            phrase(
                "%(place)s: %(row)s names no player of this game (%(known)s); give the players' names with the video",
                place=place,
                row=row,
                known=known,
            )
        )
    if not pairs:
        raise InputError(
            phrase(
                "%(place)s: %(row)s has no time; give seconds from the video's start, as 62.5 or 1:02.5",
                place=place,
                row=row,
            )
        )
    if len(times) > 1:
        raise InputError(
            phrase(
                "%(place)s: %(row)s has several numbers; head one column 'seconds', and write 12.5 for 12,5",
                place=place,
                row=row,
            )
        )
    raise InputError(
        phrase("%(place)s: %(row)s names more than one player; give each slap a row of its own", place=place, row=row)
    )


def _headed(heading: list[str], pattern: re.Pattern[str], columns: list[int]) -> list[int]:
    return [n for n in columns if n < len(heading) and pattern.search(heading[n])]
