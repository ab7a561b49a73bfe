"""The pytest plugin's options. It imports and does nothing more until cases or reports are asked for."""

import argparse
from collections.abc import Callable

import pytest

from opconform.common.percent import share_of
from opconform.runner.memory import size_of


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("opconform_cases", "case folders or files, or `builtin`", type="args")
    parser.addini("opconform_backends", "backends to run the cases on", type="args")
    parser.addini("opconform_known", "known-failures files or folders", type="args")
    parser.addini("opconform_ops", "Python files that define operators", type="args")

    count, seconds = _above(0, int), _above(0, float)
    add = parser.getgroup("opconform", "operator conformance").addoption
    add("--opconform-backend", action="append", default=[], metavar="NAME", help="only this backend")
    add("--opconform-op", action="append", default=[], metavar="NAME", help="only this operator")
    add("--opconform-dtype", action="append", default=[], metavar="NAME", help="only this dtype")
    add("--opconform-tier", action="append", default=[], metavar="NAME", help="only core, edge or invalid")
    add("--opconform-sample", type=count, metavar="N", help="N checks per operator")
    add("--opconform-shard", metavar="I/N", help="the I-th of N parts, split by case")
    add("--opconform-seed", type=_above(-1, int), metavar="N", help="draw other inputs")
    add("--opconform-repeat", type=count, metavar="N", help="run each compiled graph N times")
    add("--opconform-judge-rows", type=count, metavar="N", help="judge large tensors on a sample of N rows")
    add("--opconform-engine", type=_engine, metavar="NAME", help="numpy, torch or torch:device=cuda")
    add("--opconform-jobs", type=count, metavar="N", help="the most workers per backend")
    add("--opconform-timeout", type=seconds, metavar="SECONDS", help="the limit on one run")
    add("--opconform-compile-timeout", type=seconds, metavar="SECONDS", help="the limit on compiling")
    add("--opconform-control", metavar="BACKEND", help="report only the failures that it lacks")
    add("--opconform-in-process", action="store_true", help="no workers, for a debugger")
    add("--opconform-no-known", action="store_true", help="ignore all known failures")
    add("--opconform-strict", action="store_true", help="fail a weak pass that its case does not explain")
    add("--opconform-allow-weak", action="store_true", help="accept a pass that zeros would have got too")
    add("--opconform-max-resolution", type=share_of, metavar="SHARE", help="fail a coarser pass, as in 2%%")
    add("--opconform-require", action="append", default=[], metavar="OP[:DIRECTION]", help="it must run")
    add("--opconform-baseline", metavar="RESULTS", help="fail only what has got worse since that run")
    add("--opconform-ignore-missing", action="store_true", help="compare only checks that both runs have")
    add("--opconform-memory", type=size_of, metavar="SIZE", help="the limit on a worker's memory")
    add("--opconform-tolerances", action="store_true", help="list comparisons that a wrong result would pass")
    add("--opconform-out", metavar="DIR", help="write results.json and the reports there")
    add("--opconform-save", action="store_true", help="keep failed assertions' tensors and code in DIR/cases")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "opconform: a conformance check of an operator on a backend")

    def is_given(*names: str) -> bool:
        return any(config.getoption(f"opconform_{name}") for name in names)

    if is_given("tolerances"):
        from opconform.frontends.pytest_session.tolerances import Tolerances

        config.pluginmanager.register(Tolerances(config), "opconform-tolerances")
    has_cases = config.getini("opconform_cases")
    if not has_cases and (
        config.getini("opconform_backends") or is_given("backend", "op", "require", "baseline")
    ):
        # Else the run would pass with no check in it.
        raise pytest.UsageError("opconform has no cases: set opconform_cases, for instance to builtin")
    if is_given("save") and not is_given("out"):
        raise pytest.UsageError("--opconform-save needs --opconform-out, whose folder it saves to")
    if has_cases or is_given("out", "strict", "allow_weak", "max_resolution", "judge_rows", "jobs", "engine"):
        from opconform.frontends.pytest_session import register

        register(config)


def _engine(text: str) -> str:
    from opconform.adapter.engines import engine_name

    try:
        return engine_name(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _above(bound: int, kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not kind(text) > bound:
            raise argparse.ArgumentTypeError(f"must be more than {bound}")
        return kind(text)

    return number
