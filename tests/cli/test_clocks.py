from tests.support.waiting import until


def test_a_timeout_is_claimed_by_the_other_side(me, rival, server):
    at = ("--server", server)
    new = me.json("new", "pickleball", "--seat", "N", "--clock", "0.001", *at)
    assert "starts when every seat is taken" in me.refused("claim", new["match"], *at)
    assert rival.json("join", new["invites"]["S"])["deadline"]
    until(lambda: "S is out of time" in me("show", new["match"], *at).out)
    assert "North wins the match by timeout." in me("claim", new["match"], *at).out
    me("export", new["match"], "-o", "late.rally", *at)
    assert me.json("show", "late.rally")["winner"] == "N"


def test_a_claim_that_comes_too_soon_says_how_long_is_left(me):
    match = me.new("dice-tennis", "--clock", 3600)
    assert "still has 3" in me.refused("claim", match)
    assert "has no clock" in me.refused("claim", me.new("dice-tennis"))
    assert "A clock is" in me.refused("new", "dice-tennis", "--clock", 0, status=2)


def test_the_arbiter_rules_and_the_log_and_the_audit_show_it(me):
    match = me.new("pickleball", "--seat", "none")
    me.refused("rule", match, "--reason", "Why?", status=2)
    assert me.json("rule", match, "--winner", "n", "--reason", "Rain.")["winner"] == "N"
    assert (
        "The match is void by ruling. Hail." in me("rule", match, "--void", "--reason", "Hail.").out
    )
    assert "ruling: North wins. Rain." in me("log", match).out
    assert len(me.json("audit", match)["rulings"]) == 2
    assert "has none" in me.refused("rule", me.new("pickleball"), "--void", "--reason", "No.")


def test_a_past_position_has_no_clock(me):
    match = me.new("pickleball", "--clock", 3600)
    assert "Clock:" in me("tap", match, "stand h1").out
    assert "Clock:" not in me("show", match, "--at", 0).out


def test_the_arbiter_pauses_a_bank_adds_time_and_moves_a_seat(me, rival, server):
    at = ("--server", server)
    new = me.json("new", "pickleball", "--seat", "none", "--clock", "10+5", *at)
    match = new["match"]
    assert me.json("pause", match, *at)["clock"]["paused"]
    shown = me("add-time", match, 30, "--side", "N", *at).out
    assert "10:00 a side and 5 s a turn. S has 10:00 and N has 10:30. It is paused." in shown
    assert "Name the side" in me.refused("add-time", match, 30, *at, status=2)
    rival.json("join", new["invites"]["S"])
    assert "64 hex digits" in me.refused("move-seat", match, "S", "bob", *at, status=2)
    me("move-seat", match, "S", "ab" * 32, *at)
    me("resume", match, *at)
    log = me("log", match, *at).out
    for told in ("5 s a turn", "clocks paused", "North gets 30 s more", "moved to player abab"):
        assert told in log
    assert "such as `10+5`" in me.refused("new", "pickleball", "--clock", "10m", status=2)
