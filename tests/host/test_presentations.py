"""Views with their scene, words and choices, as any client gets them."""

from random import Random

import pytest

from rallylog.v1.presentation_pb2 import Showing
from rallylog_client import AsyncClient, Client, Place
from rallylog_engine import Detail, Refusal
from rallylog_present.toolkit import presenter_of

SHOWN = {"detail": Detail.PRESENTATION}
MODES = [("pickleball", {"level": "advanced", "format": "doubles"}), ("dice-tennis", {"dice": 4})]


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def client(address):
    with Client(address) as connected:
        yield connected


def tap_by_choices(client, view, rng):
    """Chooses as a front end would, knowing no rules."""
    prompt = view.presentation.prompt
    while not (choice := rng.choice(prompt.choices)).tap:
        showing = Showing(selection=choice.selection)
        prompt = client.view(view, showing=showing, **SHOWN).presentation.prompt
    return client.tap(view, choice.tap, **SHOWN)


@pytest.mark.parametrize(("game", "settings"), MODES)
def test_prompts_alone_play_a_match_and_a_watch_gives_each_step_of_its_line(client, game, settings):
    view, rng = client.view(client.create(game, settings, seed="1").view, **SHOWN), Random(1)
    first = view
    while view.step < 80 and not view.result:
        view = tap_by_choices(client, view, rng)
    line, watched = list(client.line(view, **SHOWN)), []
    for update in client.watch(view, after=first, **SHOWN):
        watched.append(update.view)
        if update.latest:
            break
    steps = line[first.step + 1 :]
    for before, step, seen in zip(line[first.step :], steps, watched, strict=False):
        assert step.presentation.told.said == presenter_of(step).tell(before, step).said
        assert (seen.step, seen.presentation.scene) == (step.step, step.presentation.scene)
    assert watched[-1].presentation == view.presentation
    assert not any(each.presentation.HasField("prompt") for each in (*line, *watched[:-1]))


def test_only_those_who_ask_get_a_presentation_and_a_court(client):
    view = client.create("pickleball").view
    assert view.presentation is None
    assert not client.view(view, **SHOWN).presentation.HasField("court")
    court = client.view(view, showing=Showing(court=True), **SHOWN).presentation.court
    assert len(court.rows[0].cells) == len(court.files)
    with pytest.raises(Refusal, match="needs `detail`"):
        client.view(view, showing=Showing(court=True))


def test_a_hint_is_pointed_out_by_the_prompt_that_offers_it(client):
    view = client.create("dice-tennis").view
    tap = view.legal[-1]
    shown = client.view(view, showing=Showing(offering=tap), **SHOWN).presentation
    assert shown.may_analyse
    assert tap in [choice.tap for choice in shown.prompt.choices]
    for wrong in (Showing(offering="hit 9"), Showing(selection={"parts": ["x"], "picked": [99]})):
        with pytest.raises(Refusal, match=r"legal taps|not for this step"):
            client.view(view, showing=wrong, **SHOWN)
    against_a_friend = client.create("dice-tennis", seats=["S"]).view
    assert not client.view(against_a_friend, **SHOWN).presentation.may_analyse


async def test_a_tried_step_is_presented_in_a_match_and_in_a_record(address):
    async with AsyncClient(address) as client:
        view = (await client.create("pickleball")).view
        record = (await client.export(view, "record")).decode()
        for place in (
            Place(view.match, tried=["stand h1"]),
            Place(record=record, tried=["stand h1"]),
        ):
            shown = (await client.try_steps(place, **SHOWN)).view.presentation
            assert shown.scene.seats["S"].square == "h1"
            assert "h1" in shown.told.said
            assert shown.prompt.choices


def test_a_menu_gets_the_guides_and_a_preview_that_refuses_as_creating_would(client):
    pickleball, dice_tennis = client.games().guides
    assert [row.name for row in dice_tennis.more_rows] == ["points", "dice"]
    card = pickleball.situations[0]
    assert client.preview("pickleball", situation=card.name).view.presentation.scene.ball
    singles, doubles = (client.preview("pickleball", {"format": f}) for f in ("singles", "doubles"))
    assert (singles.minutes, doubles.minutes, client.preview("dice-tennis").minutes) == (50, 105, 6)
    shorter = (
        client.preview("pickleball", {"format": f, "scoring": "rally"})
        for f in ("singles", "doubles")
    )
    assert [each.minutes for each in shorter] == [15, 40]
    assert (doubles.settings["width"], len(doubles.seats)) == ("12", 4)
    with pytest.raises(Refusal, match="width"):
        client.preview("pickleball", {"width": 7})
