"""Card art, fonts and photographs from Debian's packages, some of them kept out of training."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np

from referee.cards import JOKER, RANKS, SUITS, Card
from vision.errors import VisionError
from vision.geometry import Pixels
from vision.synth.decks import LENGTH_PX, Deck

_SHARE = Path("/usr/share")
PACKAGES = (
    "aisleriot gnome-cards-data librsvg2-bin mate-backgrounds fonts-cabin fonts-crosextra-caladea "
    "fonts-crosextra-carlito fonts-dejavu-core fonts-dejavu-extra fonts-go fonts-lato fonts-league-spartan "
    "fonts-liberation fonts-linuxlibertine fonts-oldstandard fonts-open-sans fonts-quicksand fonts-roboto-slab "
    "fonts-sil-charis fonts-urw-base35"
)

# Each sheet with its letters. One with no letters lends only its figures.
_SHEETS = {
    **dict.fromkeys(["anglo", "anglo_bitmap", "anglo_modern", "atlasnye", "bellot", "bonded", "dondorf"], "english"),
    **dict.fromkeys(["gnomangelo", "orell", "ornamental", "paris", "plastic", "tango", "tigullio"], "english"),
    **{"ancient_french": "french", "berlin": "german", "rheinland": "german"},
    **dict.fromkeys(["guyenne-classic", "slavic_costumes", "tarocco"], ""),
}
_UNSEEN_SHEETS = {"anglo_poker": "english", "neoclassical": "english", "lattmann": "german"}

# Slab serifs come several times over, as most real indices are in one.
_FONTS = [
    *["RobotoSlab-[BRL]*", "C059-Bold.otf", "C059-Roman.otf", "URWBookman-Demi.otf", "URWBookman-Light.otf"] * 3,
    *["Go-Mono.ttf", "Go-Mono-Bold.ttf", "NimbusMonoPS-Bold.otf", "DejaVuSerif.ttf", "DejaVuSerif-Bold.ttf"] * 2,
    *["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSerifCondensed.ttf"],
    *["Liberation*-Regular.ttf", "Liberation*-Bold.ttf", "NimbusSans-Bold.otf", "NimbusRoman-Bold.otf"],
    *["P052-Roman.otf", "P052-Bold.otf", "URWGothic-Demi.otf", "URWGothic-History.otf", "LinLibertine_RB.otf"],
    *[
        "OldStandard-[BR]*",
        "NimbusRoman-Regular.otf",
        "OpenSans-Regular.ttf",
        "OpenSans-CondBold.ttf",
        "LeagueSpartan-Medium.otf",
    ],
    *["Quicksand-Bold.ttf", "Carlito-Bold.ttf", "Carlito-Regular.ttf", "Go-Medium.ttf"],
]
_UNSEEN_FONTS = ["Caladea-Bold.ttf", "Caladea-Regular.ttf", "CharisSIL-Bold.ttf", "Cabin-Bold.otf", "Lato-Bold.ttf"]


def _missing(what: str) -> VisionError:
    return VisionError(f"training needs {what}; install it with: sudo apt install --no-install-recommends {PACKAGES}")


def _find(folder: str, pattern: str) -> list[Path]:
    if found := sorted((_SHARE / folder).rglob(pattern)):
        return found
    raise _missing(f"{pattern} under {_SHARE / folder}")


class Sheet:
    """A packaged deck: four rows of thirteen cards, then two jokers and a back."""

    def __init__(self, name: str, letters: str, store: Path) -> None:
        self.letters = letters
        rendered = store / f"{name}.png"
        if not rendered.exists():
            source = _find("aisleriot/cards", f"{name}.svgz")[0]
            try:
                png = subprocess.check_output(["rsvg-convert", "-w", "3120", "-b", "white", source])
            except FileNotFoundError:
                raise _missing("rsvg-convert") from None
            store.mkdir(parents=True, exist_ok=True)
            rendered.write_bytes(png)
        self._pixels = np.asarray(cv2.imread(str(rendered)))
        self._cell = cache(self._cut)

    def _cut(self, card: Card | None) -> Pixels:
        if card is None or card == JOKER:
            row, column = 4, 0 if card else 2
        else:
            row, column = SUITS.index(card.suit), RANKS.index(card.rank)
        height, width = self._pixels.shape[0] / 5, self._pixels.shape[1] // 13
        cell = self._pixels[int(row * height) + 5 : int((row + 1) * height) - 5, column * width + 5 :][:, : width - 10]
        cell = cv2.resize(cell, (168, LENGTH_PX - 8), interpolation=cv2.INTER_AREA)
        if card is None:
            return cell
        # The drawn outline goes, since a real card has none.
        paper = np.percentile(cell[::4, ::4], 92, axis=(0, 1))
        for y, x in np.ndindex(2, 2):
            cell[np.s_[-6:] if y else np.s_[:6], np.s_[-6:] if x else np.s_[:6]] = paper
        return cv2.copyMakeBorder(cell, 4, 4, 4, 4, cv2.BORDER_CONSTANT, value=paper.tolist())

    def deck(self, aspect: float) -> Deck:
        return Deck(self._cell, aspect, self.letters)

    def figure(self, card: Card, rng: Random) -> Pixels:
        """A court's figure, recoloured and perhaps of another suit, so that only its corners tell the suit."""
        cell = self._cell(card if card == JOKER else Card(card.rank + rng.choice(SUITS)))
        paper = np.maximum(cell[1, 1], 1).tolist()
        figure = cv2.transform(cell[14:-14, 22:-22], np.diag(255 / np.array(paper)))
        for _ in range(2):
            fill_right = card != JOKER and rng.random() < 0.5
            figure[:50, :38] = figure[:66, :8] = 255
            figure[: 50 if fill_right else 0, -38:] = 255
            figure = cv2.flip(figure, -1)
        if rng.random() < 0.45:
            figure = figure[..., rng.sample(range(3), 3)]
        return np.ascontiguousarray(figure[:, ::-1] if rng.random() < 0.3 else figure)


@dataclass(frozen=True)
class Art:
    sheets: list[Sheet]
    fonts: list[Path | None]
    photographs: list[Pixels]

    @property
    def pip_fonts(self) -> list[Path]:
        """Those of the fonts that have the four suit signs."""
        return [font for font in self.fonts if font and font.name.startswith(("DejaVu", "Liberation", "Go-", "C059"))]

    @classmethod
    def packaged(cls, store: Path, *, unseen: bool = False) -> "Art":
        """The art to train on or, if `unseen`, the art to measure with. Rendered sheets are kept in `store`."""
        sheets, fonts = (_UNSEEN_SHEETS, _UNSEEN_FONTS) if unseen else (_SHEETS, _FONTS)
        photographs = _find("backgrounds/mate/nature", "*.jpg")
        return cls(
            [Sheet(name, letters, store) for name, letters in sheets.items()],
            [path for pattern in fonts for path in _find("fonts", pattern)],
            [np.asarray(cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2)) for path in photographs],
        )
