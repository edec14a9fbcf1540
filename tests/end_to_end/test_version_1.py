"""Every release opens these settings, devices, decks and transcripts. Change the code to pass, never the fixture."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from cardref.setup.settings import load_settings, load_setup, settings_in_force
from vision.recognition.pictures import save_picture
from vision.synth.decks import Style


@pytest.fixture(autouse=True)
def data(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "fixtures" / "version-1", tmp_path, dirs_exist_ok=True)


def as_far_as(old, new):
    """`new` without the keys that have been added since `old`."""
    if isinstance(old, dict):
        return {key: as_far_as(value, new[key]) for key, value in old.items()}
    return [as_far_as(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_every_setting_is_kept(data):
    typed = tomllib.loads((data / "settings.toml").read_text())
    assert as_far_as(typed, load_settings(data / "settings.toml").model_dump(mode="json")) == typed


def test_the_whole_set_up_is_kept_and_overrides_the_settings(data):
    stored = json.loads((data / "setup.json").read_text())
    assert as_far_as(stored, load_setup(data).model_dump(mode="json")) == stored
    settings = settings_in_force(data / "settings.toml", data)
    assert (settings.camera.north, settings.buttons.north, settings.cards.deck) == ("right", 5, "mormor")


def test_the_devices_are_still_paired_each_in_its_role(evening, visitor):
    table = evening()
    client = visitor(table.table, table.library)
    for token, status in (("asas-phone", 202), ("the-lamp", 403), ("a-stranger", 401)):
        answer = client.post("/api/v1/rules", json={}, headers={"Authorization": f"Bearer {token}"})
        assert answer.status_code == status, token


def test_the_taught_deck_is_learnt_afresh_and_read(cardref, data, photo, monkeypatch):
    monkeypatch.setattr("vision.teaching.learning.SCENES_PER_CARD", 10)
    odd, cards = Style(odd_indices=tuple("Z&#%?$@XNMWYU"), souvenir=True, seed=7), ["KC", "QD", "9S", "2H"]
    spots = [(card, 110 + 170 * n, 120, 3.4) for n, card in enumerate(cards)]
    save_picture(photo(*spots, style=odd, size=(900, 660), length=170), data / "odd.png")
    (read,) = lines(cardref("read", data / "odd.png", "--deck", "mormor", "--data", data, "--json").stdout)
    assert [each["card"] for each in read["cards"]] == cards


@pytest.mark.parametrize("game", ["stress", "tecken", "bridge"])
def test_an_exported_transcript_gets_the_rulings_that_it_got_then(cardref, data, game):
    then = lines((data / "transcripts" / f"{game}.rulings.jsonl").read_text())
    for ruling in then:
        del ruling["text"]  # The wording may get better.
    now = lines(cardref("judge", data / "transcripts" / f"{game}.jsonl", "--json").stdout)
    assert as_far_as(then, now) == then
