"""What a reader sees on the page, and what results.json says that it should be.

The latter comes from the JSON and the manual's rules alone, so nothing here imports opconform.
"""

import colorsys
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

FAILURES = ("fail", "crash", "timeout", "error")
WORST_FIRST = (*FAILURES, "blind", "fixed", "missing", "known", "weak", "pass", "unsupported")
LOOKS = {
    "pass": ("✓", "green"),
    "weak": ("≈", "teal"),
    "blind": ("?", "magenta"),
    "fail": ("✕", "red"),
    "crash": ("↯", "purple"),
    "timeout": ("◷", "purple"),
    "error": ("!", "red"),
    "fixed": ("↑", "blue"),
    "known": ("⚑", "amber"),
    "missing": ("∅", "red"),
    "unsupported": ("⊘", "grey"),
}
HUES = {
    15: "red",
    70: "amber",
    170: "green",
    205: "teal",
    250: "blue",
    300: "purple",
    342: "magenta",
    360: "red",
}
# `read(node)` is what a reader sees of a mark, and `follow(link)` the ids in the list that a link opens.
HELPERS = """
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    const text = (node) => node?.textContent.replaceAll("\\u200b", "").trim() ?? "";
    const read = (mark) =>
        [text(mark), getComputedStyle(mark, "::before").content, getComputedStyle(mark).color];
    const follow = (href) => {
        const link = Object.assign(document.body.appendChild(document.createElement("a")), { href });
        link.click();
        link.remove();
        return all("#view .id").map(text);
    };
    const target = (link) => new URLSearchParams(link.hash.slice(1)).get("check");
"""


def look(page, expression):
    return page.evaluate(f"() => {{ {HELPERS} return {expression}; }}")


def colour_name(css):
    hue, _, saturation = colorsys.rgb_to_hls(*(int(x) / 255 for x in re.findall(r"\d+", css)[:3]))
    return "grey" if saturation < 0.25 else next(name for end, name in HUES.items() if 360 * hue <= end)


def shown(mark):
    """Its text, and the outcome that its symbol and colour stand for."""
    words, symbol, colour = mark
    meant = [kind for kind, looks in LOOKS.items() if looks == (symbol.strip('"'), colour_name(colour))]
    return words, *meant


def outcome(each):
    if each["status"] != "pass":
        return "known" if each["known"] else each["status"]
    if each.get("fixed"):
        return "fixed"
    if each.get("blind") and not each.get("weak_explained") and not each.get("blind_excused"):
        return "blind"
    return "weak" if each["weak"] else "pass"


def ids(results):
    return sorted(each["id"] for each in results)


def grouped(results, *fields):
    groups = defaultdict(list)
    for each in results:
        groups[tuple(each[field] for field in fields)].append(each)
    return groups


def rounded_down(part, whole):
    return f"{int(1000 * len(part) / whole) / 10:g}%"


def share_in_words(used):
    if used < 0.01:
        return "<1%" if used else "exact"
    return ">99%" if 0.99 < used < 1 else f"{int(100 * used + 0.5)}%"


@dataclass
class Report:
    folder: Path
    results: list
    baseline: list

    @classmethod
    def of(cls, folder, baseline=None):
        def results_in(path):
            return json.loads((path / "results.json").read_text("utf-8"))["results"]

        return cls(folder, results_in(folder), results_in(baseline) if baseline else [])

    def changes(self):
        old, found = {each["id"]: each for each in self.baseline}, defaultdict(list)
        for each in self.results:
            before, after = old.get(each["id"], {}).get("status"), each["status"]
            if outcome(each) == "blind" and not old.get(each["id"], {}).get("blind"):
                found["New blind passes"].append(each)
            elif after in FAILURES and before not in FAILURES:
                found["Regressions" if before == "pass" else "New failures"].append(each)
            elif before in FAILURES and (after == "pass" or (after == "unsupported" and "used" in each)):
                found["Fixes"].append(each)
            elif after == "unsupported" and before not in (None, after):
                found["Lost coverage"].append(each)
        found["Lost coverage"] += self.missing()
        return found

    def missing(self):
        present = set(ids(self.results))
        gone = [
            each for each in self.baseline if each["id"] not in present and each["status"] != "unsupported"
        ]
        return [{**each, "status": "missing", "known": False} for each in gone]
