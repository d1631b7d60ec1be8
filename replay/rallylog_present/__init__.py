"""What a person is shown of each game, as plain data that can be sent as JSON.

A game's `Presenter` gives four things. The text, the screen and the page only draw them.

- A `Guide`, once for the game: the rows of its menu, and a summary of its rules.
- A `Court`, once for a match: its squares and lines.
- A `Presentation`, for each step: the scene, and the words for what happened and what is wanted.
- A `Prompt`, for whoever is to tap: the choices, with their odds.

A presenter is given nothing but views, so it cannot show what the viewer may not see.
"""

__all__: list[str] = []
