"""Situation cards: their fields, their refusals, and cards made from a match."""

import re
import tomllib
from pathlib import Path
from random import Random

import pytest
import tomli_w
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal, Score, Setup
from rallylog_engine.limits import MAX_CARD_BYTES
from rallylog_engine.opening import Opening
from rallylog_present.toolkit import presenter_of
from rallylog_replay import BadFile, read_card, read_record, write_record
from rallylog_replay.cards import card_from_position
from rallylog_replay.sources import onlookers_view
from tests.support.records import SAMPLES

DOCS = Path(__file__).parents[2] / "docs" / "situations.md"

CARD = """\
title = "Café: a drive; #1"
advice = "Volley it."
level = "advanced"
server = "S2"
hitter = "N1"
shots = 4
from = "f9"
kind = "flat"
ball = "f4"

[pawns]
S1 = "f5"
S2 = "j5"
N1 = "f9"
N2 = "j9"
"""
NO_SHOT = {"from": None, "kind": None}
NO_BALL = NO_SHOT | {"ball": None, "hitter": None, "shots": None}
SERVE = {"server": "N1", "shots": 1, "from": "a14", "kind": "serve", "ball": "k4"}
SERVE |= {"pawns.N1": "c12"}


def changed(changes):
    """CARD with fields set, or left out where the value is None."""
    document = tomllib.loads(CARD)
    for field, value in changes.items():
        name, _, key = field.rpartition(".")
        table = document.setdefault(name, {}) if name else document
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    return tomli_w.dumps(document)


def read(data):
    return read_card(data, "my.toml", "my")


def start(changes):
    return read(changed(changes)).setup().start().state


def refused(data):
    with pytest.raises(BadFile) as fault:
        read(data)
    return fault.value


def test_the_words_and_the_position():
    card, state = read(CARD), start({})
    assert (card.name, card.title, card.advice) == ("my", "Café: a drive; #1", "Volley it.")
    assert read(changed({"name": "own"})).name == "own"
    assert [str(player.pawn) for player in state.players.values()] == ["f5", "j5", "f9", "j9"]
    assert (state.server, state.shot.hitter, state.shots, str(state.ball)) == ("S2", "N1", 4, "f4")
    assert (state.phase, state.next, state.shot.chances) == ("volley", "S2", (("S1", "plain"),))


def test_what_is_left_out_is_as_in_a_new_doubles_game():
    new = Setup.of("pickleball", {"format": "doubles", "level": "advanced"}).start().state
    assert start(NO_BALL | {"pawns": None}) == new


def test_without_the_last_shot_there_is_no_volley():
    state = start(NO_SHOT)
    assert (state.phase, state.next, state.shot.chances) == ("starter", "S1", ())


def test_every_optional_field():
    state = start(
        {"score.S": 3, "score.N": 14, "settings.points": 15, "starters.S": "S2"}
        | {"starters.N": "N2", "hands.S1": "A 5", "decks.N2": [10, "A"], "aces.S2": 2}
        | {"aces-due.N1": 1, "shot-cards.S2": "lob", "tokens": ["c3", "k10"]}
        | {"wind-deck": [2, -1], "fatigued-shots": 3}
    )
    players = state.players
    assert (state.score, state.rules.points) == (Score(3, 14), 15)
    assert (state.starters, state.next) == ({"S": "S2", "N": "N2"}, "S1")
    assert (players["S1"].hand, players["N2"].deck) == ((1, 5), (1, 10))
    assert (players["S2"].aces, players["N1"].aces_due, players["S2"].shows_lob) == (2, 1, True)
    assert list(map(str, state.tokens)) == ["c3", "k10"]
    assert (state.wind_deck, state.fatigued_shots) == ((-1, 2), 3)


def test_singles():
    singles = {"settings.format": "singles", "server": "S", "hitter": "N"}
    state = start(singles | {"pawns": {"S": "f5", "N": "f9"}})
    assert (state.rules.width, state.next, state.phase) == (10, "S", "volley")


def test_pawns_without_a_ball_are_ready_for_the_serve():
    ready = NO_BALL | {"pawns.S2": "n1"}
    assert start(ready).phase == "wind"
    assert start(ready | {"level": "basic"}).phase == "serve_finesse"


@pytest.mark.parametrize("changes", [SERVE, SERVE | NO_SHOT])
def test_a_card_may_start_at_the_return(changes):
    state = start(changes)
    assert (state.shots, state.next, state.shot.kind) == (1, "S1", "serve")


def test_settings_given_later_overrule_the_card():
    assert read(CARD).setup(settings={"points": "5"}).settings["points"] == "5"
    with pytest.raises(Refusal, match="cards are for pickleball"):
        read(CARD).setup("dice-tennis")


REQUIRED = ("title", "advice", "level", "server", "hitter", "shots", "from", "kind", "pawns.N2")


@pytest.mark.parametrize(
    ("field", "cause", "changes"),
    [
        *[(field, "is missing", {field: None}) for field in REQUIRED],
        ("title", "is empty", {"title": " "}),
        ("title", "U+001B", {"title": "\x1b[31m"}),
        ("title", "text in quotes", {"title": True}),
        ("advice", "limit is 800", {"advice": "x" * 801}),
        ("level", "basic or advanced", {"level": "expert"}),
        ("server", "S1, S2, N1 or N2", {"server": "S"}),
        ("hitter", "N1 or N2", {"hitter": "S1"}),
        ("hitter", "must be N1", SERVE | {"hitter": "N2"}),
        ("shots", "whole number", {"shots": 0}),
        ("shots", "whole number", {"shots": 4.5}),
        ("pawns.S1", "S's half", {"pawns.S1": "f8"}),
        ("pawns.S1", "S's half", {"pawns.S1": "o5"}),
        ("pawns.S2", "second pawn", {"pawns.S2": "f5"}),
        ("pawns.S2", "serving spot", NO_BALL | {"pawns.S2": "a1"}),
        ("pawns.N1", "just served", SERVE | NO_SHOT | {"pawns.N1": "c9"}),
        ("ball", "S's half", {"ball": "f10"}),
        ("ball", "is out", {"ball": "f1"}),
        ("ball", "HIT", NO_SHOT | {"ball": "f5"}),
        ("ball", "smashed", {"kind": "lob", "ball": "f6"}),
        ("ball", "dink", {"kind": "dink"}),
        ("ball", "dink", {"kind": "dink", "ball": "m7", "settings.dink": "in-range"}),
        ("ball", "kitchen", SERVE | {"ball": "h7"}),
        ("ball", "good serve", SERVE | {"ball": "k5"}),
        ("ball", "good serve", SERVE | NO_SHOT | {"ball": "c4"}),
        ("from", "N's half", {"from": "f7"}),
        ("from", "moved at most 2", {"from": "f12"}),
        ("from", "45°", {"from": "g9"}),
        ("from", "serving spot", SERVE | {"from": "b13"}),
        ("kind", "flat or dink", {"kind": "lob", "level": "basic"}),
        ("kind", "must be serve", SERVE | {"kind": "flat"}),
        ("tokens", "squares of the board", {"tokens": "z3"}),
        ("tokens", "before shot 3", {"tokens": "c3", "shots": 2}),
        ("aces-due.N1", "needs `tokens`", {"aces-due.N1": 1}),
        ("aces.S1", "whole number", {"aces.S1": -1}),
        ("fatigued-shots", "0 to 4", {"fatigued-shots": 5}),
        ("fatigued-shots", "0 to 1", {"fatigued-shots": 2, "settings.stall": 2}),
        ("score.N", "already won", {"score.N": 11}),
        ("starters.S", "S1 or S2", {"starters.S": "N1"}),
        ("hands.S1", "5 more than", {"hands.S1": "5 5 5"}),
        ("decks.S1", "A or 2 to 10", {"decks.S1": "K"}),
        ("wind-deck", "+3 more than", {"wind-deck": "+3"}),
        ("shot-cards.S1", "Advanced", {"shot-cards.S1": "lob", "level": "basic"}),
        ("hitter", "needs a `ball`", {"ball": None}),
        ("hands.N1", "refilled", NO_BALL | {"pawns": None, "hands.N1": ""}),
        ("bal", "Did you mean `ball`", {"bal": "f4"}),
        ("pawns.ball", "above the first table", {"pawns.ball": "f4"}),
        ("points", "[settings]", {"points": 5}),
        ("pionts", "Did you mean `points`", {"settings.pionts": 5}),
        ("ball", "twice", {"Ball": "f3"}),
    ],
)
def test_a_bad_field_is_refused_by_name(field, cause, changes):
    message = refused(changed(changes)).message
    assert re.search(f"^my.toml.*[`']{field}[`']", message)
    assert cause in message


def test_a_refusal_gives_the_fields_line():
    assert refused(CARD.replace("advanced", "expert")).line == 3
    assert refused(CARD.replace('"j5"', '"j8"')).line == 13
    assert refused(CARD + "[settings]\nwidth = 7").line == 17


@pytest.mark.parametrize("quotes", ['"""', "'''"])
def test_a_fields_line_is_found_among_values_of_several_lines(quotes):
    advice = f'{quotes}\nlevel = "a"\n[pawns]\nS2 = 1{quotes}\ntokens = [\n"c3", # a = 1\n]'
    card = CARD.replace('"Volley it."', advice)
    assert refused(card.replace("advanced", "expert")).line == 9
    assert refused(card.replace('"j5"', '"j8"')).line == 19
    assert refused(card.replace("c3", "z3")).line == 6


@pytest.mark.parametrize(
    "data",
    [
        *[CARD.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")],
        *[CARD.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n", " \t\n\n")],
        CARD.replace(" = ", "\u00a0=\u00a0"),
        CARD.replace("S1 =", "s1 =").replace("ball", "Ball").replace("pawns", "PAWNS"),
        CARD.replace('"Volley it."', '"""\nVolley\n  it.\n"""'),
        "# My card\n" + CARD.rstrip(),
    ],
    ids=range(13),
)
def test_a_card_reads_the_same_however_it_was_saved(data):
    assert read(data) == read(CARD)


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("", 1, "empty"),
        (CARD[:-3], 15, "cut short"),
        (CARD[:-5], 15, "cut short"),
        (CARD.replace('"f4"', "f4"), 9, "Put text in quotes"),
        (CARD.replace('"f4"', "\u201cf4\u201d"), 9, "straight quotes"),
        (CARD.replace('"f4"', '"f4\u201d'), 9, "straight quotes"),
        (CARD.replace("ball =", "ball:"), 9, 'name = "value"'),
        (CARD + 'N2 = "j9"\n', 16, "twice"),
        ("My card\n" + CARD, 1, "with #"),
        ("a." * 5000 + "a = 1", 1, "at most 4 parts"),
        ("a = " + "[" * 5000, None, "nests too deeply"),
    ],
    ids=range(11),
)
def test_broken_toml_is_refused_with_its_line_and_a_remedy(data, line, cause):
    fault = refused(data)
    assert fault.line == line
    assert cause in fault.cause


def test_a_card_has_at_most_64_kib():
    full = CARD + "#" * (MAX_CARD_BYTES - len(CARD.encode()))
    assert read(full.encode()) == read(CARD)
    for data in (full.encode() + b"#", full + "#"):
        with pytest.raises(Refusal, match="limit is 64 KiB") as fault:
            read(data)
        assert fault.value.reason is Reason.LIMIT


def sample(name):
    return read_record((SAMPLES / f"{name}.rally").read_bytes()).opening


def prospects(game, state):
    """All that a player could notice of what comes next."""
    pool = game.draw(state).pool if state.next == "*" else None
    piles = [replace(player, draws=0, pawn=None) for player in state.players.values()]
    return state.next, game.legal(state), game.aims(state), pool, state.score, piles


@pytest.mark.parametrize("name", ["basic", "advanced", "rare"])
@pytest.mark.parametrize("format", ["singles", "doubles"])
def test_a_card_from_any_step_plays_on_as_the_match_did(name, format):
    opening = sample(f"{name}-{format}")
    game, steps = opening.setup.game, opening.line.since(0)
    cards, latest = {}, 0
    for step in steps:
        if game.situation(step.state) is not None:
            latest = step.number
        text, number = card_from_position(opening.setup, step, "Title", "Advice")
        assert number == latest
        assert cards.setdefault(number, text) == text

    for number, text in cards.items():
        state = read(text).setup().start().state
        assert prospects(game, state) == prospects(game, steps[number].state), text
        for step in steps[number + 1 : number + 16]:
            state = game.apply(state, step.tap)
            assert prospects(game, state) == prospects(game, step.state), text
            assert state.rally == step.state.rally, text


@pytest.mark.parametrize("level", ["basic", "advanced"])
@pytest.mark.parametrize("format", ["singles", "doubles"])
def test_a_card_can_start_exactly_at_any_position_of_random_play(level, format):
    rng = Random(f"{level} {format}")
    setup = Setup.of("pickleball", {"level": level, "format": format, "points": "3"})
    game, step, phases = setup.game, setup.start(), set()
    while step.state.next and step.number < 200:
        text, number = card_from_position(setup, step, "Title", "Advice", exactly=True)
        own = read(text).setup()
        start = own.start()
        assert number == step.number
        assert prospects(game, start.state) == prospects(game, step.state), text
        assert game.wanted(start.state) == game.wanted(step.state), text
        assert presenter_of(view := onlookers_view(own, start)).present(view).wanted
        phases.add(start.state.phase)

        by, tap = step.state.next, some_step(game, step.state, rng)
        step, after = step.then(game, by, tap), start.then(game, by, tap)
        assert after.state.rally == step.state.rally, text
        if step.state.next:  # A match from such a card gives cards too.
            again = read(card_from_position(own, after, "Title", "Advice", exactly=True)[0])
            assert prospects(game, again.setup().start().state) == prospects(game, step.state)
    assert len(phases) >= 10


def some_step(game, state, rng):
    """Most taps are a bot's, since wholly random ones end most rallies at the serve."""
    if state.next == "*":
        return (draw := game.draw(state)).outcome(rng.randrange(draw.size))
    return (
        rng.choice(game.legal(state)) if rng.random() < 0.2 else game.strategy().casual(state, rng)
    )


@pytest.mark.parametrize(
    ("then", "words"),
    [("N stand g11", "turn of S"), ("fly", "'fly' is refused"), (["stand g1", "stand a1"], "a1")],
)
def test_a_cards_steps_are_checked_by_the_rules(then, words):
    card = {"title": "T", "advice": "A", "level": "basic", "server": "S", "then": then}
    with pytest.raises(Refusal, match=f"line 5: In the card field `then`.*{words}"):
        read(tomli_w.dumps(card | {"settings": {"format": "singles"}}))


def test_no_card_is_written_that_could_not_be_read():
    setup = Setup.of("pickleball")
    with pytest.raises(Refusal, match="`title`"):
        card_from_position(setup, setup.start(), "x" * 801, "Advice")
    dice = sample("dice-tennis")
    with pytest.raises(Refusal, match="no Situation cards"):
        card_from_position(dice.setup, dice.line, "Title", "Advice")


@pytest.mark.parametrize("name", ["my #2: own; card", "erne"])
def test_a_record_carries_a_users_card_even_under_a_built_in_name(name):
    setup = read(changed({"name": name, "hands.S2": "", "settings.points": 5})).setup()
    line = setup.start().then(setup.game, "S2", "volley S1")
    again = read_record(write_record(Opening(setup, line))).opening
    assert (again.setup, again.line.state) == (setup, line.state)


def test_the_cards_in_the_docs_read():
    example, before_a_serve = map(read, re.findall(r"```toml\n(.*?)```", DOCS.read_text(), re.S))
    assert example.setup().start().state.shot.chances == (("S2", "put_away"),)
    assert before_a_serve.setup().start().state.score == Score(9, 10)


@pytest.mark.parametrize(
    "text",
    [
        "[" + "a." * 999 + "a]\n" + "".join(f"k{n}.a=1\n" for n in range(6_200)),
        "[[ a . 'b' . \"c\" . d . e ]]",
        'x = { y = """#"""", a.b.c.d.e = 1 }',
        "".join(f"k{n}.a=1\n" for n in range(6_200)),
        "a = [" + "{}," * 20_000 + "]",
    ],
    ids=range(5),
)
def test_a_card_that_would_be_slow_to_parse_meets_a_limit(text):
    assert refused(text).reason is Reason.LIMIT


def test_dots_in_text_and_comments_are_no_names():
    text = "# a.b.c.d.e.f" + "." * 3_000 + "\n" + CARD.replace('title = "', 'title = "a.b.c.d.e.f ')
    assert read_card(text, "my.toml", "my").title.startswith("a.b.c.d.e.f")


def test_a_version_too_long_to_write_out_is_refused():
    assert "`version`" in refused("version = 0x" + "f" * 10_000).cause
