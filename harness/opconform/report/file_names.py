"""Users' text as the name of a file."""

import hashlib
import re


def file_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9=.]+", "_", text)[:150].strip("._") or "unnamed"


def unique_file_name(text: str) -> str:
    """The digest keeps apart texts that differ only in what a file name cannot hold."""
    return f"{file_name(text)}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
