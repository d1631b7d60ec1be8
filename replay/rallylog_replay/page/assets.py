"""The styles and the script, and the policy that lets a page use those and nothing else.

The folder `shared` has the court, the cards and the colors, which the browser app uses too.
"""

import base64
import hashlib
import posixpath
import re
from functools import cache
from importlib.resources import files

_BASE_STYLES = ("shared/colors", "styles/base")
_STYLES = (
    *_BASE_STYLES,
    *("shared/court", "shared/piles", "shared/graph"),
    *("styles/layout", "styles/cards", "styles/caption", "styles/moves", "styles/review"),
)
_IMPORT = re.compile(r'^import [^;]*?"(.+)";\n', re.MULTILINE)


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
    """Joins the modules into one, since a page from file:// can import nothing.

    They then share a scope, so no two may give one name to different things.
    """
    modules: dict[str, str] = {}  # by path, each after those that it imports

    def add(path: str) -> None:
        if path not in modules:
            source = _read(path)
            for imported in _IMPORT.findall(source):
                add(posixpath.normpath(posixpath.join(posixpath.dirname(path), imported)))
            modules[path] = _IMPORT.sub("", source)

    add("scripts/main.js")
    return "\n".join(modules.values())


def content_security_policy() -> str:
    return (
        f"default-src 'none'; script-src {_hash(script())}; style-src {_hash(styles())}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
