"""Which server is shown which secret."""

import re
import subprocess
import sys

import pytest

from rallylog_arena.bots import derived_key
from rallylog_client import Client, Invite
from rallylog_client.values import player_id
from rallylog_server import ServerOptions, serving_in_background
from tests.arena.events import KEY, write
from tests.cli.relay import Relay
from tests.support.waiting import until


@pytest.fixture
def real(sqlite_url):
    with serving_in_background(sqlite_url) as address:
        yield address


@pytest.fixture
def host(real):
    with Client(real) as client:
        yield client


@pytest.fixture
def far(real):
    with Relay(real) as relay:
        yield relay


@pytest.fixture
def other(real):
    with Relay(real) as relay:
        yield relay


@pytest.fixture(autouse=True)
def _main_key(me):
    me.home.mkdir()
    (me.home / "player.key").write_text(KEY)


def invite_to_south(host, **options):
    return host.create("pickleball", seats=["N"], **options).invites["S"]


def seat_as_the_first_release_did(me, host):
    """With the main key, leaving only a receipt. North is free."""
    made = host.create("pickleball", seats=[])
    view = host.with_key(KEY).join(made.invites["S"])
    (me.home / "receipts").mkdir(exist_ok=True)
    (me.home / "receipts" / view.match).write_text(f"{view.seq} {view.hash}\n")
    return made


def mine(me, address):
    return [line["match"] for line in me("list", "--mine", "--server", address, "--json").lines]


def test_an_invited_server_gets_one_key_of_its_own_in_every_command(me, host, real, far, other):
    me.env |= {"RALLYLOG_SERVER": real, "RALLYLOG_ACCESS_KEY": "sesame"}
    invite = invite_to_south(host)
    suggested = me("join", far.invite(invite)).out.partition("Play with: ")[2]
    me.typed(suggested.replace("TAP", "'stand h1'"))
    assert mine(me, far.address.replace("127.0.0.1", "LocalHost")) == [invite.match]
    me("export", invite.match, "-o", "game.jsonl", "--server", far.address)
    (key,) = far.secrets
    assert key not in (KEY, "sesame")
    me("join", other.invite(invite_to_south(host)))
    assert not other.secrets & {key, KEY, "sesame"}
    # Under the name that has the main key, the same server still has the seat.
    assert me.json("show", invite.match)["seats"] == ["S"]


@pytest.mark.parametrize("named", ["in the environment", "earlier", "by an option", "no address"])
def test_a_server_that_the_user_names_gets_the_main_key(me, host, far, named):
    me.env["RALLYLOG_ACCESS_KEY"] = "sesame"
    invite, flags = far.invite(invite_to_south(host)), []
    if named == "earlier":
        me("list", "--server", far.address)
    elif named == "by an option":
        flags = ["--server", far.address]
    else:
        me.env["RALLYLOG_SERVER"] = far.address.replace("127.0.0.1", "localhost")
    me("join", invite.partition("@")[0] if named == "no address" else invite, *flags)
    assert far.secrets == {KEY, "sesame"}


def test_an_access_key_stays_with_the_server_that_it_was_first_shown_to(me, host, far, other):
    me.env["RALLYLOG_ACCESS_KEY"] = "sesame"
    me("join", far.invite(invite_to_south(host)))
    me("join", other.invite(invite_to_south(host)))
    assert "sesame" in far.secrets - other.secrets


def test_a_typed_access_key_is_for_the_invite_even_if_the_environment_has_it(me, real, tmp_path):
    me.env |= {"RALLYLOG_SERVER": real, "RALLYLOG_ACCESS_KEY": "sesame"}
    store, options = f"sqlite:///{tmp_path / 'locked.db'}", ServerOptions(access_key="sesame")
    with serving_in_background(store, "127.0.0.1:0", options) as locked:
        with Client(locked, access_key="sesame") as host:
            invite = invite_to_south(host)
        assert "is for another server" in me.refused("join", invite)
        me("join", invite, "--access-key", "sesame")
        me("tap", invite.match, "stand h1", "--server", locked)


def test_a_seat_of_the_first_release_outlives_a_new_invite_to_its_server(me, host, far):
    old, new = seat_as_the_first_release_did(me, host), invite_to_south(host)
    host.join(old.invites["N"])
    me("join", far.invite(new))
    assert "rallylog trust" in me.refused("join", far.invite(old.invites["S"]))
    assert mine(me, far.address) == [new.match]
    assert KEY not in far.secrets
    for match in (old.match, new.match):
        me("tap", match, "stand h1", "--server", far.address)
    assert mine(me, far.address) == [new.match, old.match]


def test_the_last_event_of_the_first_release_keeps_its_key(me, host, far):
    seat = seat_as_the_first_release_did(me, host).invites["S"]
    (me.home / "event.invite").write_text(invite := f"event:{seat.code}@{far.address}")
    assert me.json("join", invite)["seats"] == ["S"]


def test_a_server_that_claims_the_users_matches_does_not_get_the_main_key(me, host, real, far):
    old = seat_as_the_first_release_did(me, host)
    recent = me.new("pickleball", "--server", real)
    me("join", far.invite(old.invites["N"]))
    for match in (old.match, recent):
        me("show", match, "--server", far.address)
    assert KEY not in far.secrets
    assert me.json("show", old.match, "--server", real)["seats"] == ["S"]


def test_a_host_that_moves_keeps_the_seat_and_never_gets_the_main_key(me, host, far, other):
    invite = invite_to_south(host)
    me("join", far.invite(invite))
    me("tap", invite.match, "stand h1", "--server", other.address)
    assert mine(me, other.address) == [invite.match]
    assert KEY not in other.secrets


def test_only_the_user_can_say_that_a_new_invite_is_from_a_known_host(me, host, far, other):
    invite = invite_to_south(host)
    me("join", far.invite(invite))
    assert "rallylog trust" in me.refused("join", other.invite(invite))
    me("show", invite.match, "--server", other.address)
    assert not far.secrets & other.secrets
    me("trust", other.address, "--moved-from", far.address)
    assert me.json("join", other.invite(invite))["seats"] == ["S"]
    assert KEY not in other.secrets
    me("trust", other.address)
    me("tap", invite.match, "stand h1", "--server", other.address)
    assert KEY in other.secrets


def test_a_damaged_list_of_servers_stops_a_command_before_it_sends_anything(me, far):
    (me.home / "servers").write_text("uses\n")
    assert "servers, line 1" in me.refused("list", "--server", far.address)
    assert not far.secrets


def run_bot(me, host, invite):
    """Until it has its seat. Gives that seat's player."""
    match = Invite.of(invite).match
    with me.start("bot", invite, "--level", "random") as bot:
        try:
            assert "holds S" in bot.stderr.readline()
        finally:
            bot.kill()
    return host.summary(match).holders["S"]


def test_a_bot_plays_on_with_its_key_which_no_other_server_gets(me, host, real, far):
    me.env["RALLYLOG_SERVER"] = real
    at_home, away = (
        invite_to_south(host, invites={"S": "the-same-code-in-two-matches"}) for _ in "12"
    )
    assert run_bot(me, host, far.invite(away)) == run_bot(me, host, far.invite(away))
    assert run_bot(me, host, at_home) not in map(player_id, far.secrets)


def test_a_bot_of_the_first_release_plays_on(me, host, far):
    invite = invite_to_south(host)
    host.with_key(key := derived_key(KEY, f"bot/{invite.code}")).join(invite)
    assert run_bot(me, host, far.invite(invite)) == player_id(key)
    assert KEY not in far.secrets


def test_no_invite_code_spells_the_key_of_a_house_bot(me, real, far):
    match = me.new("pickleball", "--bot", "N=strong", "--server", real)
    me.refused("bot", f"{match}:strong/N@{far.address}")
    assert derived_key(KEY, "bot/strong/N") not in far.secrets


def test_an_event_on_an_invited_server_is_run_with_its_key(me, host, far):
    me("join", far.invite(invite_to_south(host)))
    file = write(me, {"Ann": "random", "Bo": "random"}, games=1, organiser=player_id(KEY))
    at = "--server", far.address
    said = me("tournament", "run", file, "--workers", 1, *at).err
    assert re.search('organiser = "(.+?)"', said)[1] in map(player_id, far.secrets)
    assert me.json("tournament", "standings", file, *at)["finished"]
    assert KEY not in far.secrets


@pytest.mark.parametrize("example", ["bot.py", "javascript/bot.js"])
def test_an_example_bot_shows_each_server_another_key(me, far, other, example, pytestconfig):
    program = sys.executable if example.endswith(".py") else "node"
    env = me.env | {"BOT_KEY": KEY, "PLAYER_KEY": KEY}
    for relay in (far, other):
        command = [
            program,
            pytestconfig.rootpath / "examples" / example,
            f"event:a@{relay.address}",
        ]
        with subprocess.Popen(command, env=env) as bot:
            try:
                until(relay.secrets.copy)
            finally:
                bot.kill()
    assert len(far.secrets | other.secrets | {KEY}) == 3
