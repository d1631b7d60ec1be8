"""What rallylog's other packages may use of the command line. It is not promised to users."""

from rallylog_cli.boards import draw as draw_board
from rallylog_cli.terminal import say
