"""Each game's presenter."""

from rallylog_engine import View
from rallylog_present import dice_tennis, pickleball
from rallylog_present.presenter import Presenter

PRESENTERS = {each.game.name: each for each in (pickleball.PRESENTER, dice_tennis.PRESENTER)}


def presenter_of(view: View) -> Presenter:
    """Finds the presenter by the view's position, for a caller who lacks the game's name."""
    return next(each for each in PRESENTERS.values() if isinstance(view.position, each.state_type))
