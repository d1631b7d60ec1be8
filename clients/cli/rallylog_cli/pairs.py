"""`name=value` arguments."""

from collections.abc import Iterable

from rallylog_cli.failures import WrongUsage
from rallylog_engine.toolkit import label_name, quoted, settle_labels


def read_pairs(pairs: Iterable[str], form: str = "name=value") -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        written, equals, value = pair.partition("=")
        if not equals or not (name := written.strip().lower()):
            raise WrongUsage(f"{quoted(pair)} is not of the form {form}.")
        if name in found:
            raise WrongUsage(f"{quoted(name)} is given twice.")
        found[name] = value
    return found


def settings_and_labels(pairs: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    settings, labels = {}, {}
    for name, value in read_pairs(pairs).items():
        if (label := label_name(name)) is None:
            settings[name.replace("_", "-")] = value
        elif label in labels:
            raise WrongUsage(f"{quoted(label)} is given twice.")
        else:
            labels[label] = value
    return settings, settle_labels(labels)
