import pytest

from rallylog_arena.tournaments.plan import read_plan
from rallylog_replay import BadFile

FILE = """name = "Café open"
game = "pickleball"
format = "swiss"
[settings]
level = "advanced"
[[entrants]]
name = "Ann"
[[entrants]]
name = "Bo"
bot = "casual"
"""


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("é", "e\u0301"),
        FILE.encode("cp1252"),
        FILE.replace("\n", "\r\n\r\n"),
        FILE.replace("swiss", " Swiss").replace("game", "Game").replace("casual", "CASUAL"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read_plan(saved, "f") == read_plan(FILE, "f")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("format", "fromat", 3, "Did you mean `format`?"),
        ("swiss", "doubles", 3, "under [settings]"),
        ('format = "swiss"', "rounds = 3", 3, "Only a Swiss"),
        ('format = "swiss"', 'games = "2"', 3, "whole number"),
        ('format = "swiss"', "clock = nan", 3, "`clock` is a number"),
        ("pickleball", "squash", 2, "no game 'squash'"),
        ("advanced", "expert", 5, "expert"),
        ('level = "advanced"', "clock = 5", 5, "belongs above [settings]"),
        ('"Bo"', '"ann"', 9, "Two entrants"),
        ('"Bo"', "\u201cBo\u201d", 9, "straight quotes"),
        ('name = "Bo"', "", 8, "`name` needs"),
        ("casual", "mighty", 10, "no bot 'mighty'"),
        ('bot = "casual"', 'python = "bot.py"', 10, "module:name"),
        ('bot = "casual"', 'withdrawn = "no"', 10, "true or false"),
        ("[settings]", "[sprt]\n[settings]", None, "two bots"),
        ("Ann", "A" * 70_000, None, "64 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named_with_its_line(old, new, line, cause):
    with pytest.raises(Exception, match=cause.replace("[", r"\[").replace("?", r"\?")) as refused:
        read_plan(FILE.replace(old, new), "f")
    assert line is None or (type(refused.value), refused.value.line) == (BadFile, line)
