"""What rallylog's other packages may use of the web edge. It is not promised to users."""

from rallylog_server.web.edge import web_part
