"""The names of a report's files, and users' text as the name of a file."""

import hashlib
import re

RESULTS, EARLIER_RESULTS, JOURNAL = "results.json", "results.earlier.json", "progress.jsonl"
PAGE, JUNIT, SUMMARY = "index.html", "junit.xml", "summary.md"
REPORT_FILES = (PAGE, RESULTS, JUNIT, SUMMARY, JOURNAL, EARLIER_RESULTS)


def file_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9=.]+", "_", text)[:150].strip("._") or "unnamed"


def unique_file_name(text: str) -> str:
    """The digest keeps apart texts that differ only in what a file name cannot hold."""
    return f"{file_name(text)}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
