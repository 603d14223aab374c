import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from tests.requirements import require

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
_PATIENCE_MS = 180_000  # A build on a busy machine.


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    require("browser", path, "no Chromium is on the PATH")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET.split())


@pytest.fixture
def browse(browser):
    """Gives a page, and fails on any console error or request to another host."""

    @contextmanager
    def open_page(address, **options):
        faults = []
        with browser.new_context(base_url=address, **options) as context:
            context.set_default_timeout(_PATIENCE_MS)
            page = context.new_page()
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(error.message))
            page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
            yield page
        assert faults == []

    return open_page


@pytest.fixture(scope="session")
def look():
    """Waits for a page's late parts. It must then fit its window, and have no serious finding of axe-core."""
    axe = Axe()

    def check(page):
        page.wait_for_load_state()
        expect(page.locator("[data-later] > .loading")).to_have_count(0)
        assert page.locator("[data-later] > p.notice").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
        findings = axe.run(page).response["violations"]
        serious = [(one["id"], one["nodes"][0]["html"]) for one in findings if one["impact"] in ("serious", "critical")]
        assert serious == [], page.url

    return check
