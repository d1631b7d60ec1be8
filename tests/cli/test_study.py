"""`rallylog study`, and the text that it saves and reads."""

import shlex
from pathlib import Path

import pytest

from rallylog_replay import BadFile
from rallylog_replay.toolkit import File, read_study
from tests.support.command import finish
from tests.support.studies import RECORD


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def study(me, rival, address):
    for user in (me, rival):
        user.env["RALLYLOG_SERVER"] = address
    Path("final.rally").write_bytes(RECORD)
    match = me.json("import", "final.rally")["match"]
    return me.json("study", "new", match, "--title", "The final", "--name", "Ann")["study"]


def test_a_player_tries_a_line_writes_a_note_and_finds_both_by_the_names_that_are_shown(me, study):
    added = me.json("study", "line", "the final", 7, "--instead", "hit 2 from 3 pay 4", "land 3")
    place = added["place"]
    me("study", "note", f"http://localhost/#/study/{study}/c1", place, "Deep.")
    me("study", "note", study, place.upper(), "And [bold]safe.")
    shown = me("study", "show", study).out
    assert f"| {place}  *  land 3\n" in shown
    assert "# And [bold]safe." in shown
    assert me.json("study", "show", study, place)["note"] == "Deep.\n\nAnd [bold]safe."
    assert "(S hit 4), or 7." in me("study", "show", study, 6).out
    assert "It said:\n# Deep." in me("study", "note", study, place, "", "--replace").out
    me("study", "promote", study, place)
    assert me.json("study", "show", study, "end")["id"] == added["node"]
    assert me.json("study", "show", study, place)["place"] == "8"
    assert "took back: led the main line" in me("study", "undo", study).out
    history = me("study", "history", study).out
    assert "through step 8 (* land 3)  (undone)" in history
    assert me.json("study", "show", study, "--seq", 3)["chapters"][0]["steps"] == 9

    assert "Legal here: stand 1" in me.refused("study", "line", study, 4, "keep")
    assert "game is over" in me.refused("study", "line", study, "end", "keep")
    assert f"Did you mean 8 (* land 2) or {place}" in me.refused("study", "show", study, "8.zzz")
    assert "main line ends at 9" in me.refused("study", "show", study, 99)
    assert "names no step" in me.refused("study", "note", study, "seven", "A note.", status=2)
    assert "None of your studies" in me.refused("study", "show", "The semi-final")


def test_a_study_is_saved_as_text_and_imported_whole_by_someone_else(me, rival, study):
    me("study", "line", study, 4, "stand 2; stand 1")
    me("study", "add", study, "final.rally", "--chapter", "chapter: # 2")
    assert "say which" in me.refused("study", "note", study, "start", "A note.", status=2)
    me("study", "note", study, "2:start", "study: not a title\n\ngame: nor a header")
    me("study", "move", study, 2, 1)
    me("study", "rename", study, "Die Rückhand", "--chapter", 2)
    me("study", "export", study, "-o", "final.study")
    rival("study", "export", study, "-o", "final.html")
    assert "Die Rückhand" in Path("final.html").read_text()
    copy = rival.json("study", "import", "final.study")["study"]
    assert rival("study", "export", copy, "-o", "-").out == Path("final.study").read_text()
    hers, his = (me.json("study", "show", each) for each in (study, copy))
    assert (his["title"], his["role"]) == ("The final", "reader")
    assert [c | {"id": ""} for c in his["chapters"]] == [c | {"id": ""} for c in hers["chapters"]]
    assert len(rival("study", "add", copy, "final.study", "--json").lines) == 2
    rival("study", "remove", copy, "3:")
    assert [len(each["chapters"]) for each in rival("study", "list", "--json").lines] == [3]


def test_an_invited_editor_is_followed_live_and_their_work_is_removed_only_by_force(
    me, rival, study
):
    follower = me.start("study", "follow", study)
    assert "Following “The final”" in follower.stderr.readline()
    assert "Ask its owner" in rival.refused("study", "note", study, 6, "Too far right.")
    command = me("study", "invite", study, "Bob").out.partition(": ")[2]
    assert "study join" in rival.refused("join", shlex.split(command)[3], status=2)
    assert "You edit “The final” as Bob." in rival(*shlex.split(command)[1:]).out
    rival("study", "note", study, 6, "Too far right.")
    assert "add --force" in me.refused("study", "remove", study, 5)
    me("study", "remove", study, 5, "--force")
    lines = [follower.stdout.readline() for _ in range(3)]
    assert "Bob wrote a note on step 6 (N stand 5)" in lines[2]
    me("study", "invite", study)
    [unused] = me.json("study", "show", study)["invites"]
    assert me("study", "revoke", study, unused["seq"]).out == "You withdrew an invite.\n"
    assert me("study", "revoke", study, "bob").out == "You removed the editor Bob.\n"
    follower.terminate()
    finish(follower)
    me("study", "withdraw", study)
    assert "withdrawn it" in rival.refused("study", "show", study)
    me("study", "withdraw", study, "--reopen")
    assert "you can read it" in rival("study", "show", study).out


def read(text):
    title, chapters = read_study(File("a.study", text))
    return title, [(each.name, each.match, each.tree) for each in chapters]


CLEAN = b"study: Lessons\n\nchapter: One\n" + RECORD + b"\nchapter: Two\ngame: pickleball\n"


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.decode().replace("\n", "\r\n").encode("utf-16"),
        b"My notes\n-----\n" + CLEAN.replace(b"study:", b"  STUDY :"),
        CLEAN.replace(b"chapter: One", b"Chapter 1: One").replace(b"chapter: T", b"2. chapter:\tT"),
    ],
)
def test_a_studys_text_reads_the_same_however_it_was_typed_or_saved(typed):
    assert read(typed) == read(CLEAN)


def test_a_record_is_a_study_of_one_chapter_and_a_title_alone_one_of_none():
    [(_, _, tree), _] = read(CLEAN)[1]
    assert read(RECORD) == ("", [("", "", tree)])
    assert read(b"study: Empty\n") == ("Empty", [])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (CLEAN + b"S stand z9\n", "line 19: 'S stand z9' is refused"),
        (CLEAN + b"chapter: Three\n", "line 19: This chapter needs a record"),
        (CLEAN + b"study: Another\n", "line 19: A file holds one study"),
        (CLEAN + b"from match: the final\n", "line 19: 'the final' is not a match's id"),
        (CLEAN + b"# " + b"x" * 4_001, "line 19: A note has at most 4,000"),
        (RECORD + RECORD, "line 13: Another record begins here"),
    ],
    ids=range(6),
)
def test_a_fault_in_a_studys_text_is_named_by_its_line_in_the_whole_file(text, says):
    with pytest.raises(BadFile, match=says):
        read(text)
