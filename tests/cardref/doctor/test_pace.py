import pytest

from cardref.doctor import pace
from cardref.setup.settings import Settings


@pytest.mark.parametrize(
    ("held", "ok", "advice"),
    [(90, True, "fps = 60"), (40, True, "simulated game."), (26, False, "Set fps = 20"), (9, False, "a faster one.")],
)
def test_the_doctor_names_the_rate_to_choose(monkeypatch, held, ok, advice):
    monkeypatch.setattr(pace, "frames_a_second", lambda _: held)
    finding = pace.check_pace(None, Settings())
    assert (finding.ok, advice in finding.text) == (ok, True)


def test_the_rate_is_measured_on_the_film_that_ships(monkeypatch, eyes):
    monkeypatch.setattr(pace, "_LONGEST_S", 0.3)
    assert 0 < pace.frames_a_second(eyes) < 10_000
