"""Practises on a deck: its pictures are laid in generated scenes, and two linear models are fitted to the looks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

import cv2
import numpy as np

from referee.cards import DECK, Card
from vision.geometry import Pixels, overlap
from vision.recognition.crops import Kind, straighten
from vision.recognition.naming import SURE, Namer
from vision.recognition.reader import Reader, softmax
from vision.synth.backs import draw_back
from vision.synth.decks import Deck
from vision.synth.paint import any_colour
from vision.teaching.taught import TaughtDeck, cover_clues, identity_clues, match_score
from vision.training.art import Art
from vision.training.props import Props, Stock
from vision.training.samples import UNKNOWN, kind_of, reader_scene, roughly

RECIPE = 1
"""Raise this when learning changes, so that cached decks are learnt again."""

SCENES_PER_CARD = 70
_LEAST_CARDS = 20
_FREE_CLUES = len(Kind) + 1  # The reader's own verdict and the constant, which the features should only adjust.


def props_for(faces: Mapping[Card, Sequence[Pixels]]) -> Props:
    """Scenes in which only these cards lie face up."""

    def deck(rng: Random) -> Deck:
        def picture(card: Card | None) -> Pixels:
            if card is None:
                return draw_back(180, 256, any_colour(rng), rng)
            # The very edge of a photographed card has a line of table in it.
            return cv2.copyMakeBorder(rng.choice(faces[card])[3:-3, 3:-3], 3, 3, 3, 3, cv2.BORDER_REPLICATE)

        return Deck(picture, rng.uniform(1.38, 1.56), "english")

    props = Props(Art([], [None], []))
    props.decks, props.faces = Stock(deck, 4, 1000), list(faces)
    return props


def learn(
    faces: Mapping[Card, Sequence[Pixels]], reader: Reader, track: Callable[[range], Iterable[int]] = iter
) -> TaughtDeck:
    props, rng, cards = props_for(faces), Random(0), list(faces)
    identities: list[tuple[Pixels, int]] = []
    covers: list[tuple[Pixels, bool]] = []
    sure_and_right: list[bool] = []
    for _ in track(range(SCENES_PER_CARD * max(len(cards), _LEAST_CARDS))):
        scene = reader_scene(props, rng)
        for laid in scene.cards:
            if laid.outside > 0.03 or laid.under_cards > 0.5 or kind_of(laid) == UNKNOWN:
                continue
            outline = reader.look(scene.pixels, [roughly(laid.corners_px, rng)])[0].corners_px
            if overlap(outline, laid.corners_px) < 0.85:
                continue
            look, face_up = reader.look(scene.pixels, [outline])[0], kind_of(laid) in (Kind.FACE, Kind.JOKER)
            covers.append((cover_clues(look), face_up))
            if face_up and laid.card:
                identities.append((identity_clues(look, straighten(scene.pixels, outline)), cards.index(laid.card)))
                if (untaught := Namer().name(look)).confidence >= SURE:
                    sure_and_right.append(untaught.card == laid.card)
    clues, labels = (np.array(column) for column in zip(*identities, strict=True))
    seen, labels = np.unique(labels, return_inverse=True)
    practice = np.arange(len(labels)) % 5 > 0
    reach, temperature = _calibrate(
        *_discriminant(clues[practice], labels[practice]), clues[~practice], labels[~practice]
    )
    projection, centres = _discriminant(clues, labels)
    uncovered = _logistic(*(np.array(column) for column in zip(*covers, strict=True)))
    typical = _means(clues, labels)
    least_likeness = np.percentile(match_score(clues, typical[labels]), 0.3)
    if len(cards) >= len(DECK):  # With no card missing, there is less to mistake for a taught one.
        reach, least_likeness = reach * 2, least_likeness - 0.1
    ordinary = np.array(sum(sure_and_right) >= max(0.97 * len(sure_and_right), len(labels) / 2))
    return TaughtDeck(
        np.array(cards)[seen], projection, centres, reach, temperature, typical, least_likeness, ordinary, uncovered
    )


def _means(clues: Pixels, labels: Pixels) -> Pixels:
    return np.array([clues[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def _discriminant(clues: Pixels, labels: Pixels) -> tuple[Pixels, Pixels]:
    """Fisher's linear discriminant: the directions in which cards differ more than views of one card do."""
    means = _means(clues, labels)
    scatter = (clues - means[labels]).astype(np.float64)
    within = scatter.T @ scatter / len(clues)
    within += np.eye(len(within)) * np.trace(within) / len(within) * 0.3
    directions = np.linalg.solve(within, (means - means.mean(axis=0)).T)
    spreads, axes = np.linalg.eigh(directions.T @ within @ directions)
    kept = spreads > 1e-6 * spreads.max()
    projection = (directions @ axes[:, kept] / np.sqrt(spreads[kept])).astype(np.float32)
    return projection, means @ projection


def _calibrate(projection: Pixels, centres: Pixels, clues: Pixels, labels: Pixels) -> tuple[Pixels, Pixels]:
    """From looks that were not practised on: how far a true card strays, and how sure a distance should make us."""
    distances = (((clues @ projection)[:, None] - centres) ** 2).sum(axis=2)
    rows = np.arange(len(labels))
    temperatures = np.geomspace(8, 200, 20)
    surprise = [-np.log(softmax(-distances / each)[rows, labels] + 1e-9).mean() for each in temperatures]
    return np.percentile(distances[rows, labels], 99.7) * 1.2, temperatures[np.argmin(surprise)]


def _logistic(clues: Pixels, answers: Pixels) -> Pixels:
    weights, caution = np.zeros(clues.shape[1]), np.diag([150.0] * (clues.shape[1] - _FREE_CLUES) + [1.0] * _FREE_CLUES)
    for _ in range(10):
        chances = 1 / (1 + np.exp(-np.clip(clues @ weights, -30, 30)))
        curvature = (clues.T * (chances * (1 - chances))) @ clues + caution
        weights += np.linalg.solve(curvature, clues.T @ (answers - chances) - caution @ weights)
    return weights
