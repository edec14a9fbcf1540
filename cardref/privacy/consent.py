"""Which games may be recorded. It answers from memory, since it is asked for every frame."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Lock

from cardref.privacy.ledger import Ledger, digest, read_ledger
from cardref.storage.text_files import InputError
from dashboard.live.notice import Notice
from referee.phrases import phrase, worded

NOT_RECORDED = Notice(
    phrase("This game is not recorded"), phrase("Its rulings are kept, but no video, pictures or sound.")
)


class Consent:
    """Any thread may use it. While the ledger cannot be read, nobody is recorded."""

    def __init__(self, data: Path) -> None:
        self._data, self._lock = data, Lock()
        self._ledger, self._key, self._seated = Ledger(), "", frozenset[str]()
        self._barred: set[str] = set()
        self._problem: str | None = None
        self.read_again()

    def read_again(self) -> None:
        try:
            ledger = read_ledger(self._data)
        except InputError as error:
            self._problem = worded(error)
        else:
            with self._lock:
                self._ledger, self._problem = ledger, None
                self._weigh()

    def sit_down(self, key: str, names: Iterable[str]) -> None:
        with self._lock:
            self._key, self._seated = key, frozenset(map(digest, names))
            self._weigh()

    def bar(self, key: str) -> None:
        self._barred.add(key)

    def allows(self, key: str) -> bool:
        return not (self._problem or key in self._barred or key in self._ledger.withheld)

    @property
    def notices(self) -> Iterator[Notice]:
        if self._problem:
            yield Notice(NOT_RECORDED.title, self._problem, fault=True)
        elif not self.allows(self._key):
            yield NOT_RECORDED

    def _weigh(self) -> None:
        if self._seated & self._ledger.unrecorded:
            self.bar(self._key)
