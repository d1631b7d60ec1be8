"""Options that several commands share, declared once. Typer has no such thing of its own."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rallylog_cli.paths import user_path


class OptionGroup:
    """A dataclass of Typer options. A command takes one as a single argument."""


def with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    """Wraps a command for Typer, with each group's fields as options after its own."""
    own = dict(inspect.signature(command).parameters)
    groups = {
        name: own.pop(name).annotation
        for name, parameter in list(own.items())
        if OptionGroup in getattr(parameter.annotation, "__bases__", ())
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        for name, value in given.items():
            if isinstance(value, Path):
                given[name] = user_path(value)
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    parameters = [*own.values(), *(field for each in fields.values() for field in each.values())]
    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    spread.__dict__["__signature__"] = inspect.Signature(keywords)
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return spread
