"""A neural network of one hidden layer, fast enough in plain Python for a look-ahead.

The hidden units lie side by side in one long integer, a lane each. One addition then adds a
feature to all of them, and the features that many positions share are added up only once.
"""

from collections.abc import Iterable, Mapping

UNITS = 32  # The first half count toward the output, and the second half against it.
SCALE = 1024  # A weight is a whole number of 1/SCALE.

_LANE = 30
_SIGN = 22  # Lanes start at 1 << _SIGN, so this bit is set where a unit is not negative.
_ONES = sum(1 << _LANE * unit for unit in range(UNITS))
_SIGNS = _ONES << _SIGN
_AGAINST = sum((1 << _SIGN) - 1 << _LANE * unit for unit in range(UNITS // 2, UNITS))
_LANE_SUM = (1 << _LANE) - 1  # The remainder by this adds up the lanes, like casting out nines.
_OFFSET = _AGAINST % _LANE_SUM


class Network:
    """A network is made from `rows`, which has each feature's weights with spaces between.

    A feature that has no row weighs nothing.
    """

    def __init__(self, rows: Mapping[str, str]) -> None:
        self._rows = {
            feature: sum(int(weight) << _LANE * unit for unit, weight in enumerate(row.split()))
            for feature, row in rows.items()
        }

    def inputs(self, features: Iterable[str]) -> int:
        """Adds up the weights of these features. Two such sums may be added with `+`."""
        rows = self._rows
        return sum([rows[feature] for feature in features if feature in rows])


def output(inputs: int) -> float:
    """Gives the sum of the first half's positive units, less that of the second half's."""
    lanes = inputs + _SIGNS
    signs = lanes & _SIGNS
    positive = lanes & signs - (signs >> _SIGN)
    return ((positive ^ _AGAINST) % _LANE_SUM - _OFFSET) / SCALE
