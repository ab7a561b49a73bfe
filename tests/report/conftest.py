import shutil

import pytest

from opconform.report.files import write_reports


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a run's page. The test fails if the page throws, or asks for any other file."""
    trouble, pages = [], []

    def open_page(run, view="", baseline=None, **options):
        write_reports(run, tmp_path, baseline)
        address = (tmp_path / "index.html").as_uri()
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(f"{address}#{view}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
