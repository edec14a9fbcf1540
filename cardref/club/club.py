"""The club, as the dashboard uses it. It has a thread of its own, so the live loop never waits for it."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event, Lock, RLock, Thread
from typing import Self

from pydantic import JsonValue

from cardref.club.desk import Desk
from cardref.club.hosting import Hosting
from cardref.club.joining import Joining, broker_at
from cardref.club.matches import Matches
from cardref.club.membership import Membership
from cardref.club.messages import MOST_REQUESTS, Request, code_as_typed, new_code, new_key
from cardref.club.own_broker import own_broker
from cardref.club.roles import InCharge, Joined
from cardref.club.store import TournamentStore
from cardref.live.remote import Remote
from cardref.setup.settings import MqttSettings
from dashboard import clock
from dashboard.club.club import ClubView
from referee.archive import Archive, ArchiveError
from referee.club.changes import Change, changed, renamed
from referee.club.entries import Entries, drawn
from referee.club.schedule import Schedule
from referee.club.tables import next_table_number
from referee.club.tournament import Tournament, TournamentError
from referee.phrases import phrase, worded

_TURN_S, _IDLE_TURN_S, _TRY_AGAIN_S = 0.05, 0.5, 2.0
_NO_BROKER = phrase(
    "There is no broker. On a Pi, run `sudo ./install.sh --club`. On a laptop, name one under `[mqtt]`."
)
_log = logging.getLogger(__name__)


class Club:
    """`on_request` carries out what another table has told every table. If it raises, it is called again later.

    It is given the request, and whether that was made before this table first joined the club.
    """

    def __init__(self, table: Remote, data: Path, broker: MqttSettings | None) -> None:
        self.on_request: Callable[[Mapping[str, JsonValue], bool], None] | None = None
        self._table, self._named_broker, self._own_broker = table, broker, own_broker(data)
        self._store, self._membership = TournamentStore(data), Membership(data)
        self._matches = Matches(table, lambda: Archive(data), self._membership)
        self._lock, self._changing_role, self._closing = RLock(), Lock(), Event()
        self._fault: str | None = None
        self._unreadable: str | None = None
        self._view = ClubView(self._membership.state.table)
        self._role = self._take_the_role()
        self._turn()
        self._thread = Thread(target=self._work, name="club", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_TRY_AGAIN_S)
        if link := self._role.link:
            link.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def view(self) -> ClubView:
        return self._view

    # Tournaments

    def tournaments(self) -> list[Tournament]:
        return self._store.all()

    def tournament(self, key: str) -> Schedule | None:
        if (now := self._view.now) and now.tournament.key == key:
            return now
        return Schedule(stored) if (stored := self._store.load(key)) else None

    def begin(self, entries: Entries) -> str:
        tournament = drawn(entries, new_key(), clock.now())
        with self._desk() as desk:
            tables = desk.now.tournament.tables.items() if desk.now else ()
            kept = {key: each.model_copy(update={"match": None}) for key, each in tables if not each.camera}
            self._store.save(tournament.but(tables=kept))
            self.take_up(tournament.key)
        return tournament.key

    def take_up(self, key: str | None) -> None:
        with self._desk() as desk:
            stored = self._stored(key) if key else None
            self._membership.update(current=key)
            desk.now, self._unreadable = None, None
            if stored:
                desk.keep(stored)

    def delete(self, key: str) -> None:
        with self._acting():
            if self._stored(key).key == self._membership.state.current:
                self.take_up(None)
            self._store.delete(key)

    def change(self, key: str, change: Change) -> None:
        with self._desk() as desk:
            desk.keep(changed(self._in_hand(key), change).tournament)

    def start(self, key: str, match: str) -> None:
        with self._acting():
            self._matches.start(self._in_hand(key), match)

    def rename(self, old: str, new: str) -> None:
        """In every stored tournament. A joined table's copy of the one in hand follows the host's."""
        with self._acting():
            for stored in self._store.all():
                if (after := renamed(stored, old, new)) == stored:
                    continue
                if isinstance(self._role, InCharge) and stored.key == self._membership.state.current:
                    self._role.desk.keep(after)
                else:
                    self._store.save(after)

    def restore(self, tournament: Tournament) -> bool:
        """False if it is here already, and then nothing changes."""
        with self._lock:
            if missing := self._store.load(tournament.key) is None:
                self._store.save(tournament)
            return missing

    # Other tables

    def host(self) -> None:
        if not (self._own_broker or self._named_broker):
            raise TournamentError(_NO_BROKER)
        with self._changing_role, self._desk():
            if self._membership.state.role == "alone":
                self._membership.update(role="host", code=new_code())
                self._role = self._take_the_role()

    def join(self, code: str, address: str | None, name: str | None) -> None:
        code = code_as_typed(code)
        hosts_own = broker_at(address, code) if address else None
        if not (broker := hosts_own or self._named_broker):
            raise TournamentError(phrase("Type the host's address too. It is shown beside the code."))
        with self._changing_role:
            state = self._membership.state
            if state.role != "alone":
                raise TournamentError(phrase("This table is in a club evening already. Leave that one first."))
            table = state.table if code == state.code else new_key()  # Cards copied from one Pi must not share a key.
            link = Joining(broker, code, table)
            try:
                evening = link.first_word(by_the_code=hosts_own is not None)
                tables = evening.tournament.tables.items() if evening.tournament else ()
                names = {key: each.name for key, each in tables} | evening.tables
                called = names.pop(table, None)
                if name in names.values():
                    raise TournamentError(phrase("There is already a table called %(name)s.", name=name))
                name = name or called or next_table_number(names.values())
                old = state.before_joining if code == state.code else tuple(each.id for each in evening.requests)
                with self._acting():
                    self._membership.update(
                        role="joined", code=code, broker=hosts_own, table=table, name=name, before_joining=old
                    )
                    self._role = Joined(self._membership, self._store, None, link)
            except TournamentError:
                link.connection.close()
                raise

    def leave(self) -> None:
        with self._changing_role:
            with self._acting():
                link, state = self._role.link, self._membership.state
                current = None if state.role == "joined" else state.current
                self._membership.update(role="alone", broker=None, current=current, heard=0, requests=())
                self._role = self._take_the_role()
            if link:
                link.withdraw()
                link.connection.close()

    def tell_every_table(self, body: Mapping[str, JsonValue]) -> None:
        """Each other table's `on_request` gets it, however long it has been off. It is stored as it is, on the host."""
        request = Request(id=new_key(), body=dict(body))
        with self._acting():
            if (state := self._membership.state).role != "alone":
                self._membership.update(requests=(*state.requests, request)[-MOST_REQUESTS:])
                self._note_as_done(request)

    # Its own work

    def _take_the_role(self) -> InCharge | Joined:
        state, own, stored = self._membership.state, self._own_broker, None
        self._unreadable = None
        try:
            stored = self._store.load(state.current) if state.current else None
        except TournamentError as error:
            self._unreadable = worded(error)
        if state.role == "joined" and state.code and (broker := state.broker or self._named_broker):
            return Joined(self._membership, self._store, stored, Joining(broker, state.code, state.table))
        link = None
        if state.role == "host" and (code := self._code) and (broker := own.settings if own else self._named_broker):
            link = Hosting(broker, code, state.table)
        return InCharge(self._membership, self._store, None if state.role == "joined" else stored, link)

    @property
    def _code(self) -> str | None:
        return self._own_broker.code if self._own_broker else self._membership.state.code

    def _in_hand(self, key: str) -> Schedule:
        if not (now := self._role.now) or now.tournament.key != key:
            raise TournamentError(phrase("That tournament has been put away."))
        return now

    def _stored(self, key: str) -> Tournament:
        if not (stored := self._store.load(key)):
            raise TournamentError(phrase("There is no such tournament."))
        return stored

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """On all that has happened so far, and shown at once."""
        with self._lock:
            self._turn()
            yield
            self._turn()

    @contextmanager
    def _desk(self) -> Iterator[Desk]:
        with self._acting():
            if not isinstance(self._role, InCharge) or self._membership.state.role == "joined":
                raise TournamentError(phrase("The host runs the tournament. Open the host's page to do that."))
            yield self._role.desk

    @property
    def _pause_s(self) -> float:
        return _TRY_AGAIN_S if self._fault else _TURN_S if self._role.now or self._role.link else _IDLE_TURN_S

    def _work(self) -> None:
        requests_at = 0.0
        while not self._closing.wait(self._pause_s):
            try:
                self._turn()
                if time.monotonic() > requests_at:
                    self._carry_out_requests()
            except Exception:  # One fault must not end the evening.
                _log.exception("The club's turn failed")
                requests_at = time.monotonic() + _TRY_AGAIN_S

    def _turn(self) -> None:
        with self._lock:
            self._fault = None
            for step in (partial(self._matches.follow, self._role.now), self._role.turn):
                try:
                    step()
                except (TournamentError, ArchiveError) as error:
                    self._fault = worded(error)
            self._show()

    def _show(self) -> None:
        state, role = self._membership.state, self._role
        lacks_a_broker = _NO_BROKER if state.role != "alone" and not role.link else None
        view = ClubView(
            table=state.table,
            role=state.role,
            now=role.now,
            tables=role.tables,
            listening=role.listening,
            code=self._code if state.role == "host" else None,
            broker="own" if self._own_broker else "named" if self._named_broker else None,
            problem=self._fault or (None if role.now else self._unreadable) or lacks_a_broker or role.problem,
            unsent=role.unsent,
            revision=self._view.revision,
        )
        if view != self._view:
            self._view = replace(view, revision=view.revision + 1)
            self._table.note_club(self._view.revision)

    def _carry_out_requests(self) -> None:
        with self._lock:
            requests, done = self._role.requests, set(self._membership.state.done)
        for request in requests:
            if self.on_request and request.id not in done:
                self.on_request(request.body, request.id in self._membership.state.before_joining)
                self._note_as_done(request)

    def _note_as_done(self, request: Request) -> None:
        with self._lock:
            self._membership.update(done=(*self._membership.state.done, request.id)[-2 * MOST_REQUESTS :])
