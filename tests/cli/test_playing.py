"""new, join, tap, undo, resign and branch."""

import json

import pytest

from tests.support.command import finish
from tests.support.records import SAMPLES

SERVE = ("stand h1", "stand f11", "finesse 4")


def test_a_match_is_kept_between_commands_on_either_store(me, store_url):
    me.env["RALLYLOG_STORE"] = store_url
    match = me.new("pickleball", "level=basic", "points=5", "south=Early Birds")
    tapped = me.json("tap", match, *SERVE)
    assert (tapped["step"], tapped["next"], set(tapped["legal"])) == (3, "S", {"draw", "hold"})
    assert me.json("show", match) == tapped
    assert me.json("list")["labels"] == {"south": "Early Birds"}


@pytest.mark.parametrize(
    "spelling",
    [
        ["  STAND  H1 ", "Stand\tf11", "finesse ace"],
        ["S stand h1; N stand f11", "s: finesse 1"],
        ["1. S stand h1", "2) standf11  # deep", "finesse a;"],
    ],
)
def test_taps_are_spelt_as_in_a_record(me, spelling):
    view = me.json("tap", me.new("pickleball").upper(), *spelling)
    assert (view["step"], view["tap"]) == (3, "finesse A")


def test_an_illegal_tap_names_the_rule_and_says_which_taps_stand(me):
    match = me.new("pickleball")
    said = me.refused("tap", match, "stand h1", "stand f3")
    assert "f3" in said
    assert "Legal here: stand" in said
    assert "tap 2 of 2" in said
    assert me.json("show", match)["step"] == 1


def test_an_unreadable_tap_stops_those_before_it_too(me):
    match = me.new("pickleball")
    assert "Did you mean `stand`?" in me.refused("tap", match, "stand h1", "stnad f11")
    assert me.json("show", match)["step"] == 0


def test_a_draw_that_is_undone_comes_again(me):
    match = me.new("pickleball")
    drawn = me.json("tap", match, *SERVE, "draw")
    assert me.json("undo", match)["step"] == 3
    again = me.json("tap", match, "draw")
    assert (again["tap"], again["position"]) == (drawn["tap"], drawn["position"])
    assert me.json("undo", match, "--taps", 3)["step"] == 1


def test_a_chosen_seed_gives_the_same_luck_and_says_so(me):
    views = [me.json("new", "dice-tennis", "--seed", seed) for seed in ("a", "a", "b")]
    assert views[0]["tap"] == views[1]["tap"] != views[2]["tap"]
    assert views[0]["luck"] == "chosen"


def test_an_invite_carries_the_server_and_seats_one_player(me, rival, server, tmp_path):
    made = me.json("new", "pickleball", "--seat", "s", "--server", server)
    invite = made["invites"]["N"]
    assert (list(made["invites"]), invite.endswith(f"@{server}")) == (["N"], True)
    assert rival.json("join", invite)["seats"] == ["N"]
    assert "already taken" in type(me)(tmp_path / "third").refused("join", invite)
    assert "S's turn" in rival.refused("tap", made["match"], "stand h1", "--server", server)


def test_the_printed_invite_works_on_a_shared_store(me, rival, sqlite_url):
    printed = me("new", "pickleball", "--seat", "N", "--store", sqlite_url).out
    assert "you hold S" in rival.typed(printed.partition("Invite for S: ")[2].splitlines()[0]).out


def test_a_creator_with_no_seat_invites_everyone(me):
    made = me.json("new", "pickleball", "format=doubles", "--seat", "none")
    assert (made["seats"], list(made["invites"])) == ([], ["S1", "S2", "N1", "N2"])


def test_between_opponents_an_undo_is_an_offer(me, rival, server):
    me.env["RALLYLOG_SERVER"] = rival.env["RALLYLOG_SERVER"] = server
    made = me.json("new", "pickleball", "--seat", "S")
    match = made["match"]
    rival("join", made["invites"]["N"])
    me("tap", match, "stand h1")
    rival("tap", match, "stand f11")
    assert me.json("undo", match)["offer"] == {"side": "S", "to_step": 0}
    assert "South offers to undo" in rival("show", match).out
    assert rival.json("undo", match, "--decline")["step"] == 2
    me("undo", match)
    assert rival.json("undo", match, "--accept")["step"] == 0
    assert "No undo is on offer" in rival.refused("undo", match, "--accept")


def test_undo_can_be_turned_off(me):
    match = me.new("pickleball", "--undo", "off")
    me("tap", match, "stand h1")
    assert "without undo" in me.refused("undo", match)


def test_a_resignation_ends_the_match_for_good(me):
    match = me.new("pickleball")
    assert me.json("resign", match, "--side", "N")["winner"] == "S"
    assert "South wins the match by resignation." in me("show", match).out
    assert "over" in me.refused("tap", match, "stand h1")


def test_no_command_shows_the_other_sides_dice_until_the_end(me, rival, server):
    me.env["RALLYLOG_SERVER"] = rival.env["RALLYLOG_SERVER"] = server
    made = me.json("new", "dice-tennis", "--seat", "S")
    match, roll = made["match"], made["tap"]
    dice = roll.removeprefix("roll ")
    assert rival.json("join", made["invites"]["N"])["legal"] == []
    for command in ("show", "log", "replay"):
        for flags in ([], ["--json"]):
            assert dice in me(command, match, *flags).out
            said = rival(command, match, *flags).out
            assert dice not in said
            assert "roll ? ? ? ? ? ? ? ?" in said
    for refused in (
        ["export", match, "-o", "x.rally"],
        ["branch", match, "--at", 1],
        ["review", match],
        ["whatif", match, "--at", 1],
    ):
        assert "secret" in rival.refused(*refused)
    rival("resign", match)
    assert roll in rival("replay", match).out


def test_a_branch_repeats_its_parents_luck_and_leaves_it_alone(me):
    parent = me.new("pickleball")
    drawn = me.json("tap", parent, *SERVE, "draw")
    branch = me.json("branch", parent, "--at", 3, "event=What if")
    assert me.json("tap", branch["match"], "draw")["tap"] == drawn["tap"]
    assert me.json("show", parent) == drawn
    listed = me.json("list", "--label", "event=What if")
    assert (listed["origin"]["match"], listed["origin"]["step"]) == (parent, 3)


def test_a_branch_reaches_what_was_undone(me):
    parent = me.new("pickleball")
    before = me.json("tap", parent, *SERVE)
    me("undo", parent, "--taps", 3)
    assert "no step 3" in me.refused("branch", parent, "--at", 3)
    branch = me.json("branch", parent, "--at", 3, "--seq", before["seq"])
    assert branch["position"] == before["position"]


def test_a_branch_starts_from_a_file(me):
    record = SAMPLES / "advanced-doubles.rally"
    branch = me.json("branch", record, "--rally", 2, "--luck", "fresh", "--seat", "S")
    assert (branch["step"], branch["next"], branch["seats"]) == (11, "N1", ["S1", "S2"])
    assert list(branch["invites"]) == ["N1", "N2"]


def test_watch_follows_a_match_to_its_end(me, rival, server):
    match = me.new("pickleball", "--server", server)
    watcher = rival.start("watch", match, "--server", server, "--json")
    assert json.loads(watcher.stdout.readline())["type"] == "created"
    assert [json.loads(watcher.stdout.readline())["type"] for _ in "SN"] == ["seated"] * 2
    for command in (["tap", match, "stand h1"], ["undo", match], ["resign", match]):
        me(*command, "--server", server)
    watched = finish(watcher)
    assert watched.status == 0
    assert [each["type"] for each in watched.lines] == ["tap", "undo", "resigned", "revealed"]
    assert watched.lines[1]["view"]["step"] == 0
    assert "North wins the match by resignation." in rival("watch", match, "--server", server).out


def test_the_log_marks_what_was_undone(me):
    match = me.new("pickleball")
    me("tap", match, *SERVE)
    me("undo", match, "--taps", 2)
    me("tap", match, "stand g11")
    taps = [event for event in me("log", match, "--json").lines if event["type"] == "tap"]
    assert [(event["tap"], event["undone"]) for event in taps] == [
        ("stand h1", False),
        ("stand f11", True),
        ("finesse 4", True),
        ("stand g11", False),
    ]
    assert "N stand f11  (undone by 7)" in me("log", match).out


def test_list_filters_and_puts_the_newest_first(me):
    first, second = me.new("pickleball", "label.court=1"), me.new("dice-tennis", "--seat", "none")
    me("resign", first)

    def listed(*flags):
        return [line["match"] for line in me("list", *flags, "--json").lines]

    assert listed() == [second, first]
    assert listed("--limit", 1) == listed("--status", "waiting") == [second]
    assert listed("--mine") == listed("--label", "court=1") == listed("--status", "over") == [first]


def test_with_no_tap_your_bots_answer_a_guest(me, rival, server):
    at = ("--server", server)
    made = me.json("new", "pickleball", "--seat", "none", "--bot", "N=casual", *at)
    rival("join", made["invites"]["S"])
    assert rival.json("tap", made["match"], "stand h1", *at)["next"] == "N"
    assert "no tap" in rival.refused("tap", made["match"], *at, status=2)
    assert me.json("tap", made["match"], *at)["next"] == "S"


def test_a_card_is_spelt_one_way_in_a_position(me):
    view = me.json("tap", me.new("pickleball"), "stand h1", "stand f11", "finesse A")
    assert (
        view["position"]["swing"]["finesse"] == view["position"]["players"]["S"]["hand"][0] == "A"
    )


def test_a_side_that_does_not_exist_is_wrong_usage(me):
    me.refused("resign", me.new("pickleball"), "--side", "X", status=2)
