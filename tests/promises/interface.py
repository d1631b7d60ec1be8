"""The public Python names, the command line and the web's addresses, as one promise a line.

`python -m tests.promises.interface` adds new ones to the baseline. It never takes one away.
"""

import enum
import inspect
import pkgutil
import re
import sys
import tomllib
from contextlib import suppress
from importlib import import_module
from pathlib import Path, PurePath
from typing import get_args, get_origin, get_type_hints, is_typeddict

from rallylog_cli.main import app, get_command
from tests.promises.addresses import links, routes

BASELINE = Path(__file__).with_name("interface.txt")
_PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
_PLAIN = (str, int, float, type(None), enum.Enum)
_NEEDED = "is required"


def packages():
    """All but the generated one, which `buf breaking` guards."""
    for folder in _PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        if (name := PurePath(folder).name) != "rallylog":
            yield (package := import_module(name))
            inner = pkgutil.walk_packages(package.__path__, f"{name}.")
            yield from (import_module(each.name) for each in inner if each.ispkg)


def promises_of(name, value):
    yield name
    if isinstance(value, enum.Enum):
        yield f"{name} = {value.value!r}"
    elif inspect.isclass(value):
        yield from _of_class(name, value)
    elif inspect.isroutine(value):
        yield from _of_call(name, value)


def _is_ours(kind):
    return kind.__module__.startswith(("rallylog", "tests"))


def _of_class(name, kind):
    ours = list(filter(_is_ours, kind.__mro__))
    yield from (f"{name} is a {base.__name__}" for base in ours[1:] if issubclass(base, Exception))
    members = {member for base in ours for member in (*vars(base), *inspect.get_annotations(base))}
    for base in ours:
        with suppress(OSError):  # A base that was generated has no source.
            members.update(
                re.findall(r"self\.(\w+)(?=(?:, self\.\w+)*(?::.*)? = )", inspect.getsource(base))
            )
    for member in sorted(member for member in members if not member.startswith("_")):
        value = getattr(kind, member, None)
        is_own = (
            inspect.isfunction(value) or inspect.ismethod(value) or isinstance(value, enum.Enum)
        )
        yield from promises_of(f"{name}.{member}", value if is_own else None)
    is_only_a_type = is_typeddict(kind) or getattr(kind, "_is_protocol", False)
    if not (issubclass(kind, enum.Enum) or is_only_a_type):
        yield from _of_call(name, kind)


def _of_call(name, function):
    if inspect.iscoroutinefunction(function):
        yield f"{name} is awaited"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, each in enumerate(parameters, 1):
        yield (parameter := f"{name}({each.name})")
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"{parameter} is argument {place}"
        if each.default is not each.empty:
            is_plain = isinstance(each.default, _PLAIN)
            yield f"{parameter} defaults" + (f" to {each.default!r}" if is_plain else "")
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{parameter} {_NEEDED}"


def _of_command(name, command):
    yield name
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        spellings = [f"argument-{arguments.index(each) + 1}"] if each in arguments else each.opts
        for option in (f"{name}({spelling})" for spelling in (*spellings, *each.secondary_opts)):
            yield option
            if each.required:
                yield f"{option} {_NEEDED}"
            if getattr(each, "is_flag", False):
                yield f"{option} takes no value"
            if each.multiple or each.nargs == -1:
                yield f"{option} may be repeated"
            if each.envvar:
                yield f"{option} reads {each.envvar}"
            yield from (f"{option} takes {choice}" for choice in each.type_descriptor.choices or ())
    for inner in getattr(command, "commands", ()):
        yield from _of_command(f"{name} {inner}", command.get_command(None, inner))


def current():
    found = {*_of_command("rallylog", get_command(app)), *routes(), *links()}
    for package in packages():
        for name in package.__all__:
            found.update(promises_of(f"{package.__name__}.{name}", getattr(package, name)))
    return found


def _own_hints(kind):
    """A library's base class may have hints that only a type checker can resolve."""
    for base in filter(_is_ours, kind.__mro__):
        body = {"__annotations__": inspect.get_annotations(base), "__module__": base.__module__}
        yield from get_type_hints(type(base.__name__, (), body)).items()


def _annotations_of(value):
    if inspect.isclass(value):
        for name, hint in _own_hints(value):
            yield from [hint] * (not name.startswith("_"))
        for name, member in inspect.getmembers(value):
            if name == "__init__" or not name.startswith("_"):
                yield from _annotations_of(member.fget) if type(member) is property else ()
                yield from _annotations_of(member) if inspect.isroutine(member) else ()
    elif inspect.isroutine(value):
        yield from inspect.get_annotations(value).values()


def _classes_in(hint):
    if inspect.isclass(kind := get_origin(hint) or hint):
        yield kind
    for part in hint if isinstance(hint, list) else get_args(hint):
        yield from _classes_in(part)


def private_but_reachable():
    """Our classes that something public takes or gives. The baseline would not guard them."""
    public = [getattr(package, name) for package in packages() for name in package.__all__]
    hints = (hint for value in public for hint in _annotations_of(value))
    reached = {kind for hint in hints for kind in _classes_in(hint)}
    return [k for k in reached if k.__module__.startswith("rallylog_") and k not in public]


def baseline():
    return set(BASELINE.read_text().splitlines())


def broken(promised, now):
    """What is gone, and what old calls do not give but now must. Needing less is no break."""
    gone = {line for line in promised - now if not line.endswith(_NEEDED)}
    needed = {line for line in now - promised if line.endswith(_NEEDED)}
    return sorted(gone | {line for line in needed if line.partition("(")[0] in promised})


if __name__ == "__main__":
    if faults := broken(baseline(), now := current()):
        sys.exit("\n".join(["These would break programs:", *faults]))
    BASELINE.write_text("".join(f"{line}\n" for line in sorted(now)))
