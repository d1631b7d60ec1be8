"""Each limit takes what is exactly at it, and past it refuses by name. `test_play` has frames."""

import pytest

from rallylog_engine import commands
from tests.support.raw import ARCHIVE, RECORD, kinds, refused

KIB, MIB = 1024, 1024 * 1024
CARD = 'title = "A"\nadvice = "B"\nlevel = "basic"\nserver = "S2"\n#'


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


def over(call, *arguments, **fields):
    return refused("RESOURCE_EXHAUSTED", "LIMIT", call, *arguments, **fields).message


def test_a_tap_has_200_characters(ann):
    view = ann.create()
    assert "200" in over(ann.tap, view, "stand h1".ljust(201))
    assert ann.tap(view, "stand h1".ljust(200)).step == 1


@pytest.mark.parametrize(
    "fields",
    [
        lambda text: {"labels": {"event": text}},
        lambda text: {"labels": {text: "value"}},
        lambda text: {"seed": text},
        lambda text: {"request_id": text},
    ],
    ids=["label", "label's name", "seed", "request id"],
)
def test_other_text_has_200_characters_however_many_bytes(ann, fields):
    assert "200" in over(ann.create, **fields("早" * 201))
    view = ann.Resign(match_id=ann.create(**fields("早" * 200)).match_id).view
    assert ann.upload(ann.export(view)).view == view


def test_a_match_has_64_labels(ann):
    labels = {f"label{n}": "x" for n in range(64)}
    assert "64" in over(ann.create, labels=labels | {"more": "x"})
    ann.create(labels=labels)


def test_a_card_has_64_kib(ann):
    assert "64 KiB" in over(ann.create, situation_toml=CARD.ljust(64 * KIB + 1))
    ann.create(situation_toml=CARD.ljust(64 * KIB))


def test_a_record_has_8_mib(ann):
    record = b"game: pickleball\n"
    assert "8 MiB" in over(ann.upload, record.ljust(8 * MIB + 1), RECORD)
    ann.upload(record.ljust(8 * MIB), RECORD)


def test_an_archive_has_64_mib(ann):
    archive = ann.export(ann.create())
    assert "64 MiB" in over(ann.upload, archive.ljust(64 * MIB + 1), ARCHIVE)
    ann.upload(archive.ljust(64 * MIB), ARCHIVE)


def test_a_full_match_can_still_be_ended_and_branched(ann, monkeypatch):
    monkeypatch.setattr(commands, "MAX_EVENTS", 7)  # `test_opening` has the real number
    view = ann.tap(ann.create(), "stand h1", "stand f11", "pass")
    assert "at most 7 events" in over(ann.tap, view, "draw")
    assert ann.view(view) == view
    assert kinds(ann.Resign(match_id=view.match_id).events) == ["resigned", "seed_revealed"]
    assert ann.Branch(match_id=view.match_id).view.step == 3
