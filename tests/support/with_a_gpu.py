"""Runs `python -m ARGUMENT…` if torch has a GPU, and otherwise says why it does not."""

import importlib.util
import subprocess
import sys


def what_is_missing():
    if not importlib.util.find_spec("torch"):
        return "torch is not installed"
    import torch

    return "" if torch.cuda.is_available() else "torch finds no GPU"


if __name__ == "__main__":
    if missing := what_is_missing():
        print(f"skipped, since {missing}")
    else:
        sys.exit(subprocess.call([sys.executable, "-m", *sys.argv[1:]]))
