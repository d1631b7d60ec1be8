"""What rallylog's other packages may use of pickleball's rules. It is not promised to users.

The game's bots take all that they need of the engine from here. So nothing here may lead to the
game object, whose `strategy()` loads them.
"""

from rallylog_engine.errors import IllegalTap
from rallylog_engine.game import CHANCE, SIDES, Rally, Score, other_side, seat_to_tap, side_of
from rallylog_engine.pickleball.board import (
    BEHIND_BASELINE,
    FIRST_BACK_ROW,
    KITCHEN,
    KITCHEN_LINE,
    MAX_WIDTH,
    RANKS,
    SQUARES,
    Square,
    depth,
    distance,
    forward,
    half,
    half_of,
    in_court,
    is_east,
    rank_at,
    within,
)
from rallylog_engine.pickleball.cards import (
    ACE,
    CARD_NAMES,
    CARDS,
    MAX_PILE,
    Pile,
    beats,
    pile_text,
    wind_name,
    without,
)
from rallylog_engine.pickleball.chance import pending_draw, whose_deck
from rallylog_engine.pickleball.hit import aim_taps, can_bounce, pawns_allowed
from rallylog_engine.pickleball.rally import (
    called_score,
    end_rally,
    has_won,
    next_server,
    score_and_server,
)
from rallylog_engine.pickleball.rules import apply_step, legal_aims, legal_taps
from rallylog_engine.pickleball.serve import is_good_serve, serve_landing
from rallylog_engine.pickleball.settings import (
    FATIGUE_TOTAL,
    GOOD_SERVE,
    PADDLES,
    SERVED_ACE,
    Settings,
    read_settings,
)
from rallylog_engine.pickleball.shots import FIRST_OPEN_SHOT, MAX_DINK, flight_of, volley_chances
from rallylog_engine.pickleball.state import (
    HIT_PHASES,
    LOB_COST,
    NO_SWING,
    Phase,
    Pickleball,
    Player,
    Shot,
    ShotKind,
    Swing,
    Volley,
    ball_of,
    cards_total,
    controller,
    hit_total,
    is_lob,
    last_shot,
    new_game,
    partner,
    pawn_of,
    pawn_on,
    receiving_side,
    serving_side,
    starter,
    to_tap,
    with_player,
)
from rallylog_engine.pickleball.stroke import MOVE_RANGE, has_momentum, move_taps, volleyer
from rallylog_engine.pickleball.taps import DIRECTIONS, finesse_taps
from rallylog_engine.strategy import Chances, Strategy
