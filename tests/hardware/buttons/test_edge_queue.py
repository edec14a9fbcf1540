import math
from types import SimpleNamespace

import pytest

from hardware.buttons.edge_queue import OverflowWatch, interrupts_on

TABLE = """\
           CPU0       CPU1       CPU2       CPU3
 17:        900         27          0          0     GICv2  27 Level     arch_timer
185:         30          2          0          0  pinctrl-rp1  17 Edge      lg
186:          5          0          0          0  pinctrl-rp1   2 Edge      lg
"""


@pytest.mark.parametrize(("pin", "count"), [(17, 32), (2, 5), (27, None), (1, None)])
def test_a_pins_interrupts_are_summed_over_the_cores(tmp_path, monkeypatch, pin, count):
    monkeypatch.setattr("hardware.buttons.edge_queue._INTERRUPTS", tmp_path / "interrupts")
    assert interrupts_on(pin) is None
    (tmp_path / "interrupts").write_text(TABLE)
    assert interrupts_on(pin) == count


def test_a_full_queue_is_in_doubt_only_if_the_kernel_counted_more_edges_than_were_heard():
    kernel = SimpleNamespace(interrupts=7)
    watch = OverflowWatch(lambda: kernel.interrupts)

    def stall(t, edges):
        kernel.interrupts += edges
        for index in range(16):
            watch.add(t + index / 1000, heard_at=t + 2)
        doubts = [watch.doubt_until(t + later) for later in range(2, 6)]
        assert doubts[-1] == -math.inf
        return doubts[0]

    assert [stall(10, 16), stall(20, 18), stall(30, 16), stall(40, 17)] == [-math.inf, 21, -math.inf, 41]
