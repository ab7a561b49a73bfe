"""One operator's whole definition."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from opconform.common.graph import DEFAULT_OPSET
from opconform.dtypes import ALL, EVERY, FLOATS
from opconform.ops.core.newest_opset import NEWEST_OPSET, signature_at
from opconform.ops.core.signature import Port, Signature, as_annotated, call_with, function_signature
from opconform.ops.core.validation import InvalidInput, require

BASE_OPSET = 13  # every meaning from here on is implemented
OLDEST_OPSET = 7  # broadcasting worked differently before

Function = Callable[..., Any]


@dataclass(eq=False)
class Operator:
    """Every function here takes the inputs by position (None where absent), then whichever attributes it
    declares as keyword-only parameters. It may also declare `outputs`, the number that the node has.
    """

    name: str
    function: Function  # on arrays for a primitive, on Tensors for a composite
    is_composite: bool
    family: str

    # A rule from `opconform.ops.accuracy`, or one per output. A composite without one inherits its parts'.
    error: Any = None
    # `rule(g, y, *inputs)` on Tensors: the first input's, or a tuple with a rule or None per input.
    # g and y are tuples if the operator has several outputs. A variadic input's rule may declare `index`.
    # The result is summed down to the input's shape. A composite without one is differentiated through.
    gradient: Function | tuple[Function | None, ...] | None = None
    # Float inputs and outputs that no gradient passes through, by name.
    no_gradient: tuple[str, ...] = ()
    # Composite and gradient rules compute 16-bit floats in float32, and round once at the end.
    wide: bool = False
    # A primitive's inputs must broadcast against each other, which is then checked for it.
    broadcasts: bool = False
    # An elementwise primitive that gives NaN outside its domain, where any gradient is therefore right.
    restricted: bool = False
    # A primitive whose float result has jumps, so that twins would say too little of its error.
    jumps: bool = False
    # `shift(moves, y, *arrays)`: how far a finite result moves when the operands do, for all twins at once.
    # `moves` has a first axis of twins, or is None, for each operand. It may return None to decline.
    shift: Function | None = None
    # A rule from `opconform.ops.core.axes`. With none, a primitive is never computed in slices.
    axes: Function | str | None = None
    # Its kernels work in chunks, and so group a gradient's sums in other ways than the definition does.
    chunked: bool = False
    # It was written in a framework, whose users widen to float64 only to have an accurate reference.
    is_followed: bool = False
    # A primitive whose float operands decide its result's shape.
    shaped_by_values: bool = False
    # `choice(*inputs)` on Tensors: its `Choice`, or None where it has none to make. It computes nothing.
    choice: Function | None = None
    # That choice is random.
    draws: bool = False
    # `undefined(*arrays)`: a mask of the elements for which any value, or an error, is right.
    undefined: Function | None = None

    # The first and last opset with this meaning. Default: since it last changed, at or before opset 13.
    since: int | None = None
    until: int = NEWEST_OPSET
    # Output names. Giving them makes it an operator beyond ONNX, whose signature is its function's.
    outputs: tuple[str, ...] = ()
    # The domain of the runtime whose own operator it is, and which gets it whole.
    vendor: str = ""
    # For an operator with bodies: `body_inputs(*own_input_dtypes)` gives the dtypes of a body's inputs.
    body_inputs: Function | None = None
    # Port -> its dtypes, replacing the signature's. Ports given one tuple object share one dtype.
    port_dtypes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # It moves elements of narrow types too, though ONNX does not list them.
    moves_narrow: bool = False
    # Its functions may declare `types`: the dtypes of its inputs and then of its outputs. Arrays do not tell.
    reads_dtypes: bool = False
    # `result_dtypes(*input_dtypes)`: one per output, where the signature alone does not tell.
    result_dtypes: Function | None = None
    # For a user's operator, which takes any mix of dtypes. `settled_dtypes(natural, input_dtypes)` gives the
    # outputs' from those that its function returns, which a trial on each new mix of inputs shows.
    settled_dtypes: Function | None = None
    # `default_outputs()`: the names that a case checks, where the attributes decide them.
    default_outputs: Function | None = None
    # `fill(*input_shapes)`: the attributes whose defaults depend on shapes or on other attributes.
    fill: Function | None = None
    # Attribute -> the only values that it may take.
    choices: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    # Those of the choices that ONNX added later -> the first opset that has each.
    late_choices: Mapping[str, int] = field(default_factory=dict)
    # `late_shapes(*input_shapes)`: the first opset that allows them, where later ones only allow more.
    late_shapes: Function | None = None
    # Input -> its default values, as a case file would give them: {"X": {"uniform": [0.1, 4]}}.
    domain: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    _signatures: dict[int, Signature] = field(default_factory=dict, repr=False)
    _outputs_by_inputs: dict[object, tuple[str, ...]] = field(default_factory=dict, repr=False)
    _natural: dict[object, Sequence[str]] = field(default_factory=dict, repr=False)

    @property
    def is_onnx(self) -> bool:
        return not self.outputs

    @property
    def is_users(self) -> bool:
        return self.family == "custom"

    @cached_property
    def opsets(self) -> range:
        if self.since is not None or not self.is_onnx:
            return range(self.since or OLDEST_OPSET, self.until + 1)
        first = BASE_OPSET
        while (form := signature_at(self.name, first)) is None:
            first += 1
        while first > OLDEST_OPSET:
            older = signature_at(self.name, first - 1)
            if older is None or not older.same_form_as(form):
                break
            first -= 1
        return range(first, self.until + 1)

    @cached_property
    def default_opset(self) -> int:
        return min(max(DEFAULT_OPSET, self.opsets[0]), self.until)

    def signature(self, opset: int | None = None) -> Signature:
        """At `opset`; by default the last, which has every input and attribute."""
        opset = opset or self.until
        if opset not in self._signatures:
            self._signatures[opset] = self._read_signature(opset)
        return self._signatures[opset]

    def _read_signature(self, opset: int) -> Signature:
        if self.is_onnx:
            found = signature_at(self.name, opset)
            assert found, f"ONNX has no {self.name} at opset {opset}; an operator beyond it needs `outputs`"
        else:
            found = function_signature(self.function, self.outputs, mixed=self.is_users)
        if self.vendor:
            found = as_annotated(found, self.function)
        if self.body_inputs:
            fixed = (port for port in found.inputs if not port.variadic)
            found = replace(found, inputs=(*fixed, Port("values", EVERY, "", optional=True, variadic=True)))

        def retyped(port: Port) -> Port:
            own = self.port_dtypes.get(port.name)
            if own is None:
                return replace(port, dtypes=EVERY) if self.moves_narrow and {*port.dtypes} >= {*ALL} else port
            first = next(name for name, shared in self.port_dtypes.items() if shared is own)
            return replace(port, dtypes=own, group=first)

        return replace(
            found, inputs=tuple(map(retyped, found.inputs)), outputs=tuple(map(retyped, found.outputs))
        )

    @cached_property
    def dtypes(self) -> tuple[str, ...]:
        """The dtypes that a case can run it in: those of its first port that is not an index or a flag."""
        if self.is_users:
            return FLOATS
        ports = self.signature().inputs + self.signature().outputs[:1]
        return next((port for port in ports if not port.fixed_dtype), ports[0]).dtypes

    @cached_property
    def defaults(self) -> Mapping[str, Any]:
        return {name: attribute.default for name, attribute in self.signature().attributes.items()}

    @cached_property
    def differentiable(self) -> bool:
        return any(self._reached_inputs)

    @cached_property
    def has_several_outputs(self) -> bool:
        ports = self.signature().outputs
        return len(ports) > 1 or ports[0].variadic

    @cached_property
    def least_outputs(self) -> int:
        """How many a node must have, whichever are used."""
        ports = self.signature().outputs if self.is_onnx else ()
        return sum(not port.optional for port in ports)

    def differentiates_input(self, index: int) -> bool:
        """Whether a gradient reaches this input, provided that it is a float."""
        reached = self._reached_inputs
        return reached[index if index < len(reached) else -1]

    @cached_property
    def _reached_inputs(self) -> list[bool]:
        return [self._reaches(index, port) for index, port in enumerate(self.signature().inputs)]

    def _reaches(self, index: int, port: Port) -> bool:
        if port.name in self.no_gradient or "float32" not in port.dtypes:
            return False
        return self.gradient_rule(index) is not None if self.gradient else self.is_composite

    def differentiates_output(self, index: int) -> bool:
        return self.differentiable and self.signature().output_at(index).name not in self.no_gradient

    def gradient_rule(self, index: int) -> Function | None:
        rules = self.gradient if isinstance(self.gradient, tuple) else (self.gradient,)
        index = min(index, len(self.signature().inputs) - 1)
        return rules[index] if index < len(rules) else None

    def padded(self, inputs: Sequence[Any]) -> list[Any]:
        """`inputs`, with None for each trailing one that is absent."""
        ports = self.signature().inputs
        missing = 0 if ports and ports[-1].variadic else len(ports) - len(inputs)
        return [*inputs, *[None] * missing]

    def settings(self, attrs: Mapping[str, Any], inputs: Sequence[Any]) -> dict[str, Any]:
        """Every attribute, defaults filled in. Only the shapes of `inputs` are read."""
        settings = {**self.defaults, **attrs}
        if self.fill:
            shapes = [None if value is None else tuple(value.shape) for value in self.padded(inputs)]
            settings.update(call_with(self.fill, shapes, settings))
        return settings

    def first_opset_with(self, attrs: Mapping[str, Any]) -> int:
        """The first opset that has all the choices made in `attrs`."""
        return max(
            (self.late_choices.get(attrs[name], 0) for name in self.choices if name in attrs), default=0
        )

    def first_opset_for(self, inputs: Sequence[Any]) -> int:
        """The first opset that allows inputs of these shapes."""
        if not self.late_shapes:
            return 0
        return int(self.late_shapes(*(None if x is None else tuple(x.shape) for x in self.padded(inputs))))

    def check_choices(self, attrs: Mapping[str, Any], opset: int) -> None:
        for name, allowed in self.choices.items():
            if name in attrs and attrs[name] not in allowed:
                raise InvalidInput(f"{name} must be one of {', '.join(map(str, allowed))}, not {attrs[name]}")
            if name in attrs and (first := self.late_choices.get(attrs[name], 0)) > opset:
                raise InvalidInput(f"{name} cannot be {attrs[name]} before opset {first}; set a later opset")

    def output_dtypes(
        self, input_dtypes: Sequence[str | None], attrs: Mapping[str, Any], count: int
    ) -> tuple[str, ...]:
        """The dtypes of the first `count` outputs. Raises InvalidInput if the inputs' do not fit."""
        if self.body_inputs and self.result_dtypes:
            found = tuple(call_with(self.result_dtypes, input_dtypes, attrs))
            require(count == len(found), f"it has {len(found)} outputs, not {count}")
            return found
        key = (count, *input_dtypes)
        if key not in self._outputs_by_inputs:
            self._outputs_by_inputs[key] = self._dtypes_by_signature(self.padded(input_dtypes), count)
        if self.settled_dtypes:
            padded = self.padded(input_dtypes)
            natural = self._natural.get(self._mix(padded, attrs), ["float32"] * count)
            return tuple(self.settled_dtypes(natural, padded))[:count]
        if self.result_dtypes:
            settings = {**self.defaults, **attrs}
            return tuple(call_with(self.result_dtypes, self.padded(input_dtypes), settings))[:count]
        return self._outputs_by_inputs[key]

    def needs_trial(self, input_dtypes: Sequence[str | None], attrs: Mapping[str, Any]) -> bool:
        """Whether `output_dtypes` would only guess."""
        return bool(self.settled_dtypes) and self._mix(input_dtypes, attrs) not in self._natural

    def note_trial(
        self, input_dtypes: Sequence[str | None], attrs: Mapping[str, Any], natural: Sequence[str]
    ) -> None:
        self._natural[self._mix(input_dtypes, attrs)] = natural

    def _mix(self, input_dtypes: Sequence[str | None], attrs: Mapping[str, Any]) -> object:
        return tuple(self.padded(input_dtypes)), repr(sorted(attrs.items()))

    def _dtypes_by_signature(self, padded: Sequence[str | None], count: int) -> tuple[str, ...]:
        signature = self.signature()
        if len(padded) < len(signature.inputs):
            raise InvalidInput(f"input {signature.inputs[-1].name} needs at least one tensor")
        groups: dict[str, str] = {}
        for index, dtype in enumerate(padded):
            port = signature.input_at(index)
            if dtype is None:
                require(port.optional, f"input {port.name} is required")
            elif dtype not in port.dtypes:
                raise InvalidInput(f"input {port.name} cannot be {dtype}; it takes {', '.join(port.dtypes)}")
            elif groups.setdefault(port.group, dtype) != dtype and not self.is_users:
                raise InvalidInput(
                    f"input {port.name} must be {groups[port.group]} like the others, not {dtype}"
                )
        ports = map(signature.output_at, range(count))
        return tuple(groups.get(port.group) or port.fixed_dtype or "float32" for port in ports)
