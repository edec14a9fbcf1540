"""What a device is called in the list, unless its owner says otherwise."""

import re
from collections.abc import Collection
from itertools import chain, count

from referee.fields import MAX_NAME_LENGTH
from referee.phrases import phrase

# The first that fits counts: a television claims to be Android or Linux too, and an iPhone to be like a Mac.
_BY_USER_AGENT = (
    (r"TV\b|Tizen|Web0S|CrKey|BRAVIA|\bAFT", phrase("Television")),
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Android.*Mobile", phrase("Android phone")),
    ("Android", phrase("Android tablet")),
    ("CrOS", "Chromebook"),
    ("Macintosh", phrase("Mac or iPad")),  # Safari on an iPad calls itself a Mac.
    ("Windows", phrase("Windows computer")),
    ("Linux", phrase("Linux computer")),
)
_LONGEST_USER_AGENT = 400


def suggested(user_agent: str) -> str:
    fitting = (name for sign, name in _BY_USER_AGENT if re.search(sign, user_agent[:_LONGEST_USER_AGENT]))
    return next(fitting, phrase("Device"))


def unlike(taken: Collection[str], name: str) -> str:
    """The second iPhone is "iPhone 2"."""
    numbered = (f"{name[: MAX_NAME_LENGTH - len(f' {n}')]} {n}" for n in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)
