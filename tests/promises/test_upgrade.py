"""The steps of `docs/deploying.md#upgrading`, with release 1.0.0's own server and client."""

import json
import sys
from contextlib import ExitStack

import pytest
import structlog

from rallylog_client import Bank, Client, Reason, Refusal, new_key
from rallylog_host import hosting_in_background
from rallylog_replay import Archive, Receipt, audit
from tests.support.command import User, finish
from tests.support.first_release import first_release
from tests.support.processes import ServerProcess
from tests.support.waiting import until


@pytest.fixture(scope="module")
def old_code():
    with first_release() as variable:
        yield variable


class Games:
    """Ann plays South and Bob North, through whichever server is named. Every answer is kept."""

    def __init__(self):
        self.last_views = {}
        self.receipts = []
        self._keys = {"S": new_key(), "N": new_key()}

    def begin(self, server, **options):
        made = server.with_key(self._keys["S"]).create("dice-tennis", seats=["S"], **options)
        self._keep(made.view)
        return made.invites["N"]

    def join(self, server, invite):
        return self._keep(server.with_key(self._keys["N"]).join(invite))

    def tap(self, server, match):
        player = server.with_key(self._keys[self.last_views[match].next])
        view = player.view(match)
        assert view.hash == self.last_views[match].hash  # whichever server took the last tap
        self._keep(player.tap(view, "keep" if "keep" in view.legal else view.legal[0]))

    def resign(self, server, match):
        self._keep(server.with_key(self._keys["N"]).resign(match))

    def _keep(self, view):
        self.last_views[view.match] = view
        self.receipts.append((view.match, Receipt(view.hash, view.seq)))
        return view.match


def test_servers_are_replaced_while_matches_go_on(old_code, store_url, tmp_path):
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.__stderr__))
    games, old_user = Games(), User(tmp_path / "old", **old_code)
    with ExitStack() as stack:
        old_server = stack.enter_context(ServerProcess(store_url, env=old_code))
        old = stack.enter_context(Client(old_server.address))
        watched = games.join(old, games.begin(old, seed="upgrade"))
        timed = games.join(old, games.begin(old, seed="upgrade", clock=3600))
        given_up, over = (games.join(old, games.begin(old)) for _ in range(2))
        waiting = games.begin(old)
        games.resign(old, over)
        games.tap(old, watched)
        watcher = old_user.start("watch", watched, "--json", "--server", old_server.address)
        stack.callback(watcher.kill)
        first_line = watcher.stdout.buffer.raw.readline().decode()  # It reads no further.

        # Both releases serve the store.
        new = stack.enter_context(Client(stack.enter_context(hosting_in_background(store_url))))
        until(lambda: any(change.match == over for change in new.feed(follow=False)))
        assert {each.match for each in new.matches()} == games.last_views.keys()
        for server in (new, old, new, old):
            games.tap(server, watched)
            games.tap(server, timed)
        games.join(old, waiting)
        games.resign(old, given_up)
        games.tap(new, games.join(new, games.begin(old)))
        games.tap(old, games.join(old, games.begin(new)))
        banked = games.join(new, games.begin(new, clock=Bank(600, 5)))
        new.take_name("Ann")
        with pytest.raises(Refusal) as refused:
            old.view(banked)
        assert refused.value.reason is Reason.NEWER_FORMAT  # So that server really is the old one.
        assert {each.match for each in old.matches()} == games.last_views.keys()
        games.resign(old, games.join(old, games.begin(old)))

        # A new server takes the old one's address, and its clients with it.
        assert old_server.terminate() == 0
        stack.enter_context(hosting_in_background(store_url, old_server.address))
        games.tap(old, watched)
        games.resign(new, watched)
        games.resign(old, timed)
        told = finish(watcher)
        assert told.status == 0, told.err
        seen = [json.loads(line)["hash"] for line in (first_line + told.out).splitlines()]
        assert seen == [event.hash for event in new.events(watched)]
        audited = old_user.run("audit", watched, timed, "--server", old_server.address)
        assert audited.status == 0, audited.out + audited.err

        assert_all_is_listed(new, games)
        operator = User(tmp_path / "operator", RALLYLOG_STORE=store_url)
        operator("reindex")
        assert_all_is_listed(new, games)
        ended = {match for match, view in games.last_views.items() if view.result}
        assert {each.match for each in new.matches(status="over")} == ended
        changes = [(change.match, change.kind) for change in new.feed(follow=False)]
        for kind, matches in (("began", games.last_views), ("ended", ended)):
            assert {match for match, told_as in changes if told_as == kind} == set(matches)

    operator("backup", "-o", tmp_path / "backup")
    operator("audit", tmp_path / "backup")
    for match in games.last_views:
        archive = Archive((tmp_path / "backup" / f"{match}.jsonl").read_bytes())
        assert audit(archive, [receipt for of, receipt in games.receipts if of == match]).ok


def assert_all_is_listed(server, games):
    listed = {each.match: (each.seq, each.result) for each in server.matches()}
    assert listed == {match: (view.seq, view.result) for match, view in games.last_views.items()}
