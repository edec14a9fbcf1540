import shutil
import subprocess
import sys

import pytest

DELETE_ON_A_FULL_DISK = """
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from unittest.mock import Mock

from cardref.storage.library import GameLibrary
from referee.archive import Archive, Batch, Opening
from referee.log import Stop
from referee.stress.game import Start

data = Path(sys.argv[1])
with Archive(data) as archive:
    archive.save([Batch(key, [Stop(t=1)] * 5000, opening=Opening(Start(), datetime.now(), 0)) for key in "abc"])
library = GameLibrary(Mock(), Mock(folder=data), Mock())
for game in (1, 2):
    with suppress(OSError), (data / "other things").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    library.delete(game)
with library.archive() as archive:
    print([game.id for game in archive.games()])
"""


def test_games_can_be_deleted_from_a_disk_that_really_is_full(tmp_path):
    """The disk is a tmpfs that only this process can see."""
    mount = f"mount -t tmpfs -o size=20m none {tmp_path}"
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "sh", "-c", mount]).returncode:
        pytest.skip("needs Linux user namespaces")
    command = ["unshare", "-rm", "sh", "-c", f"{mount} && exec {sys.executable} - {tmp_path}"]
    result = subprocess.run(command, input=DELETE_ON_A_FULL_DISK, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("[3]\n", "")
