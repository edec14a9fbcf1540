"""What the segmenter says of each cell of a shrunken frame."""

from enum import IntEnum

STRIDE = 4
CARD_PX = 26
"""Frames are shrunk until a card is about this long. The segmenter knows cards from 18 to 38 px."""


class Channel(IntEnum):
    """The first five are the shares of the cell that each thing covers."""

    TABLE = 0
    FOREARM = 1
    HAND = 2
    FACE = 3
    BACK = 4
    HELD = 5  # That the card here is in a hand.
    ARM_X = 6  # The way to the shoulder, of an arm or of the arm that holds this card.
    ARM_Y = 7
    CENTRE = 8  # That this is the middle of a card which no other covers much. The rest describe that card.
    TO_X = 9  # In cells, to its exact middle.
    TO_Y = 10
    COS_2 = 11  # Of twice the angle of its long side.
    SIN_2 = 12
    LOG_LENGTH = 13  # Against `CARD_PX`.
    LOG_WIDTH = 14


SURFACES = Channel.HELD
