"""What a person is shown of each game, as plain data."""

__all__: list[str] = []
