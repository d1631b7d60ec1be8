"""Matches as tidy tables: a row for each game, rally or step, with its ids, names and score."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from rallylog_engine import (
    CHANCE,
    Created,
    Detail,
    Log,
    MatchFilter,
    Opening,
    Reason,
    Refusal,
    Result,
    Score,
    Step,
    Summary,
    rallies_of,
)
from rallylog_engine.toolkit import (
    FORMAT,
    GAMES,
    SIDE_NAMES,
    setup_of,
    side_of,
    summary_of,
    time_of_end,
)
from rallylog_replay.archives import read_archive
from rallylog_replay.sources import MatchReader

TableKind = Literal["games", "rallies", "steps"]
_Cells = dict[str, object]


class TabledMatch(NamedTuple):
    """What the tables take from a match or a file. `games` never asks for the line."""

    source: str  # what a command would be given to open it
    summary: Summary
    line: Callable[[], Step]

    @classmethod
    def on_server(cls, summary: Summary, reader: MatchReader) -> "TabledMatch":
        return cls(summary.match, summary, lambda: _line_as_seen(reader, summary))

    @classmethod
    def of_log(cls, source: str, log: Log) -> "TabledMatch":
        return cls(source, summary_of(log.now, ended=time_of_end(log)), lambda: log.now.line)

    @classmethod
    def of_record(cls, source: str, record: Opening) -> "TabledMatch":
        return cls(source, _summary_of_record(record), lambda: record.line)

    @property
    def is_record(self) -> bool:
        return not self.summary.match

    def passes(self, wanted: MatchFilter) -> bool:
        """A record has no time, so it passes no filter that asks for one."""
        if self.is_record and (wanted.since or wanted.until):
            return False
        return wanted.passes(self.summary)


_PLAY_COLUMNS = {play: play.replace("-", "_") for game in GAMES for play in game.plays}
_FIRST = {"source": str, "match": str, "game": str, "event": str, "south": str, "north": str}
_SCORE = {"south_score": int, "north_score": int}
_WINNER = {"winner": str, "winner_name": str}

# No name is a word that SQL reserves. Any cell may be None.
COLUMNS: dict[TableKind, dict[str, type]] = {
    "games": {
        **_FIRST,
        **_SCORE,
        "status": str,
        **_WINNER,
        "decided_by": str,
        "steps": int,
        "created_at": datetime,
        "ended_at": datetime,
        "level": str,
        "format": str,
        "points": int,
        "situation": str,
        "origin": str,
        "origin_step": int,
        "pruned": bool,
        "settings": str,
        "labels": str,
    },
    "rallies": {
        **_FIRST,
        **_SCORE,
        "rally": int,
        "step": int,
        "last_step": int,
        "server": str,
        "server_name": str,
        **_WINNER,
        "ended": str,
        "shots": int,
        **dict.fromkeys(_PLAY_COLUMNS.values(), bool),
    },
    "steps": {
        **_FIRST,
        **_SCORE,
        "rally": int,
        "step": int,
        "seat": str,
        "side": str,
        "side_name": str,
        "tap": str,
        "verb": str,
        "color": str,
        **_WINNER,
        "ended": str,
    },
}


def rows_of(kind: TableKind, match: TabledMatch) -> list[Sequence[object]]:
    """Gives one match's rows, with their cells in the order of `COLUMNS[kind]`."""
    created = match.summary.created
    first: _Cells = {"source": match.source, "match": created.match or None, "game": created.game}
    first |= {name: created.labels.get(name) for name in ("event", "south", "north")}
    rows = (first | cells for cells in _ROWS[kind](match))
    return [[row[column] for column in COLUMNS[kind]] for row in rows]


def _game(match: TabledMatch) -> Iterator[_Cells]:
    summary, created = match.summary, match.summary.created
    result, origin, settings = summary.result, created.origin, created.settings
    yield {
        **_score(summary.score),
        "status": summary.status,
        **_winner(result.winner if result else None, created.labels),
        "decided_by": result.by if result else None,
        "steps": summary.step,
        "created_at": None if match.is_record else summary.time,
        "ended_at": summary.ended,
        "level": settings.get("level"),
        "format": settings.get("format"),
        "points": int(settings["points"]) if "points" in settings else None,
        "situation": created.situation.get("name"),
        "origin": origin.match if origin else None,
        "origin_step": origin.step if origin else None,
        "pruned": summary.pruned,
        "settings": json.dumps(settings, ensure_ascii=False, sort_keys=True),
        "labels": json.dumps(created.labels, ensure_ascii=False, sort_keys=True),
    }


def _rallies(match: TabledMatch) -> Iterator[_Cells]:
    created = match.summary.created
    for rally in rallies_of(setup_of(created), match.line()):
        yield {
            **_score(rally.score),
            "rally": rally.number,
            "step": rally.step,
            "last_step": rally.last_step,
            "server": rally.server,
            "server_name": _name(rally.server, created.labels),
            **_winner(rally.winner, created.labels),
            "ended": rally.ended,
            "shots": rally.shots,
            **{column: play in rally.played for play, column in _PLAY_COLUMNS.items()},
        }


def _steps(match: TabledMatch) -> Iterator[_Cells]:
    created = match.summary.created
    game, number = setup_of(created).game, 1
    for step in match.line().since(1):
        assert step.previous
        assert step.by
        assert step.tap
        side, rally = None if step.by == CHANCE else side_of(step.by), step.state.rally
        colors = {aim.tap: aim.color for aim in game.aims(step.previous.state)}
        yield {
            **_score(step.state.score),
            "rally": number,
            "step": step.number,
            "seat": step.by,
            "side": side,
            "side_name": _name(side, created.labels),
            "tap": step.tap,
            "verb": step.tap.partition(" ")[0],
            "color": colors.get(step.tap),
            **_winner(rally.winner if rally else None, created.labels),
            "ended": rally.reason if rally else None,
        }
        if rally:
            number += 1


_ROWS = {"games": _game, "rallies": _rallies, "steps": _steps}


def _score(score: Score) -> _Cells:
    return {"south_score": score.south, "north_score": score.north}


def _winner(side: str | None, labels: Mapping[str, str]) -> _Cells:
    return {"winner": side, "winner_name": _name(side, labels)}


def _name(side: str | None, labels: Mapping[str, str]) -> str | None:
    return labels.get(SIDE_NAMES[side].lower()) if side else None


def _line_as_seen(reader: MatchReader, summary: Summary) -> Step:
    """A live match with secrets has no archive yet, so its line is made of the reader's views."""
    try:
        return read_archive(reader.export(summary.match), summary.match).now.line
    except Refusal as refusal:
        if refusal.reason is not Reason.SECRET:
            raise
    line = None
    for view in reader.line(summary.match, detail=Detail.POSITION):
        assert view.position
        line = Step(view.step, view.by, view.tap, view.position, line)
    assert line
    return line


def _summary_of_record(record: Opening) -> Summary:
    """A record has no log, so all that only a log can tell is left empty."""
    setup, state = record.setup, record.line.state
    result = record.result or (Result(state.winner, "score") if state.winner else None)
    created = Created(
        format=FORMAT,
        match="",
        game=setup.game.name,
        rules=setup.game.rules_version,
        settings=setup.settings,
        undo="free",
        generator="",
        commitment="",
        labels=record.labels,
        situation=setup.situation,
    )
    return Summary(
        created=created,
        creator="",
        time=datetime.min.replace(tzinfo=UTC),
        holders={},
        free_seats=(),
        status="over" if result else "playing",
        imported=False,
        seq=0,
        step=record.line.number,
        score=state.score,
        result=result,
        hash="",
        request="",
    )
