import itertools
from functools import cache
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.games import GAMES
from rallylog_engine.views import Viewer, view_of
from rallylog_present.toolkit import PRESENTERS, Selection, die_name, presenter_of
from rallylog_replay import read_record
from rallylog_replay.toolkit import onlookers_view
from tests.support.desk import MODES, Desk
from tests.support.records import SAMPLES


def views_of(desk, sees=None):
    match = desk.now
    viewer = Viewer(match.seats, match.seats) if sees is None else Viewer(sees, sees)
    return [view_of(match, viewer, step=step) for step in match.line.since(0)]


@cache
def line_of(name):
    if name in MODES:
        return views_of(Desk.of_mode(name).play(Random(name)))
    return views_of(Desk.of_record((SAMPLES / f"{name}.rally").read_bytes()))


def sent(value):
    return msgspec.json.decode(msgspec.json.encode(value), type=type(value))


def test_under_rally_scoring_the_receiver_is_told_of_a_point_and_the_call_has_two_numbers():
    stands = "S1 stand n1; S2 stand d4; N1 stand d11; N2 stand k11"
    record = f"game: pickleball\nformat: doubles\nscoring: rally\n{stands}; S1 finesse 2; S1 hold"
    *_, before, view = views_of(Desk.of_record(record))
    shown = presenter_of(view).present(view, before)
    assert (shown.scene.call, shown.scene.next_call) == ("0-0", "1-0")
    assert shown.told.ending.endswith("Point and serve to North.")


def test_every_game_has_a_presenter_whose_menu_rows_are_its_settings():
    for game in GAMES:
        guide = PRESENTERS[game.name].guide
        assert {row.name for row in (*guide.main_rows, *guide.more_rows)} == {*game.setting_names}
        assert guide.rules
        assert bool(guide.secrets) == game.has_secrets
        assert sent(guide) == guide


@pytest.mark.parametrize("name", [*MODES, "rare-doubles", "rare-singles", "dice-tennis"])
def test_every_legal_tap_can_be_chosen_and_every_step_told(name):
    line, rng = line_of(name), Random(name)
    presenter = presenter_of(line[0])
    for before, view in itertools.pairwise(line):
        shown = presenter.present(view, before)
        assert "None" not in shown.told.said + shown.told.ending
        assert bool(shown.told.ending) == bool(view.rally)
        assert sent(shown) == shown
        for tap in rng.sample(view.legal, min(2, len(view.legal))):
            assert presenter.prompt(view, presenter.selection_for(view, tap)).with_tap(tap)
            assert presenter.advise(tap)


@pytest.mark.parametrize("mode", MODES)
def test_a_front_end_that_knows_no_rules_can_tap_from_the_json_alone(mode):
    line, rng = line_of(mode), Random(mode)
    presenter = presenter_of(line[0])
    squares = {cell.name for row in sent(presenter.court(line[0])).rows for cell in row}
    for view in (view for view in line if view.legal):
        hands = sent(presenter.present(view)).scene.seats[view.next].hands
        dice = [face for pile in hands if pile.kind == "die" for face in pile.faces.split()]
        touchable = squares | {die_name(position) for position in range(len(dice))}
        selection, tap = Selection(), ""
        while not tap:
            prompt = sent(presenter.prompt(view, selection))
            offered = [each for each in prompt.choices if each.label or each.name in touchable]
            assert prompt.start in [each.name for each in offered]
            choice = rng.choice(offered)
            selection, tap = choice.selection, choice.tap
        assert tap in view.legal


def test_a_spectator_is_shown_no_face_of_a_hidden_die():
    line = views_of(Desk.of_mode("dice tennis").play(Random(1), taps=6), sees=())
    for before, view in itertools.pairwise(line):
        shown = presenter_of(view).present(view, before)
        piles = [pile for seat in shown.scene.seats.values() for pile in seat.hands]
        if view.tap.startswith(("roll", "reroll")):
            piles += shown.scene.played
        assert {face for pile in piles for face in pile.faces.split()} == {"?"}


@pytest.mark.parametrize(
    "selection", [Selection(picked=frozenset({8})), Selection(("six",)), Selection(("1", "9"))]
)
def test_a_selection_that_is_not_for_the_step_is_refused(selection):
    for view in (view for view in line_of("dice tennis") if view.legal):
        with pytest.raises(Refusal, match="not for this step") as refused:
            presenter_of(view).prompt(view, selection)
        assert refused.value.reason is Reason.BAD_REQUEST


def scenes_of(name):
    line = line_of(name)
    return [
        (view, presenter_of(view).scene(before, view)) for before, view in itertools.pairwise(line)
    ]


def test_every_step_of_a_rally_has_that_rallys_call_and_server():
    steps = scenes_of("rare-singles")
    for (before, earlier), (_, scene) in itertools.pairwise(steps):
        assert scene.call == (earlier.next_call if before.rally else earlier.call)
        assert bool(earlier.next_call) == bool(before.rally)
        if not before.rally:
            assert scene.seats["S"].role == earlier.seats["S"].role


@pytest.mark.parametrize(("card", "verb"), [("8", "beats"), ("7", "does not beat")])
def test_a_duel_shows_both_cards_and_which_one_wins(card, verb):
    record = "game: pickleball\nsituation: hit-duel\n"
    start = read_record(record).opening
    setup = replace(start.setup, situation=start.setup.situation | {"decks.S1": "7"})
    line = setup.start()
    scenes = []
    for tap in ("volley S1", "hit", "flip", "power 7", "flip", f"power {card}"):
        line = line.then(setup.game, line.state.next, tap)
        before, view = (onlookers_view(setup, step) for step in (line.previous, line))
        scenes.append(presenter_of(view).scene(before, view))
    assert [[pile.faces for pile in scene.played] for scene in scenes[3:]] == [
        ["7"],
        ["7"],
        ["7", card],
    ]
    assert scenes[-1].total == f"HIT duel: {card} {verb} 7"
