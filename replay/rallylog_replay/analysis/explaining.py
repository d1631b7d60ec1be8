"""Why a tap is better: its line, the reply to the tap played, and a sentence made from them."""

from msgspec import Struct


class Explanation(Struct, frozen=True):
    """Steps are written as in a record, as `S move m5`. `* power 6` is one way a draw may come.

    Each list can be played from the decision. Neither shows what its seat could not see.
    """

    line: tuple[str, ...]  # the best tap, and what follows it
    reply: tuple[str, ...]  # the tap played, and what follows it up to the other side's answer
    sentence: str
