"""The web edge's routes and the app's links, as one promise a line."""

import pkgutil
import subprocess
from importlib import import_module
from pathlib import Path

import rallylog.v1


def proto_files():
    names = [each.name for each in pkgutil.iter_modules(rallylog.v1.__path__)]
    return [import_module(f"rallylog.v1.{n}").DESCRIPTOR for n in names if n.endswith("_pb2")]


def routes():
    """`test_addresses.py` asks a server for each of those that the baseline has."""
    yield from ("GET /", "GET /socket")
    for service in (each for file in proto_files() for each in file.services_by_name.values()):
        for method in service.methods:
            if not method.server_streaming:
                yield f"POST /{service.full_name}/{method.name}"
            elif not method.client_streaming:
                yield f"CALL /{service.full_name}/{method.name}"  # on the WebSocket


def links():
    command = ["node", Path(__file__).with_name("links.mjs")]
    return [f"LINK {link}" for link in subprocess.check_output(command, text=True).split()]
