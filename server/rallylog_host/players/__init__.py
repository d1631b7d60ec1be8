"""`rallylog.v1.ClubService`'s calls on players: names, ratings and insights.

calls.py      the calls
naming.py     taking a name, and finding whose it is
ladders.py    this server's copy of the ladders, and ratings for seeding
ratings.py    one ladder, as a function of its results
gathering.py  finding a player's games, and their reviews
insights.py   adding those up
"""

__all__: list[str] = []
