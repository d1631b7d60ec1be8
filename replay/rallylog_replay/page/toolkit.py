"""What other packages of rallylog need for pages of their own. None of it is promised to users."""

from rallylog_replay.page.rendering import render_study_page, templates_of
from rallylog_replay.page.words import game_title
