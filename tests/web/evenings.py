"""People at an event in the app."""

import re

from playwright.sync_api import expect

from rallylog_client import Client
from tests.web.playing import button, choice, expect_step, make, prefer

_SIDES = {"S": "South", "N": "North"}


def visit(browsers, link, **options):
    return prefer(browsers.open(link, **options), forcedTaps="manual")


def client_of(page, server):
    """Gives a client with the key of a page, to learn what that page should show."""
    page.wait_for_selector("#screen > div")
    return Client(server.address, page.evaluate("localStorage['rallylog.key']"))


def part(page, name):
    return page.get_by_role("region", name=name, exact=True)


def in_sheet(page, name):
    return page.get_by_role("dialog").get_by_role("button", name=name, exact=True)


def manage(page, what, action):
    button(page, f"Manage {what}").click()
    in_sheet(page, action).click()


def give_reason(page, reason, label):
    page.get_by_label("Reason").fill(reason)
    in_sheet(page, label).click()


def link_in(place):
    return place.get_by_role("textbox", name=re.compile("^Link: ")).input_value()


def expect_at_table(page, match):
    expect(page).to_have_url(re.compile(f"#/match/{match}$"))
    expect(page.locator(".table")).to_be_visible()


def shown_standings(page):
    rows = page.locator(".standings tbody tr").all()
    return [
        (row.locator(".entrant-name").inner_text(), float(row.locator(".earned").inner_text()))
        for row in rows
    ]


def tap_briefly(page, view):
    """Makes a tap of dice tennis, and never throws again."""
    tap = min(view.legal, key=len)
    expect_at_table(page, view.match)
    expect_step(page, view.step)
    if run := re.match(r"(hit (\d) from )\d", tap):
        if view.position.ball is None:  # A server first says which die hits.
            make(page, f"hit {run[2]}")
            expect(choice(page, "cancel")).to_be_visible()
        if len({each.partition(" pay")[0] for each in view.legal if run[1] in each}) == 1:
            tap = tap.replace(run[0], f"hit {run[2]}")
    make(page, tap, _SIDES[view.next])
