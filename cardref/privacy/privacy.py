"""Carries the choices out at a running table. Each is on the disk first, so a power cut only delays it."""

import logging
import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from threading import Event, RLock, Thread
from typing import Self

from pydantic import JsonValue, ValidationError

from cardref.club.club import Club
from cardref.live.remote import Remote
from cardref.privacy.covering import begun_by, games_of
from cardref.privacy.ledger import Choice, Ledger, change_ledger, digest, read_ledger
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.recorder import Recorder
from cardref.storage.reserve import Reserve
from cardref.storage.text_files import InputError
from dashboard import clock
from dashboard.data.keepers import Do, PrivacyView
from dashboard.review.library import RefusedError
from referee.archive import Archive, ArchiveError
from referee.archive.forgetting import without
from referee.club.tournament import TournamentError
from referee.games import game_of
from referee.phrases import phrase, worded

_EVERY_S, _WITHIN_S = 2.0, 10.0
_SAME_EVENING = timedelta(hours=8)  # A table that is cut off plays on, and its clock may be ahead.
_AT_THE_TABLE = phrase("They are at the table. The rest is done as soon as this game or set-up is over.")
_log = logging.getLogger(__name__)


class _NotYetError(Exception):
    pass


class Privacy:
    """Within a `with`, a thread finishes what could not be done at once, and other tables are heard."""

    def __init__(self, table: Remote, writer: ArchiveWriter, recorder: Recorder | None, club: Club | None) -> None:
        self._table, self._writer, self._recorder, self._club = table, writer, recorder, club
        self._data, self._paths = writer.folder, RecordingPaths(writer.folder)
        self._lock, self._woken, self._closing = RLock(), Event(), False
        self._thread = Thread(target=self._keep_up, name="privacy", daemon=True)
        self._waiting_for: str | None = None
        self._was_joined = self._is_joined

    def __enter__(self) -> Self:
        if self._club:
            self._club.on_request = self._hear
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._woken.set()
        self._thread.join(_WITHIN_S)

    @property
    def _is_joined(self) -> bool:
        return bool(self._club and self._club.view().role != "alone")

    def view(self) -> PrivacyView:
        try:
            ledger = read_ledger(self._data)
        except InputError as error:
            return PrivacyView(unfinished=worded(error))
        with Archive(self._data) as archive:
            known = {digest(player.name): player.name for player in archive.roster.players()}
        tournaments = self._club.tournaments() if self._club else ()
        known = {digest(player.name): player.name for each in tournaments for player in each.players} | known
        named = [name for who in ledger.unrecorded if (name := known.get(who) or ledger.names.get(who))]
        return PrivacyView(
            names=sorted({*known.values(), *named}, key=str.casefold),
            unrecorded=sorted(named, key=str.casefold),
            unnamed=len(ledger.unrecorded) - len(named),
            unfinished=self._waiting_for if ledger.due else None,
            joined=self._is_joined,
        )

    def is_recorded(self, name: str) -> bool:
        with suppress(InputError):
            return digest(name) not in read_ledger(self._data).unrecorded
        return False

    def choose(self, name: str, do: Do) -> str | None:
        who, reserve = digest(name), Reserve(self._data)
        with self._lock:
            try:
                # Even by a clock that has gone back, this is the latest word.
                earlier = (each.at for each in read_ledger(self._data).choices if each.who == who)
                at = max([clock.now(), *(each + timedelta(microseconds=1) for each in earlier)])
                choice = Choice(id=secrets.token_hex(6), do=do, who=who, at=at)
                reserve.give_up()
                self._note(choice, {who: name}, {choice.id: None})
                if self._club:
                    self._club.tell_every_table({"privacy": choice.model_dump(mode="json")})
            except (InputError, TournamentError) as error:
                raise RefusedError(worded(error)) from error
            self.catch_up()
            reserve.fill()
            return self._waiting_for if choice.id in read_ledger(self._data).due else None

    def follow_a_rename(self, old: str, new: str) -> None:
        """The old name stays on the list, since someone may type it again."""
        with self._lock, suppress(InputError):
            unrecorded = read_ledger(self._data).unrecorded
            if digest(old) in unrecorded and digest(new) not in unrecorded:
                self.choose(new, "never_record")

    def _hear(self, request: Mapping[str, JsonValue], before_joining: bool) -> None:
        try:
            choice = Choice.model_validate(request.get("privacy"))
        except ValidationError:
            _log.warning("Passed over a request from another table, perhaps from a newer cardref")
            return
        # A family's table may have an Åsa of its own, whom the club's older deletions were not about.
        is_old = before_joining or bool(request.get("old"))
        if not is_old or choice.do in ("never_record", "record"):
            until = None if choice.do == "never_record" else choice.at + _SAME_EVENING
            self._note(choice, {}, {} if is_old else {choice.id: until})
            self._woken.set()  # The club's thread must not wait for the deleting.

    def _note(self, choice: Choice, names: dict[str, str], due: Mapping[str, datetime | None]) -> None:
        def noted(ledger: Ledger) -> Ledger:
            return ledger.with_choices([choice], names).model_copy(update={"due": {**ledger.due, **due}})

        change_ledger(self._data, noted)

    def _keep_up(self) -> None:
        while not self._closing:
            try:
                self._tell_a_new_club()
                self.catch_up()
            except Exception:  # One fault must not leave all later choices undone.
                _log.exception("A player's choice could not be carried out")
            self._woken.wait(_EVERY_S)
            self._woken.clear()

    def _tell_a_new_club(self) -> None:
        """Of those who were to be never recorded while this table was alone."""
        is_joined = self._is_joined
        if self._club and is_joined and not self._was_joined:
            ledger = read_ledger(self._data)
            for choice in (
                each for each in ledger.choices if each.do == "never_record" and each.who in ledger.unrecorded
            ):
                self._club.tell_every_table({"privacy": choice.model_dump(mode="json"), "old": True})
        self._was_joined = is_joined

    def catch_up(self) -> None:
        with self._lock, suppress(InputError):  # The table says that the ledger cannot be read.
            if self._recorder:
                self._recorder.consent.read_again()
            ledger = read_ledger(self._data)
            for choice in (each for each in ledger.choices if each.id in ledger.due):
                try:
                    self._carry_out(choice, ledger)
                except (_NotYetError, ArchiveError, InputError, OSError, TournamentError) as error:
                    self._waiting_for = worded(error)
            if (key := self._table.view().key) in ledger.withheld:
                with suppress(OSError):
                    self._paths.delete(key)  # A race's sound may have been on its way to the disk.

    def _carry_out(self, choice: Choice, ledger: Ledger) -> None:
        until, view = ledger.due[choice.id], self._table.view()
        is_seated = self._seats_of(choice) and begun_by(clock.now(), until)
        if choice.do in ("delete_recordings", "forget"):
            self._writer.wait(_WITHIN_S)
            with Archive(self._data) as archive:
                keys = [game.key for game in games_of(archive, choice.is_for, until)]
            self._withhold([*keys, view.key] if is_seated else keys)
        elif choice.do == "never_record" and choice.who in ledger.unrecorded:
            if is_seated and self._recorder:
                self._recorder.consent.bar(view.key)
            with Archive(self._data) as archive:  # What was recorded while the word was on its way here.
                games = games_of(archive, choice.is_for, until)
            self._withhold([game.key for game in games if not begun_by(game.started_at, choice.at)])
        if choice.do == "forget":
            self._forget(choice, until)

        def done(ledger: Ledger) -> Ledger:
            return ledger.model_copy(update={"due": {key: at for key, at in ledger.due.items() if key != choice.id}})

        change_ledger(self._data, done)

    def _withhold(self, keys: list[str]) -> None:
        change_ledger(self._data, lambda ledger: ledger.withholding(keys))
        if self._recorder:
            self._recorder.consent.read_again()
            if any((self._paths.root / key).exists() for key in keys):
                self._recorder.let_go()
        for key in keys:
            self._paths.delete(key)

    def _seats_of(self, choice: Choice) -> list[int]:
        """At the table, under the name that they sat down with or their present one."""
        names = game_of(self._table.view().start).names
        pairs = zip(names, self._table.score.now_called(names), strict=True)
        return [seat for seat, either in enumerate(pairs) if any(map(choice.is_for, either))]

    def _forget(self, choice: Choice, until: datetime | None) -> None:
        self._unseat(choice)
        self._await_the_writer()
        with Archive(self._data) as archive:
            archive.forget([game.id for game in games_of(archive, choice.is_for, until)], choice.is_for, choice.id)
        self._table.score.note_forgetting()
        if self._club:
            tournaments = (each for each in self._club.tournaments() if begun_by(each.started_at, until))
            for name in {player.name for each in tournaments for player in each.players if choice.is_for(player.name)}:
                self._club.rename(name, choice.stand_in)

    def _await_the_writer(self) -> None:
        """A game or a line that is still on its way would bring the name back."""
        if not self._writer.wait(_WITHIN_S):
            raise _NotYetError(phrase("The disk is not keeping up."))

    def _unseat(self, choice: Choice) -> None:
        """No game is cut short for it, least of all at another table's word."""
        self._await_the_writer()
        view, seats = self._table.view(), self._seats_of(choice)
        is_under_way = view.rig.state in ("playing", "paused") and self._writer.id_of(view.key) is not None
        if not seats or (is_under_way and view.key not in read_ledger(self._data).withheld):
            return
        if is_under_way or view.rig.state in ("set-up", "shutting down"):
            raise _NotYetError(_AT_THE_TABLE)
        game, key = game_of(view.start), view.key
        self._table.new_game(game.with_names(without(game, seats)), False)
        while view.key == key:
            if (newer := self._table.view(view, _WITHIN_S)) == view:
                raise _NotYetError(phrase("The referee did not answer. Try again."))
            view = newer
