"""Pickleball's bots and evaluator. `docs/bots-pickleball.md` says how they work and how well."""

from rallylog_bots.pickleball.strategy import PickleballStrategy
from rallylog_engine.pickleball.toolkit import Pickleball, Strategy

STRATEGY: Strategy[Pickleball] = PickleballStrategy()

__all__: list[str] = []
