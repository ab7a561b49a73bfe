"""Takes a picture of a report, such as the README's.

python benchmarks/screenshot.py reports/index.html docs/report.png --view 'open=Softmax'
"""

import argparse
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Takes a picture of a report.")
    parser.add_argument("report", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--view", default="", help="what follows # in the view's address")
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--height", type=int, default=900)
    parser.add_argument("--scale", type=float, default=1.5)
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    with chromium() as browser:
        page = browser.new_page(
            viewport={"width": options.width, "height": options.height},
            device_scale_factor=options.scale,
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(f"{options.report.resolve().as_uri()}#{options.view}")
        page.wait_for_selector("dialog[open]" if "check=" in options.view else "#view > *")
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=options.picture)


if __name__ == "__main__":
    main()
