"""`--opconform-tolerances`: the comparisons in a suite that a wrong result would have passed too."""

import contextlib
import importlib.util
import inspect
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

import numpy as np
import pytest

from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import INSTALLED
from opconform.frontends.pytest_session.looseness import Looseness, looseness, pairs_of
from opconform.report.text import counted, printable

_COMPARED = "opconform_compared"  # on a test report: for each comparison its place, and its looseness or None
_HARNESS = str(Path(__file__).parents[2])
_SHOWN = 50  # places, unless pytest is verbose


class Tolerances:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._inside, self._test = config, threading.local(), ""
        self._fresh: list[tuple[str, Any]] = []
        self._counts, self._loose = defaultdict[str, int](int), defaultdict[str, list[Looseness]](list)
        listeners = contextlib.ExitStack()
        config.add_cleanup(listeners.close)
        listeners.enter_context(self._listening(np.testing.assert_allclose, "actual", "desired"))
        listeners.enter_context(self._listening(inspect.unwrap(np.allclose), "a", "b"))
        self._torch = torch_functions() if importlib.util.find_spec("torch") else None
        if self._torch:
            listeners.enter_context(self._listening(self._torch.assert_close, "actual", "expected"))
            listeners.enter_context(self._torch.telling_of_allclose(self._heard))

    @contextlib.contextmanager
    def _listening(self, function: Any, actual: str, expected: str) -> Iterator[None]:
        """The function gets other code, since a test may hold the function itself under any name."""
        code, defaults, named = function.__code__, function.__defaults__, function.__kwdefaults__
        original = FunctionType(code, function.__globals__, function.__name__, defaults, function.__closure__)
        original.__kwdefaults__, signature = named, inspect.signature(function)

        def listener(args: Any, kwargs: Any) -> Any:
            __tracebackhide__ = True
            returned = original(*args, **kwargs)
            if returned is None or (isinstance(returned, bool | np.bool_) and returned):
                (bound := signature.bind(*args, **kwargs)).apply_defaults()
                self._heard(*(bound.arguments[name] for name in (actual, expected, "rtol", "atol")))
            return returned

        function.__code__, function.__signature__ = _relayed.__code__, signature
        function.__defaults__, function.__kwdefaults__ = None, {"opconform_listener": listener}
        try:
            yield
        finally:
            function.__code__, function.__defaults__, function.__kwdefaults__ = code, defaults, named
            del function.__signature__

    def _heard(self, actual: Any, expected: Any, rtol: Any, atol: Any) -> None:
        """Of a comparison that has passed. What cannot be read is passed over, so that no outcome changes."""
        if getattr(self._inside, "is_busy", False) or not (place := self._place()):
            return
        self._inside.is_busy = True
        try:
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                found = (looseness(*pair, rtol, atol) for pair in pairs_of(actual, expected, self._torch))
                worst = max(filter(None, found), default=None)
                self._fresh.append((place, worst and tuple(worst)))
        finally:
            self._inside.is_busy = False

    def _place(self) -> str:
        """In the test's own file, if a helper elsewhere compares for it. Empty for a library's own."""
        frames = [frame for frame in _callers() if not _is_a_comparer(frame)]
        if not frames or _is_a_library(frames[0].f_code.co_filename):
            return ""
        frame = next((each for each in frames if each.f_code.co_filename == self._test), frames[0])
        path, root = Path(frame.f_code.co_filename), self._config.invocation_params.dir
        return f"{path.relative_to(root) if path.is_relative_to(root) else path}:{frame.f_lineno}"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._test = str(item.path)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        setattr(report, _COMPARED, self._fresh)
        self._fresh = []
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not hasattr(self._config, "workerinput"):
            for place, found in vars(report).pop(_COMPARED, ()):
                self._counts[place] += 1
                self._loose[place] += [Looseness(*found)] if found else []

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        loose = {place: found for place, found in self._loose.items() if found}

        def gravity(place: str) -> tuple[Any, ...]:
            worst = max(loose[place])
            return worst.passes_zeros, len(loose[place]) == self._counts[place], worst.ratio

        places = sorted(loose, key=gravity, reverse=True)
        shown = places if self._config.get_verbosity() > 0 else places[:_SHOWN]
        terminalreporter.section("comparisons that a wrong result would have passed")
        for place in shown:
            count = self._counts[place]
            share = f" ({len(loose[place]):,} of its {count:,} calls)" if count > 1 else ""
            terminalreporter.line(printable(f"{place}: {max(loose[place]).words}{share}"))
        more = "; -v lists them all" if len(shown) < len(places) else ""
        terminalreporter.line(f"{len(places):,} of {counted(len(self._counts), 'comparison')}{more}")


def _relayed(*args: Any, opconform_listener: Callable[..., Any], **kwargs: Any) -> Any:
    __tracebackhide__ = True
    return opconform_listener(args, kwargs)


def _callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _is_a_comparer(frame: FrameType) -> bool:
    """Ours, or one of torch's that only passes a call on."""
    module = frame.f_globals.get("__name__", "")
    return frame.f_code.co_filename.startswith(_HARNESS) or module.startswith(
        ("opconform_torch.", "torch._ops", "torch.library")
    )


def _is_a_library(file: str) -> bool:
    """An installed package may hold tests too."""
    inside = [file.removeprefix(root) for root in INSTALLED if file.startswith(root)]
    return bool(inside) and not any(
        part.startswith(("test", "_test")) or part.endswith("_test.py")
        for part in Path(min(inside, key=len)).parts
    )
