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

from tests.promises.legal_taps import digests_of_legal_taps
from tests.support.command import User
from tests.support.redis_processes import RedisProcess

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "tests" / "samples" / "rare-doubles.rally"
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

    undone = matches["undo"] = ann.new("pickleball", "level=advanced", "points=2", "south=Åsa 早")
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
    stranger = User(scratch / "stranger")
    stranger("resign", foreign := stranger.new("pickleball", "format=doubles"))
    stranger("export", foreign, "-o", scratch / "foreign.jsonl")
    matches["imported archive"] = ann.json("import", scratch / "foreign.jsonl")["match"]

    live = matches["live with an offer"] = with_bob(ann, bob, "S", "dice-tennis")
    ann("tap", live, "keep")
    ann("undo", live)
    return matches


def main() -> None:
    folder = ROOT / "tests" / "promises" / version("rallylog")
    (folder / "records").mkdir(parents=True)
    shutil.copytree(SAMPLE.parent, folder / "samples")
    (folder / "records" / "typed.rally").write_text(
        "game: pickleball\nsouth: Ann\n\nS stand h1; N stand f11; S finesse 4; S draw; * power 7\n"
    )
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

        listed = ann("list", "--json").lines
        for match in (line["match"] for line in listed if line["status"] == "over"):
            ann("export", match, "-o", folder / "records" / f"{match}.rally")
        ann("backup", "-o", folder / "backup")
        ann("restore", folder / "backup", "--store", redis.url)
        redis.ask("SAVE")
        shutil.copy(redis.folder / "dump.rdb", folder)

        expected = {
            "matches": matches,
            "invite": waiting["invites"]["N"],
            "list": listed,
            "show": {line["match"]: ann.json("show", line["match"]) for line in listed},
            "legal": digests_of_legal_taps(folder),
            "standings": ann.json("tournament", "standings", cup),
        }
        (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
    with closing(sqlite3.connect(folder / "store.db")) as db:
        db.execute("VACUUM")


if __name__ == "__main__":
    main()
