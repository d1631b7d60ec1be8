"""The app's first load is under 200 KB, whichever screen a link leads to."""

import gzip
import posixpath
import re

from rallylog_web import APP_FOLDERS

_AT_ONCE = r'(?:from|import|href=|src=) ?"([^"#:]+\.\w+)"'
_ON_DEMAND = r'await import\("([^"]+)"\)'


def file_at(path):
    prefix = max((prefix for prefix in APP_FOLDERS if path.startswith(prefix)), key=len)
    return APP_FOLDERS[prefix] / path.removeprefix(prefix)


def named_in(path, pattern):
    code = re.sub(r"/\*\*.*?\*/", "", file_at(path).read_text("utf-8"), flags=re.DOTALL)
    folder = posixpath.dirname(path)
    return {posixpath.normpath(posixpath.join(folder, each)) for each in re.findall(pattern, code)}


def loaded_with(*paths):
    found, waiting = set(), set(paths)
    while waiting:
        found |= waiting
        waiting = {each for path in waiting for each in named_in(path, _AT_ONCE)} - found
    return found


def test_the_first_load_of_every_screen_is_under_200_kb_compressed():
    screens = {each for path in loaded_with("/index.html") for each in named_in(path, _ON_DEMAND)}
    loads = {screen: loaded_with("/index.html", screen) for screen in screens}
    for screen, paths in loads.items():
        size = sum(len(gzip.compress(file_at(path).read_bytes())) for path in paths)
        assert size < 200_000, screen
    # No file escapes the count by being loaded in another way.
    served = {path for folder in APP_FOLDERS.values() for path in folder.rglob("*.*")}
    counted = {file_at(path) for paths in loads.values() for path in paths}
    only_types = {"messages.d.ts", "keeper.js", "scenes.js"}
    assert {path.name for path in served - counted} == only_types
