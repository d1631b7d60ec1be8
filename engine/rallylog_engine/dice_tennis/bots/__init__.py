"""The dice-tennis bots and evaluator. `docs/bots-dice-tennis.md` gives the method."""
