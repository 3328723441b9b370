import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

_VISITS = count()


@pytest.fixture(scope="package")
def sample():
    return Path(__file__).with_name("sample.nfl")


@pytest.fixture(scope="package")
def symnfl():
    def run(*arguments):
        command = [sys.executable, "-m", "symnfl", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)

    return run


@pytest.fixture(scope="package")
def report(symnfl, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new" / "site"
    done = symnfl("report", sample, "-o", folder, "--jobs", "1")
    assert done.returncode == 0, done.stderr
    return folder / "index.html"


@pytest.fixture(scope="module")
def tab():
    """One for all tests, since each new one starts a process."""
    playwright = pytest.importorskip("playwright.sync_api")
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        # Drawing without a GPU is cheaper than emulating one.
        browser = driver.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-software-rasterizer"]
        )
        yield browser.new_page()
        browser.close()


@pytest.fixture
def visit(tab):
    """Opens a page from disk. Any console message or request but for the page itself fails the test."""
    complaints = []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error),
        "request": lambda request: request.is_navigation_request() or complaints.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(path, fragment="", width=1400):
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto(f"{path.as_uri()}?{next(_VISITS)}{fragment}")  # a new address is loaded afresh
        return tab

    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert complaints == []
