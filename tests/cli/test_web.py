"""`rallylog web`, run from the wheel as a user has it."""

import json
import os
import signal
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from uv import find_uv_bin

from rallylog_cli.commands import web
from rallylog_engine import Unavailable
from rallylog_web import APP_FOLDERS
from tests.support.waiting import DEADLINE_SECONDS, until

ROOT = Path(__file__).parents[2]


def test_from_the_wheel_it_serves_every_file_and_opens_the_browser(tmp_path):
    subprocess.run([find_uv_bin(), "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "node_modules" in name]
        wheel.extractall(tmp_path / "site")
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o700)
    # With no PATH there is no Node.js, and PYTHONPATH comes before the checkout.
    env = {"PATH": "", "PYTHONPATH": "site", "BROWSER": str(browser), "RALLYLOG_HOME": "home"}
    command = [sys.executable, "-m", "rallylog_cli", "web", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stdout.readline().removeprefix("web on ").strip()
            opened = tmp_path / "opened"
            until(lambda: opened.exists() and opened.read_text() == f"{url}\n")
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            for prefix, folder in APP_FOLDERS.items():
                for path in (*folder.rglob("*.js"), *folder.rglob("*.css")):
                    with fetch(f"{url[:-1]}{prefix}{path.relative_to(folder)}") as got:
                        assert got.read() == path.read_bytes()
            (tmp_path / "site/rallylog_web/static/index.html").write_text("from the wheel")
            with fetch(url) as got:
                assert got.read() == b"from the wheel"
            call = f"{url}rallylog.v1.MatchService/ListGames"
            as_json = {"Content-Type": "application/json"}
            with fetch(urllib.request.Request(call, b"{}", as_json)) as got:
                assert json.load(got)["guides"][0]["situations"]
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(DEADLINE_SECONDS) == 0


def test_phones_are_given_the_address_of_the_real_network_first(monkeypatch):
    def adapters(**addresses):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)])
            for name, ip in addresses.items()
        ]
        monkeypatch.setattr(web.ifaddr, "get_adapters", lambda: found)

    adapters(lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.7")
    assert web._own_addresses() == ["192.168.1.7", "172.17.0.1"]
    adapters(lo="127.0.0.1")
    with pytest.raises(Unavailable, match="no network"):
        web._own_addresses()
