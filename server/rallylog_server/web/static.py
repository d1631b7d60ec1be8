"""The app's files, compressed once and then kept."""

import gzip
import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
# No part is empty or has a dot but the last, so a path cannot lead out of its folder.
_FILE_PATH = re.compile(r"([\w-]{1,50}/){0,5}[\w-]{1,50}\.\w{1,20}", re.ASCII)


class _StaticFile(NamedTuple):
    plain: bytes
    compressed: bytes
    etag: str


def static_response(folders: Mapping[str, Path], request: web.BaseRequest) -> web.Response:
    path = _find(folders, "/index.html" if request.path == "/" else request.path)
    if path is None:
        return web.Response(status=404, text="There is no such page.\n")
    file = _read(path, path.stat().st_mtime_ns)
    # A browser keeps the file and asks whether it has changed, so it never mixes two releases.
    headers = {"ETag": f'W/"{file.etag}"', "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if any(kept.value == file.etag for kept in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    headers["Content-Type"] = _TYPES[path.suffix]
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=file.compressed, headers=headers | {"Content-Encoding": "gzip"})
    return web.Response(body=file.plain, headers=headers)


def _find(folders: Mapping[str, Path], asked: str) -> Path | None:
    for prefix, folder in folders.items():
        name = asked.removeprefix(prefix)
        if asked.startswith(prefix) and _FILE_PATH.fullmatch(name):
            path = folder / name
            if path.suffix in _TYPES and path.is_file():
                return path
    return None


@lru_cache(maxsize=512)
def _read(path: Path, changed_at: int) -> _StaticFile:
    data = path.read_bytes()
    return _StaticFile(data, gzip.compress(data), hashlib.sha256(data).hexdigest()[:20])
