"""The built-in bots: a strategy and an evaluator for each game."""

__all__: list[str] = []
