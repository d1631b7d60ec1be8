"""The part of a release's stored data that needs a running server: clocks, bots and journals."""

import time
from pathlib import Path

from rallylog_client import Bank, Client, Reason, Refusal, new_key
from rallylog_host import hosting_in_background
from tests.promises.releases import key_of
from tests.support import club
from tests.support.club import SHORT
from tests.support.command import User
from tests.support.players import CLOCK, beats, tap_until_all_have
from tests.support.waiting import free_port, until


def fill_club(folder: Path, store: str, noted_match: str) -> dict[str, str]:
    """Gives the ids, invites and addresses that the tests need, by what they are."""
    address = f"127.0.0.1:{free_port()}"
    with Client(address, key_of(folder, "ann")) as ann:
        bob = ann.with_key(key_of(folder, "bob"))
        with hosting_in_background(store, address):
            made = {"address": address}
            made |= _names_and_rated_games(ann, bob)
            made |= _study(ann, bob, noted_match)
            made |= _tournaments(ann, bob)
            made |= _live_matches(ann, User(folder / "homes" / "guest"))
            made["lost on time"] = _under_an_arbiter(ann, bob)
        time.sleep(1)  # This is the outage.
        with hosting_in_background(store, address):
            until(lambda: _has_claimed(ann, made["lost on time"]))
            made["running"] = _with_a_bank(ann, bob)
    return made


def questions_about(made: dict[str, str], matches: dict[str, str]) -> list[list[str]]:
    """Gives commands whose `--json` must stay the same. Nothing in it depends on the date."""
    return [
        ["name"],
        ["ladder", "dice-tennis"],
        ["log", made["lost on time"]],
        ["replay", matches["notes and variations"]],
        ["rallies", "--player", "Åsa 早"],
        ["study", "show", made["study"]],
        ["study", "show", made["study"], "--seq", "3"],
        ["tournament", "standings", made["finished tournament"]],
        ["tournament", "standings", made["paused tournament"]],
    ]


def _names_and_rated_games(ann: Client, bob: Client) -> dict[str, str]:
    ann.take_name("Anna")
    ann.take_name("Åsa")  # That releases the first.
    bob.take_name("Bob")
    return {"rated": beats(ann, bob)}


def _study(ann: Client, bob: Client, noted_match: str) -> dict[str, str]:
    study = ann.create_study(noted_match, title="Draft", name="Åsa").id
    ann.retitle_study(study, "The final, 早")
    bob.join_study(ann.invite_editor(study, "Bob"))
    ann.add_chapter(study, b"game: pickleball\nS stand h1")
    first, second = ann.study(study).chapters
    tried = bob.add_steps(second, "", ["S stand g1", "N stand f11"]).node
    bob.set_note(second, tried, "Nearer the middle.")
    ann.set_note(second, tried, "I did not see Bob's note.")
    ann.promote_variation(second, tried)
    ann.rename_chapter(second, "The serve")
    ann.move_chapter(second, 1)
    ann.remove_chapter(first)
    ann.undo_edit(study)
    return {"study": study, "editor's invite": str(ann.invite_editor(study, "Cy")).split("@")[0]}


def _tournaments(ann: Client, bob: Client) -> dict[str, str]:
    finished = ann.create_tournament(
        "Friday", "dice-tennis", SHORT, bots={"House": "random"}, games=1, rated=True
    )
    bob.sign_up(finished, "Bob")
    ann.direct(finished, start=True)
    for view in bob.tournament_games(finished):
        bob.play(view, lambda view: "keep" if "keep" in view.legal else view.legal[0])

    # A pause keeps its game waiting for the tests, however much later they run.
    paused = ann.create_tournament("Saturday", "dice-tennis", SHORT, format="knockout", games=1)
    ann.sign_up(paused, "Åsa")
    bob.sign_up(paused, "Bob")
    ann.direct(paused, start=True)
    game = club.own_game(bob, paused).match
    tap_until_all_have([ann, bob], game)
    ann.direct(paused, pause=True)
    until(lambda: ann.view(game).clock.paused)
    return {
        "finished tournament": finished.tournament_id,
        "paused tournament": paused.tournament_id,
        "paused game": game,
    }


def _live_matches(ann: Client, guest: User) -> dict[str, str]:
    against_a_bot = ann.create("dice-tennis", SHORT, bots={"N": "casual"})
    # An invite with an address makes the guest's data folder derive a key for that server.
    with_a_guest = ann.create("dice-tennis", SHORT, seats=["N"])
    guest("join", with_a_guest.invites["S"])
    return {"against a bot": against_a_bot.match, "with a guest": with_a_guest.match}


def _under_an_arbiter(arbiter: Client, south: Client) -> str:
    """Gives a match with every event that an arbiter can add to a bank. South is next."""
    north, new_phone = arbiter.with_key(new_key()), arbiter.with_key(new_key())
    made = arbiter.create("dice-tennis", SHORT, seats=[], clock=Bank(2, 1))
    south.join(made.invites["S"])
    north.join(made.invites["N"])
    south.tap(made.match, "keep")
    arbiter.pause(made.match)
    arbiter.add_time(made.match, 1, "S")
    arbiter.move_seat(made.match, "N", new_phone.player)
    arbiter.resume(made.match)
    new_phone.tap(made.match, "keep")
    return made.match


def _has_claimed(arbiter: Client, match: str) -> bool:
    try:
        arbiter.claim(match)
    except Refusal as refusal:
        if refusal.reason is not Reason.NO_TIMEOUT:
            raise
        return False
    return True


def _with_a_bank(south: Client, north: Client) -> str:
    """Gives a match whose clock is left running when the last server stops. North is next."""
    made = south.create("dice-tennis", SHORT, seats=["S"], clock=CLOCK)
    north.join(made.invites["N"])
    south.tap(made.match, "keep")
    return made.match
