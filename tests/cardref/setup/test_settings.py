import re
from pathlib import Path

import pytest

from cardref.setup.settings import ButtonSettings, Settings, Setup, Wiring, load_settings, save_setup, settings_in_force
from cardref.storage.text_files import InputError


def test_the_documented_file_holds_the_defaults(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/reference/settings.md").read_text()
    (tmp_path / "settings.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert load_settings(tmp_path / "settings.toml") == load_settings(None) == Settings()


def test_the_users_own_file_is_read_as_notepad_saves_it(home):
    (home / "cardref").mkdir(parents=True)
    (home / "cardref/settings.toml").write_bytes(
        b'\xef\xbb\xbf[Rules]\r\nAce = "High"\r\n\r\n[buttons]\r\nnorth = "5"\r\n'
    )
    settings = load_settings(None)
    assert (settings.rules.ace, settings.buttons.north, settings.buttons.south) == ("high", 5, 27)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[rules]\ntie_ms = 500", "rules.tie_ms: should be less than or equal to 100, not 500"),
        (b"[rules]\ntie_ms = true", "rules.tie_ms: should be a number"),
        (b'[rules]\nace = "middle"', "rules.ace: should be 'both', 'low' or 'high', not 'middle'"),
        (b"[rules]\nbest_of = 2", "rules.best_of: should be an odd number"),
        (b"[buttons]\nnorht = 4", "buttons.norht: is not a known key"),
        (b"[buttons]\nnorth = 27", "buttons: north and south both have pin 27"),
        (b"[extras]\nbuzzer = 17", "buttons.north and extras.buzzer both have pin 17"),
        (b"[game_buttons.tecken]\nred_left = 17", "tecken needs a different pin for each of red_left, blue_left"),
        (b"[game_buttons.bridge]\nnorth = 17", "'bridge' is no game with buttons"),
        (b"version = 2", "version: should be 1"),
        (b"[camera]\nsource = usb", "line 2"),
        (b"PK\x03\x04\x14\x00", "is a workbook or a document"),
        (b"a = " + b"[" * 5000, "nested"),
        (b"#" * 200_000, "too large"),
    ],
    ids=range(14),
)
def test_a_wrong_setting_gets_one_line_with_the_file_the_place_and_the_cause(cardref, tmp_path, content, cause):
    (tmp_path / "settings.toml").write_bytes(content)
    result = cardref("run", "--settings", tmp_path / "settings.toml")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert line.startswith(f"Error: {tmp_path / 'settings.toml'}: ")
    assert cause in line


def test_what_the_set_up_page_decided_lies_over_the_users_file_and_leaves_it_alone(tmp_path):
    typed = '[camera]\nfps = 25\n[extras]\nbuzzer = 5\n[cards]\ndeck = "mormor"\nletters = "dutch"'
    (tmp_path / "settings.toml").write_text(typed)
    save_setup(Setup(north="top", wiring=Wiring(buttons=ButtonSettings(north=5, south=6)), deck=""), tmp_path)
    settings = settings_in_force(tmp_path / "settings.toml", tmp_path)
    assert (settings.camera.north, settings.camera.fps) == ("top", 25)
    assert (settings.buttons.north, settings.extras.buzzer) == (5, None)
    assert (settings.cards.deck, settings.cards.letters) == (None, "dutch")
    assert (tmp_path / "settings.toml").read_text() == typed


@pytest.mark.parametrize("content", ['{"version": 2}', '{"north": ', ""])
def test_a_damaged_or_newer_set_up_is_named(tmp_path, content):
    (tmp_path / "setup.json").write_text(content)
    with pytest.raises(InputError, match=r"setup\.json: .*set the table up again"):
        settings_in_force(None, tmp_path)
