"""What rallylog's other packages may use of dice tennis's rules. It is not promised to users.

The game's bots take all that they need of the engine from here. So nothing here may lead to the
game object, whose `strategy()` loads them.
"""

from rallylog_engine.dice_tennis.rules import (
    MAX_ROLLS,
    REACH,
    check_not_hidden,
    legal_hits,
    legal_taps,
    play,
    without,
)
from rallylog_engine.dice_tennis.state import FACES, HIDDEN, DiceTennis, Faces, Phase, Settings
from rallylog_engine.dice_tennis.taps import Hit, faces_in, faces_text, hit_in
from rallylog_engine.game import Score, other_side, seat_to_tap
from rallylog_engine.strategy import Chances, Strategy
