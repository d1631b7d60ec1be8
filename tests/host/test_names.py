"""Players' names."""

import asyncio
from datetime import UTC, datetime

import pytest

from rallylog.v1.players_pb2 import TakeNameRequest
from rallylog_client import AsyncClient, Client, Reason, Refusal, new_key
from rallylog_engine import DamagedLog
from rallylog_host import hosting, hosting_in_background
from rallylog_replay import names
from rallylog_replay.toolkit import Journal, JournalCause
from tests.support.command import User

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)


def reason_of(call, *args):
    with pytest.raises(Refusal) as raised:
        call(*args)
    return raised.value.reason


def test_a_name_is_one_players_however_it_is_written(ann, bob):
    assert ann.take_name("  Zoe\u0308 \u00a0Straße\n") == "Zoë Straße"
    for same in ("ZOË STRASSE", "\uff3aoë  straße", "Zo\u200dë Straße\ufe0f"):
        assert reason_of(bob.take_name, same) is Reason.NAME_TAKEN
        assert bob.profile(same).player == ann.player
    assert bob.take_name("Zoe Strasse") == "Zoe Strasse"
    assert bob.names([ann.player, "0" * 64, "bot:strong", "no id"]) == {
        ann.player: "Zoë Straße",
        "bot:strong": "Strong bot",
    }


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Expert", Reason.NAME_TAKEN),
        ("casual BOT", Reason.NAME_TAKEN),
        (" ", Reason.BAD_REQUEST),
        ("\u3164", Reason.BAD_REQUEST),
        ("Ann\u202e", Reason.BAD_REQUEST),
        ("Ann\x1b[2J", Reason.BAD_REQUEST),
        ("a" * 31, Reason.LIMIT),
    ],
)
def test_a_name_that_cannot_be_had_leaves_the_old_one(ann, name, reason):
    old = ann.take_name(ann.player[:20])
    assert reason_of(ann.take_name, name) is reason
    assert ann.profile().name == old


def test_a_change_frees_the_old_name_and_an_old_request_does_not_bring_it_back(ann, bob):
    first = TakeNameRequest(request_id="first", name="Robin")
    assert ann._ask(ann._players.TakeName, first).name == "Robin"
    assert ann.take_name("ROBIN") == "ROBIN"
    assert ann.take_name("Wren") == "Wren"
    assert reason_of(bob.profile, "Robin") is Reason.NO_PLAYER
    assert ann._ask(ann._players.TakeName, first).name == "Wren"
    assert bob.take_name("robin") == "robin"
    assert reason_of(ann.take_name, "Robin") is Reason.NAME_TAKEN
    assert ann.profile().name == "Wren"


async def test_of_those_who_ask_at_once_through_two_servers_one_gets_each_name(store_url):
    async with (
        hosting(store_url) as first,
        hosting(store_url) as second,
        AsyncClient(first) as here,
        AsyncClient(second) as there,
    ):
        rivals = [each.with_key(new_key()) for each in (here, there) * 4]
        asking = (each.take_name("Kim") for each in rivals)
        answers = await asyncio.gather(*asking, return_exceptions=True)
        assert [each.reason for each in answers if each != "Kim"] == [Reason.NAME_TAKEN] * 7
        assert (await there.profile("kim")).player == rivals[answers.index("Kim")].player

        key, wanted = new_key(), ("Lee", "Max")
        devices = here.with_key(key), there.with_key(key)
        await asyncio.gather(*(d.take_name(name) for d, name in zip(devices, wanted, strict=True)))
        [freed] = set(wanted) - {(await devices[0].profile()).name}
        assert await here.take_name(freed) == freed
        assert await there.names([here.player]) == {here.player: freed}


def test_names_come_back_from_a_backup_that_passes_the_audit(tmp_path):
    user, copy = User(tmp_path / "home"), f"sqlite:///{tmp_path / 'copy.db'}"
    assert "no name" in user("name").out
    user("name", "Old")
    assert user("name", "Ann", "<b>Lee</b>").out == "You are Ann <b>Lee</b>.\n"
    player = user.json("name")["player"]
    user("backup", "-o", tmp_path / "backup")
    user("audit", tmp_path / "backup")
    user("restore", tmp_path / "backup", "--store", copy)
    user("reindex", "--store", copy)
    with hosting_in_background(copy) as address, Client(address) as other:
        assert other.profile("ann <B>lee</B>").player == player
        assert other.take_name("old") == "old"


@pytest.mark.parametrize(
    "forged", [names.NameTaken("Ann", 1), names.NameTaken("Bo", 1), names.NameReleased()]
)
def test_a_journal_in_which_another_player_takes_or_releases_a_name_is_damaged(forged):
    class Lax(type(names.NAME)):
        def fold(self, state, event):
            return state

    journal_id = names.journal_of_name("Ann")
    journal, entries = Journal.opened(Lax(), journal_id, JournalCause("ann", "1", NOON))
    for player, body in (("ann", names.NameTaken("Ann", 1)), ("bo", forged)):
        journal, added = journal.write(JournalCause(player, "1", NOON), [body])
        entries += added
    assert Journal.of(names.NAME, journal_id, entries[:2]).state.holder == "ann"
    with pytest.raises(DamagedLog):
        Journal.of(names.NAME, journal_id, entries)
