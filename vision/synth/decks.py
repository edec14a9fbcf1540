"""Whole decks drawn from a style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from referee.cards import JOKER, RANKS, SUITS, Card
from vision.geometry import Pixels
from vision.recognition.letters import LETTERINGS
from vision.synth import ornaments
from vision.synth.backs import draw_back
from vision.synth.courts import TRADITIONAL, draw_court
from vision.synth.glyphs import STAR, lettering, sized, suit_sign
from vision.synth.paint import Colour, Sprite, any_colour, flat, hsv, rounded_mask, stamp

LENGTH_PX = 256

_CORNERS = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, (-1, -1 / 3), (1, -1 / 3), (-1, 1 / 3), (1, 1 / 3)]
_PIPS: dict[str, Sequence[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class Style:
    """How a deck is printed. Sizes are fractions of the card's length; the defaults are an ordinary poker deck."""

    seed: int = 0
    letters: str = "english"
    odd_indices: tuple[str, ...] = ()  # Ace to king, in place of any country's.
    font: Path | None = None
    pip_font: Path | None = None  # None draws the pips.
    weight: int = 2
    aspect: float = 1.4
    four_indices: bool = False
    index_height: float = 0.115
    index_width: float = 0.072
    index_margin: tuple[float, float] = (0.025, 0.045)
    index_pip: float = 0.07
    plain_one: bool = False
    pip: float = 0.17
    pip_aspect: float = 0.85
    pip_spread: tuple[float, float] = (0.145, 0.3)
    ace_pip: float = 0.28
    boxed: bool = False
    souvenir: bool = False
    four_colours: bool = False
    framed_courts: bool = True
    court_margin: tuple[float, float] = (0.115, 0.09)
    court_pip: float = 0.13
    paper: Colour = (248, 250, 252)
    red: Colour = (40, 30, 205)
    black: Colour = (30, 26, 26)
    back: Colour = (140, 70, 30)

    @classmethod
    def random(cls, rng: Random, fonts: Sequence[Path | None] = (None,)) -> "Style":
        jumbo, aspect = rng.random() < 0.2, rng.uniform(1.36, 1.6)
        height = rng.uniform(0.13, 0.24) if jumbo else rng.uniform(0.055, 0.135)
        width = min(height * rng.uniform(0.45, 1), 0.16)
        margin = rng.uniform(0.012, 0.05), rng.uniform(0.025, 0.065)
        pip = rng.uniform(0.07, 0.13) if jumbo else rng.uniform(0.135, 0.2)
        pip_aspect = rng.uniform(0.66, 1)
        room = 0.5 / aspect - margin[0] - width * rng.uniform(0.6, 1.2) - pip * pip_aspect / 2
        edge_to_edge = not jumbo and rng.random() < 0.35
        beside_index = margin[0] + width + rng.uniform(0, 0.02)
        return cls(
            seed=rng.getrandbits(32),
            letters=rng.choices(list(LETTERINGS), (30, 22, 16, 12, 20))[0],
            font=rng.choice(fonts),
            weight=rng.choice([0, 0, 0, 1, 1, 2]),
            aspect=aspect,
            four_indices=rng.random() < (0.2 if jumbo else 0.45),
            index_height=height,
            index_width=width,
            index_margin=margin,
            index_pip=min(width * rng.uniform(0.8, 1.4), 0.19),
            plain_one=rng.random() < 0.4,
            pip=pip,
            pip_aspect=pip_aspect,
            pip_spread=(max(room, pip * 0.62), rng.uniform(0.12, 0.27) if jumbo else rng.uniform(0.27, 0.35)),
            ace_pip=rng.choice([pip, pip, rng.uniform(0.18, 0.42)]),
            boxed=rng.random() < (0.6 if jumbo else 0.04),
            souvenir=rng.random() < 0.05,
            four_colours=rng.random() < 0.025,
            framed_courts=rng.random() < 0.65,
            court_margin=(
                rng.uniform(0.015, 0.06) if edge_to_edge else beside_index,
                rng.uniform(0.14, 0.3) if jumbo else rng.uniform(0.025, 0.11),
            ),
            court_pip=rng.uniform(0.06, 0.09) if jumbo else rng.uniform(0.11, 0.18),
            paper=hsv(rng.uniform(0.08, 0.17), rng.random() ** 3 * 0.18, rng.uniform(0.93, 1)),
            red=hsv(rng.uniform(-0.05, 0.03), rng.uniform(0.68, 1), rng.uniform(0.58, 1)),
            black=hsv(rng.random(), rng.uniform(0, 0.35), rng.triangular(0.02, 0.35, 0.05)),
            back=any_colour(rng),
        )


class Deck:
    """Sprites of cards, made from their pictures when first asked for. `None` is the back."""

    def __init__(self, picture: Callable[[Card | None], Pixels], aspect: float, letters: str) -> None:
        self.picture, self.aspect, self.letters = picture, aspect, letters
        self._sprites: dict[Card | None, Sprite] = {}

    def sprite(self, card: Card | None) -> Sprite:
        if card not in self._sprites:
            picture = self.picture(card)
            height, width = picture.shape[:2]
            self._sprites[card] = Sprite(picture, rounded_mask(width, height, height // (18 + width % 12)))
        return self._sprites[card]


CourtArt = Callable[[Card, Random], Pixels]
"""Gives the figure for a court or a joker, on white."""


def drawn_deck(style: Style, art: CourtArt | None = None) -> Deck:
    return Deck(_Press(style, art).print, style.aspect, style.letters)


class _Press:
    def __init__(self, style: Style, art: CourtArt | None) -> None:
        self.style, self.art = style, art
        self.width = round(LENGTH_PX / style.aspect / 2) * 2
        rng = Random(style.seed)
        self.signs = {suit: suit_sign(suit, rng) for suit in SUITS}
        if style.pip_font:
            self.signs = {suit: lettering(Card(f"A{suit}").label[1], style.pip_font) for suit in SUITS}
        self.upright_pips = bool(style.seed) and rng.random() < 0.08
        self.line = (
            rng.choice([style.black, (150, 80, 40), style.black, any_colour(rng)]) if style.seed else style.black
        )

    def print(self, card: Card | None) -> Pixels:
        style = self.style
        rng = Random(f"{style.seed}{card}")
        if card is None:
            return draw_back(self.width, LENGTH_PX, style.back, Random(style.seed + 3))
        picture = flat(self.width, LENGTH_PX, (255, 255, 255))
        ink = style.red if card.suit in ("D", "H") or (card == JOKER and rng.random() < 0.5) else style.black
        if style.four_colours:
            ink = {"C": (50.0, 130.0, 20.0), "D": (190.0, 90.0, 20.0)}.get(card.suit, ink)
        if card == JOKER:
            self._joker(picture, ink, rng)
        elif style.souvenir:
            figure = self._figure(JOKER, rng) if style.seed % 3 == 0 else ornaments.view(140, 220, rng)
            self._frame(picture, figure, framed=style.framed_courts)
        elif card.rank in "JQK":
            self._court(picture, card, ink, rng)
        else:
            self._pips(picture, card, ink, rng)
        for _ in range(2):
            self._indices(picture, card, ink)
            picture = cv2.flip(picture, -1)
        return cv2.multiply(picture, flat(self.width, LENGTH_PX, style.paper), scale=1 / 255)

    def _sign(self, suit: str, size: float) -> Pixels:
        return sized(self.signs[suit], size * LENGTH_PX * self.style.pip_aspect, size * LENGTH_PX)

    def _pips(self, picture: Pixels, card: Card, ink: Colour, rng: Random) -> None:
        style = self.style
        middle = self.width // 2, LENGTH_PX // 2
        across, down = (spread * LENGTH_PX for spread in style.pip_spread)
        if style.boxed:
            reach = np.add((across, down), style.pip * LENGTH_PX * 0.62).astype(int)
            box = (middle - reach).tolist(), (middle + reach).tolist()
            cv2.rectangle(picture, *box, hsv(0.14, style.seed % 3 * 0.13, 1), -1)
            cv2.rectangle(picture, *box, self.line, 1)
        if card.rank == "A":
            self._ace(picture, card, ink, rng)
            return
        sign = self._sign(card.suit, style.pip)
        for x, y in _PIPS[card.rank]:
            turned = y > 0 and not self.upright_pips
            stamp(picture, sign[::-1] if turned else sign, middle[0] + x * across, middle[1] + y * down, ink)

    def _ace(self, picture: Pixels, card: Card, ink: Colour, rng: Random) -> None:
        """Makers sign their aces: with a large engraved pip, a wreath, their name or a view."""
        style, x, y = self.style, self.width // 2, LENGTH_PX // 2
        plain = not style.seed or rng.random() > (0.85 if card.suit == "S" else 0.3)
        if plain:
            stamp(picture, self._sign(card.suit, style.ace_pip), x, y, ink)
        elif rng.random() < (0.15 if card.suit == "S" else 0.65):
            self._frame(picture, ornaments.view(140, 220, rng), framed=rng.random() < 0.5)
            cv2.circle(picture, (x, y), 29, (255, 255, 255), -1, cv2.LINE_AA)
            stamp(picture, self._sign(card.suit, 0.16), x, y, ink)
        else:
            size, y = rng.uniform(0.3, 0.56), y - rng.randint(0, 16)
            if rng.random() < 0.5:
                ornaments.wreath(picture, size * LENGTH_PX * 0.58, ink, rng)
            stamp(picture, ornaments.engraved(self._sign(card.suit, size), rng), x, y, ink)
            ornaments.small_print(picture, y + size * LENGTH_PX * 0.55, style.font, ink, rng)
            ornaments.small_print(picture, rng.uniform(15, 35), style.font, ink, rng)

    def _frame(self, picture: Pixels, figure: Pixels, *, framed: bool) -> None:
        left, top = (round(margin * LENGTH_PX) for margin in self.style.court_margin)
        size = self.width - 2 * left, LENGTH_PX - 2 * top
        picture[top:-top, left:-left] = cv2.resize(figure, size, interpolation=cv2.INTER_AREA)
        if framed:
            cv2.rectangle(picture, (left, top), (self.width - left - 1, LENGTH_PX - top - 1), self.line, 1)

    def _figure(self, card: Card, rng: Random) -> Pixels:
        if self.art:
            return self.art(card, rng)
        if self.style.seed % 2:
            return draw_court(card[0], tuple(any_colour(rng) for _ in range(4)), rng)
        return draw_court(card[0], (*rng.sample(TRADITIONAL[:2], 2), *TRADITIONAL[2:]), rng)

    def _joker(self, picture: Pixels, ink: Colour, rng: Random) -> None:
        figure = self._figure(JOKER, rng)
        self._frame(picture, ornaments.line_drawing(figure, rng) if rng.random() < 0.4 else figure, framed=False)
        if rng.random() < 0.5:
            picture[:50] = picture[-50:] = 255
            title = lettering(rng.choice(["JOKER", "THE JOKER", "Jolly"]), self.style.font, 1)
            stamp(picture, sized(title, self.width * 0.55, 20), self.width / 2, 38, ink)
            ornaments.small_print(picture, LENGTH_PX - 48, self.style.font, ink, rng)

    def _court(self, picture: Pixels, card: Card, ink: Colour, rng: Random) -> None:
        style = self.style
        left, top = (round(margin * LENGTH_PX) for margin in style.court_margin)
        # A figure of any rank keeps the reader on the letter. Only for a V does it need the figure.
        shuffled = style.seed % 5 > 2 and LETTERINGS[style.letters][card.rank] != "V"
        shown = Card(rng.choice("JQK") + card.suit) if shuffled else card
        self._frame(picture, self._figure(shown, rng), framed=style.framed_courts)
        sign = self._sign(card.suit, style.court_pip)
        x = max(left, (style.index_margin[0] + style.index_width) * LENGTH_PX) + sign.shape[1] / 2 + 3
        y = top + sign.shape[0] / 2 + 5
        places = [x, self.width - x] if style.four_indices and style.seed % 5 == 1 else [x]
        if style.seed and not style.four_indices and rng.random() < 0.25:
            places = [self.width - x]
        for place in places:
            for mask, at in ((sign, (place, y)), (sign[::-1], (self.width - place, LENGTH_PX - y))):
                stamp(picture, cv2.dilate(mask, np.ones((7, 7), np.uint8)), *at, (255, 255, 255))
                stamp(picture, mask, *at, ink)

    def _index(self, text: str) -> Pixels:
        style = self.style
        height, width = style.index_height * LENGTH_PX, style.index_width * LENGTH_PX
        mask = lettering(text, style.font, style.weight)
        if text == "10" and style.plain_one:
            zero = sized(lettering("0", style.font, style.weight), width * 0.8, height)
            bar = np.full((len(zero), max(round(width * 0.18), 2)), 255, np.uint8)
            return np.hstack([bar, bar * 0, zero])
        usual = lettering("8", style.font, style.weight)
        stretch = min(mask.shape[1] / usual.shape[1], (1.5 if text == "Kn" else 1.15) + style.seed % 4 * 0.08)
        return sized(mask, width * stretch, height * (1 + style.seed % 4 * 0.07 if text == "Q" else 1))

    def _indices(self, picture: Pixels, card: Card, ink: Colour) -> None:
        style = self.style
        x, top = (style.index_margin[0] + style.index_width / 2) * LENGTH_PX + 2, style.index_margin[1] * LENGTH_PX
        if card == JOKER:
            size = min(style.index_height * LENGTH_PX * 0.65, 20)
            column = [sized(lettering(letter, style.font, 1), size * 0.8, size) for letter in "JOKER"]
            column = column if style.seed % 3 else [sized(STAR, size * 1.4, size * 1.4)]
        else:
            index = dict(zip(RANKS, style.odd_indices, strict=False)) or LETTERINGS[style.letters]
            column = [self._index(index[card.rank]), self._sign(card.suit, style.index_pip)]
        half, tall = max(mask.shape[1] for mask in column) / 2 + 1, sum(len(mask) + 3 for mask in column)
        x = max(x, half + 2)
        for place in (x, self.width - x) if style.four_indices else (x,):
            if card.rank in ("A", "J", "Q", "K", JOKER) or style.souvenir:
                picture[int(top) - 2 : int(top + tall), int(place - half) : int(place + half) + 1] = 255
            y = top
            for mask in column:
                stamp(picture, mask, place, y + len(mask) / 2, ink)
                y += len(mask) + 2 + style.seed % 4
