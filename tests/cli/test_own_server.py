"""The server that a command starts inside itself."""

import pytest

from rallylog_cli.connecting import Where
from rallylog_client import Client, Reason, Refusal
from rallylog_server.sharing import quota

LABELS = {f"{number:0200}": "x" * 200 for number in range(64)}  # 26 KiB


def test_it_has_storage_quotas_only_if_it_serves_guests(sqlite_url, monkeypatch):
    monkeypatch.setattr(quota, "MIB", 1)  # A client may now store 16 KiB a day, and all 256 KiB.
    where = Where(store=sqlite_url)
    with where.own_server() as address, Client(address) as user:
        made = {user.create("pickleball", labels=LABELS).match for _ in range(12)}
        assert {match.match for match in user.matches()} == made
    with where.own_server("127.0.0.1:0") as address, Client(address) as guest:
        with pytest.raises(Refusal) as raised:
            guest.create("pickleball", labels=LABELS)
        assert raised.value.reason is Reason.LIMIT
