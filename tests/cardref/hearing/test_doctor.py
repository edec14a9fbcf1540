import time
from unittest.mock import Mock

import pytest

from cardref.doctor import microphone as doctor
from cardref.setup.settings import RecordingSettings
from hardware.errors import HardwareError


def test_doctor_leaves_a_microphone_that_is_turned_off_shut_and_fails_one_that_is_missing(monkeypatch):
    monkeypatch.setattr(doctor, "Microphone", opener := Mock())
    assert (doctor.check_microphone(RecordingSettings(), print).ok, opener.called) == (None, False)
    opener.return_value.name, opener.return_value.problem = None, HardwareError("None is connected.")
    finding = doctor.check_microphone(RecordingSettings(sound=True), print)
    assert (finding.ok, finding.text) == (False, "None is connected.")


@pytest.mark.parametrize(("gain", "ok", "said"), [(1, True, "The call was heard"), (0, False, "muted")])
def test_doctor_hears_the_call_and_tells_of_a_muted_microphone(monkeypatch, room, gain, ok, said):
    microphone, sound = Mock(problem=None), room(4, call=2)
    microphone.name, microphone.between.return_value = "USB Mic", type(sound)(sound.samples * gain, 0)
    monkeypatch.setattr(doctor, "Microphone", lambda _: microphone)
    monkeypatch.setattr(doctor, "time", Mock(monotonic=time.monotonic))
    finding = doctor.check_microphone(RecordingSettings(sound=True), print)
    assert (finding.ok, said in finding.text, microphone.close.called) == (ok, True, True)
