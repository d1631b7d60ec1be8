"""The styles and the script, and the policy that lets a page use those and nothing else.

The folder `shared` has the court, the cards and the colors, which the browser app uses too.
"""

import base64
import hashlib
from functools import cache
from importlib.resources import files

_BASE_STYLES = ("shared/colors", "styles/base")
_STYLES = (
    *_BASE_STYLES,
    *("shared/court", "shared/piles"),
    *("styles/layout", "styles/cards", "styles/moves", "styles/review"),
)
# A page from file:// can import nothing, so these are joined into one module, in this order.
_SHARED_MODULES = ("dom", "marks", "court", "piles")
_SCRIPTS = ("lines", "court", "cards", "caption", "moves", "graph", "commands", "controls", "main")


def _read(path: str) -> str:
    return (files(__package__) / path).read_text(encoding="utf-8")


def base_styles() -> str:
    """Gives the colors, type, panels, tables and buttons, for other pages to share."""
    return "\n".join(_read(f"{name}.css") for name in _BASE_STYLES)


@cache
def styles() -> str:
    return "\n".join(_read(f"{name}.css") for name in _STYLES)


@cache
def script() -> str:
    shared = [line for name in _SHARED_MODULES for line in _read(f"shared/{name}.js").splitlines()]
    without_imports = [line for line in shared if not line.startswith("import ")]
    return "\n".join([*without_imports, *(_read(f"scripts/{name}.js") for name in _SCRIPTS)])


def content_security_policy() -> str:
    return (
        f"default-src 'none'; script-src {_hash(script())}; style-src {_hash(styles())}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
