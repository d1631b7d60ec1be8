import json
import os
import re
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from rallylog_web import APP_FOLDERS
from tests.support.waiting import DEADLINE_SECONDS, until

ROOT = Path(__file__).parents[2]


def test_the_demo_plays_for_real_and_what_it_suggests_runs(me, store_url):
    me.env["RALLYLOG_STORE"] = store_url
    out = me("demo", "--points", 1, "--seed", "a").out
    first, again = re.findall(r"gets `(power \w+)`", out)
    assert first == again
    branch, original = me("list", "--json").lines
    assert branch["origin"]["match"] == original["match"]
    assert branch["status"] == original["status"] == "over"
    assert out.count(": ok.") == 2
    compared = re.findall(r"^  (?:aim|dink) \w+ \((\w+)\)", out, re.MULTILINE)
    assert len([color for color in compared if color != "gray"]) > 1
    assert original["match"] in (me.home / "demo.html").read_text()
    suggested = re.findall(r"^  (rallylog (?:replay|show|branch|export) .*)", out, re.MULTILINE)
    assert len(suggested) == 4
    assert out.splitlines()[-1].startswith("  rallylog web")
    for line in suggested:
        me.typed(line)


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo_and_the_app_outside_the_checkout(tmp_path, how):
    def run(*command, **options):
        done = subprocess.run(
            command, capture_output=True, text=True, **{"cwd": tmp_path} | options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    uv, source = (sys.executable, "-m", "uv"), tmp_path / "source"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    if how == "wheel":
        run(*uv, "build", "--wheel", "--out-dir", "dist", source)
        (package,) = tmp_path.glob("dist/*.whl")
    else:
        git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
            run(*git, *words, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*uv, "venv", "--python", sys.executable, "venv")
    run(*uv, "pip", "install", "--python", "venv", package)
    shutil.rmtree(source)
    env = {"PATH": os.defpath, "RALLYLOG_HOME": str(tmp_path / "home")}
    if how == "wheel":  # An install from git builds the same wheel.
        demo = ("demo", "--points", "1", "--seed", "a")
        assert run(tmp_path / "venv/bin/rallylog", *demo, env=env).count(": ok.") == 2
    rules = "from rallylog_present.toolkit import *; print(PRESENTERS['pickleball'].guide.rules)"
    assert "Finesse" in run(tmp_path / "venv/bin/python", "-c", rules, env=env)
    check_serves_the_app(tmp_path, env)


def check_serves_the_app(folder, env):
    browser, opened = folder / "browser", folder / "opened"
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o700)
    env = env | {"PATH": "", "BROWSER": str(browser)}  # With no PATH there is no Node.js.
    command = [folder / "venv/bin/rallylog", "web", "--port", "0"]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stdout.readline().removeprefix("web on ").strip()
            until(lambda: opened.exists() and opened.read_text() == f"{url}\n")
            for prefix, files in APP_FOLDERS.items():
                for path in (*files.rglob("*.html"), *files.rglob("*.js"), *files.rglob("*.css")):
                    with fetch(f"{url[:-1]}{prefix}{path.relative_to(files)}") as got:
                        assert got.read() == path.read_bytes()
            call = f"{url}rallylog.v1.MatchService/ListGames"
            as_json = {"Content-Type": "application/json"}
            with fetch(urllib.request.Request(call, b"{}", as_json)) as got:
                assert json.load(got)["guides"][0]["situations"]
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(DEADLINE_SECONDS) == 0
