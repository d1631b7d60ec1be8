import csv
import json
from pathlib import Path

import pytest

from rallylog_arena.tournaments.core.toolkit import Entrant, read_roster
from rallylog_arena.tournaments.plan import read_plan
from rallylog_replay import BadFile

SHEET = "name,bot\r\nAlpha,strong\r\nBéta,\r\nGamma,casual\r\n"
ENTRANTS = (Entrant("Alpha", "strong"), Entrant("Béta"), Entrant("Gamma", "casual"))
FILE = 'name = "e"\ngame = "dice-tennis"\nentrants = {}\n'


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").encode("cp1252"),
        f"```csv\n{SHEET}```\n",
        "sep=;\n" + SHEET.replace(",", ";"),
        "Club night, June\n\n" + SHEET.replace("\r\n", "\r,\r\r"),
        SHEET.replace(",", " , ").replace("name", " NAME").replace("strong", "Strong"),
        'Paid,Bot,Name,\n"1,50",strong,Alpha,\n,,"Be\u0301ta"\nno,casual,Gamma\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(saved):
    assert read_roster(saved, "s.csv") == (ENTRANTS, frozenset())


def test_a_single_column_keeps_its_commas():
    entrants, _ = read_roster('Name\nLee, Ann\n"Li, Bo"\n', "s.csv")
    assert [each.name for each in entrants] == ["Lee, Ann", "Li, Bo"]


def test_a_sheet_can_withdraw_an_entrant():
    assert read_roster("name;withdrawn\nAnn;x\nBo;FALSE\n", "s.csv").withdrawn == {"Ann"}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("name", "who", None, "no column `name`"),
        ("bot", "Name", 1, "Two columns"),
        ("Gamma", "alpha", 4, "Two entrants"),
        ("Gamma", "", 4, "no `name`"),
        ("Gamma", "Lee, Ann", 4, "more cells"),
        ("Gamma", '"Gam\nma"', 4, "one line"),
        ("casual", "mighty", 4, "no bot 'mighty'"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, line, cause):
    with pytest.raises(BadFile, match=cause) as refused:
        read_roster(SHEET.replace(old, new), "s.csv")
    assert refused.value.line == line


def test_a_list_of_names_gives_guests():
    plan = read_plan(FILE.format('["Alpha", " Beta", {name = "Gamma", bot = "casual"}]'), "f")
    assert plan.entrants == (Entrant("Alpha"), Entrant("Beta"), Entrant("Gamma", "casual"))
    for entrants, cause in (('["Ann", "ann"]', "Two entrants"), ('["Ann", 7]', "Entrant 2")):
        with pytest.raises(BadFile, match=f"line 3: {cause}"):
            read_plan(FILE.format(entrants), "f")


def test_the_sheet_is_found_beside_the_file(me):
    Path("club").mkdir()
    Path("club/e.toml").write_text(FILE.format(json.dumps("sheet.csv")))
    assert "sheet.csv: No such file" in me.refused("tournament", "invites", "club/e.toml")
    Path("club/sheet.csv").write_text(SHEET, "utf-8")
    rows = csv.DictReader(me("tournament", "standings", "club/e.toml", "--csv").out.splitlines())
    assert [(row["name"], row["by_seed"].lower()) for row in rows] == [
        (each.name, "true") for each in ENTRANTS
    ]
