"""CSV for spreadsheets, and a game's rulings as such."""

import csv
import io
from collections.abc import Iterable, Sequence

from referee.rulings import Call

_COLUMNS = ("seconds", "ruling", "player", "pile", "cards", "top", "margin_ms", "text", "announced")


def _inert(text: object) -> str:
    """A spreadsheet runs a cell that begins like a formula, and players choose their own names."""
    return f"'{text}" if str(text).startswith(("=", "+", "-", "@")) else str(text or "")


def csv_of(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles Å, and text quoted, for those that split at semicolons."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows((cell if isinstance(cell, float | int) else _inert(cell) for cell in row) for row in rows)
    return sheet.getvalue().encode("utf-8-sig")


def rulings_csv(calls: Iterable[Call]) -> bytes:
    return csv_of(_COLUMNS, map(_cells, calls))


def _cells(call: Call) -> Sequence[object]:
    ruling, details, stands = call.ruling, call.ruling.as_json(), call.standing is not None
    return (
        round(ruling.t, 3),
        ruling.ruling if stands else "withdrawn",
        ruling.player,
        details.get("pile"),
        " ".join(cards) if isinstance(cards := details.get("cards"), list) else details.get("card"),
        details.get("top"),
        details.get("margin_ms"),
        ruling.text if stands else "",
        (call.announced.text if call.announced else "nothing") if call.changed else "",
    )
