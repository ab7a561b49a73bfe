import re
import shutil
import subprocess

import pytest

from opconform.report.files import write_reports

# Playwright drives a stock Firefox through WebDriver BiDi, which 140 speaks only in part. 157 has been tried.
OLDEST_FIREFOX = 157


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which(request.param)):
        pytest.skip(f"no {request.param} on PATH")
    options = {}
    if request.param == "firefox":
        version = re.search(r"\d+", subprocess.check_output([program, "--version"], text=True))
        if int(version.group()) < OLDEST_FIREFOX:
            pytest.skip(f"Firefox is older than {OLDEST_FIREFOX}")
        options = {"channel": "moz-firefox"}
    with api.sync_playwright() as playwright:
        yield getattr(playwright, request.param).launch(executable_path=program, **options)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a run's page. The test fails if the page throws, or asks for any other file."""
    trouble, pages = [], []

    def open_page(run, view="", baseline=None, **options):
        write_reports(run, tmp_path, baseline)
        address = (tmp_path / "index.html").as_uri()
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(f"{address}#{view}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
