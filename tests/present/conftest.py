import shutil
import subprocess
import sys
from pathlib import Path

import pytest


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
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a page from disk. Any console message or request but for the page itself fails the test."""
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def open_page(path, fragment="", width=1400):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    page.close()
    assert complaints == []
