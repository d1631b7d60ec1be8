"""Making taps on the app's table as a person does, with a mouse or a finger."""

import json

from playwright.sync_api import expect

_ON_A_SQUARE = ("stand", "move", "dink", "bounce")


def prefer(page, **preferences):
    """Sets what the app's Settings would. They are read whenever they matter."""
    stored = json.dumps({"pace": "instant"} | preferences)
    page.evaluate("(stored) => localStorage.setItem('rallylog.preferences', stored)", stored)
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).filter(visible=True)


def choice(page, name):
    return page.locator(f'[data-choice="{name}"]:enabled')


def square(page, name):
    return page.locator(f'.lit[data-square="{name}"]')


def expect_step(page, step):
    expect(page.locator(".table")).to_have_attribute("data-step", str(step))


def has_touch(page):
    return page.evaluate("navigator.maxTouchPoints > 0")


def press(target):
    """Touches or clicks once. Pawns and lines lie over a square, so this goes by its place."""
    page = target.page
    if target.get_attribute("data-square") is None:
        target.tap() if has_touch(page) else target.click()
        return
    x, y = centre(target)
    page.touchscreen.tap(x, y) if has_touch(page) else page.mouse.click(x, y)


def centre(target):
    box = None
    while box is None:  # The court's squares are drawn anew whenever the cursor moves.
        box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def play(target):
    """Presses a choice, and again if the first touch only showed what it would do."""
    press(target)
    if target.page.get_by_text("Touch again.").count():
        press(target)


def _pick(page, faces):
    picked = page.locator('.die-button[aria-pressed="true"]')
    for count, face in enumerate(faces, 1):
        die = page.get_by_role("button", name=f"Die showing {face}", exact=True, pressed=False)
        press(die.and_(page.locator(":enabled")).first)
        expect(picked).to_have_count(count)


def make(page, tap, side="South"):
    """Makes a tap that is written as in a record, such as "hit 2 from 3 pay 1"."""
    match tap.split():
        case ["stand", place] if place.isdigit():
            play(square(page, f"{side}'s {place}"))
        case [verb, place] if verb in _ON_A_SQUARE:
            play(square(page, place))
        case ["volley" | "pawn" as verb, seat]:
            play(page.get_by_role("button", name=f"{verb} {seat}" if seat[1:] else verb))
        case ["reroll", *faces]:
            _pick(page, faces)
            play(choice(page, "throw"))
        case ["hit", face]:
            play(page.get_by_role("button", name=f"Die showing {face}", disabled=False).first)
        case ["hit", _, "from", place, "pay", *paid]:
            press(choice(page, f"{side}'s {place}"))
            _pick(page, paid)
            play(choice(page, "hit"))
        case ["hit", _, "pay", *paid]:  # With only one square to run to, the app asks for none.
            _pick(page, paid)
            play(choice(page, "hit"))
        case _:
            play(choice(page, tap))
