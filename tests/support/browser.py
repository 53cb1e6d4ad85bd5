"""The system's Chromium, driven by Playwright, and axe-core to run in its pages."""

import shutil
import tarfile
from contextlib import contextmanager
from functools import cache

from playwright.sync_api import expect, sync_playwright

from tests.support.npm import node_path, npm_tarball
from tests.support.waiting import PATIENCE

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    assert program, f"The console's tests need one of {', '.join(_PROGRAMS)} on PATH."
    node_path()  # Fetching Node takes an event loop, and none can start while Playwright runs.
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*_QUIET, "--disable-lcd-text"])


def settle(page):
    """Wait until the page has drawn everything that it asked for."""
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")


@cache
def _axe_source():
    with tarfile.open(npm_tarball("axe-core", "4.14.1")) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


def accessibility_faults(page):
    """What axe-core finds against WCAG 2.1 AA and its own best practices, however slight."""
    settle(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_source())
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "best-practice"]
    options = {"runOnly": tags, "resultTypes": ["violations"], "preload": False}
    found = page.evaluate("(options) => axe.run(options).then((result) => result.violations)", options)
    return [f"{fault['id']}: {node['html'][:200]}" for fault in found for node in fault["nodes"]]
