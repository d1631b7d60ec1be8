"""No weights yet: every ball that comes back counts as an even chance."""

Tables = tuple[dict[str, str], dict[str, str], dict[str, int]]

SERVER_WINS = {(a, d): 0.42 for a in (False, True) for d in (False, True)}
SINGLES: Tables = ({}, {}, {})
DOUBLES: Tables = ({}, {}, {})
