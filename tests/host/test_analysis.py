"""What `AnalysisService` answers, as a user of the SDK sees it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

import pytest

from rallylog_client import AsyncClient, Detail, Place, Reason, Refusal, new_key
from rallylog_engine import CHANCE
from rallylog_host.analysis import places, spots
from rallylog_replay import analysis, read_record
from rallylog_replay.analysis.toolkit import hint, what_if_after
from rallylog_replay.toolkit import RecordSource
from tests.server.test_requests import too_long
from tests.support.analysis import METHODS, ask
from tests.support.raw import Raw, refused
from tests.support.records import SAMPLES
from tests.support.waiting import until

DICE = (SAMPLES / "dice-tennis.rally").read_text()
DOUBLES = (SAMPLES / "advanced-doubles.rally").read_text()
SERVE = "game: pickleball\nlevel: advanced\nS stand g1; N stand g11; * wind -1\nS finesse 2; S draw"
ACE = f"{SERVE}; * power 10"


def refusal_of(call, *arguments, **options):
    with pytest.raises(Refusal) as raised:
        call(*arguments, **options)
    return raised.value


def at_home(record):
    source = RecordSource("record", read_record(record).opening)
    return source.setup.game, source.line(Detail.POSITION), source.steps()


def every_call(client):
    return [
        client.try_steps,
        client.options,
        lambda place: list(client.what_if(place, rollouts=1)),
        lambda place: client.review(Place(place.match, at=1)),
    ]


def test_tried_steps_reach_what_a_record_with_them_would(ann):
    reached = ann.try_steps(Place(record=ACE, at=3, tried=["Finesse  3", "s draw", "* power 9"]))
    assert reached.tried == ("S finesse 3", "S draw", "* power 9")
    assert reached.view == at_home(ACE.replace("e 2", "e 3").replace("r 10", "r 9"))[1][-1]
    assert reached.draw is None


def test_trying_steps_in_a_match_stores_nothing(ann):
    view = ann.import_file(ACE, "record").view
    before = list(ann.events(view)), list(ann.matches())
    reached = ann.try_steps(Place(view.match, at=3, tried=["finesse 3"]))
    assert (reached.view.step, reached.view.tap, reached.view.match) == (4, "finesse 3", "")
    assert ann.try_steps(Place(view.match, at=3)).view == ann.view(view, at=3)
    assert (list(ann.events(view)), list(ann.matches())) == before


@pytest.mark.parametrize("count", [40, 41, 1_000])
def test_a_long_variation_is_played_to_its_end(ann, count):
    match, (_, line, _) = ann.import_file(DOUBLES, "record").match, at_home(DOUBLES)
    tried = [f"{view.by} {view.tap}" for view in line[1 : count + 1]]
    assert ann.try_steps(Place(match, at=0, tried=tried)).view == line[count]


def test_a_view_stands_for_its_own_step_even_after_an_undo(ann):
    start = ann.create("pickleball").view
    tapped = ann.tap(start, start.legal[0])
    ann.undo(tapped)
    assert ann.try_steps(tapped).view == tapped
    assert ann.try_steps(tapped.match).view.step == start.step


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_draw_is_left_open_or_comes_as_it_came_or_at_random_or_as_chosen(ann, is_stored):
    source = {"match": ann.import_file(ACE, "record").match} if is_stored else {"record": ACE}

    def after(*more, **options):
        return ann.try_steps(Place(**source, at=3, tried=["finesse 3", "draw", *more], **options))

    draw = after().draw
    assert after().view.next == CHANCE
    assert (draw.seat, draw.verb, draw.count, draw.came) == ("S", "power", 1, "* power 10")
    assert after(draws="same").tried[2] == "* power 10"
    assert after("* power 4", draws="same").tried[2] == "* power 4"
    drawn = [after(draws="random", seed=str(seed)).tried[2] for seed in range(12)]
    assert len(set(drawn)) > 3
    assert set(drawn) <= {f"* power {card}" for card in draw.pool}
    assert after(draws="random", seed="5").tried[2] == drawn[5]


def test_draws_are_made_between_tried_steps_and_the_answer_leads_there_again(ann):
    place = Place(record=ACE, at=1, tried=["stand g11", "finesse 2", "draw"], draws="same")
    reached = ann.try_steps(place)
    assert reached.tried[:5] == ("N stand g11", "* wind -1", "S finesse 2", "S draw", "* power 10")
    assert ann.try_steps(Place(record=ACE, at=1, tried=reached.tried)) == reached


def test_a_live_match_does_not_tell_the_luck_that_is_to_come(ann):
    view = ann.create("pickleball", {"level": "advanced"}, seed="chosen").view
    serve = ["stand g1", "stand g11"]
    assert ann.try_steps(Place(view.match, tried=serve)).draw.came is None
    winds = {
        ann.try_steps(Place(view.match, tried=serve, draws="same", seed=str(seed))).tried[2]
        for seed in range(12)
    }
    assert len(winds) > 1


@pytest.mark.parametrize(
    ("place", "reason", "words"),
    [
        (Place(record=ACE, at=99), Reason.NO_STEP, "no step 99"),
        (Place(record=ACE, at=3, tried=["finesse 2", "fly"]), Reason.UNREADABLE_TAP, "step 2"),
        (Place(record=ACE, at=3, tried=["N finesse 2"]), Reason.ILLEGAL_TAP, "turn of N"),
        (Place(record=SERVE, tried=["move g2"]), Reason.ILLEGAL_TAP, "A draw comes first"),
        (Place(record=SERVE, tried=["* wind 0"]), Reason.ILLEGAL_TAP, "step 1"),
        (Place(record=DICE, tried=["keep"]), Reason.ILLEGAL_TAP, "over"),
        (Place(record=ACE, tried=["x" * 201]), Reason.LIMIT, "200"),
        (Place(record=ACE, tried=["keep"] * 1_001), Reason.LIMIT, "1,000"),
        (Place(record=ACE + "#" * 300_000), Reason.LIMIT, "256 KiB"),
        (Place(record="game: pickleball\nS fly"), Reason.BAD_FILE, "line 2"),
        (Place(record=ACE, seq=1), Reason.BAD_REQUEST, "seq"),
        (Place(record=ACE, at=-1), Reason.BAD_REQUEST, "cannot be sent"),
        (Place(record=ACE, draws="best"), Reason.BAD_REQUEST, "draws"),
        (Place("nothing"), Reason.NO_MATCH, "nothing"),
        (Place(), Reason.BAD_REQUEST, "either"),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_a_bad_place_is_refused_with_its_cause(ann, place, reason, words):
    refusal = refusal_of(ann.try_steps, place)
    assert refusal.reason is reason
    assert words in refusal.message


def test_an_illegal_tried_step_comes_with_the_legal_ones(ann):
    refusal = refusal_of(ann.try_steps, Place(record=ACE, at=3, tried=["stand a1"]))
    assert refusal.legal == ann.try_steps(Place(record=ACE, at=3)).view.legal


@pytest.mark.parametrize("method", METHODS)
def test_whatever_is_too_long_or_missing_is_refused(host, method):
    with Raw(host) as raw:
        refused("INVALID_ARGUMENT", "BAD_REQUEST", ask, raw, method)
        place = {"record": ACE, "draws": 7}
        refused("INVALID_ARGUMENT", "BAD_REQUEST", ask, raw, method, place=place)
        for field, fields in too_long(METHODS[method].input_type):
            if field not in ("place.record", "place.match_id"):
                refusal = refused("RESOURCE_EXHAUSTED", "LIMIT", ask, raw, method, **fields)
                assert field in refusal.message


@pytest.mark.parametrize(("record", "step"), [(DOUBLES, 36), (DICE, 27)], ids=["doubles", "dice"])
def test_options_and_a_what_if_are_those_of_the_command(ann, record, step):
    game, line, _ = at_home(record)
    place, asked = Place(record=record, at=step), [line[step].legal[-1]]
    options = ann.options(place)
    assert options.options[0].tap == hint(game, line[step]).tap
    assert [option.tap for option in options.options if option.played] == [line[step + 1].tap]

    answers = list(ann.what_if(place, asked=asked, rollouts=8, seed="7"))
    with ThreadPoolExecutor(1) as executor:
        own = what_if_after(game, line, step, asked=asked, rollouts=8, seed="7").run(executor)
    assert answers[-1] == own
    assert [answer.finished for answer in answers] == [False] * (len(answers) - 1) + [True]


def test_options_need_a_seat_to_tap_and_a_what_if_has_limits(ann):
    def what_if(**options):
        return refusal_of(list, ann.what_if(Place(record=ACE, at=3), **options)).reason

    assert "a draw comes next" in refusal_of(ann.options, Place(record=SERVE)).message
    assert "over" in refusal_of(ann.options, Place(record=DICE)).message
    assert what_if(rollouts=10_001) is what_if(asked=["finesse 2"] * 9) is Reason.LIMIT
    assert what_if(asked=["fly"]) is Reason.UNREADABLE_TAP


def test_a_review_is_that_of_the_command(ann):
    game, _, line = at_home(DICE)
    shares = []
    found = ann.review(Place(record=DICE, at=50), progress=shares.append)
    with ThreadPoolExecutor(1) as executor:
        assert found == analysis.review(game, line.back_to(50), executor)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_line_that_is_too_long_is_refused(ann, monkeypatch):
    match = ann.import_file(ACE, "record").match
    monkeypatch.setattr(spots, "MOST_REVIEWED_STEPS", 5)
    assert "5 steps" in refusal_of(ann.review, match).message
    monkeypatch.setattr(places, "MOST_EVENTS", 5)
    assert "5 events" in refusal_of(ann.try_steps, match).message


async def test_the_asyncio_client_gets_the_same(host, ann):
    place = Place(record=DICE, at=27)
    async with AsyncClient(host, one_stream=True) as client:
        assert await client.try_steps(place) == ann.try_steps(place)
        assert await client.options(place) == ann.options(place)
        assert await client.review(Place(record=ACE)) == ann.review(Place(record=ACE))
        async with aclosing(client.what_if(place, rollouts=4)) as answers:
            last = [answer async for answer in answers][-1]
    assert last == list(ann.what_if(place, rollouts=4))[-1]


def test_a_match_between_opponents_is_refused_to_everyone_until_it_is_over(ann, bob):
    made = ann.create("pickleball", seats=["S"])
    place, spectator = Place(made.match, at=0), ann.with_key(new_key())
    assert "free seat" in refusal_of(ann.options, place).message
    bob.join(made.invites["N"])
    ann.tap(made.match, made.view.legal[0])
    for client in (ann, bob, spectator):
        for call in every_call(client):
            assert refusal_of(call, place).reason is Reason.NO_ANALYSIS
    bob.resign(made.match)
    assert all(call(place) for call in every_call(spectator))


def test_a_player_with_no_opponent_has_hints_but_not_in_a_tournament(ann):
    view = ann.create("dice-tennis", {"dice": 3}).view
    assert ann.options(view).options[0].tap in view.legal
    view = ann.create("pickleball", labels={"tournament": "Open"}).view
    assert "tournament" in refusal_of(ann.options, view).message


def test_a_player_against_a_bot_has_hints_and_learns_nothing_of_its_dice(ann):
    match = ann.create("dice-tennis", {"dice": 3}, bots={"S": "casual"}, seed="1").match
    view = until(lambda: (now := ann.view(match)).my_turn and now)
    assert ann.options(view).options[0].tap in view.legal
    assert refusal_of(ann.options, Place(match, at=1)).reason is Reason.SECRET
    assert refusal_of(ann.try_steps, Place(match, tried=["keep"])).reason is Reason.SECRET
    assert refusal_of(ann.review, match).reason is Reason.SECRET


def test_a_spectator_gets_no_more_of_a_live_match_than_the_view(host, ann, bob):
    view = ann.create("dice-tennis", {"dice": 3}).view
    assert bob.try_steps(view).view == bob.view(view)
    assert bob.try_steps(Place(view.match, at=0)).draw is None
    for call in every_call(bob)[1:]:
        assert refusal_of(call, Place(view.match)).reason is Reason.SECRET
    for place in (Place(view.match, tried=["keep"]), Place(view.match, at=0, draws="same")):
        assert refusal_of(bob.try_steps, place).reason is Reason.SECRET
