"""How checks are run, as opposed to which."""

from dataclasses import dataclass, field
from pathlib import Path

from opconform.common.machine import cores

DEFAULT_TIMEOUT = 60.0
COMPILE_FACTOR = 10
LEAST_START_LIMIT, LEAST_SILENCE_LIMIT = 120.0, 2.0


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    jobs: int = field(default_factory=cores)  # the most workers for each backend, and the most judges
    timeout: float = DEFAULT_TIMEOUT  # seconds for one run of a compiled graph
    compile_timeout: float | None = None
    memory: int | None = None  # bytes for each worker; 0 for no limit, None for the default
    repeat: int = 1
    judge_rows: int | None = None  # of large tensors, where a sample is enough
    engine: str | None = None  # None leaves a large check to its backend's device, and the rest to NumPy
    in_process: bool = False
    ops: tuple[Path, ...] = ()  # Python files that define operators
    known: tuple[Path, ...] = ()  # the user's known-failure files
    use_known: bool = True  # false ignores the adapters' files too
    control: str | None = None  # a backend on which a check must not fail alike, for its failure to count
    graphs: Path | None = None  # where to keep the graphs that backends compile
    # The arguments that make `opconform run` load the same cases; None if there are none that would.
    case_arguments: tuple[str, ...] | None = None

    @property
    def compile_limit(self) -> float:
        return self.compile_timeout or COMPILE_FACTOR * self.timeout

    @property
    def start_limit(self) -> float:
        return max(self.compile_limit, LEAST_START_LIMIT)

    @property
    def silence_limit(self) -> float:
        return max(self.timeout, LEAST_SILENCE_LIMIT)

    def arguments(self) -> list[str]:
        """The options of `opconform run` that bear on a check's outcome, where they are not the default."""
        given = [
            *(("--ops", path) for path in self.ops),
            *(("--known", path) for path in self.known),
            ("--control", self.control),
            ("--seed", self.seed or None),
            ("--repeat", self.repeat if self.repeat > 1 else None),
            ("--judge-rows", self.judge_rows),
            ("--engine", self.engine),
            ("--timeout", self.timeout if self.timeout != DEFAULT_TIMEOUT else None),
            ("--compile-timeout", self.compile_timeout),
            ("--memory", None if self.memory is None else f"{self.memory >> 20}M" if self.memory else "none"),
        ]
        words = [str(word) for pair in given if pair[1] is not None for word in pair]
        return words if self.use_known else [*words, "--no-known"]
