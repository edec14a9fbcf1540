"""PBN's notes, which hold the alerts: `1C =1=` in the auction, and `[Note "1:sixteen or more"]` after it."""

import re

from referee.bridge.pbn.records import Record

BARE_ALERT = "Alert"
REFERENCE = re.compile(r"=0*(\d{1,9})=")
_NOTE = re.compile(r"0*(\d{1,9})\s*:(.*)")
_ESCAPED = re.compile(r'\\([\\"])')


def explanations(record: Record) -> dict[str, str]:
    """By number. The play numbers its notes afresh, so of two with one number the auction's stands."""
    auction = record.tags["Auction"]
    others = (note for tag in record.tags.values() if tag is not auction for note in tag.notes)
    found = filter(None, map(_NOTE.match, (*others, *auction.notes)))
    return {note[1]: _explanation(note[2]) for note in found}


def _explanation(written: str) -> str:
    text = " ".join(_ESCAPED.sub(r"\1", written).split())
    return "" if text.rstrip(".!").capitalize() == BARE_ALERT else text
