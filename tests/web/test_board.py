"""The analysis board, used as a player would after a loss: by touch, by mouse and by keys."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rallylog_client import Client, Place
from tests.support.web import WebServer
from tests.web.boards import (
    choose_file,
    drop_file,
    expect_it_fits,
    expect_place,
    expect_variations,
    from_menu,
    visit,
    without_options,
)
from tests.web.browsers import CLUB, PHONE, Browsers, serious_faults
from tests.web.playing import button, choice, expect_step, make, play, prefer, press, square

SAMPLES = Path(__file__).parents[1] / "samples"
MARKUP = '<img src=x onerror="alert(1)">'
ANNOTATED = """game: dice-tennis
dice: 3
south: Zoë
result: N wins by resignation

* roll 2 4 4; S keep; * roll 1 3 6; N keep
S stand 4 (S stand 3; N stand 1)
N stand 5
S hit 4   # The 2 was safer.
"""


def first_rallies(sample, count):
    return (SAMPLES / f"{sample}.rally").read_text("utf-8").split(f"# rally {count}:")[0]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = f"sqlite:///{tmp_path_factory.mktemp('board') / 'store.db'}"
    with WebServer(store, "--web-host", CLUB, "--analysis-workers", "1") as running:
        yield running


@pytest.fixture(scope="module")
def people(browser, server):
    """Opening a browser takes longer than most of these tests, so they share two."""
    with Browsers(browser, server.url) as opened:
        desktop = {"viewport": {"width": 1280, "height": 720}, "color_scheme": "dark"}
        yield opened, opened.open(**PHONE), opened.open(**desktop)
    assert opened.trouble == []


def _afresh(page):
    page.evaluate("""Object.keys(localStorage).filter((name) => /board|files/.test(name))
        .forEach((name) => localStorage.removeItem(name))""")
    return without_options(prefer(page))


@pytest.fixture
def phone(people):
    people[1].set_viewport_size(PHONE["viewport"])
    return _afresh(people[1])


@pytest.fixture
def desktop(people):
    return _afresh(people[2])


@pytest.fixture(scope="module")
def me(server, people):
    """The SDK, with the key of the phone's owner."""
    key = people[1].evaluate("import('./server.js').then(({ server }) => server.key)")
    with Client(server.address, key=key) as client:
        yield client


@pytest.fixture(scope="module")
def lost(me):
    """Two rallies of dice tennis, after which the phone's owner resigned as South."""
    made = me.branch_file(first_rallies("dice-tennis", 2), "record", seats=["S"])
    with Client(me.address) as opponent:
        opponent.join(made.invites["N"])
    me.resign(me.view(made.match))
    return made.match


@pytest.fixture(scope="module")
def pickleball(me):
    return me.import_file(first_rallies("basic-singles", 1), "record").match


@pytest.fixture(scope="module")
def costliest(me, lost):
    """South's graded steps, the costliest first."""
    steps = me.review(lost).steps
    graded = [step for step in steps if step.by == "S" and step.decision and step.decision.grade]
    return sorted(graded, key=lambda step: -step.decision.loss.game)


def test_after_a_loss_a_phone_shows_what_turned_the_game_and_why(phone, lost, costliest):
    visit(phone, "#/")
    press(phone.get_by_role("region", name="Finished").get_by_role("link", name="Analyse"))
    turning = phone.get_by_role("region", name="Turning points").get_by_role("button")
    expect(turning.first).to_contain_text(re.compile(r"Rally 1 .*\d+% → \d+%"))
    expect(phone.get_by_role("region", name="Luck against skill")).to_contain_text("Remainder")
    press(turning.first)
    expect(phone.locator(".remark")).to_contain_text("Unlucky for S.")

    worst = costliest[0]
    press(phone.get_by_role("region", name="Costliest decisions").get_by_role("button").first)
    expect_step(phone, worst.step)
    expect(phone.locator(".remark")).to_contain_text(worst.decision.why.sentence)
    expect(phone.locator(".tag.better")).to_have_text(f"better: {worst.decision.best}")
    assert serious_faults(phone) == []

    lines = {"Better line": worst.decision.why.line, "Punishment": worst.decision.why.reply}
    for name, line in lines.items():
        press(button(phone, name))
        for count in range(1, len(line) + 1):
            expect(phone.locator(".off-line")).to_have_text(f"{name} {count}/{len(line)}")
            press(button(phone, "Next step"))
        expect_step(phone, worst.step + len(line) - 1)
        press(button(phone, "Back to game"))
        expect_step(phone, worst.step)

    press(button(phone, "Both"))
    expect(phone.locator(".half-chance")).to_have_text([re.compile(r"^\d.\d")] * 2)
    expect_it_fits(phone)
    assert serious_faults(phone) == []
    press(button(phone, "Go here").last)
    expect(phone.locator(".off-line")).to_have_text("A variation")

    for width, height in (320, 553), (667, 331):
        phone.set_viewport_size({"width": width, "height": height})
        for tab in "Try", "Options", "Steps", "Review":
            press(button(phone, tab))
            expect_it_fits(phone)
    graph = phone.get_by_role("slider")
    graph.tap(position={"x": graph.bounding_box()["width"] - 1, "y": 2})
    expect_step(phone, graph.get_attribute("aria-valuemax"))


def test_a_line_that_assumes_other_dice_is_played_as_far_as_it_can_be(desktop, lost):
    press(button(visit(desktop, f"#/analysis/{lost}/28"), "Punishment"))
    expect(desktop.get_by_role("alert")).to_contain_text("dice that the other side did not have")
    expect(desktop.locator(".off-line")).to_have_text("Punishment 1/2")


def test_the_graph_and_the_account_are_those_of_the_near_side(desktop, lost):
    def heights():
        points = desktop.locator(".graph polyline").get_attribute("points").split()
        return [int(point.split(",")[1]) for point in points]

    press(button(visit(desktop, f"#/match/{lost}"), "Analyse"))
    souths = heights()
    from_menu(desktop, "Turn the table round")
    expect(desktop.get_by_role("region", name="Luck against skill")).to_contain_text("North: the")
    assert heights() == pytest.approx([1000 - height for height in souths], abs=1)


def test_other_taps_and_draws_make_a_variation_whose_link_opens_for_anyone(phone, desktop, lost):
    visit(phone, f"#/analysis/{lost}/1")
    press(button(phone, "Try"))
    make(phone, "reroll 1 1")
    expect(choice(phone, "came")).to_have_count(0)  # The real game threw four dice here.
    press(choice(phone, "choose"))
    phone.get_by_role("radiogroup", name="2.").get_by_role("radio", name="6").check()
    assert serious_faults(phone) == []
    press(button(phone, "Roll these"))
    make(phone, "keep")
    play(choice(phone, "came"))
    line = ["S reroll 1 1", "* roll 1 6", "S keep", "* roll 1 2 3 3 4 5 6 6"]
    expect_variations(phone, line)

    press(button(phone, "Steps"))
    press(button(phone, "Note"))
    phone.get_by_role("textbox", name="Note").fill(MARKUP)
    press(button(phone, "Save"))
    expect_place(phone, "/%2A_roll_1_2_3_3_4_5_6_6")
    phone.reload()
    expect_step(phone, 5)
    expect(phone.locator(".steps .note")).to_have_text(MARKUP)
    assert serious_faults(phone) == []

    press(button(phone, "Share"))
    link = phone.locator(".link-card input").input_value()
    visit(desktop, link[link.index("#") :])
    expect_step(desktop, 5)
    expect_variations(desktop, line)
    expect(desktop.locator(".near")).to_contain_text("South")


def test_the_whole_board_works_by_keys_and_back_returns_from_a_jump(desktop, people, pickleball):
    keys = visit(desktop, f"#/analysis/{pickleball}").keyboard
    desktop.get_by_role("slider").wait_for()
    keys.press("ArrowRight")
    expect_step(desktop, 1)
    keys.type("h12")
    keys.press("ArrowLeft")  # With a cursor on the court, the arrows move that.
    keys.press("Enter")
    expect_variations(desktop, ["N stand g12"])
    keys.press("Shift+ArrowDown")
    expect_place(desktop, "/2")
    keys.press("]")
    keys.press("]")
    expect_step(desktop, 4)
    keys.press("c")
    press(desktop.locator(".outcomes").get_by_role("button", name="power 7"))
    expect_variations(desktop, ["N stand g12"], ["* power 7"])
    keys.press("#")
    keys.type("A 7 [would] do.")
    keys.press("Control+Enter")
    expect(desktop.locator(".remark .note")).to_have_text("A 7 [would] do.")
    expect_step(desktop, 5)

    other_tab = people[0].another_tab(desktop, f"#/analysis/{pickleball}/4/%2A_power_7")
    press(button(other_tab, "Promote this variation"))
    expect(desktop.locator(".steps .tried").nth(1)).to_have_text("* power A")
    keys.press("Delete")
    press(button(desktop, "Remove"))
    expect_step(other_tab, 4)
    expect_variations(other_tab, ["N stand g12"])
    other_tab.close()

    keys.press("r")
    expect(desktop.locator(".said")).to_contain_text("South draws")
    keys.press("Home")
    expect_step(desktop, 0)
    keys.press("End")
    expect(desktop.locator(".words")).to_contain_text("Side out")
    keys.press("<")
    expect(desktop.locator(".remark")).to_contain_text("better is to")
    assert serious_faults(desktop) == []
    desktop.go_back()
    desktop.go_back()
    expect_step(desktop, 0)


def test_options_sharpen_on_the_court_and_leaving_the_place_ends_the_work(
    desktop, people, pickleball
):
    visit(desktop, f"#/analysis/{pickleball}/10")
    desktop.get_by_role("slider").wait_for()
    press(desktop.get_by_role("switch"))
    expect(desktop.locator("[data-state=finished]")).to_be_attached()
    [*earlier, last] = [
        json.loads(frame)["response"]["comparison"]
        for frame in people[0].frames[desktop]
        if '"verdict"' in frame
    ]
    assert earlier[0]["options"][0]["rollouts"] == 0
    best = last["options"][0]
    expect(desktop.locator("button.weighed").first).to_contain_text(best["tap"])
    expect(desktop.locator(".analysis .best text")).to_contain_text(
        f"{100 * best['rally']['p']:.0f}"
    )
    assert serious_faults(desktop) == []

    desktop.evaluate("""() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (text) {
        const { call, cancel } = JSON.parse(text);
        send.call(this, text);
        if (cancel && cancel === window.asked) document.body.dataset.cancelled = "yes";
        if (!call?.method.endsWith("WhatIf") || window.asked) return;
        window.asked = call.tag;
        setTimeout(() => { location.hash = "#/" });
      };
    }""")
    desktop.keyboard.press("Home")
    expect(desktop.locator("body")).to_have_attribute("data-cancelled", "yes")


def test_a_retry_hides_the_answer_and_judges_the_new_tap(phone, lost, costliest):
    visit(phone, f"#/analysis/{lost}")
    press(button(phone, "Retry mistakes"))
    worst, advice = costliest[0], phone.locator(".advice")
    expect(advice).to_contain_text(f"You played {worst.tap}")
    expect_place(phone, f"/{worst.step - 1}")
    phone.reload()
    expect(advice).to_contain_text("Find a better tap.")
    expect(phone.locator(".retry-count")).to_have_text(f"Mistake 1 of {len(costliest)}")
    expect(phone.locator(".analysis *, [data-chance], .pane:visible")).to_have_count(0)
    assert serious_faults(phone) == []

    make(phone, worst.tap)
    expect(advice).to_contain_text("That is what was played.")
    press(button(phone, "Try again"))
    make(phone, worst.decision.best)
    expect(advice).to_contain_text("That is the best tap.")
    expect_it_fits(phone)
    press(button(phone, "Next"))
    for step in costliest[1:]:
        expect(advice).to_contain_text(f"You played {step.tap}")
        expect_step(phone, step.step - 1)
        press(button(phone, "Skip"))
    expect(advice).to_contain_text(f"You found 1 of {len(costliest)}.")
    press(button(phone, "Back to the board"))
    expect(button(phone, "Review")).to_be_visible()


def test_rollouts_judge_a_retry_that_the_review_did_not_weigh(desktop, pickleball):
    advice = desktop.locator(".advice")
    press(button(visit(desktop, f"#/analysis/{pickleball}/12"), "Retry"))
    make(desktop, "dink c7")
    expect(advice).to_contain_text(re.compile(r"There is better\. dink c7 loses \d+%"))
    expect(desktop.locator(".table")).not_to_contain_text("dink b7", use_inner_text=True)
    press(button(desktop, "Show the answer"))
    expect(advice).to_contain_text("The best is dink b7.")
    desktop.keyboard.press("Enter")
    expect(advice).to_contain_text("You found 0 of 1.")

    press(button(visit(desktop, f"#/analysis/{pickleball}/27"), "Retry"))
    make(desktop, "bounce d12")
    expect(advice).to_contain_text("bounce d12 can't be told apart from the best")


def test_a_place_in_a_variation_becomes_a_card_and_a_real_branch(phone, me, pickleball):
    visit(phone, f"#/analysis/{pickleball}/0")
    play(square(phone, "j1"))
    expect_step(phone, 1)
    from_menu(phone, "Save as a Situation card")
    phone.get_by_role("textbox", name="Title").fill("A wide serve")
    with phone.expect_download() as saving:
        press(button(phone, "Save the card"))
    expect(phone.get_by_role("dialog")).to_contain_text("--situation a-wide-serve.toml")
    card = saving.value.path().read_text("utf-8")
    opened = me.create("pickleball", situation_toml=card).view
    assert opened.legal == me.try_steps(Place(pickleball, 0, tried=["stand j1"])).view.legal
    press(button(phone, "Close"))

    from_menu(phone, "Play on from here")
    phone.get_by_role("radio", name="South").check()
    phone.get_by_role("radio", name="Random").check()
    press(button(phone, "Play"))
    expect(phone.locator(".far")).to_contain_text("Random bot")
    expect_step(phone, 2)
    assert [view.tap for view in me.line(phone.url.split("/")[-1])][1] == "stand j1"


def test_a_file_opens_with_its_notes_and_is_imported_to_be_shared(phone, desktop):
    choose_file(phone, "club.rally", ANNOTATED.replace("\n", "\r\n").encode("utf-16"))
    press(button(phone, "Steps"))
    expect(phone.locator(".steps .note")).to_have_text("The 2 was safer.")
    press(button(phone, "N stand 1"))
    expect_place(phone, "/4/S_stand_3/N_stand_1")
    visit(desktop, phone.url[phone.url.index("#") :])
    expect(desktop.locator(".message")).to_contain_text("a file that this browser does not have")

    phone.reload()
    press(button(phone, "Share"))
    press(button(phone, "Import it as a match"))
    link = phone.locator(".link-card input").input_value()
    visit(desktop, link[link.index("#") :])
    expect_step(desktop, 6)
    expect(desktop.locator(".near")).to_contain_text("Zoë")
    expect(desktop.locator(".steps .note")).to_have_text("The 2 was safer.")


def test_a_dropped_archive_is_played_on_with_a_friend_and_a_bad_file_says_why(desktop, me, lost):
    visit(desktop, "#/")
    drop_file(desktop, "typo.rally", ANNOTATED.replace("N stand 5", "N stand 9"))
    expect(desktop.get_by_role("alert")).to_contain_text(re.compile("typo.rally: .*ine 8"))
    drop_file(desktop, "unfinished.rally", ANNOTATED.replace("result:", "#"))
    press(button(desktop, "Share"))
    expect(desktop.get_by_role("dialog")).to_contain_text("it would hide the dice")
    expect(button(desktop, "Import it as a match")).to_have_count(0)

    drop_file(desktop, "lost.jsonl", me.export(lost).decode())
    press(desktop.locator(".steps").get_by_role("button", name="South stands on 1"))
    expect_step(desktop, 7)
    from_menu(desktop, "Play on from here")
    desktop.get_by_role("radio", name="A friend").check()
    press(button(desktop, "Play"))
    expect(desktop.get_by_role("dialog")).to_contain_text("For South")
    expect_step(desktop, 7)


def test_what_may_not_be_analysed_says_why(phone, me, lost):
    waiting = me.create("pickleball", seats=["S"]).view
    me.tap(waiting, "stand g1")
    visit(phone, f"#/match/{waiting.match}")
    from_menu(phone, "Analyse")
    expect(phone.locator(".message")).to_contain_text("cannot be analysed until it is over")

    secret = me.create("dice-tennis", seats=["S"], bots={"N": "random"}).match
    visit(phone, f"#/analysis/{secret}/1")
    press(button(phone, "Review"))
    expect(phone.locator(".review")).to_contain_text("There is no review.")
    expect(phone.locator(".choice")).to_have_count(0)

    visit(phone, f"#/analysis/{lost}/1/S_stand_9")
    expect(phone.get_by_role("alert")).to_contain_text("is refused")
    expect_step(phone, 0)
