"""Who meets whom. In a bracket the final is place 1, and the winners at places 2n and 2n + 1 meet at place n."""

from collections.abc import Iterator, Sequence
from math import ceil

_FEWEST_IN_A_GROUP = 3


def rounds_of(players: Sequence[int]) -> Iterator[list[tuple[int, int]]]:
    """Everyone meets everyone once. With an odd number, each sits one round out."""
    circle: list[int | None] = [*players, *[None] * (len(players) % 2)]
    for _ in circle[1:]:
        facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
        yield [(one, other) for one, other in facing if one is not None and other is not None]
        circle.insert(1, circle.pop())


def groups_for(players: int, size: int) -> list[int]:
    """Each player's group. They are dealt out to and fro, so that the first in the draw are kept apart."""
    groups = max(1, min(ceil(players / size), players // _FEWEST_IN_A_GROUP))
    to_and_fro = [*range(groups), *reversed(range(groups))]
    return [to_and_fro[number % len(to_and_fro)] for number in range(players)]


def starting_places(seeds: int) -> list[int]:
    """By seed. The first seeds get the byes, and meet as late as can be."""
    places = [1]
    for seed in range(1, seeds):
        opponent = 2 ** seed.bit_length() - 1 - seed
        places[opponent] *= 2
        places.append(places[opponent] + 1)
    return places


def qualifying_places(groups: int) -> dict[int, tuple[int, int]]:
    """The group and the position, 0 or 1, that start at each place. Two from one group can meet only in the final."""
    places = starting_places(2 * groups)
    winners, free = places[:groups], places[groups:]
    qualifiers = {place: (group, 0) for group, place in enumerate(winners)}
    for group, winners_place in enumerate(winners):
        place = next(each for each in free if _half(each) != _half(winners_place))
        free.remove(place)
        qualifiers[place] = group, 1
    return qualifiers


def depth(place: int) -> int:
    """How many matches lie beyond this place."""
    return place.bit_length() - 1


def _half(place: int) -> int:
    return place >> (depth(place) - 1)
