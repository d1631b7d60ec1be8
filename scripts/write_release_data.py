"""Writes the stores and files of this release, which every later one must open.

python -m scripts.write_release_data    (once for each release that changes what is stored)
"""

import json
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from random import Random

from scripts.release_club import fill_club, questions_about
from tests.promises.legal_taps import digests_of_legal_taps
from tests.promises.releases import RELEASES
from tests.support.command import User
from tests.support.redis_processes import RedisProcess

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "tests" / "samples" / "rare-doubles.rally"
TYPED = """\
game: pickleball
south: Ann

S stand h1; N stand f11; S finesse 4; S draw; * power 7
"""
WITH_VARIATIONS = """\
version: 2
game: dice-tennis
dice: 3

* roll 2 4 4; S keep; * roll 1 3 6; N keep
S stand 4 (S stand 3) (S stand 2; N stand 1)
N stand 5
S hit 4  # The 2 was safer, säger Åsa.
(S hit 2 from 3 pay 4; * land 3 (* land 6))
* land 2
result: void
"""
TOURNAMENT = """\
name = "Release cup"
organiser = "{}"
game = "dice-tennis"
format = "knockout"
games = 1

[settings]
points = 1
dice = 4

[[entrants]]
name = "Åsa"
bot = "strong"

[[entrants]]
name = "Bo"
bot = "casual"

[[entrants]]
name = "早"
bot = "random"
"""


def play(users: list[User], match: str, taps: int, rng: Random) -> None:
    """Random taps, each by whichever user is next, until there are that many or the match ends."""
    for _ in range(taps):
        for user in users:
            view = user.json("show", match)
            if view["next"] in view["seats"]:
                user("tap", match, rng.choice(view["legal"]))
                break
        else:
            return


def with_bob(ann: User, bob: User, own_seat: str, *arguments: str) -> str:
    made = ann.json("new", *arguments, "--seat", own_seat)
    for invite in made["invites"].values():
        bob("join", invite)
    return str(made["match"])


def make_matches(ann: User, bob: User, folder: Path, scratch: Path) -> dict[str, str]:
    rng, matches = Random(1), {}

    pruned = matches["pruned"] = ann.new("dice-tennis")
    ann("resign", pruned)
    ann("backup", "-o", folder / "pruned", "--prune")

    settings = ("level=advanced", "scoring=rally", "points=2")
    undone = matches["undo"] = ann.new("pickleball", *settings, "south=Åsa 早")
    play([ann], undone, 12, rng)
    ann("undo", undone, "--taps", 3)
    play([ann], undone, 999, rng)
    ann("undo", undone)  # past the reveal
    play([ann], undone, 999, rng)
    matches["branch"] = ann.json("branch", undone, "--rally", 2)["match"]
    matches["fresh branch"] = ann.json("branch", undone, "--at", 4, "--luck", "fresh")["match"]
    play([ann], matches["branch"], 999, rng)
    ann("resign", matches["fresh branch"])

    offers = matches["offers"] = with_bob(
        ann, bob, "S", "dice-tennis", "points=2", "--seed", "gräs"
    )
    ann("tap", offers, "keep")
    for answer in ("--decline", "--accept"):
        ann("undo", offers)
        bob("undo", offers, answer)
    play([ann, bob], offers, 999, rng)

    card = matches["situation"] = ann.new("pickleball", "--situation", "hit-duel")
    play([ann], card, 15, rng)
    ann("resign", card)
    ann("situations", "--from", SAMPLE, "--at", 60, "-o", folder / "card.toml")

    late = matches["timeout"] = with_bob(ann, bob, "none", "pickleball", "--clock", "0.01")
    time.sleep(0.05)
    ann("claim", late)
    ruled = matches["rulings"] = with_bob(ann, bob, "none", "dice-tennis")
    ann("rule", ruled, "--winner", "N", "--reason", "South moved a die")
    ann("rule", ruled, "--void", "--reason", "So did North")

    matches["imported record"] = ann.json("import", folder / "records" / "typed.rally")["match"]
    noted = folder / "records" / "variations.rally"
    matches["notes and variations"] = ann.json("import", noted)["match"]
    stranger = User(scratch / "stranger")
    stranger("resign", foreign := stranger.new("pickleball", "format=doubles"))
    stranger("export", foreign, "-o", scratch / "foreign.jsonl")
    matches["imported archive"] = ann.json("import", scratch / "foreign.jsonl")["match"]

    live = matches["live with an offer"] = with_bob(ann, bob, "S", "dice-tennis")
    ann("tap", live, "keep")
    ann("undo", live)
    return matches


def copy_new_samples(folder: Path) -> None:
    """Leaves out those that an earlier release's folder already has."""
    kept = {path.read_bytes() for each in RELEASES for path in (each / "samples").glob("*.rally")}
    for sample in SAMPLE.parent.glob("*.rally"):
        if sample.read_bytes() not in kept:
            (folder / "samples").mkdir(exist_ok=True)
            shutil.copy(sample, folder / "samples")


def show(user: User, match: str) -> dict[str, object]:
    shown = user.json("show", match)
    if shown["deadline"]:
        del shown["deadline"]  # It moves on for as long as no server runs.
    return shown


def in_brief(change: dict[str, object]) -> dict[str, object]:
    """The listing has each match's summary already."""
    return {name: value for name, value in change.items() if name != "summary"}


def main() -> None:
    folder = ROOT / "tests" / "promises" / version("rallylog")
    (folder / "records").mkdir(parents=True)
    copy_new_samples(folder)
    (folder / "records" / "typed.rally").write_text(TYPED, "utf-8")
    (folder / "records" / "variations.rally").write_text(WITH_VARIATIONS, "utf-8")
    with tempfile.TemporaryDirectory() as temporary, RedisProcess() as redis:
        scratch, store = Path(temporary), f"sqlite:///{folder / 'store.db'}"
        ann, bob = (User(folder / "homes" / name, RALLYLOG_STORE=store) for name in ("ann", "bob"))
        matches = make_matches(ann, bob, folder, scratch)
        waiting = ann.json("new", "dice-tennis", "--seat", "S")
        matches["waiting"] = waiting["match"]

        cup = folder / "cup.toml"
        cup.write_text(TOURNAMENT.format(ann.json("list", "--limit", 1)["creator"]))
        ann("tournament", "run", cup, "--workers", 1)
        ann("tournament", "review", cup, "-o", folder / "site", "--workers", 1)
        for page in set((folder / "site").rglob("*.html")) - {folder / "site" / "index.html"}:
            page.unlink()  # Nothing reads them back.

        club = fill_club(folder, store, matches["notes and variations"])
        ann("study", "export", club["study"], "-o", folder / "study.txt")

        listed = ann("list", "--json").lines
        with_logs = [line for line in listed if not line["pruned"]]
        for match in (line["match"] for line in with_logs if line["status"] == "over"):
            ann("export", match, "-o", folder / "records" / f"{match}.rally")
        ann("backup", "-o", folder / "backup")
        ann("restore", folder / "backup", "--store", redis.url)
        feeds = {"sqlite": ann("feed").lines, "redis": ann("feed", "--store", redis.url).lines}
        redis.ask("SAVE")
        shutil.copy(redis.folder / "dump.rdb", folder)

        expected = {
            "matches": matches,
            "invite": waiting["invites"]["N"],
            "list": listed,
            "show": {line["match"]: show(ann, line["match"]) for line in with_logs},
            "legal": digests_of_legal_taps(folder),
            "standings": ann.json("tournament", "standings", cup),
            "club": club,
            "answers": [
                (question, ann(*question, "--json").lines)
                for question in questions_about(club, matches)
            ],
            "feeds": {kind: list(map(in_brief, feed)) for kind, feed in feeds.items()},
        }
        (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
    with closing(sqlite3.connect(folder / "store.db")) as db:
        db.execute("VACUUM")


if __name__ == "__main__":
    main()
