"""A phone and a laptop play a whole game while a spectator watches, and the server is killed."""

import json

from playwright.sync_api import expect

from rallylog_client import Client
from tests.web.browsers import PHONE
from tests.web.playing import button, expect_step, make, prefer

# With the seed of the game's guided rally. A line is what happens between two looks at all screens.
PICKLEBALL = [
    "S stand h1; N stand e12; S finesse 4; S draw; *; S hold; S move g3",
    "N finesse 3; N draw; *; N aim straight; N move d11",
    "S finesse 2; S draw; *; S aim right; S move g4; N finesse 2; N draw; *",
    "S stand c1; N stand h9; S finesse A; S draw; *; S draw; *; S draw; *",
]
DICE_TENNIS = [
    "*; S reroll 1 1; *; S keep; *; N keep; S stand 4; N stand 4",
    "S hit 4; *; N hit 4; *",
    "S hit 2 from 3 pay 1; *; N miss; *; S keep; *; N reroll 1; *; N keep",
    "S stand 5; N stand 6; S hit 6; *; N miss",
]
SIDES = {"S": "South", "N": "North"}


class Evening:
    def __init__(self, browsers, server, game, seed, phone):
        with Client(server.address) as client:
            created = client.create(game, {"points": 2}, seats=[], seed=seed)
        self.match, self.server, self.steps = created.match, server, []
        self.players = {
            seat: browsers.open(
                f"#/join/{self.match}/{invite.code}", **(PHONE if seat == phone else {})
            )
            for seat, invite in created.invites.items()
        }
        self.spectator = browsers.open(f"#/match/{self.match}")
        self.pages = [*self.players.values(), self.spectator]
        for page in self.pages:
            prefer(page, forcedTaps="manual")

    def play(self, steps):
        for step in steps.split("; "):
            seat, _, tap = step.partition(" ")
            if tap:
                expect_step(self.players[seat], len(self.steps))
                make(self.players[seat], tap, SIDES[seat])
            self.steps.append(step)
        for page in self.pages:
            expect_step(page, len(self.steps))

    def play_through_a_restart(self, lines):
        first, second, third, last = lines
        self.play(first)
        self.server.kill()
        for page in self.pages:
            expect(page.get_by_text("No connection. Trying again.")).to_be_visible()
        offline, _, rest = second.partition("; ")
        seat, _, tap = offline.partition(" ")
        make(self.players[seat], tap)
        self.steps.append(offline)
        self.server.start()
        self.play(rest)
        self.play(third)
        self.players["N"].reload()
        self.play(last)

    def expect_south_to_have_won(self):
        expect(self.players["S"].get_by_role("heading", name="You win!")).to_be_visible()
        for page in (self.players["N"], self.spectator):
            expect(page.get_by_role("heading", name="South wins")).to_be_visible()
            expect(page.get_by_text("No connection")).to_have_count(0)
        with Client(self.server.address) as client:
            line = list(client.line(self.match))[1:]
        assert [f"{each.by} {each.tap}" if each.by != "*" else "*" for each in line] == self.steps


def bottom_pawn(page):
    return max("SN", key=lambda seat: page.locator(f"#pawn-{seat}").bounding_box()["y"])


def test_pickleball_and_a_rematch(browsers, server):
    evening = Evening(browsers, server, "pickleball", "lesson-1366", phone="N")
    south, north = evening.players["S"], evening.players["N"]
    evening.play_through_a_restart(PICKLEBALL)
    evening.expect_south_to_have_won()
    assert [bottom_pawn(page) for page in (south, north, evening.spectator)] == ["S", "N", "S"]
    told = evening.spectator.get_by_role("log")
    expect(told).to_contain_text("South draws 7, making 12. An Ace! Point to South.")

    button(evening.spectator, "Previous rally").click()
    expect_step(evening.spectator, 20)
    evening.spectator.keyboard.press("ArrowLeft")
    expect(evening.spectator.get_by_text("Step 19 of 29")).to_be_visible()

    button(north, "Rematch").tap()
    button(south, "Accept rematch").click()
    make(north, "stand h1")  # The sides are swapped, so the phone now serves.
    expect(south.locator(".wanted.mine")).to_contain_text("North is to stand")


def test_dice_tennis_with_no_hidden_die_sent_to_anyone_else(browsers, server):
    evening = Evening(browsers, server, "dice-tennis", "lesson-1908", phone="S")
    evening.play_through_a_restart(DICE_TENNIS)
    evening.expect_south_to_have_won()
    for page, hidden in [(evening.players["N"], "S"), (evening.spectator, "SN")]:
        responses = [json.loads(frame).get("response", {}) for frame in browsers.frames[page]]
        # The step that ends the match ends its secrets too.
        views = [each["view"] for each in responses if "presentation" in each.get("view", {})]
        seats = [view["presentation"]["scene"]["seats"] for view in views if "result" not in view]
        faces = "".join(each[seat]["piles"]["dice"]["faces"] for each in seats for seat in hidden)
        assert set(faces) == {"?", " "}
