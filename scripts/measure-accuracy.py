"""Measures the worst error of each fp32 function over all 2^32 inputs, against NumPy in fp64.

    node scripts/with.mjs python scripts/measure-accuracy.py [--step N] [FUNCTION...]

It takes about a minute for each function. `--step N` tries every Nth bit pattern only.
"""

import argparse
import math
import subprocess
import sys
from pathlib import Path

import numpy as np

CHUNK = 1 << 16
LIMITS = dict.fromkeys(["exp", "expm1", "log", "log1p", "log2", "sin", "cos", "tan", "tanh"], 2)
LIMITS["erf"] = 3
LIMITS |= dict.fromkeys(["log10", "exp2", "cbrt", "sinh", "cosh", "asin", "acos", "atan"], 2)
LIMITS |= dict.fromkeys(["asinh", "acosh", "atanh", "erfc", "sinc", "deg2rad", "rad2deg"], 2)

ENGINE = """
import { writeSync } from 'node:fs';
import { Tensor, scope } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
const [name, step, chunk] = [process.argv[1], ...process.argv.slice(2).map(Number)];
const bits = new Uint32Array(chunk);
for (let first = 0; first < 2 ** 32; first += chunk * step) {
  for (let i = 0; i < chunk; i++) bits[i] = first + i * step;
  const bytes = scope(() => np[name](Tensor.from(new Float32Array(bits.buffer))).toBytes());
  for (let at = 0; at < bytes.length; ) at += writeSync(1, bytes, at);
}
"""


def erf(x):
    """NumPy has no erf, and Python's is slow, so the two plain stretches are filled in."""
    result = np.where(np.abs(x) < 1e-7, x * (2 / math.sqrt(math.pi)), np.sign(x))
    curved = (np.abs(x) >= 1e-7) & (np.abs(x) < 6)
    result[curved] = np.fromiter(map(math.erf, x[curved].tolist()), float)
    return result


def erfc(x):
    result = np.where(np.abs(x) < 1e-7, 1 - x * (2 / math.sqrt(math.pi)), 1 - np.sign(x))
    curved = (np.abs(x) >= 1e-7) & (np.abs(x) < 11)
    result[curved] = np.fromiter(map(math.erfc, x[curved].tolist()), float)
    return result


def sinc(x):
    """NumPy's rounds pi x, and so misses the zeros. Here the whole turns come off first."""
    whole = np.rint(x)
    sign = np.where(whole / 2 == np.rint(whole / 2), 1, -1)
    return np.where(x == 0, 1, sign * np.sin(np.pi * (x - whole)) / (np.pi * x)) + 0


def errors_in_ulps(actual, exact):
    rounded = exact.astype(np.float32)
    if np.isfinite(rounded).all():
        errors = np.abs(actual - exact)
    else:
        agrees = (actual == rounded) | (np.isnan(actual) & np.isnan(rounded))
        errors = np.where(np.isfinite(rounded), np.abs(actual - exact), np.where(agrees, 0, np.inf))
    errors = np.ldexp(errors, 24 - np.frexp(np.maximum(np.abs(exact), 2.0**-126))[1])
    errors[np.isnan(errors) | ((exact == 0) & (np.signbit(actual) != np.signbit(exact)))] = np.inf
    return errors


def measure(name, step):
    reference = {"erf": erf, "erfc": erfc, "sinc": sinc}.get(name) or getattr(np, name)
    command = ["node", "--input-type=module", "--eval", ENGINE, name, str(step), str(CHUNK)]
    worst = (0.0, 0.0)
    offsets = np.arange(CHUNK, dtype=np.uint32) * np.uint32(step)
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parent) as engine:
        for first in range(0, 1 << 32, CHUNK * step):
            x = (offsets + np.uint32(first)).view(np.float32)
            actual = np.frombuffer(engine.stdout.read(4 * CHUNK), np.float32)
            errors = errors_in_ulps(actual, reference(x.astype(np.float64)))
            at = errors.argmax()
            worst = max(worst, (float(errors[at]), float(x[at])))
    return worst


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FUNCTION")
    parser.add_argument("--step", type=int, default=1)
    options = parser.parse_args()
    np.seterr(all="ignore")
    print("| Function | Worst error (ULP) | At |\n| --- | --: | --: |")
    is_within = True
    for name in options.names or LIMITS:
        error, x = measure(name, options.step)
        print(f"| `{name}` | {error:.3f} | {np.float32(x)!s} |", flush=True)
        is_within &= error <= LIMITS[name]
    return 0 if is_within else 1


if __name__ == "__main__":
    sys.exit(main())
