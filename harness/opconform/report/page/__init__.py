"""index.html: one file, with its style, script and data inside it."""

from pathlib import Path
from string import Template

from opconform.report.overview import Overview
from opconform.report.page import static
from opconform.report.page.data import details_text, index_text
from opconform.report.text import escaped

# The scripts share one scope, in this order.
_SCRIPTS = (
    "dom",
    "data",
    "state",
    "filters",
    "matrix",
    "list",
    "groups",
    "accuracy",
    "tensor",
    "facts",
    "detail",
    "main",
)
_STYLES = ("base", "summary", "models", "views", "detail")


def page_text(seen: Overview) -> str:
    return Template(_asset("page.html")).substitute(
        style="\n".join(_asset(f"{name}.css") for name in _STYLES),
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
        headline=escaped(seen.headline),
        verdict="pass" if seen.sound else "fail",
        about=static.about(seen.run),
        summary=static.summary(seen),
        without_script=static.without_script(seen),
        index=index_text(seen),
        details=details_text(seen.run),
    )


def _asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")
