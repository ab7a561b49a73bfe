"""What the given inputs leave untested, as remarks."""

import contextlib
from collections.abc import Collection

from opconform import dtypes
from opconform.answer.solve import has_large_inputs
from opconform.frontends.conforms.hints import UNSEEN, listed
from opconform.frontends.conforms.neighbours.moves import level_of
from opconform.frontends.conforms.problem import Problem
from opconform.ops.core.validation import TooLarge
from opconform.reference.sites import Key, survey
from opconform.reference.slicing import sizes

_ROUNDINGS = 8  # by which a result must change for a fault there to show
_MOST = 4  # remarks on sites


def level_inputs(problem: Problem) -> list[str]:
    """Those whose elements are all equal, so that a kernel may ignore them or take one for another."""
    followed, found = problem.followed, []
    read = {name for node in followed.steps.nodes for name in node.inputs}
    for name, x in followed.program.inputs.items():
        is_a_counter = x.size == 1 and name in followed.updates.values()
        if name not in read or is_a_counter or not (level := level_of(x)):
            continue
        # A buffer may be a constant of the formula, which a kernel rightly has built in.
        is_free = name in problem.movable or problem.framework.is_parameter(followed.captured.get(name))
        if dtypes.name_of(x) in dtypes.FLOATS:
            is_default = level in ("0", "1") and (is_free or (name in followed.captured and x.size > 1))
            is_hiding = is_default or (is_free and x.size > 1 and "inf" not in level)
        else:
            is_hiding = x.dtype == bool and is_free and x.shape[-1:] > (1,)
        if is_hiding:
            found.append(name)
    return found


def idle_sites(problem: Problem) -> dict[Key, str]:
    """The reference's own branches and terms that change nothing beyond a few roundings."""
    program = problem.followed.program
    floats = [dtypes.FORMATS.get(program.types[name].dtype) for name in program.outputs]
    least = _ROUNDINGS * min(max((form.roundoff for form in floats if form), default=0), 2**-9)
    with contextlib.suppress(TooLarge):
        if not has_large_inputs(program):
            reached = survey(program, {}, sizes.WHOLE, lambda key, site: site.is_branch).reached
            return {key: each.site.words for key, each in reached.items() if each.change <= least}
    return {}


def remarks(problem: Problem, shown: Collection[Key | str | int] = ()) -> tuple[str, ...]:
    """But for the sites, the level inputs and the windows that other inputs have `shown`."""
    inputs, by_level = problem.followed.program.inputs, dict[str, list[str]]()
    for name in problem.once(level_inputs, lambda: level_inputs(problem)):
        if name not in shown:
            by_level.setdefault(level_of(inputs[name].reshape(-1)[:1]), []).append(name)
    idle = problem.once(idle_sites, lambda: idle_sites(problem))
    sites = list(dict.fromkeys(words for key, words in idle.items() if key not in shown))
    found = [
        *(
            f"{listed(names)} {'is' if len(names) == 1 else 'are'} all {level}"
            for level, names in by_level.items()
        ),
        *(f"{words} changes nothing on these inputs" for words in sites[:_MOST]),
        *(
            f"a limit on positions changes nothing below a length of {length:,}"
            for length in problem.followed.idle_windows[:1]
            if length not in shown
        ),
    ]
    if len(sites) > _MOST:
        found.append(f"{len(sites) - _MOST} more branches or terms change nothing on these inputs")
    return tuple(UNSEEN + words for words in found)
