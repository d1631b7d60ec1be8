"""The manual's links lead somewhere, and its commands run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.promises.interface import current
from tests.support.command import User
from tests.support.waiting import free_port

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]

# What a reader does by hand: a server gets a terminal of its own.
PRELUDE = """
set -e -o pipefail
trap 'for server in $servers; do kill $server; done; wait' EXIT
rallylog() {
    case "${1-}" in
        serve) ;;
        web) set -- "$@" --port 0 --no-browser ;;
        *) command rallylog "$@"; return ;;
    esac
    : > served
    "$(type -P rallylog)" "$@" > served &
    servers="$servers $!"
    until grep -q ' on ' served; do kill -0 $!; sleep 0.1; done
}
make() { command make --dry-run -C "$ROOT" "$@"; }
redis-cli() { command redis-cli -e -u "$REDIS" "$@"; }
"""
# No package of the tests has grpcurl. buf's own client also calls by reflection, with JSON.
BUF_AS_GRPCURL = """
grpcurl() { buf curl --protocol grpc --http2-prior-knowledge "${@:2:4}" "http://$6/$7"; }
"""


def each_page(pages=PAGES):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def script_in(page):
    return "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))


@each_page()
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert all(f"({page.relative_to(ROOT)})" in PAGES[0].read_text() for page in PAGES[1:])


@each_page(list(filter(script_in, PAGES)))
def test_the_commands_run_in_order(page, tmp_path, redis_url):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    ports = {port: f"127.0.0.1:{free_port()}" for port in ("7411", "7412", "9411")}
    ports["6379"] = redis_url.removeprefix("redis://")
    script = re.sub(r"127\.0\.0\.1:(\d+)", lambda found: ports[found[1]], script_in(page))
    env = User(tmp_path / "home", RALLYLOG_LISTEN=ports["7411"]).env
    env |= {"ROOT": str(ROOT), "REDIS": redis_url}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    script = PRELUDE + BUF_AS_GRPCURL * (not shutil.which("grpcurl")) + script
    ran = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr


def test_commands_and_options_in_running_text_exist():
    known, text = current(), " ".join(" ".join(page.read_text().split()) for page in PAGES)
    a_command = r"rallylog(?: tournament| study)?(?: [a-z][a-z-]*)?"
    quotes = re.findall(rf"`({a_command})((?: [^`]*)?)`", text)
    assert len(quotes) > 20
    for command, rest in quotes:
        assert command in known
        for option in set(re.findall(r"(?<= )--?[a-z][a-z-]*", rest)) - {"--help"}:
            assert f"{command}({option})" in known
    for target in re.findall(r"`make (\w+)", text):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()
