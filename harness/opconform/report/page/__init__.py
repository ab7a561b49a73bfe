"""index.html."""

from opconform.report.markdown import markdown_text
from opconform.report.overview import Overview
from opconform.report.text import escaped


def page_text(seen: Overview) -> str:
    return f'<!doctype html><meta charset="utf-8"><pre>{escaped(markdown_text(seen))}</pre>'
