"""Follows every card from the hand to the table, for any game."""

from collections.abc import Sequence
from math import dist, inf
from operator import attrgetter

import numpy as np

from vision.eyes import Eyes, whole_in
from vision.geometry import Quad, middle, overlap, share_inside, sides
from vision.picture import Picture
from vision.recognition.crops import Kind
from vision.recognition.naming import SURE
from vision.recognition.reader import Look
from vision.tracking.background import Background
from vision.tracking.channels import Channel
from vision.tracking.reading import MOST_TRIES, PLAIN, Looks, defeats_the_reader
from vision.tracking.scene import Detection, Scene, Vector
from vision.tracking.size import CardSize
from vision.tracking.track import CLEAR, Track

# In card lengths.
_UNMOVED, _A_SLIDE, _SAME_BOX, _A_HOP, _A_FLIGHT = 0.04, 0.15, 0.3, 0.7, 3.5
_ON_A_PILE, _NEAR_A_PILE = 0.6, 1.15
_UNSEEN_S, _CHANGED_S = 0.5, 0.6  # Until a card in a hand is forgotten, and one on the table that looks different.
_BARE, _HIDDEN, _BURIES = 0.45, 0.35, 0.3  # Shares of a card.
_SURE_UNDER_A_HAND, _MAY_BE_THE_SAME, _ANOTHER = 0.85, 0.15, 0.02
_A_HINT, _BLURRED = 0.25, 0.8  # Readings. A card on the move is often misread below the second.
_A_FRAME_OR_TWO_S = 0.08
_CARDS_ACROSS, _WRONG_SIZE, _SIZES = 11, 1.18, 1.5
_MOST_TRACKS = 150

THE_SAME = 0.3
"""Two looks that agree more than this are of one card."""


class Tracker:
    """After each frame, `tracks` are the cards in view or under something, and `laid` those just let go.

    The reader is dear. Near the `piles` it reads cards in flight, and elsewhere only once they have stopped.
    """

    def __init__(
        self, eyes: Eyes, shape: tuple[int, ...], card_px: float | None = None, *, learns_the_table: bool = False
    ) -> None:
        self.background: Background | None = None
        self._learns_the_table = learns_the_table
        self._looks = Looks(eyes)
        self.namer, self.agreement = self._looks.namer, self._looks.agreement
        self.tracks: list[Track] = []
        self.laid: list[Track] = []
        self.piles: Sequence[Vector] = ()
        self._piles: list[list[float]] = []
        self._eyes, self.shape, self._size = eyes, shape, CardSize(eyes, card_px)
        self.scene = Scene(eyes.segmenter, shape, card_px or max(shape) / _CARDS_ACROSS)
        self._before = self._t = 0.0
        self._pixels: Picture = np.zeros(0)

    @property
    def card_px(self) -> float:
        return self._size.px or self.scene.card_px

    @property
    def mirrored(self) -> bool:
        return self._looks.mirror.mirrored

    @property
    def lying(self) -> list[Track]:
        """The cards that have been laid and not buried, the latest last."""
        return sorted((each for each in self.tracks if each.laid and not each.under), key=lambda each: each.laid_at)

    def see(self, pixels: Picture, t: float, focus: Quad | None = None) -> None:
        self._before, self._t, self._pixels, self.laid = self._t, t, pixels, []
        self._piles = [pile.tolist() for pile in self.piles]  # `dist` is many times slower on arrays.
        self._size.seek(pixels, t)
        if self._size.px is None:
            return
        self._mind_the_scale()
        self.scene.update(pixels, focus)
        if self._learns_the_table:
            if not self.background or self.background.scene is not self.scene:
                self.background = Background(self.scene, t)
            self.background.correct(t)
        self._looks.begin(pixels, t, self.card_px)
        for track in sorted(self.tracks, key=attrgetter("laid_at"), reverse=True):
            self._compare(track)
        self.tracks = [track for track in self.tracks if not track.gone][-_MOST_TRACKS:]
        for detection in sorted(self._unexplained(), key=lambda each: self._to_a_pile(each.centre)):
            self._follow(detection)
        in_view = (track for track in self.tracks if track.seen_at == t)
        for track in sorted(in_view, key=lambda track: (track.laid, self._to_a_pile(track.point))):
            self._study(track)

    def _mind_the_scale(self) -> None:
        if not 1 / _WRONG_SIZE < self.card_px / self.scene.card_px < _WRONG_SIZE:
            self.scene = Scene(self._eyes.segmenter, self.shape, self.card_px)
            self.scene.update(self._pixels)
            self.tracks = [track for track in self.tracks if track.laid and track.in_place and not track.under]
            for track in self.tracks:
                track.outline(self.scene, track.corners_px, track.seen_at)

    def _to_a_pile(self, point: Sequence[float]) -> float:
        return min([dist(point, pile) for pile in self._piles], default=inf) / self.scene.card_px

    def _on_a_pile(self, track: Track) -> bool:
        return self._to_a_pile(track.point) < _ON_A_PILE

    # Cards that have not moved

    def _compare(self, track: Track) -> None:
        if track.gone or (track.under and not track.under.gone):
            return
        if not track.doubted and (track.under or self.scene.stirs(track.region)):
            # Cards of like rank look alike, so on a pile only the reader can say that the same one shows again.
            disturbed, track.under = track.under or not track.in_place, None
            track.measure(self.scene)
            disturbed = disturbed or (track.laid and track.cover > max(_HIDDEN, track.first_cover + CLEAR))
            track.match_score = None if disturbed and self._on_a_pile(track) else track.template.match_score()
        if track.in_place:
            self._stays(track)
        elif track.doubted or not track.laid:
            track.gone = self._t - track.seen_at > _UNSEEN_S
        else:
            in_view = track.cover < CLEAR and track.held < 0.5
            track.unlike_since = min(track.unlike_since, self._t) if in_view else inf
            track.gone = self.scene.table_share(track.region) > _BARE or self._t - track.unlike_since > _CHANGED_S

    def _stays(self, track: Track) -> None:
        track.seen_at, track.unlike_since = self._t, inf
        track.still_frames += 1
        if not track.laid:
            track.feel(self.scene)

    def _unexplained(self) -> list[Detection]:
        """A track that has not been laid lasts only while the segmenter sees a card there, or an arm over it."""
        found, near = self.scene.detections(), _SAME_BOX * self.scene.card_px
        for track in sorted((each for each in self.tracks if each.seen_at == self._t), key=lambda each: -each.sureness):
            own = [each for each in found if dist(each.centre, track.point) < near]
            unfounded = not own and (track.cover < _HIDDEN or track.sureness < 0.5)
            if not track.laid and (unfounded or any(_may_read_better(each, track) for each in own)):
                track.doubt(self._before)
            elif own:
                found = [each for each in found if each not in own]
        covered = [track.point for track in self.tracks if track.laid and not track.under and track.cover > CLEAR]
        return [each for each in found if each.fresh or all(dist(each.centre, other) > near for other in covered)]

    # Cards that have

    def _follow(self, detection: Detection) -> None:
        corners, scene = detection.corners_px, self.scene
        near = (each for each in self.tracks if dist(each.point, detection.centre) < scene.card_px)
        if any(track.seen_at == self._t and overlap(track.corners_px, corners) > 0.55 for track in near):
            return
        shares = scene.shares(scene.region(corners))
        face_up, look = shares[Channel.FACE] >= shares[Channel.BACK], None
        if face_up and self._to_a_pile(detection.centre) < _NEAR_A_PILE and self._looks.left > 0:
            look = self._looks.at(detection)
            corners = look.corners_px if look.quality > 0.3 else corners
        track = self._same_card(corners, look, face_up=face_up)
        if track is None:
            self.tracks.append(track := Track(scene, corners, self._t))
        elif look and _shift(track.corners_px, corners) < _UNMOVED * scene.card_px * (2 if track.laid else 1):
            if track.laid and (track.cover > CLEAR or look.face_up < 0.4):
                return  # Its index may only be sticking out from under a new card.
            track.outline(scene, corners, self._t)
            self._stays(track)
        else:
            slid = look and track.free and dist(track.point, detection.centre) < _A_SLIDE * scene.card_px
            if look and look.quality > max(track.sureness, 0.5) and self.agreement(look, track.look) < _MAY_BE_THE_SAME:
                track.forget()
            track.move_to(scene, corners, self._t)
            track.tossed = bool(slid and track.free)
        if look:
            self._add(track, look)

    def _add(self, track: Track, look: Look) -> None:
        """A reading that its earlier ones outweigh shows only that it has to be read again."""
        track.add(look, self._t)
        if look.quality > 0.5 and self.agreement(look, track.look) > _MAY_BE_THE_SAME:
            track.legible_at = self._t

    def _same_card(self, corners_px: Quad, look: Look | None, *, face_up: bool) -> Track | None:
        """Hands move a card's length between frames, so what a card reads as counts for more than where it is."""
        centre, card_px, best, least = middle(corners_px).tolist(), self.scene.card_px, None, 1.0
        for track in self.tracks:
            apart = dist(centre, track.point) / card_px
            stays = track.laid or track.seen_at == self._t
            if track.under or track.gone or apart > (_SAME_BOX if stays else _A_FLIGHT):
                continue
            sure = min(look.quality, track.sureness) if look else 0
            agrees, unseen_s = self.agreement(look, track.look) if sure > _A_HINT else 0, self._t - track.seen_at
            if track.laid:
                there = _shift(track.corners_px, corners_px) < 2 * _UNMOVED * card_px
                if look and sure > 0.5 and agrees > THE_SAME and there and _shows_again(track, look):
                    return track
            elif agrees > _MAY_BE_THE_SAME and apart < (_A_FLIGHT if sure > 0.5 else _A_HOP * 2):
                best, least = (track, cost) if (cost := apart / _A_FLIGHT / 4) < least else (best, least)
            elif not track.rests and (sure <= 0.5 or (sure < _BLURRED and not track.still_frames)):
                expected = track.centre + track.step_px * (unseen_s < _A_FRAME_OR_TWO_S)
                off = min(apart, dist(centre, expected) / card_px)
                cost = 0.25 + off / _A_HOP * 0.75 + unseen_s * 3 + (track.face_up > face_up)
                best, least = (track, cost) if cost < least else (best, least)
        return best

    # Reading and laying

    def _study(self, track: Track) -> None:
        track.released_at = min(track.released_at, self._t) if track.let_go else inf
        if self._looks.wanted(track, on_a_pile=self._on_a_pile(track), stirred=self.scene.stirs(track.region)):
            track = self._look_again(track)
            if track.let_go and len(track.looks) == 1 and self._looks.left > 0:
                track = self._look_again(track)
        if not (track.laid or track.gone) and track.let_go and self._made_out(track):
            self._lay(track)

    def _look_again(self, track: Track) -> Track:
        """Gives the track of the card that was read, which is a new one if another card has taken this one's place."""
        if defeats_the_reader(track):
            self.scene.renew(track.region)
        look, track.first_cover = self._looks.again(track), min(track.first_cover, track.cover)
        if min(look.quality, track.sureness) > SURE and self.agreement(look, track.look) < _ANOTHER:
            if len(track.looks) > 1:
                track.doubt(self._before)
                self.tracks.append(track := Track(self.scene, look.corners_px, self._t))
            track.forget()
        if look.quality > 0.3 and share_inside(look.corners_px, track.corners_px) > 0.4:
            if look.quality * look.face_up > SURE and not track.on_top:
                track.forget()  # They were of a card beneath.
            track.outline(self.scene, look.corners_px, self._t)
        self._add(track, look)
        if track.sureness > SURE and track.cover < CLEAR and look.face_up > SURE and track.looks_here <= 2:
            self._size.note(sides(look.corners_px)[1])
        return track

    def _made_out(self, track: Track) -> bool:
        """Whether it is a card at all, lies on top, and has been read, since it was let go, as well as it can be."""
        look, read_at = track.look, track.legible_at if track.sureness > 0.5 else track.looked_at
        if not look or read_at < track.released_at or look.kinds[Kind.NOT_A_CARD] + look.kinds[Kind.BACK] > 0.5:
            return False
        a_cards_size = 1 / _SIZES < sides(track.corners_px)[1] / self.card_px < _SIZES
        if not a_cards_size or not whole_in(self._pixels, track.corners_px) or self._sticks_out(track):
            return False
        if track.cover > CLEAR:  # Part of an older card, seen between fingers, can read as another.
            flew = track.flight_px > _SAME_BOX * self.scene.card_px
            return flew and len(track.looks) > 1 and track.sureness > _SURE_UNDER_A_HAND
        if len(track.looks) > 1 and track.sureness > SURE and track.on_top:
            return True
        legible = track.sureness > 0.5 or (look.face_up > 0.8 and look.settled)
        return legible and track.looks_here >= (3 if track.on_top or not self._on_a_pile(track) else MOST_TRIES)

    def _sticks_out(self, track: Track) -> bool:
        """Both indices of a buried card can show beside the cards on it, so reading them proves little."""
        plainly_on_top = track.cover < CLEAR and any(look.face_up > 0.8 for look in track.looks)
        for other in (each for each in self.tracks if each.laid and overlap(each.corners_px, track.corners_px) > 0.5):
            same = self.agreement(track.look, other.look) > THE_SAME
            if other.under and same and not plainly_on_top:
                return True
            if not other.under and other.in_place and other.cover < 0.5 and not same and track.sureness < PLAIN:
                return True
        return False

    def _lay(self, track: Track) -> None:
        for other in (each for each in self.tracks if each is not track and not each.under and not each.gone):
            shared = share_inside(other.corners_px, track.corners_px)
            if other.laid:
                other.under = track if shared > (2 * _BURIES if other.in_place else _BURIES) else None
            elif self.agreement(track.look, other.look) > THE_SAME:
                track.absorb(other)
            elif shared > _BURIES and other.sureness < 0.5 and (other.seen_at == self._t or other.face_up):
                other.gone = other.spurious = True
        track.laid, track.laid_at, track.unlike_since = True, self._t, inf
        self.laid.append(track)


def _shows_again(track: Track, look: Look) -> bool:
    """A new card can leave an index of the last one showing, and that reads faintly as the whole of it."""
    return track.cover > CLEAR or look.quality * look.face_up > SURE or track.looks_as_it_did


def _may_read_better(detection: Detection, track: Track) -> bool:
    """The reader made little of the track's outline, and here is another to try."""
    failed = track.looks_here and track.face_up and (track.sureness < 0.5 or not track.on_top)
    return bool(failed) and detection.fresh and overlap(detection.corners_px, track.corners_px) < 0.8


def _shift(one: Quad, other: Quad) -> float:
    """How far the corners have moved on average, whichever way up each outline is."""
    ones, others = one.tolist(), other.tolist()
    return min(sum(map(dist, ones, turned)) for turned in (others, others[2:] + others[:2])) / len(ones)
