"""A player's reviews, added up."""

import random
from collections import Counter

import pytest

from rallylog_client import AsyncClient, Reason, Refusal
from rallylog_engine import CHANCE, Setup
from rallylog_host.players import gathering
from rallylog_present.toolkit import PRESENTERS
from tests.support.club import SHORT
from tests.support.command import User
from tests.support.players import played_badly


def test_insights_are_the_sums_of_the_reviews(ann, bob, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_REVIEWS_MADE", 3)
    ann.take_name("Ada")
    seats = {played_badly(ann, seed, seat): seat for seed, seat in enumerate("SNNS")}
    ann.create("dice-tennis", SHORT, bots={"N": "random"})
    ann.resign(ann.branch(next(iter(seats)), at=3, bots={"N": "random"}).match)

    shares = []
    first = bob.insights("ada", progress=shares.append)
    assert ([each.match_id for each in first.trend], first.unreviewed) == (list(seats)[1:], 1)
    assert (shares[0], shares[-1]) == (0, 1)
    assert shares == sorted(shares)

    found = bob.insights(ann.player)
    reviews = {match: bob.review(match) for match in seats}
    own = [reviews[match].seats[seat] for match, seat in seats.items()]
    assert (found.name, found.game, found.unreviewed) == ("Ada", "dice-tennis", 0)
    assert found.total.decisions == sum(each.decisions for each in own)
    assert found.total.decisions == sum(kind.total.decisions for kind in found.kinds)
    assert found.total.decisions == found.earlier.decisions + found.later.decisions
    lost = sum(each.loss.rally for each in own)
    assert found.total.loss * found.total.decisions == pytest.approx(lost)
    luck = [reviews[match].luck_of(seat) for match, seat in seats.items()]
    assert found.luck == pytest.approx(sum(luck) / 4)
    wins = sum(ann.view(match).result.winner == seat for match, seat in seats.items())
    assert sum(each.won for each in found.endings) == wins
    assert sum(each.lost for each in found.endings) == 4 - wins
    assert found.kinds[0].to_retry
    for mistake in (each for kind in found.kinds for each in kind.to_retry):
        step = reviews[mistake.match_id].steps[mistake.step]
        assert (step.by, step.tap) == (seats[mistake.match_id], mistake.tap)
        assert step.decision.grade == mistake.grade
    assert bob.insights("Ada", games=1).total.games == 1
    assert bob.insights("Ada", "pickleball").total.games == 0


def test_the_command_finds_a_name_that_nobody_has_taken_by_its_labels(host, ann, tmp_path):
    user = User(tmp_path, RALLYLOG_SERVER=host)
    match = played_badly(ann, 0, "S", labels={"south": "Ola N"})
    found = user.json("insights", "ola", "n")
    assert (found["player"], found["trend"][0]["match_id"]) == ("", match)
    text = user("insights", "Ola N").out
    assert f"1 game of dice tennis, {found['total']['decisions']} decisions" in text
    worst = found["kinds"][0]["to_retry"][0]
    assert f"rallylog whatif {match} --at {worst['step'] - 1}" in text
    assert "Nobody has the name" in user.refused("insights", "Nobody")
    assert "no finished game" in user("insights").err


async def test_what_is_asked_of_insights_is_checked(host):
    async with AsyncClient(host) as client:
        assert not (await client.insights()).game
        assert not (await client.ladder()).ratings
        for asked, reason in [
            ({"games": 51}, Reason.LIMIT),
            ({"player": "x" * 201}, Reason.LIMIT),
            ({"game": "chess"}, Reason.BAD_SETTING),
        ]:
            with pytest.raises(Refusal) as raised:
                await client.insights(**asked)
            assert raised.value.reason is reason


@pytest.mark.parametrize(
    ("name", "settings"),
    [("pickleball", {"level": "advanced", "format": "doubles"}), ("dice-tennis", {})],
)
def test_every_decision_has_a_kind_and_every_kind_comes_up(name, settings):
    presenter, generator, found = PRESENTERS[name], random.Random(19), Counter()
    setup = Setup.of(name, settings)
    game, state = setup.game, setup.start().state
    assert presenter.mode(setup.settings) in presenter.modes
    for _ in range(6_000):
        if state.next is None:
            state = setup.start().state
        if state.next == CHANCE:
            step = (draw := game.draw(state)).outcome(generator.randrange(draw.size))
        else:
            step = generator.choice(game.legal(state))
            found[presenter.kind_of_decision(state, [step])] += 1
        state = game.apply(state, step)
    assert found.keys() == presenter.decision_kinds.keys()
