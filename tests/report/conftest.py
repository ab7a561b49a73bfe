import functools
import re
import shutil
import subprocess

import pytest

from opconform.report.files import write_reports

# Playwright drives a stock Firefox through WebDriver BiDi, which 140 speaks only in part. 157 has been tried.
OLDEST_FIREFOX = 157


@pytest.fixture(scope="module")
def tab_in():
    """The one tab of each browser, since a new one takes longer than most tests do."""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield functools.cache(lambda name: launched(playwright, name).new_page(offline=True))


def launched(playwright, name):
    if not (program := shutil.which(name)):
        pytest.skip(f"no {name} on PATH")
    options = {}
    if name == "firefox":
        version = re.search(r"\d+", subprocess.check_output([program, "--version"], text=True))
        if int(version.group()) < OLDEST_FIREFOX:
            pytest.skip(f"Firefox is older than {OLDEST_FIREFOX}")
        options = {"channel": "moz-firefox"}
    return getattr(playwright, name).launch(executable_path=program, **options)


@pytest.fixture
def browser_name():
    """A test's parameter of this name takes its place."""
    return "chromium"


@pytest.fixture
def open_folder(tab_in, browser_name):
    """Opens a folder's page, in a tab of its own if there are options.

    The test fails if the page throws, or asks for any other file.
    """
    shared_tab, trouble, addresses, tabs = tab_in(browser_name), [], set(), []

    def on_error(error):
        trouble.append(error)

    def on_request(request):
        if request.url.partition("#")[0] not in addresses:
            trouble.append(request.url)

    def open_page(folder, view="", **options):
        tab = shared_tab.context.browser.new_page(offline=True, **options) if options else shared_tab
        if tab not in tabs:
            tabs.append(tab)
            tab.on("pageerror", on_error)
            tab.on("request", on_request)
        addresses.add(address := (folder / "index.html").as_uri())
        if tab.url.startswith(address):
            tab.goto("about:blank")  # or else only the fragment would change
        tab.goto(f"{address}#{view}")
        return tab

    yield open_page
    for tab in tabs:
        tab.remove_listener("pageerror", on_error)
        tab.remove_listener("request", on_request)
        if tab is not shared_tab:
            tab.close()
    assert not trouble


@pytest.fixture
def open_report(open_folder, tmp_path):
    def open_page(run, view="", baseline=None, **options):
        write_reports(run, tmp_path, baseline)
        return open_folder(tmp_path, view, **options)

    return open_page
