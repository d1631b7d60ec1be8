"""What releases have stored since 1.1.0: journals, banks, bots' seats, the catalogue, the feed."""

import pytest

from rallylog_client import Client, Reason, Refusal, new_key
from rallylog_replay import read_archive
from tests.promises.releases import RELEASES, archives, journals, key_of, like
from tests.support import club
from tests.support.command import User
from tests.support.waiting import until

pytestmark = pytest.mark.parametrize(
    "release", RELEASES[1:], ids=lambda path: path.name, indirect=True
)


def test_it_is_shown_as_it_was_and_its_cursors_work(command, expected, kind_of_store):
    for question, answer in expected["answers"]:
        assert like(answer, command(*question, "--json").lines) == answer, question

    changes = command("feed").lines
    if kind_of_store == "backup":  # It has a new feed, which tells of the same matches.
        told = expected["feeds"]["sqlite"]
        assert {each["match"] for each in changes} == {each["match"] for each in told}
        command("feed", "--after", told[0]["cursor"], status=1)
        return
    told = expected["feeds"][kind_of_store]
    assert like(told, changes) == told
    assert like(told[5:], command("feed", "--after", told[4]["cursor"]).lines) == told[5:]
    later = command.new("dice-tennis")
    after = until(lambda: command("feed", "--after", told[-1]["cursor"]).lines)
    assert (after[0]["match"], after[0]["change"]) == (later, "created")


def test_all_that_was_live_goes_on(command, address, store, release, expected, tmp_path):
    made = expected["club"]
    with Client(address, key_of(release, "ann")) as ann:
        bob, stranger = ann.with_key(key_of(release, "bob")), ann.with_key(new_key())

        assert bob.tap(made["running"], "keep").next == "S"
        assert ann.resign(made["running"]).result.winner == "N"

        ann.tap(made["against a bot"], "keep")
        until(lambda: ann.view(made["against a bot"]).my_turn)
        ann.resign(made["against a bot"])

        event = made["paused tournament"]
        ann.direct(event, pause=False)
        until(lambda: not ann.view(made["paused game"]).clock.paused)
        ann.resign(made["paused game"])
        assert club.until(ann, event, club.is_over).standings[0].name == "Bob"
        for name in ("paused tournament", "finished tournament"):
            command("tournament", "audit", made[name], "--workers", 1)

        stranger.join_study(made["editor's invite"])
        stranger.retitle_study(made["study"], "Later")
        bob.undo_edit(made["study"])
        assert ann.study(made["study"]).title == "Later"

        with pytest.raises(Refusal) as refused:
            stranger.take_name("ÅSA")
        assert refused.value.reason is Reason.NAME_TAKEN
        assert stranger.take_name("Anna") == "Anna"

    guest = User(release / "homes" / "guest")
    guest("trust", address, "--moved-from", made["address"])
    assert guest.json("tap", made["with a guest"], "keep", "--server", address)["seats"] == ["S"]

    command("restore", release / "pruned", "--store", store)
    assert command.json("audit", expected["matches"]["pruned"])["ok"]
    command("backup", "-o", tmp_path / "later", "--store", store)
    command("audit", tmp_path / "later")


def test_its_files_open_without_its_store(release, expected):
    user = User(release / "homes" / "ann")
    answers = {tuple(question): answer for question, answer in expected["answers"]}
    verdicts = user("audit", release / "backup", "--json").lines
    assert len(verdicts) == len(archives(release)) + len(journals(release))

    noted = expected["matches"]["notes and variations"]
    for name in (noted, "variations"):
        record = release / "records" / f"{name}.rally"
        assert "version: 2" in record.read_text("utf-8")
        steps = answers["replay", noted]
        assert like(steps, user("replay", record, "--json").lines) == steps

    then = answers["study", "show", expected["club"]["study"]][0]
    now = user.json("study", "show", user.json("study", "import", release / "study.txt")["study"])
    assert now["title"] == then["title"]
    for old, new in zip(then["chapters"], now["chapters"], strict=True):
        assert (new["name"], like(old["nodes"], new["nodes"])) == (old["name"], old["nodes"])


def test_it_has_each_event_of_the_clocks_and_each_kind_of_journal(release, expected):
    log = read_archive(
        (release / "backup" / f"{expected['club']['lost on time']}.jsonl").read_bytes()
    )
    kinds = {type(match.event.body).__name__ for match in log}
    assert kinds >= {"Paused", "Resumed", "TimeAdded", "SeatMoved", "Outage", "TimedOut"}
    assert {path.name.split("-")[0] for path in journals(release)} >= {
        "name",
        "study",
        "tournament",
    }
