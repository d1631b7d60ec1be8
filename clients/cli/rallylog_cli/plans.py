"""Reading a tournament file from the disk, with the spreadsheet that it may name."""

from pathlib import Path

from rallylog_arena.tournaments.toolkit import MAX_ROSTER_BYTES, Plan, read_plan
from rallylog_cli import sources
from rallylog_engine.toolkit import MAX_CARD_BYTES


def plan_in(file: Path, is_for_a_server: bool = False) -> Plan:
    def read_beside(name: str) -> bytes:
        return sources.read_bytes(str((file.parent / name).absolute()), MAX_ROSTER_BYTES)

    return read_plan(
        sources.read_bytes(str(file), MAX_CARD_BYTES), str(file), read_beside, is_for_a_server
    )
