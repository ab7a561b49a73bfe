"""The options that give a model its inputs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from opconform.frontends.commands import options


class Feed(NamedTuple):
    paths: Sequence[Path]
    dims: Mapping[str, Sequence[int]]


def _sizes(texts: Iterable[str]) -> dict[str, list[int]]:
    """After a comma comes another size, or another name."""
    sizes: dict[str, list[int]] = {}
    for text in texts:
        name = ""
        for piece in filter(str.strip, text.split(",")):
            given, _, size = (part.strip() for part in piece.rpartition("="))
            if not ((name := given or name) and size.isdecimal()):
                raise ValueError(f"{text!r} is not NAME=N, or NAME=N1,N2…")
            sizes.setdefault(name, []).append(int(size))
    return sizes


feed_options = options.group(
    "feed",
    lambda paths, dims: Feed(paths, options.parsed("--dim", _sizes, dims)),
    click.option(
        "--inputs",
        "paths",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        help="A .npz file, or a folder of NAME.npy or of ONNX's input_N.pb; repeatable.",
    ),
    click.option(
        "--dim", "dims", multiple=True, metavar="NAME=N,…", help="Sizes of a dynamic axis; repeatable."
    ),
)
