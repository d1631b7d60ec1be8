"""What seats are called in a sentence."""

from rallylog_engine.game import SIDE_NAMES


def called(seat: str | None) -> str:
    """`South` in singles, `S1` in doubles."""
    return SIDE_NAMES.get(seat or "", seat or "")
