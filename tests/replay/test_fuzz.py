"""Whatever the bytes, a reader gives a result or a located refusal."""

import random
import re
from datetime import UTC, datetime

import pytest

from rallylog_engine import Log
from rallylog_engine.commands import Cause
from rallylog_engine.luck import Seed
from rallylog_engine.opening import Opening, open_match
from rallylog_replay import (
    BadFile,
    built_in_card,
    read_archive,
    read_card,
    read_record,
    write_archive,
    write_record,
)
from rallylog_replay.cards import card_from_position
from tests.support.records import SAMPLES

ROUNDS = 250
SPLICES = [
    *"\n\r\t\0\x1b #;:=*.,-+\"'[]{}\\\ufeff\u2028\u0301²٣İ😀",
    *("", "0", "1", "-1", "99", "9" * 5000, "1e999", "null", "true", "[]", "{}", '""', "\\ud800"),
    *("S", "N2", "a1", "n14", "z0", "h7", "h8", "A", "lob", "serve", "dink", "singles", "basic"),
    *("game", "label.", "situation.", "result: ", "rules", "settings", "ball", "tokens", "hit"),
]


def sample(name, steps):
    opening = read_record((SAMPLES / f"{name}.rally").read_bytes()).opening
    return Opening(opening.setup, opening.line.back_to(steps), {"south": "Café"})


def archive_of(opening):
    cause, log = Cause("player", "request", datetime(2026, 3, 4, tzinfo=UTC)), Log()
    draft = open_match("abcdefgh2345", opening, cause, Seed("s", "t"), seats=[], undo="free")
    for match in draft.folded:
        log.add(match)
    return write_archive(log).decode()


OPENINGS = [sample("dice-tennis", 20), sample("rare-singles", 30), sample("rare-doubles", 40)]
OPENINGS.append(Opening.new(built_in_card("bounce").setup()))
GOOD = {
    "record": ["Club night\n" + write_record(opening) for opening in OPENINGS],
    "card": [card_from_position(o.setup, o.line, "Café", "Dink.")[0] for o in OPENINGS[1:]],
    "archive": [archive_of(opening) for opening in OPENINGS],
}


def check_record(data, good):
    text = write_record(read_record(data, "file", partial=len(data) % 2 == 0).opening)
    assert write_record(read_record(text).opening) == text


def check_card(data, good):
    setup = read_card(data, "file", "name").setup()
    state = setup.start().state
    assert state.next == "*" or setup.game.legal(state)
    for tap in setup.game.legal(state):
        setup.game.apply(state, tap)
    assert read_record(write_record(Opening.new(setup))).opening.setup == setup


def check_archive(data, good):
    assert write_archive(read_archive(data, "file")).decode() == good


CHECKS = {"record": check_record, "card": check_card, "archive": check_archive}


def mutated(rng, text):
    for _ in range(rng.randint(1, 2)):
        parts = re.split(rng.choice([r"(\w+)", r"(\w+)", r"(.*\n)"]), text)
        at = rng.randrange(len(parts))
        new = rng.choice(rng.choice([SPLICES, parts]))
        parts[at] = rng.choice([new, new, parts[at] + new, ""])
        text = "".join(parts)
    data = text.encode(rng.choice(["utf-8"] * 6 + ["utf-16", "cp1252"]), "replace")
    at = rng.randrange(len(data) + 1)
    return rng.choice([data] * 6 + [data[:at], data[:at] + rng.randbytes(1) + data[at + 1 :]])


def noise(rng, text):
    if rng.random() < 0.5:
        return "".join(rng.choices(SPLICES, k=rng.randrange(30))).encode()
    mark = rng.choice([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"])
    return mark + rng.randbytes(rng.randrange(100))


def refusal_of(kind, data, good):
    try:
        CHECKS[kind](data, good)
    except BadFile as fault:
        return fault
    except Exception as crash:
        crash.add_note(f"The file was {data!r}")
        raise
    return None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("spoil", [mutated, noise])
@pytest.mark.parametrize("kind", GOOD)
def test_any_file_gives_a_result_or_a_located_refusal(kind, spoil, seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        good = rng.choice(GOOD[kind])
        data = spoil(rng, good)
        if fault := refusal_of(kind, data, good):
            # A card's missing field has a name but no line.
            assert fault.message.startswith("file" if kind == "card" else "file, line "), data
            assert fault.message.isprintable(), data
            assert len(fault.message) < 1500, data
