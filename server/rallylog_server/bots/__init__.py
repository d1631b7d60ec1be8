"""Built-in bots that the server plays.

How this works. A bot holds its seat like any player, under an id that no key has. Before a command
that will leave a bot to act is appended, a *reminder* goes into the store. The server then plays
the bot's turn, and removes the reminder. If it dies first, any other server finds the reminder.

Two servers may so play one turn. They make the same choice from the same view, and send it under
the same request id, so it takes effect once.
"""

__all__: list[str] = []
