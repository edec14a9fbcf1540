import pytest
from flask import get_template_attribute

from referee.tecken.rulings import Reason, Ruling


@pytest.mark.parametrize(
    ("reason", "heard"), [(Reason.SLAPS_APART, False), (Reason.PILE_SPLIT, False), (Reason.WRONG_GUESS, True)]
)
def test_a_noted_ruling_neither_sounds_nor_is_spoken(client, reason, heard):
    ruling = Ruling(1, reason, "red")
    with client.application.test_request_context():
        sound, speech = (get_template_attribute("games/zoned/_voice.html", name) for name in ("sound", "speech"))
        assert [bool(said.strip()) for said in (sound(ruling), speech(ruling, None))] == [heard, heard]
