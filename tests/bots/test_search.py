"""What a searching bot is offered, and how its misuse is refused."""

import runpy
from collections import Counter
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from rallylog_arena import Bot
from rallylog_bots import LEVELS, choose
from rallylog_engine import CHANCE, Detail, Draw, Reason, Refusal, Setup
from rallylog_engine.toolkit import Viewer, other_side, view_of_step
from rallylog_replay import built_in_card
from rallylog_replay.analysis.selfplay import play
from tests.support.desk import MODES

each_mode = pytest.mark.parametrize("mode", MODES)


@cache
def random_game(mode):
    setup = Setup.of(*MODES[mode])
    bots = dict.fromkeys("SN", lambda seen, rng: rng.choice(setup.game.legal(seen)))
    return setup, list(play(setup, bots, "1"))


def view_for(setup, step, *seats, detail=Detail.POSITION):
    sees = seats if setup.game.has_secrets else setup.seats
    return view_of_step(setup, step, Viewer(seats, sees), detail)


def bot_for(setup):
    created = SimpleNamespace(game=setup.game.name, settings=setup.settings, situation={}, rules=1)
    return Bot(SimpleNamespace(created=created), "casual", "seed")


def decisions(steps):
    return [step for step in steps if step.state.next not in (None, CHANCE)]


def after(setup, steps):
    state = setup.start().state
    for step in steps.split("; "):
        state = setup.game.apply(state, step)
    return state


@each_mode
def test_a_view_gives_its_game_and_state(mode):
    setup, steps = random_game(mode)
    for step in decisions(steps):
        view = view_for(setup, step, step.state.next)
        assert view.game.legal(view.state) == view.legal
        assert choose(view.game, "casual", view.state, Random(1)) in view.legal


def test_the_first_roll_has_1287_outcomes():
    setup = Setup.of("dice-tennis")
    outcomes = setup.game.draw(setup.start().state).outcomes()
    assert len(outcomes) == 1287
    assert sum(outcomes.values()) == pytest.approx(1)
    assert outcomes["roll 6 6 6 6 6 6 6 6"] == 1 / 6**8


@pytest.mark.parametrize(("pool", "count"), [("123456", 1), ("123456", 4), ("A2255", 1)])
def test_outcomes_are_as_likely_as_their_tickets(pool, count):
    draw = Draw("key", "roll", tuple(pool), count)
    tickets = Counter(map(draw.outcome, range(draw.size)))
    draw.outcomes().clear()  # A caller's changes must not reach the next one.
    assert [*draw.outcomes().items()] == [(each, n / draw.size) for each, n in tickets.items()]


@each_mode
def test_different_states_have_different_keys(mode):
    setup, steps = random_game(mode)
    states = {repr(step.state): step.state for step in steps}
    assert len({setup.game.key(state) for state in states.values()}) == len(states)


@pytest.mark.parametrize(
    ("game", "start", "one_way", "another"),
    [
        (
            "pickleball",
            "stand h1; stand c12; pass",
            "draw; power 3; draw; power 4",
            "draw; power 4; draw; power 3",
        ),
        ("dice-tennis", "roll 1 1 1 1 1 1 2 3", "reroll 2; roll 2", "reroll 3; roll 3"),
    ],
)
def test_transpositions_have_one_key(game, start, one_way, another):
    setup = Setup.of(game)
    keys = {setup.game.key(after(setup, f"{start}; {way}")) for way in (one_way, another)}
    assert len(keys) == 1


def test_looking_ahead_into_hidden_dice_is_refused_until_they_are_guessed():
    setup, steps = random_game("dice tennis")
    game, strategy, phases = setup.game, setup.game.strategy(), set()
    for step in decisions(steps):
        state = step.state
        if not state.players[state.next].dice:
            continue
        seen = game.seen_by(state, [other_side(state.next)])
        calls = [(strategy.options, seen)]
        calls += [(getattr(strategy, bot), seen, Random(1)) for bot in (*LEVELS[1:], "quick")]
        if state.phase != "stand":  # Any dice may stand anywhere.
            calls += [(game.legal, seen), (game.apply, seen, "miss"), (game.apply, seen, "keep")]
        for call, *arguments in calls:
            with pytest.raises(Refusal, match=r"hidden.*guess") as refused:
                call(*arguments)
            assert refused.value.reason is Reason.SECRET
        if state.phase not in phases:
            assert game.legal(strategy.guess([seen], Random(1)))
        phases.add(state.phase)
    assert phases == {"keep", "stand", "hit"}


def test_numbers_serve_wherever_settings_or_a_cards_fields_are_taken():
    setup = Setup.of("dice-tennis", {"points": 1})
    assert setup == Setup.of("dice-tennis", {"points": "1"})
    assert setup.game.settle({"points": 1}) == setup.settings
    assert setup.game.start({"points": 1}, {}) == setup.start().state
    card = built_in_card("lob")
    assert card.setup(settings={"points": 5}).settings["points"] == "5"
    fields = card.fields | {"shots": int(card.fields["shots"])}
    assert Setup.of("pickleball", card.settings, fields) == card.setup()
    assert card.setup().game.start(card.settings, fields) == card.setup().start().state


@pytest.mark.parametrize("settings", [{"points": 0}, {"points": None}, {"points": 1.5}, {1: 1}])
def test_a_setting_of_any_type_is_refused_by_name(settings):
    with pytest.raises(Refusal, match=f"setting .{next(iter(settings))}."):
        Setup.of("dice-tennis", settings)


@each_mode
def test_there_is_no_draw_at_a_decision_or_after_the_end(mode):
    setup, steps = random_game(mode)
    for step in [*decisions(steps), steps[-1]]:
        cause = f"{step.state.next} is to tap" if step.state.next else "the game is over"
        with pytest.raises(Refusal, match=f"no draw here: {cause}"):
            setup.game.draw(step.state)


@each_mode
def test_no_bot_taps_before_a_draw_or_after_the_end(mode):
    setup, steps = random_game(mode)
    draw = next(step for step in steps if step.state.next == CHANCE)
    for step, cause in ((draw, "a draw is next"), (steps[-1], "the game is over")):
        for level in LEVELS:
            with pytest.raises(Refusal, match=cause):
                choose(setup.game, level, step.state, Random(1))
        for bot in (*LEVELS[1:], "quick"):
            with pytest.raises(Refusal, match=cause):
                getattr(setup.game.strategy(), bot)(step.state, Random(1))
        with pytest.raises(Refusal, match=cause):
            bot_for(setup)(view_for(setup, step, *setup.seats))


@each_mode
def test_a_bot_needs_the_position_and_the_taps_of_the_seat_that_is_next(mode):
    setup, steps = random_game(mode)
    bot, step = bot_for(setup), decisions(steps)[0]
    seat = step.state.next
    assert bot(view_for(setup, step, seat)) in setup.game.legal(step.state)
    with pytest.raises(Refusal, match=r"no position.*Detail\.POSITION"):
        bot(view_for(setup, step, seat, detail=Detail.TURN))
    for waiting in set(setup.seats) - {seat}:
        view = view_for(setup, step, waiting)
        if setup.game.has_secrets:
            with pytest.raises(Refusal, match=f"{seat} is to tap, and this view does not show"):
                bot(view)
        else:  # Programs of release 1.0.0 pass one view from seat to seat.
            assert bot(view) == bot(view_for(setup, step, seat))
    with pytest.raises(Refusal, match="There is no bot 'best'"):
        choose(setup.game, "best", step.state, Random(1))


@pytest.mark.parametrize(
    ("game", "settings", "games", "least"),
    [
        ("dice-tennis", {"points": 3, "dice": 5}, 12, 9),
        ("pickleball", {"points": 1, "width": 6}, 2, 2),
    ],
)
def test_the_example_search_beats_random(pytestconfig, game, settings, games, least):
    search = runpy.run_path(pytestconfig.rootpath / "examples/search.py")["choose"]
    setup, rng, wins = Setup.of(game, settings), Random(1), 0
    for number in range(games):
        side, step = "SN"[number % 2], setup.start()
        while by := step.state.next:
            if by == CHANCE:
                draw = setup.game.draw(step.state)
                tap = draw.outcome(rng.randrange(draw.size))
            elif by == side:
                tap = search(view_for(setup, step, by))
            else:
                tap = choose(setup.game, "random", step.state, rng)
            step = step.then(setup.game, by, tap)
        wins += step.state.winner == side
    assert wins >= least
