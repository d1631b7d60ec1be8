"""Reading a tournament file from the disk, with its spreadsheet, and saying how long it is."""

from pathlib import Path

from rallylog_arena.tournaments.core.toolkit import planned_minutes, planned_rounds
from rallylog_arena.tournaments.toolkit import MAX_ROSTER_BYTES, Plan, read_plan
from rallylog_cli import sources
from rallylog_engine.toolkit import MAX_CARD_BYTES, counted


def plan_in(file: Path, is_for_a_server: bool = False) -> Plan:
    def read_beside(name: str) -> bytes:
        return sources.read_bytes(str((file.parent / name).absolute()), MAX_ROSTER_BYTES)

    return read_plan(
        sources.read_bytes(str(file), MAX_CARD_BYTES), str(file), read_beside, is_for_a_server
    )


def planned_length_text(plan: Plan) -> str:
    terms, entrants = plan.terms, len(plan.entrants) - len(plan.withdrawn)
    rounds = planned_rounds(terms.format, terms.rounds, entrants)
    text = length_text(entrants, rounds, planned_minutes(terms, entrants))
    has_guests = any(entrant.is_guest for entrant in plan.entrants)
    return text if has_guests else f"{text} Bots do not need that long."


def length_text(entrants: int, rounds: int, minutes: int) -> str:
    """An event that nobody has signed up for yet is planned for two entrants."""
    hours, rest = divmod(minutes, 60)
    parts = [counted(count, unit) for count, unit in ((hours, "hour"), (rest, "minute")) if count]
    return (
        f"With {counted(max(entrants, 2), 'entrant')} it has {counted(rounds, 'round')}, "
        f"and takes people about {' '.join(parts)}."
    )
