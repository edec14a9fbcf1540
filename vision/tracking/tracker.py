"""Follows every card from the hand to the table, for any game."""

from collections.abc import Sequence
from math import dist, inf

import numpy as np

from vision.crops import Kind
from vision.eyes import Eyes, whole_in
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, Quad, overlap, share_inside, sides
from vision.naming import SURE
from vision.reader import Look
from vision.tracking.channels import Channel
from vision.tracking.mirror import Mirror
from vision.tracking.scene import Detection, Scene, Vector
from vision.tracking.size import CardSize
from vision.tracking.track import Track, quality

# Distances are in card lengths.
_SAME_BOX, _UNMOVED, _A_SLIDE, _A_HOP, _A_FLIGHT, _KEEN = 0.3, 0.04, 0.15, 0.7, 3.5, 1.15
_UNSEEN_S, _CHANGED_S = 0.5, 0.6  # Until a card in a hand is forgotten, and one on the table that looks different.
_BARE, _CLEAR, _BURIES = 0.45, 0.12, 0.3  # Shares of a card.
_LIKELY, _SURE_UNDER_A_HAND = 0.45, 0.85
_LOOKS_A_FRAME, _PLAIN, _RETRY_S, _MOST_TRIES = 5, 0.93, 0.12, 5
_CARDS_ACROSS, _WRONG_SIZE, _SIZES = 11, 1.18, 1.5
_MOST_TRACKS = 150


class Tracker:
    """After each frame, `tracks` are the cards in view or under something, and `laid` those just let go.

    The reader is dear. Near the `keen` points it reads cards in flight, and elsewhere only once they have stopped.
    """

    def __init__(self, eyes: Eyes, shape: tuple[int, ...], card_px: float | None = None) -> None:
        self.namer, self.mirror = eyes.namer(), Mirror(eyes)
        self.tracks: list[Track] = []
        self.laid: list[Track] = []
        self.keen: Sequence[Vector] = ()
        self._eyes, self.shape, self._size = eyes, shape, CardSize(eyes, card_px)
        self.scene = Scene(eyes.segmenter, shape, card_px or max(shape) / _CARDS_ACROSS)
        self._before, self._t, self._looks_left, self._pixels = 0.0, 0.0, 0, np.zeros(0)

    @property
    def card_px(self) -> float:
        return self._size.px or self.scene.card_px

    @property
    def lying(self) -> list[Track]:
        """The cards that have been laid and not buried, the latest last."""
        return sorted((each for each in self.tracks if each.laid and not each.under), key=lambda each: each.laid_at)

    def see(self, pixels: Pixels, t: float, focus: Quad | None = None) -> None:
        self._before = self._t
        self._pixels, self._t, self._looks_left, self.laid = pixels, t, _LOOKS_A_FRAME, []
        self._size.seek(pixels, t)
        if self._size.px is None:
            return
        self._mind_the_scale()
        self.scene.update(pixels, focus)
        for track in sorted(self.tracks, key=lambda track: -track.laid_at):
            self._compare(track)
        self.tracks = [track for track in self.tracks if not track.gone][-_MOST_TRACKS:]
        for detection in sorted(self._unexplained(), key=lambda each: self._from_keen(each.corners_px)):
            self._follow(detection)
        for track in sorted(
            self.tracks, key=lambda track: self._from_keen(track.corners_px) if not track.laid else inf
        ):
            if self._wants_a_look(track):
                self._look_again(track)
                if track.let_go and not track.laid and len(track.looks) < 2 and self._looks_left > 0:
                    self._look_again(track)
            if not (track.laid or track.gone) and track.seen_at == t and track.let_go and self._made_out(track):
                self._lay(track)

    def agreement(self, one: Look | None, other: Look | None) -> float:
        """The chance that two looks are at the same card."""
        return float(self.namer.chances(one) @ self.namer.chances(other)) if one and other else 0

    def _mind_the_scale(self) -> None:
        card_px = self.card_px
        if not 1 / _WRONG_SIZE < card_px / self.scene.card_px < _WRONG_SIZE:
            self.scene = Scene(self._eyes.segmenter, self.shape, card_px)
            self.scene.update(self._pixels)
            for track in self.tracks:
                track.gone = not track.in_place or track.under is not None
                track.outline(self.scene, track.corners_px, track.seen_at)

    def _from_keen(self, corners_px: Quad) -> float:
        centre = corners_px.mean(axis=0).tolist()
        return min((dist(centre, point) for point in self.keen), default=inf) / self.scene.card_px

    # Cards that have not moved

    def _compare(self, track: Track) -> None:
        if track.gone or (track.under and not track.under.gone):
            return
        if track.doubted:
            track.gone = self._t - track.seen_at > _UNSEEN_S
            return
        if track.under or self.scene.stirs(track.region):
            track.under, track.likeness = None, track.template.likeness()
            track.measure(self.scene)
        if track.in_place:
            self._stays(track)
        elif not track.laid:
            track.gone = self._t - track.seen_at > _UNSEEN_S
        else:
            in_view = track.cover < _CLEAR and track.held < 0.5
            track.unlike_since = min(track.unlike_since, self._t) if in_view else inf
            track.gone = self.scene.bare(track.region) > _BARE or self._t - track.unlike_since > _CHANGED_S

    def _stays(self, track: Track) -> None:
        track.seen_at, track.unlike_since = self._t, inf
        track.still_frames += 1
        if not track.laid:
            track.feel(self.scene)

    def _unexplained(self) -> list[Detection]:
        """A track that has not been laid lasts only while the segmenter sees a card there, or an arm over it."""
        found, near = self.scene.detections(), _SAME_BOX * self.scene.card_px
        explained: set[Detection] = set()
        for track in sorted((each for each in self.tracks if each.seen_at == self._t), key=lambda each: -each.sureness):
            own = [each for each in found if each not in explained and dist(each.centre, track.centre) < near]
            if not track.laid and not own and (track.cover < 0.3 or track.sureness < 0.5):
                track.doubt(self._before)
            elif (
                track.looks_here
                and track.face_up
                and track.sureness < 0.5
                and any(_differs(each, track) for each in own)
            ):
                track.doubt(self._before)  # The reader made nothing of it, and there is a new outline to try.
            else:
                explained.update(own)
        return [detection for detection in found if detection not in explained]

    # Cards that have

    def _follow(self, detection: Detection) -> None:
        corners, scene = detection.corners_px, self.scene
        if any(track.seen_at == self._t and overlap(track.corners_px, corners) > 0.55 for track in self.tracks):
            return
        shares = scene.under(scene.region(corners)).sum(axis=0)
        face_up, look = shares[Channel.FACE] >= shares[Channel.BACK], None
        if face_up and self._from_keen(corners) < _KEEN and self._looks_left > 0:
            look = self._read(corners)
            if quality(look) < 0.5 and detection.score > _LIKELY and self._looks_left > 1:
                look = max(look, self._read(self._found_again(corners), 1), key=quality)
            corners = look.corners_px if quality(look) > 0.3 else corners
        track = self._same_card(corners, look, face_up=face_up)
        if track is None:
            self.tracks.append(track := Track(scene, corners, self._t))
        elif look and _shift(track.corners_px, corners) < _UNMOVED * scene.card_px * (2 if track.laid else 1):
            if track.laid and (track.cover > _CLEAR or look.face_up < 0.4):
                return  # Its index may only be sticking out from under a new card.
            track.outline(scene, corners, self._t)
            self._stays(track)
        else:
            slid = look and track.free and dist(track.centre, detection.centre) < _A_SLIDE * scene.card_px
            track.move_to(scene, corners, self._t)
            track.tossed = bool(slid and track.free)
        if look:
            track.add(look, self._t)

    def _same_card(self, corners_px: Quad, look: Look | None, *, face_up: bool) -> Track | None:
        """Hands move a card's length between frames, so what a card reads as counts for more than where it is."""
        centre, card_px, best, least = corners_px.mean(axis=0).tolist(), self.scene.card_px, None, 1.0
        for track in self.tracks:
            apart = dist(centre, track.centre) / card_px
            if track.under or track.gone or apart > _A_FLIGHT or (track.seen_at == self._t and apart > _SAME_BOX):
                continue
            known = look and min(quality(look), track.sureness) > 0.5
            agrees = self.agreement(look, track.look) if known else None
            if track.laid:
                if agrees and agrees > 0.3 and _shift(track.corners_px, corners_px) < 2 * _UNMOVED * card_px:
                    return track
            elif agrees is not None:
                cost = apart / _A_FLIGHT / 4 if agrees > 0.15 else inf
                best, least = (track, cost) if cost < least else (best, least)
            elif not track.rests:
                cost = 0.25 + apart / _A_HOP * 0.75 + (self._t - track.seen_at) * 3 + (track.face_up > face_up)
                best, least = (track, cost) if cost < least else (best, least)
        return best

    # Reading

    def _read(self, corners_px: Quad, most_looks: int = 2) -> Look:
        for _ in range(most_looks):
            self._looks_left -= 1
            look = self.mirror.look(self._pixels, corners_px)
            if look.settled or quality(look) > _PLAIN or look.kinds[Kind.NOT_A_CARD] > 0.98:
                break
            corners_px = look.corners_px
        self.namer.note(look)
        return look

    def _wants_a_look(self, track: Track) -> bool:
        if self._looks_left <= 0 or track.seen_at < self._t or track.looked_at == self._t or not track.face_up:
            return False
        if track.let_go and not track.laid and not track.read_at_rest:
            return True
        if track.laid and track.cover < _CLEAR / 2 < track.first_cover - _CLEAR / 2:
            return True  # Its template is of only a part of it.
        if not track.laid and track.let_go and track.cover < _CLEAR < track.first_cover:
            return True
        if len(track.looks) > 1 and track.sureness > _PLAIN and track.looks_here and self._uncovered(track):
            return False
        if not (track.let_go or track.rests or self._worth_a_look_in_hand(track)) or (
            track.looks_here and track.cover > _CLEAR and track.laid
        ):
            return False
        wait_s = _RETRY_S * 2 ** (track.looks_here - 2) if track.looks_here > 1 else 0
        return self._t - track.looked_at > wait_s and (track.looks_here < _MOST_TRIES or self.scene.stirs(track.region))

    def _worth_a_look_in_hand(self, track: Track) -> bool:
        return track.cover < 0.4 and track.looks_here < 2 and self._from_keen(track.corners_px) < _KEEN / 2

    def _look_again(self, track: Track) -> None:
        """The other way up each time. For a card that defeats the reader, the finder may have a better outline."""
        corners = track.corners_px[[2, 3, 0, 1]]
        if track.looks_here and track.cover < _CLEAR and (track.sureness < SURE or not self._uncovered(track)):
            corners = self._found_again(corners)
        look = self._read(corners, 3)
        track.first_cover = min(track.first_cover, track.cover)
        if min(quality(look), track.sureness) > SURE and self.agreement(look, track.look) < 0.02:
            if len(track.looks) > 1:  # Another card has taken its place.
                track.doubt(self._before)
                self.tracks.append(track := Track(self.scene, look.corners_px, self._t))
            track.forget()
        if quality(look) > 0.3 and share_inside(look.corners_px, track.corners_px) > 0.4:
            if track.look and quality(look) * look.face_up > SURE and not self._uncovered(track):
                track.forget()  # They were of a card beneath.
            track.outline(self.scene, look.corners_px, self._t)
        track.add(look, self._t)
        if track.sureness > SURE and track.cover < _CLEAR and look.face_up > SURE and track.looks_here <= 2:
            self._size.note(sides(look.corners_px)[1])
            self.mirror.test(self._pixels, look)

    def _found_again(self, corners_px: Quad) -> Quad:
        self._looks_left -= 1
        card_px = self.card_px
        left, top = np.maximum(corners_px.mean(axis=0) - 0.88 * card_px, 0).astype(int)
        part = self._pixels[top : top + int(1.76 * card_px), left : left + int(1.76 * card_px)]
        boxes = self._eyes.finder.find(part, BEST_CARD_PX / card_px, 0.15) if part.size else []
        found = (box.corners_px + np.array([left, top], np.float32) for box in boxes)
        return next((box for box in found if share_inside(box, corners_px) > 0.5), corners_px)

    @staticmethod
    def _uncovered(track: Track) -> bool:
        return any(look.face_up > 0.25 for look in track.looks) or track.cover > _CLEAR

    # Laying

    def _made_out(self, track: Track) -> bool:
        """Whether it is a card at all, lies on top, and has been read as well as it can be for now."""
        if (
            not track.face_up
            or not track.look
            or not track.read_at_rest
            or not whole_in(self._pixels, track.corners_px)
        ):
            return False
        if not 1 / _SIZES < sides(track.corners_px)[1] / self.card_px < _SIZES:
            return False
        if track.look.kinds[Kind.NOT_A_CARD] + track.look.kinds[Kind.BACK] > 0.5:
            return False
        if self._sticks_out(track):
            return False
        if track.cover > _CLEAR:  # Part of an older card, seen between fingers, can read as another.
            flew = track.flight_px > _SAME_BOX * self.scene.card_px
            return flew and len(track.looks) > 1 and track.sureness > _SURE_UNDER_A_HAND
        legible = track.sureness > 0.5 or (track.look.face_up > 0.8 and track.look.settled)
        sure = len(track.looks) > 1 and track.sureness > SURE and self._uncovered(track)
        return sure or (legible and track.looks_here > 2)

    def _sticks_out(self, track: Track) -> bool:
        """Both indices of a buried card can show beside the cards on it, so reading them proves little."""
        others = [each for each in self.tracks if each.laid and overlap(each.corners_px, track.corners_px) > _BURIES]
        if any(
            each.in_place
            and not each.under
            and each.cover < 0.5
            and overlap(each.corners_px, track.corners_px) > 0.45
            and self.agreement(each.look, track.look) < 0.3
            and track.sureness < _PLAIN
            for each in others
        ):
            return True
        if track.cover < _CLEAR and any(look.face_up > 0.8 for look in track.looks):
            return False
        buried = (each for each in others if each.under and overlap(each.corners_px, track.corners_px) > 0.6)
        return any(self.agreement(track.look, each.look) > 0.3 for each in buried)

    def _lay(self, track: Track) -> None:
        for other in (each for each in self.tracks if each is not track and not each.under and not each.gone):
            shared = share_inside(other.corners_px, track.corners_px)
            if other.laid:
                other.under = track if shared > (2 * _BURIES if other.in_place else _BURIES) else None
            elif self.agreement(track.look, other.look) > 0.3:
                track.absorb(other)
            elif shared > _BURIES and other.sureness < 0.5 and (other.seen_at == self._t or other.face_up):
                other.gone = other.spurious = True
        track.laid_at, track.unlike_since = self._t, inf
        self.laid.append(track)


def _differs(detection: Detection, track: Track) -> bool:
    return detection.fresh and not track.laid and overlap(detection.corners_px, track.corners_px) < 0.8


def _shift(one: Quad, other: Quad) -> float:
    """How far the corners have moved on average, whichever way up each outline is."""
    return min(float(np.hypot(*(one - turned).T).mean()) for turned in (other, other[[2, 3, 0, 1]]))
