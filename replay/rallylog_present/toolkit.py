"""What this package offers the other packages of rallylog. None of it is promised to users."""

from rallylog_present.choices import Choice, Prompt, Selection, TapLine, die_name
from rallylog_present.explanations import some_of, verdict_text
from rallylog_present.games import PRESENTERS, presenter_of
from rallylog_present.messages import guide_message, mark_message, presented, with_a_prompt
from rallylog_present.presenter import Guide, MenuRow, Presentation, Presenter, round_minutes
from rallylog_present.scenes import Cell, Court, Mark, Pile, Scene
from rallylog_present.words import (
    called,
    ending_text,
    game_text,
    rally_text,
    result_text,
    side_names,
)
