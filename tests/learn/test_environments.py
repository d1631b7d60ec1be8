"""The environments, by their libraries' own tests and against the engine."""

import copy
import pickle
import sys
from importlib import import_module
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from msgspec.structs import replace
from pettingzoo.test import api_test, render_test, seed_test

from rallylog_engine import IllegalTap, Refusal
from rallylog_engine.toolkit import other_side
from rallylog_learn import AgainstBot, env, observe, tap_of
from rallylog_replay import built_in_card, built_in_cards
from tests.support.desk import MODES

each_mode = pytest.mark.parametrize("mode", MODES)
# The libraries advise against agents named S and N, dictionaries and masks, and use no masks.
ignore_advice = pytest.mark.filterwarnings("ignore::UserWarning")


def legal_actions(observation):
    return np.flatnonzero(observation["action_mask"]).tolist()


def random_turns(table, seed=1):
    """Plays an episode, and yields each seat before it acts, with what `last` gives."""
    rng = Random(seed)
    table.reset(seed=seed)
    for seat in table.agent_iter():
        last = table.last()
        yield seat, last
        table.step(None if last[2] or last[3] else rng.choice(legal_actions(last[0])))


@ignore_advice
@each_mode
def test_pettingzoos_own_tests_pass(mode):
    api_test(env(*MODES[mode], reward="rally", max_rallies=5), num_cycles=100)
    seed_test(lambda: env(*MODES[mode]), num_cycles=20)


@ignore_advice
@each_mode
def test_gymnasiums_own_tests_pass(mode):
    check_env(AgainstBot(env(*MODES[mode], render_mode="ansi"), "random", "N"))


@pytest.mark.parametrize("game", ["pickleball", "dice-tennis"])
def test_rendering_draws_the_court_for_the_seat_to_tap(game, capsys):
    render_test(lambda render_mode: env(game, render_mode=render_mode))
    assert "South 0  North 0" in capsys.readouterr().out
    table = env(game, render_mode="ansi")
    for seat, _ in random_turns(table):
        if seat == "N":
            break
    assert "Next: North is to" in table.render()
    assert ("S's dice: ? ? ?" in table.render()) == (game == "dice-tennis")


@pytest.mark.parametrize(
    ("game", "settings", "situation"),
    [
        *[(*mode, None) for mode in MODES.values()],
        ("pickleball", {"width": 6, "level": "advanced", "finesse": "A 7 10", "points": 2}, None),
        ("dice-tennis", {"dice": 10, "points": 3}, None),
        ("dice-tennis", {"dice": 1}, None),
        *[("pickleball", {}, name) for name in built_in_cards()],
    ],
)
def test_the_mask_is_exactly_the_legal_taps(game, settings, situation):
    table = env(game, settings, situation=situation, max_rallies=1 if situation else 12)
    for seat, (observation, _, terminated, truncated, _) in random_turns(table):
        assert table.observation_space(seat).contains(observation)
        if terminated or truncated:
            assert not legal_actions(observation)
            continue
        view = table.view(seat)
        taps = [tap_of(view, action) for action in legal_actions(observation)]
        assert sorted(taps) == sorted(view.legal)
        for each in table.agents:
            assert data_equivalence(observe(table.view(each)), table.observe(each))
            assert bool(legal_actions(table.observe(each))) == (each == seat)


def test_observations_do_not_differ_with_the_other_sides_dice():
    table, rng, compared = env("dice-tennis"), Random(1), 0
    for _ in random_turns(table):
        line = table._line
        for seat in table.agents:
            players, other = line.state.players, other_side(seat)
            dice = tuple(sorted(rng.choices(range(1, 7), k=len(players[other].dice))))
            state = replace(
                line.state, players={**players, other: replace(players[other], dice=dice)}
            )
            twin = copy.copy(table)
            twin._line = replace(line, state=state)
            assert data_equivalence(twin.observe(seat), table.observe(seat))
            # A view of the same seat that shows everything gives nothing more away.
            open_view = replace(table.view(seat), position=state)
            assert data_equivalence(observe(open_view), table.observe(seat))
            if dice != players[other].dice:
                assert not data_equivalence(twin.observe(other), table.observe(other))
                compared += 1
    assert compared > 50


def test_the_documented_numbers_hold():
    sizes = {}
    for mode in ("basic singles", "advanced doubles", "dice tennis"):
        table = env(*MODES[mode])
        space = table.observation_space(table.possible_agents[0])
        sizes[mode] = (*space["observation"].shape, *space["action_mask"].shape)
    assert sizes == {
        "basic singles": (463, 335),
        "advanced doubles": (581, 335),
        "dice tennis": (88, 1799),
    }

    table = env("pickleball")
    table.reset()
    for action, tap in ((7, "stand h1"), (14 + 2, "stand j13"), (307, "finesse 2"), (327, "draw")):
        assert tap_of(table.view(table.agent_selection), action) == tap
        table.step(action)

    table = env("dice-tennis")
    table.reset()
    view = table.view("S")
    south = replace(view.state.players["S"], dice=(1, 1, 2, 4, 4, 5, 6, 6), meeple=3)
    state = replace(view.state, players={**view.state.players, "S": south})
    assert tap_of(replace(view, position=state), 7) == "keep"
    assert tap_of(replace(view, position=state), 7 + 0b1011) == "reroll 1 1 4"
    hitting = replace(view, position=replace(state, phase=type(state.phase).HIT))
    assert tap_of(hitting, 7 + 256 * 6 + 0b101) == "hit 6 from 5 pay 1 2"
    with pytest.raises(IllegalTap, match="action_mask"):
        tap_of(hitting, 7)


@pytest.mark.parametrize("reward", ["game", "rally"])
@pytest.mark.parametrize("game", ["dice-tennis", "pickleball"])
def test_rewards_add_up_to_the_result(game, reward):
    doubles = {"format": "doubles", "scoring": "rally"} if game == "pickleball" else {}
    table = env(game, {"points": 3, **doubles}, reward=reward)
    totals = dict.fromkeys(table.possible_agents, 0)
    for seat, (_, earned, *_) in random_turns(table):
        totals[seat] += earned
    for seat, total in totals.items():
        score = table.view(seat).score
        lead = score.of(seat[0]) - score.of(other_side(seat))
        assert total == (lead if reward == "rally" else np.sign(lead)) != 0


def test_a_seed_decides_later_games_too_and_a_copy_plays_on_alike():
    def hands(table, seed):
        table.reset(seed=seed)
        first = table.view("S").state
        table.reset()
        return first, table.view("S").state

    table = env("dice-tennis")
    assert hands(table, 1) == hands(table, np.int64(1)) != hands(table, 2)
    assert hands(table, 1)[0] != hands(table, 1)[1]
    twin = pickle.loads(pickle.dumps(table))
    for each in (table, twin):
        each.step(7)
    assert twin.view("N").state == table.view("N").state


def test_a_situation_starts_there_and_one_rally_can_be_the_episode():
    table = env("pickleball", situation=built_in_card("lob"), reward="rally", max_rallies=1)
    table.reset()
    assert table.view("S1").state == built_in_card("lob").setup().start().state
    ends = [last[1:4] for _, last in random_turns(table)][-4:]
    assert sorted(ends) == [(-1, False, True)] * 2 + [(1, False, True)] * 2


def test_an_action_outside_the_mask_loses_and_says_so():
    table = AgainstBot(env("dice-tennis"))
    table.reset(seed=1)
    with pytest.warns(UserWarning, match="action_mask"):
        _, reward, terminated, _, info = table.step(0)
    assert (reward, terminated) == (-1, True)
    assert "Action 0 is not legal" in info["illegal_action"]
    with pytest.raises(Refusal, match="reset"):
        table.step(7)


def started():
    table = env("dice-tennis")
    table.reset()
    return table


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: env("chess"), "no game 'chess'"),
        (lambda: env("dice-tennis", {"dice": 11}), "`dice` must be"),
        (lambda: env("dice-tennis", situation="lob"), "cards are for pickleball"),
        (lambda: env("pickleball", situation="lobb"), "Did you mean `lob`"),
        (lambda: env("pickleball", reward="point"), "`reward` must be game or rally"),
        (lambda: env("pickleball", render_mode="rgb_array"), "must be ansi or human"),
        (lambda: env("pickleball", max_rallies=0), "`max_rallies` must be"),
        (lambda: env("pickleball").step(0), "reset"),
        (lambda: env("pickleball").observe("S"), "reset"),
        (lambda: env("pickleball").last(), "reset"),
        (lambda: started().observe("S1"), "`agent` must be S or N"),
        (lambda: started().step(1799), "from 0 to 1798"),
        (lambda: started().step("keep"), "from 0 to 1798"),
        (lambda: tap_of(started().view("N"), 7), "No seat of this view is to tap"),
        (lambda: observe(replace(started().view("N"), seats=())), "holds none"),
        (lambda: observe(replace(started().view("N"), position=None)), "no position"),
        (lambda: AgainstBot(env("pickleball"), "best"), "no bot 'best'"),
        (lambda: AgainstBot(env("pickleball"), seat="S2"), "no seat 'S2'"),
        (lambda: AgainstBot(started(), lambda view: "miss", "N").reset(), "chose `miss`"),
    ],
)
def test_misuse_is_refused_with_its_cause(misuse, cause):
    with pytest.raises(Refusal, match=cause):
        misuse()


@pytest.mark.parametrize(("seat", "asked"), [("S2", {"S1", "N1", "N2"}), ("N", {"S1", "S2"})])
def test_the_bot_plays_every_other_seat_and_the_learner_gets_its_sides_rewards(seat, asked):
    rng, views = Random(1), []

    def bot(view):
        views.append(view)
        return rng.choice(view.legal)

    inner = env("pickleball", {"format": "doubles", "scoring": "rally"}, reward="rally")
    table, total, is_over = AgainstBot(inner, bot, seat), 0, False
    observation, _ = table.reset(seed=1)
    while not is_over:
        assert table.action_masks().tolist() == observation["action_mask"].tolist()
        observation, reward, is_over, _, _ = table.step(rng.choice(legal_actions(observation)))
        total += reward
    score = inner.view("S1").score
    assert total == score.of(seat[0]) - score.of(other_side(seat))
    assert {view.next for view in views} == asked


def test_without_the_extra_the_import_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "rallylog_learn")
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ModuleNotFoundError, match=r"needs pettingzoo.*\[learn\]"):
        import_module("rallylog_learn")
