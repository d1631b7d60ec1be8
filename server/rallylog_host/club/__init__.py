"""`rallylog.v1.ClubService`'s tournaments.

How this works. A tournament's journal says what ought to be, and the *director* makes the matches
agree with it. A game is entered in the journal before its match is created. An organiser's command
on a game is an order in the journal, which the director carries out as that game's arbiter. The
director in turn records each result, and draws a round when the last one is settled.

Every server directs every tournament that is running, which it finds through a *reminder* in the
store. Each step has a request id that is derived from what it follows, and is appended only if
nothing has come between. So it takes effect once, whichever servers take it or die.

service.py      the table of calls, and finding the tournaments that are running
reminders.py    the notes in the store that one is
calls.py        the calls
founding.py     a request's terms and entrants
asking.py       an entrant's or the organiser's command, as the events that it asks for
bulletins.py    a tournament as it stands, worked out once for all who ask
following.py    when a follower is told of it again
messages.py     what anyone is shown of it
standpoints.py  what concerns one caller
director.py     one server's watch over a running tournament
agenda.py       the rounds and games that are due
drawing.py      the thread or process in which that is worked out
games.py        creating a game's match, carrying out orders on it, and reading its result
arbiting.py     what the director rules by itself: timeouts, and who has not come
"""

__all__: list[str] = []
