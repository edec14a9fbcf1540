"""How players and their seats are spoken of, in phrases that the dashboard can translate."""

from referee.phrases import phrase

_SEATS = {"north": phrase("North"), "south": phrase("South")}
_UNNAMED = {"north": phrase("north"), "south": phrase("south")}


def called(player: str) -> str:
    """A player who gave no name goes by their seat's, which is a word to translate. No other name is."""
    return _UNNAMED.get(player, player)


def seat_name(seat: str) -> str:
    return _SEATS.get(seat, seat.capitalize())


def possessive(name: str) -> str:
    # Swedish adds nothing to a name that ends in a hiss: Åsas, but Lars.
    if name.lower().endswith(("s", "x", "z")):
        return phrase("%(name_in_s)s's", name_in_s=name)
    return phrase("%(name)s's", name=called(name))
