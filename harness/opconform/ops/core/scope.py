"""ONNX's operators that the catalogue leaves out on purpose."""

_KINDS = {
    "works on sequences": "ConcatFromSequence SequenceAt SequenceConstruct SequenceEmpty SequenceErase "
    "SequenceInsert SequenceLength SequenceMap SplitToSequence",
    "works on optionals": "Optional OptionalGetElement OptionalHasElement",
    "works on text": "RegexFullMatch StringConcat StringNormalizer StringSplit TfIdfVectorizer",
    "decodes images": "ImageDecoder",
}
SUCCESSORS = {"Scatter": "ScatterElements", "Upsample": "Resize"}
_REASONS = {
    **{
        name.lower(): f"{name} {kind}, which opconform does not judge"
        for kind, names in _KINDS.items()
        for name in names.split()
    },
    **{old.lower(): f"ONNX has withdrawn {old}; use {new}" for old, new in SUCCESSORS.items()},
}


def left_out(name: str) -> str:
    """Why there is no such operator, if that is on purpose."""
    return _REASONS.get(name.strip().lower(), "")
