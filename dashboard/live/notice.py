"""What a page says about the rig, or about a doubt."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    title: str
    text: str
    fault: bool = False
    offers_teaching: bool = False
