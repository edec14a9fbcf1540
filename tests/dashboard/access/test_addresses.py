import pytest
from ifaddr import IP, Adapter

from dashboard.access.addresses import numeric_url


@pytest.mark.parametrize(
    ("other", "real"),
    [
        ("Hyper-V Virtual Ethernet Adapter", "Intel(R) Wi-Fi 6 AX201 160MHz"),
        ("VirtualBox Host-Only Ethernet Adapter", "Realtek PCIe GbE Family Controller"),
        ("utun3", "en0"),
        ("docker0", "wlp2s0"),
    ],
)
def test_phones_are_sent_to_the_real_network_and_not_to_a_virtual_one(monkeypatch, other, real):
    named = {"lo": "127.0.0.1", other: "172.17.0.1", real: "192.168.1.20"}
    adapters = [Adapter(name, name, [IP(ip, 24, name)]) for name, ip in named.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert numeric_url("0.0.0.0", 8000) == "http://192.168.1.20:8000/"
