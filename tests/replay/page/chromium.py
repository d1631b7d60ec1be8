"""The system's Chromium, driven by Playwright. Nothing is downloaded."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

_FINDER = Path(__file__).parents[3] / "scripts" / "need-chromium"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def chromium(*arguments):
    found = subprocess.run([_FINDER, "--find"], capture_output=True, text=True)
    assert found.returncode == 0, found.stderr
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=found.stdout.strip(), args=[*_QUIET, *arguments]
        )
        try:
            yield browser
        finally:
            browser.close()
