"""How a backend is named: `torch`, `torch:device=cuda,tf32=true`, `my_kernels.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class BackendName:
    base: str
    options: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "BackendName":
        base, _, rest = text.strip().partition(":")
        options = {}
        for item in filter(str.strip, rest.split(",")):
            key, equals, value = item.partition("=")
            if not equals:
                raise ValueError(f"backend option {item.strip()!r} in {text!r} is not NAME=VALUE")
            options[key.strip().lower()] = value.strip()
        return cls(base.strip(), options)

    def __str__(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in self.options.items())
        return f"{self.base}:{options}" if options else self.base

    def matches(self, pattern: str) -> bool:
        """Whether a case or known failure that says `pattern` means this backend."""
        wanted = BackendName.parse(pattern)
        return wanted.base.lower() == self.base.lower() and all(
            self.options.get(key, "").lower() == value.lower() for key, value in wanted.options.items()
        )
