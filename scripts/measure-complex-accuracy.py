"""Measures the worst error of each complex function, against NumPy in extended precision.

    node scripts/with.mjs python scripts/measure-complex-accuracy.py

It needs a long double that is wider than a double, as on Linux.
"""

import subprocess
from pathlib import Path

import numpy as np

COUNT = 50_000
NAMES = ["abs", "reciprocal", "sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan"]
NAMES += ["sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh"]

ENGINE = """
import { readFileSync } from 'node:fs';
import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
const [dtype, ...names] = process.argv.slice(1);
const parts = Tensor.from(new Float64Array(new Uint8Array(readFileSync(0)).buffer));
const z = np.complex(...[0, 1].map((i) => np.index(parts.reshape([2, -1]), i))).to(dtype);
for (const name of names) process.stdout.write(np[name](z).to('complex128').toBytes());
"""


def points(dtype):
    """Of ordinary sizes, of all sizes, beside the unit circle, and beside 1 and i."""
    random = np.random.default_rng(0)

    def parts(low, high):
        return random.uniform(-1, 1, COUNT) * 2 ** random.uniform(low, high, COUNT)

    limit = np.finfo(dtype).maxexp
    groups = [parts(*span) + 1j * parts(*span) for span in [(-4, 4), (-limit, limit)]]
    groups.append(np.exp(1j * parts(2, 2)) * (1 + parts(-30, -1)))
    groups.append((1 + parts(-30, 0) + 1j * parts(-30, 0)) * random.choice([1, 1j], COUNT))
    return np.concatenate(groups).astype(dtype)


def worst_error(actual, exact, dtype):
    """In ULPs of the part itself, over the parts that are within the range."""
    info = np.finfo(dtype)
    ulp = np.ldexp(float(info.eps), np.frexp(np.maximum(np.abs(exact), info.tiny))[1] - 1)
    return (np.abs(actual - exact) / ulp)[np.abs(exact) < info.max].max()


def measure(dtype):
    z = points(dtype)
    command = ["node", "--input-type=module", "--eval", ENGINE, dtype, *NAMES]
    parts = np.array([z.real, z.imag], np.float64).tobytes()
    output = subprocess.check_output(command, input=parts, cwd=Path(__file__).parent)
    results = np.frombuffer(output, np.complex128).reshape(len(NAMES), -1)
    for name, actual in zip(NAMES, results, strict=True):
        exact = getattr(np, name)(z.astype(np.clongdouble))
        yield np.max([worst_error(part(actual), part(exact), dtype) for part in (np.real, np.imag)])


if __name__ == "__main__":
    np.seterr(all="ignore")
    print("| Function | `complex64` | `complex128` |\n| --- | --: | --: |")
    for name, *errors in zip(NAMES, measure("complex64"), measure("complex128"), strict=True):
        print(f"| `{name}` | {errors[0]:.2f} | {errors[1]:.2f} |")
