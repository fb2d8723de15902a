"""Writes the cases of the modules that match a pattern to a file. NumPy gives their results."""

import importlib
import json
import os
import sys
import warnings
from pathlib import Path

import numpy as np
from inputs import Source
from table import ROWS


def main(path, pattern):
    np.seterr(all="ignore")
    warnings.simplefilter("ignore", RuntimeWarning)
    modules = [module.stem for module in sorted(Path(__file__).parent.glob(pattern))]
    for module in modules:
        importlib.import_module(module)
    # A table may borrow an oracle from another, whose rows are not its own.
    rows = {op: make for op, make in ROWS.items() if make.__module__ in modules}
    cases = [{"op": op, **case} for op, make in rows.items() for case in make(op, Source(op))]
    path.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, so that a run beside this one never reads half a file.
    partial = path.with_suffix(f".{os.getpid()}.partial")
    partial.write_text(json.dumps(cases, separators=(",", ":"), allow_nan=False))
    partial.replace(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
