"""The styles and the script, and the policy that lets a page use those and nothing else."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

_STYLES = ("base", "layout", "court", "cards", "moves", "review")
# A page from file:// can import nothing, so these are joined into one module, in this order.
_SCRIPTS = (
    *("dom", "lines", "court", "cards", "caption", "moves", "graph", "commands", "controls"),
    "main",
)


def _read(folder: str, name: str) -> str:
    return (files(__package__) / folder / name).read_text(encoding="utf-8")


def base_styles() -> str:
    """Gives the colors, type, panels, tables and buttons, for other pages to share."""
    return _read("styles", "base.css")


@cache
def styles() -> str:
    return "\n".join(_read("styles", f"{name}.css") for name in _STYLES)


@cache
def script() -> str:
    return "\n".join(_read("scripts", f"{name}.js") for name in _SCRIPTS)


def content_security_policy() -> str:
    return (
        f"default-src 'none'; script-src {_hash(script())}; style-src {_hash(styles())}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
