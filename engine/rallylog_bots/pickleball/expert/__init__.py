"""The evaluator that analysis judges by, and that `expert` and `quick` play by. It uses NumPy."""

__all__: list[str] = []
