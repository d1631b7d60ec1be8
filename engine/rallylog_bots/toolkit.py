"""What rallylog's other packages may use of the bots. It is not promised to users."""

from rallylog_bots.levels import LEVELS, BotQuestion, choose, read_level
