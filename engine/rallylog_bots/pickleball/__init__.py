"""Pickleball's bots and evaluator. `docs/bots-pickleball.md` says how they work and how well."""

from rallylog_bots.pickleball.strategy import PickleballStrategy
from rallylog_engine.pickleball.state import Pickleball
from rallylog_engine.strategy import Strategy

STRATEGY: Strategy[Pickleball] = PickleballStrategy()

__all__: list[str] = []
