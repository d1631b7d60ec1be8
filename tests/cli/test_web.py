"""`rallylog web`. test_demo.py runs it from an installed copy."""

from types import SimpleNamespace

import pytest

from rallylog_cli.commands import web
from rallylog_engine import Unavailable


def test_phones_are_given_the_address_of_the_real_network_first(monkeypatch):
    def adapters(**addresses):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)])
            for name, ip in addresses.items()
        ]
        monkeypatch.setattr(web.ifaddr, "get_adapters", lambda: found)

    adapters(lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.7")
    assert web._own_addresses() == ["192.168.1.7", "172.17.0.1"]
    adapters(lo="127.0.0.1")
    with pytest.raises(Unavailable, match="no network"):
        web._own_addresses()
