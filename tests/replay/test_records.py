"""Records as people write them, and as the program writes them."""

import random
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal, Result, Setup
from rallylog_engine.limits import MAX_EVENTS, MAX_RECORD_BYTES
from rallylog_engine.opening import Opening
from rallylog_engine.pickleball import taps
from rallylog_replay import (
    BadFile,
    BadStep,
    built_in_cards,
    header,
    line_of,
    read_record,
    write_record,
)
from tests.support.desk import Desk
from tests.support.records import SAMPLES

DOCS = Path(__file__).parents[2] / "docs" / "records.md"

HEADER = "game: pickleball\nlevel: advanced\nsouth: Café Crème\n\n"
STEPS = "S stand h1\nN stand f11\n* wind -1\nS finesse 4\nS draw\n* power 6\nS hold\nS move g3\n"
RECORD = HEADER + STEPS
DICE = "game: dice-tennis\ndice: 3\n* roll 1 2 6\n"
WON = "game: dice-tennis\ndice: 1\npoints: 1\n* roll 1; S keep; * roll 1; N keep\n"
WON += "S stand 6; N stand 1; S miss\n"


def steps_of(line):
    return [f"{step.by} {step.tap}" for step in line.since(1)]


def meaning(opening):
    return opening.setup, opening.labels, opening.result, steps_of(opening.line)


def read(data):
    return read_record(data, "my.rally").opening


def refused(data):
    with pytest.raises(BadFile) as fault:
        read(data)
    return fault.value


def numbered(text, form):
    return "".join(form.format(n, line) for n, line in enumerate(text.splitlines(True), 1))


def test_a_record_gives_its_settings_labels_steps_and_luck():
    opening = read(RECORD)
    assert opening.setup == Setup.of("pickleball", {"level": "advanced"})
    assert opening.labels == {"south": "Café Crème"}
    assert steps_of(opening.line) == STEPS.splitlines()
    assert opening.luck == {"wind/0": "wind -1", "power/S/0": "power 6"}


ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
FORGIVEN = {
    **{name: RECORD.encode(name) for name in ENCODINGS},
    **{repr(end): RECORD.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", " \t\n\n\n  ")},
    **{form: numbered(RECORD, form) for form in ("{}. {}", "{}) {}", "{:6}\t{}", "{}: {}")},
    "numbered steps": HEADER + numbered(STEPS, "({}) {}"),
    "case": RECORD.upper().replace("CAFÉ CRÈME", "Café Crème"),
    "spaces": HEADER.replace(":", " :\t") + STEPS.replace(" ", " \t\u00a0"),
    "semicolons": HEADER + STEPS.replace("\n", "; "),
    "numbered on a line": HEADER + numbered(STEPS, "{}. {}").replace("\n", ";"),
    "comments": "# x\n" + RECORD.replace("ced", "ced # x").replace("h1", "h1 # S pass; x: y"),
    "soft line break": RECORD.replace("hold\n", "hold # nine\u2028"),
    "ruled line": HEADER + "-----\n" + STEPS,
    "minus": RECORD.replace("-1", "\u22121"),
    "en dash": RECORD.replace("-1", "\u20131"),
    "colon after the seat": RECORD.replace("S ", "S: "),
    "no draw": RECORD.replace("S draw\n", ""),
    "no last newline": RECORD.rstrip(),
    "ctrl-z": RECORD + "\x1a",
    "joined files": HEADER + "\ufeff" + STEPS,
    "label last": RECORD.replace("south: Café Crème\n", "") + "south: Café Crème",
}


@pytest.mark.parametrize("name", FORGIVEN)
def test_what_is_forgiven(name):
    assert meaning(read(FORGIVEN[name])) == meaning(read(RECORD))


def test_a_file_that_mixes_utf8_with_windows_1252_is_read_as_windows_1252():
    assert read(RECORD.encode() + b"# \xe9 x").labels == {"south": "CafÃ© CrÃ¨me"}


@pytest.mark.parametrize("encoding", ["utf-8", *ENCODINGS])
@pytest.mark.parametrize("name", ["Zoë", "Åsa\u2013Øy", "\u201cx\u201d", "coding: cp1252 é"])
def test_the_shortest_record_keeps_its_label_in_every_encoding(name, encoding):
    record = f"game: dice-tennis\nsouth: {name}\n"
    assert read(record.encode(encoding)).labels == {"south": name}


@pytest.mark.parametrize(
    "title",
    [
        *("Club night\n==========", "Final: Ann v Bob", "Game 3: the decider", "Game 3"),
        *("S v N", "*** Tuesday ***", "Dice tennis", "Pickleball, advanced", "2026-03-04 19:30"),
        *("South v North", "Date night", "Power play", "Level 3 league", "決勝戦", "Round 2"),
    ],
)
def test_a_title_is_passed_over(title):
    assert meaning(read(f"{title}\n\n{RECORD}")) == meaning(read(RECORD))


@pytest.mark.parametrize(
    "line",
    [
        *("points 5", "Points = 5", "points - 5", "points\t150", "points\uff1a5", "pionts 5"),
        *("pionts: 5", "pionts = 5", "- points: 5", "**format:** doubles", '"format: doubles"'),
        *("format doubles", "mode: doubles", "south padle: pink", "south paddle pink"),
        *("wind -1 0 +1", "finesse A 2 3", "situation erne", "result N wins by resignation"),
        *("souht: Ann", "north = Bob", "N: Bob", "lable.court: three", "label court: three"),
        *("S stand h1", "1. * wind 0", "game dice tennis"),
    ],
)
def test_nothing_that_means_something_is_dropped_as_a_title(line):
    assert refused(f"Club night\n{line}\n{RECORD}").line == 2


@pytest.mark.parametrize(
    ("record", "last"),
    [
        *[(f"{RECORD}N finesse {ace}", "N finesse A") for ace in ("1", "ace", "a")],
        (HEADER + "S stand h1; N stand f11; * wind 1", "* wind +1"),
        ("game: Dice Tennis\ndice: 3\n* roll 6 1 2", "* roll 1 2 6"),
        (DICE + "S reroll 6, 1", "S reroll 1 6"),
    ],
)
def test_other_spellings_of_a_step(record, last):
    assert steps_of(read(record).line)[-1] == last


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.rally")), ids=lambda path: path.stem)
def test_all_that_can_be_deduced_may_be_left_out(path):
    whole = read(path.read_bytes())
    *steps, last = whole.line.since(1)
    kept = [
        step
        for step in steps
        if step.tap not in ("draw", "flip")
        and len(whole.setup.game.legal(step.previous.state)) != 1
    ]
    assert len(kept) < len(steps)
    text = write_record(Opening.new(whole.setup))
    text += "\n".join(f"{step.by} {step.tap}" for step in [*kept, last])
    assert steps_of(read(text).line) == steps_of(whole.line)


def test_a_record_may_stop_anywhere():
    steps = STEPS.splitlines()
    for count in range(len(steps)):
        assert steps_of(read(HEADER + "\n".join(steps[:count])).line) == steps[:count]


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("", 1, "game: pickleball"),
        ("game: chess", 1, "Choose pickleball or dice-tennis"),
        (RECORD.replace("level", "levle"), 2, "Did you mean `level`"),
        (RECORD.replace("level:", "level"), 2, "with a colon"),
        (RECORD.replace("advanced", "expert"), 2, "basic or advanced"),
        (HEADER + "dice: 5", 5, "no setting 'dice'"),
        (HEADER + "level: basic", 5, "already set on line 2"),
        (HEADER + "label.south: X", 5, "twice"),
        (HEADER + "court: 3", 5, "label.NAME"),
        (HEADER + "rules: 99", 5, "Upgrade"),
        (HEADER + "situation: ernie", 5, "Did you mean `erne`"),
        (HEADER + "event: \x1b[31m", 5, "U+001B"),
        (HEADER + "North: stand f11", 5, "names a team"),
        (HEADER + "power: 2 3 4 5\n6\n", 6, "'6' is refused"),
        (RECORD + "North: pass", 13, "starts with a seat"),
        (RECORD + "points: 5", 13, "above the first step"),
        (RECORD + RECORD, 13, "one match"),
        (RECORD.replace("S hold", "hold"), 11, "starts with its seat"),
        (RECORD.replace("S hold", "S hodl"), 11, "Legal here: draw, hold"),
        (RECORD.replace("S hold", "N hold"), 11, "not the turn of N"),
        (RECORD.replace("S hold\n", ""), 11, "Legal here: draw, hold"),
        (RECORD.replace("g3", "g4"), 12, "Legal here: move g3"),
        (RECORD.replace("wind -1", "wind -3"), 7, "-2 -1 -1 0 0 +1 +1 +2"),
        (RECORD.replace("south", "power: 4 5 7\nsouth"), 11, "4 5 7"),
        (RECORD[:-3], 12, "takes a square"),
        (DICE + "S reroll 1; 2", 4, "'2' is refused"),
        (DICE + "S reroll 1\n2", 5, "'2' is refused"),
        (WON + "* roll 1", 6, "over"),
        (RECORD.encode("utf-16")[:-1], 1, "cut short"),
        (RECORD.encode() + b"# \x81 xx", 1, "not plain text"),
        (b"PK\3\4\0\0" + RECORD.encode(), 1, "not plain text"),
        ("{\\rtf1\\ansi\n" + RECORD, 1, "rich text"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_refusal_has_the_file_the_line_and_the_cause(data, line, cause):
    message = refused(data).message
    assert message.startswith(f"my.rally, line {line}: ")
    assert cause in message


def test_a_bad_step_carries_its_position_and_the_legal_taps():
    fault = refused(RECORD.replace("S hold", "S pass"))
    assert isinstance(fault, BadStep)
    assert (fault.position.number, fault.legal) == (6, ("draw", "hold"))


@pytest.mark.parametrize("slip", ["N finesse 9", "N finese 2", "points: 5", "game: pickleball"])
def test_partial_keeps_the_steps_before_a_slip_and_no_result(slip):
    text = f"result: N wins by resignation\n{RECORD}{slip}\nN pass"
    record = read_record(text, partial=True)
    assert meaning(record.opening) == meaning(read(RECORD))
    assert record.stopped.line == 14


def test_partial_changes_nothing_for_a_good_record_or_a_bad_header():
    assert read_record(RECORD, partial=True).stopped is None
    with pytest.raises(BadFile, match="line 2"):
        read_record(RECORD.replace("advanced", "expert"), partial=True)


def test_a_built_in_card_is_named_and_may_have_a_comment():
    opening = read("game: pickleball\nsituation: Erne  # card 6\npoints: 5\nS2 volley S2")
    assert (opening.setup.situation["name"], opening.setup.settings["points"]) == ("erne", "5")


def test_a_resignation_is_read_above_or_below_the_steps_and_written_back():
    for text in ("result: N wins by resignation\n" + RECORD, RECORD + "Result: north wins by "):
        opening = read(text + "resignation" * text.endswith(" "))
        assert opening.result == Result("N", "resignation")
        assert meaning(read(write_record(opening))) == meaning(opening)


def test_a_result_must_agree_with_the_board():
    assert read(WON + "result: N wins").line.state.winner == "N"
    assert "N winning on the board" in refused(WON + "result: S wins").cause
    assert "N winning on the board" in refused(WON + "result: N wins by resignation").cause
    assert "ended off the board" in refused(RECORD + "result: S wins").cause


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (f"{RECORD}result: N wins by timeout", Result("N", "timeout")),
        (f"{RECORD}result: South wins by ruling.", Result("S", "ruling")),
        (f"{RECORD}result: Void", Result(None, "ruling")),
        (f"{WON}result: S wins by ruling", Result("S", "ruling")),
        (f"{WON}result: void", Result(None, "ruling")),
    ],
)
def test_a_timeout_a_ruling_and_void_survive_import_and_export(text, result):
    assert read(text).result == result
    exported = write_record(line_of(Desk.of_record(text).now))
    assert meaning(read(exported)) == meaning(read(text))


@pytest.mark.parametrize(
    "text",
    [
        *("Team #1", "a; S stand h1", "19:30", "#", "", "game: dice-tennis", "1. first", "Ace"),
        *("stand h1", "hit 4", "Ёжики", "早起きの鳥", "الطيور", "पक्षी", "👨\u200d🔬", "x" * 200),
        *("e\u0301", "\uff21\u00a0 \u2212 \ufb01", "\ufeffx\u200b"),
    ],
)
def test_labels_survive(text):
    names = ("south", "north", "event", "date", "court", "game", "a_b.s1", "корт", "場\uff1a所")
    opening = replace(read(RECORD), labels=dict.fromkeys(names, text))
    for encoding in ("utf-8", "utf-16"):
        assert meaning(read(write_record(opening).encode(encoding))) == meaning(opening)


SETUPS = [
    *[
        Setup.of("pickleball", {"level": level, "format": format, "points": "2"} | more)
        for level in ("basic", "advanced")
        for format in ("singles", "doubles")
        for more in (
            {},
            {"serve": "diagonal", "dink": "in-range"},
            {"width": "6", "finesse": "4", "power": "4 5", "wind": "0", "stall": "2"},
        )
    ],
    *[Setup.of("dice-tennis", {"dice": dice}) for dice in ("1", "4", "8")],
    *[card.setup() for card in built_in_cards().values()],
]


@pytest.mark.parametrize("seed", range(2 * len(SETUPS)))
def test_writing_then_reading_changes_nothing(seed):
    rng, setup = random.Random(seed), SETUPS[seed % len(SETUPS)]
    game, line = setup.game, setup.start()
    for _ in range(rng.randrange(400)):
        if line.state.next == "*":
            draw = game.draw(line.state)
            line = line.then(game, "*", draw.outcome(rng.randrange(draw.size)))
        elif line.state.next:
            line = line.then(game, line.state.next, rng.choice(game.legal(line.state)))
    text = write_record(Opening(setup, line))
    again = read(text)
    assert meaning(again) == meaning(Opening(setup, line)), text
    assert again.line.state == line.state
    assert write_record(again) == text
    assert all(f"\n{name}: " in text for name in setup.settings)


def test_a_later_setting_or_tap_makes_no_title_or_name_a_slip(monkeypatch):
    monkeypatch.setattr(header, "_NAMES", {*header._NAMES, "target"})
    monkeypatch.setitem(taps._ARGUMENTS, "spin", str)
    record = read("Target: win the league\ngame: pickleball\nsouth: Spin doctors\n")
    assert record.labels == {"south": "Spin doctors"}


def test_a_record_has_at_most_8_mib():
    full = RECORD + "#" * (MAX_RECORD_BYTES - len(RECORD.encode()))
    assert meaning(read(full.encode())) == meaning(read(RECORD))
    for data in (full.encode() + b"#", full + "#"):
        with pytest.raises(Refusal, match="limit is 8 MiB") as fault:
            read(data)
        assert fault.value.reason is Reason.LIMIT


TOO_MUCH = {
    "100,000 steps": HEADER + "S hold;" * (MAX_EVENTS + 1),
    "step has 201 characters": HEADER + "S stand " + "h" * 193,
    "'event' has 201 characters": HEADER + "event: " + "x" * 201,
    "limit is 800": HEADER + "format: " + "\u0301\u0316" * 500,
    "limit is 64": HEADER + "".join(f"label.l{n}: x\n" for n in range(64)),
    "1,000 lines": HEADER + "north:\n" * 1000,
    "500,000 lines": HEADER + "#\n" * 500_000,
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_other_limits_are_named(limit):
    fault = refused(TOO_MUCH[limit])
    assert fault.reason is Reason.LIMIT
    assert limit in fault.cause


def test_a_long_text_that_is_no_record_is_refused_early():
    assert refused("Dear reader,\n" * 10_000).line == 101


def test_the_records_in_the_docs_read():
    text = DOCS.read_text()
    pickleball, dice, varied = re.findall(r"```rally\n(.*?)```", text, re.S)
    assert read(pickleball).line.state.rally.reason == "missed"
    assert steps_of(read(dice).line)[-1] == "N miss"
    assert len(read(varied).annotations.variations) == 4
    assert refused(pickleball.replace("move j3", "move j4")).message in " ".join(text.split())
