"""Adds what a backup has and the data folder lacks. A restore that is cut off is finished by doing it again."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from cardref.backup import recordings
from cardref.backup.checking import Checked, check_room, checked
from cardref.club.store import FOLDER as TOURNAMENTS
from cardref.club.store import TournamentStore
from cardref.privacy.covering import begun_by, games_of
from cardref.privacy.ledger import Choice, Ledger, change_ledger, read_ledger
from cardref.setup.settings import RecordingSettings
from cardref.storage.benches import workbench
from cardref.storage.disk import make_folder
from dashboard.data.keepers import Restored
from referee.archive import FILE_NAME, Archive
from referee.club.changes import renamed
from referee.club.tournament import Tournament
from referee.phrases import phrase

BENCH = "restoring"
BUSY = phrase("Another backup is being restored. Try again when it is done.")

Advance = Callable[[float], None]


@contextmanager
def restoring_bench(data: Path) -> Iterator[Path]:
    make_folder(data)
    with workbench(data / BENCH, BUSY) as bench:
        yield bench


def restore(path: Path, data: Path, bench: Path, caps: RecordingSettings, advance: Advance) -> Restored:
    """`advance` is told the share that is done, and may raise to stop it."""
    ledger = read_ledger(data)
    with (
        checked(path, bench, lambda share: advance(share / 3)) as backup,
        Archive(bench) as theirs,
        Archive(data) as ours,
    ):
        have, offered = ours.copies.ids(), theirs.copies.ids()
        known_as, withheld = _honour(ledger, ours, theirs)
        withheld |= backup.ledger.withheld - have.keys()
        # The table is still writing its last game, if it runs.
        in_hand = last.key if (last := ours.last_at_the_table()) and not last.result else None
        keys = [key for key in reversed(offered) if key not in withheld and key != in_hand]
        folders, over_the_cap = recordings.lacking(backup.recordings, keys, data, caps)
        check_room(data, (bench / FILE_NAME).stat().st_size + sum(each.file_size for it in folders for each in it))

        new = [each for each in backup.ledger.choices if each not in ledger.choices]
        change_ledger(data, lambda now: now.with_choices(new, backup.ledger.names).withholding(withheld))
        added, extended = _add_games(ours, theirs, known_as, lambda share: advance((1 + share) / 3))
        files = 0
        for number, entries in enumerate(folders):
            advance((2 + number / len(folders)) / 3)
            files += recordings.unpack(backup.file, entries, data, bench)
        return Restored(
            games=added,
            games_brought_up_to_date=extended,
            games_here_already=len(offered) - added - extended,
            recording_files=files,
            games_over_the_cap=over_the_cap,
            tournaments=_add_tournaments(backup, data, ledger),
            decks=_add_decks(backup, data),
            choices=len(new),
        )


def _honour(ledger: Ledger, ours: Archive, theirs: Archive) -> tuple[dict[str, str], set[str]]:
    """Makes our players' choices in the backup's games, so that an old backup undoes none of them.

    Gives what its players are called here, as the games that both have show, and the keys that get no recordings.
    """
    known_as, tokens, have = dict[str, str](), dict[str, str](), ours.copies.ids()
    for key, game in theirs.copies.ids().items():
        seats = zip(theirs.copies.seated(game), ours.copies.seated(have[key]), strict=False) if key in have else ()
        for (name, _), (here, token) in seats:
            if name and here:
                known_as[name] = here
            elif name and token:
                tokens[name] = token
    withheld = set(ledger.withheld)
    for choice in ledger.choices:

        def is_them(name: str, choice: Choice = choice) -> bool:
            return choice.is_for(known_as.get(name, name)) or tokens.get(name) == choice.id

        if choice.do in ("delete_recordings", "forget"):
            games = games_of(theirs, is_them, choice.at)
            withheld.update(game.key for game in games if game.key not in have)
            theirs.forget([game.id for game in games if choice.do == "forget"], is_them, choice.id)
        elif choice.do == "never_record" and choice.who in ledger.unrecorded:
            games = [game for game in games_of(theirs, is_them, None) if not begun_by(game.started_at, choice.at)]
            withheld.update(game.key for game in games if game.key not in have)
    return known_as, withheld


def _add_games(ours: Archive, theirs: Archive, known_as: Mapping[str, str], advance: Advance) -> tuple[int, int]:
    have, offered, last = ours.copies.ids(), theirs.copies.ids(), ours.last_at_the_table()
    added, extended = list[int](), 0
    try:
        for number, (key, game) in enumerate(offered.items()):
            advance(number / len(offered))
            if key not in have:
                added.append(ours.copies.add(theirs.copies, game, known_as))
            elif not (last and key == last.key):  # A running table holds that one's moves in memory.
                extended += ours.copies.extend(have[key], theirs.copies, game)
    finally:
        ours.copies.put_in_order(added)
    ours.tallies.catch_up(most=len(added) + extended)
    return len(added), extended


def _add_tournaments(backup: Checked, data: Path, ledger: Ledger) -> int:
    missing = [each for each in backup.tournaments if not (data / TOURNAMENTS / f"{each.key}.json").exists()]
    for tournament in missing:
        TournamentStore(data).save(_without_the_forgotten(tournament, ledger))
    return len(missing)


def _without_the_forgotten(tournament: Tournament, ledger: Ledger) -> Tournament:
    for choice in (each for each in ledger.choices if each.do == "forget" and begun_by(tournament.started_at, each.at)):
        for name in [player.name for player in tournament.players if choice.is_for(player.name)]:
            tournament = renamed(tournament, name, choice.stand_in)
    return tournament


def _add_decks(backup: Checked, data: Path) -> int:
    missing = {deck: home for deck in backup.decks if not (home := data / deck.relative_to(backup.bench)).exists()}
    for deck, home in missing.items():
        make_folder(home.parent)
        deck.rename(home)
    return len(missing)
