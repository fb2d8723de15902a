"""Fourier transforms, their frequencies and their shifts."""

import numpy as np
from dtypes import COMPLEX, DTYPES, cast, complex_dtype, real_dtype
from results import any_zero, exact, near
from table import case, gives, row

NORMS = [None, "backward", "ortho", "forward"]
INPUTS = [*COMPLEX, "fp32", "fp64", "fp16", "bf16", "int16", "uint8", "bool"]
# Every radix, rows that are joined, split and neither, and primes on both sides of the last radix.
LENGTHS = [*range(1, 19), 30, 32, 48, 49, 61, 64, 67, 100, 122, 134, 143, 256, 272, 375, 400, 401]


def refused(args, *codes):
    return {"args": gives(args, None)["args"], "error": list(codes)}


def takes_real(name):
    return name.startswith(("rfft", "ihfft"))


def transformed(name, a, *args):
    """The error of each term is measured at the largest of them."""
    values = cast(a.values, "complex128" if a.dtype in COMPLEX else "fp64")
    want = getattr(np.fft, name)(values, *args)
    dtype = complex_dtype(a.dtype)
    scale = np.full(want.shape, max(np.abs(want).max(initial=0), 1e-3))
    return near(want, dtype if want.dtype.kind == "c" else real_dtype(dtype), 12, scale)


def inputs_of(name):
    return [dtype for dtype in INPUTS if not (takes_real(name) and dtype in COMPLEX)]


@row("fft.fft", "fft.ifft", "fft.rfft", "fft.irfft", "fft.hfft", "fft.ihfft")
def lines(op, source):
    name = op.removeprefix("fft.")
    for dtype in inputs_of(name):
        for a in source.layouts(dtype, "plain", 1):
            axis, norm = source.axis(a.values.ndim), source.choice(NORMS)
            n = source.choice([None, source.choice(LENGTHS[:24])]) if a.shape[axis] > 1 else 6
            args = source.choice([[a, n, axis, norm], [a, {"n": n, "axis": axis, "norm": norm}]])
            yield case(args, transformed, name, a, n, axis, norm, out=source)
    for n in LENGTHS:
        for dtype in inputs_of(name)[:2]:
            shape, axis = source.choice([((n,), 0), ((5, n), 1), ((n, 5), 0), ((2, n, 2), 1)])
            a = source.tensor(dtype, shape, kind="plain")
            yield gives([a, n, axis], transformed(name, a, n, axis))
    a = source.tensor("fp32", (3, 6), kind="plain")
    yield gives([a], transformed(name, a))
    yield refused([a, 0], "argument")
    yield refused([a, -2], "argument")
    yield refused([a, 2.5], "argument")
    yield refused([a, 4, 2], "index")
    yield refused([a, {"norm": "unit"}], "argument")
    yield refused([a, {"axes": [0]}], "argument")
    yield refused([a, {"out": source.tensor("complex64", (3, 99), "contiguous")}], "shape")
    yield refused([source.tensor("fp32", (3, 0))], "argument")
    yield refused([3], "index")
    if takes_real(name):
        yield refused([source.tensor("complex64", (4,))], "dtype")


@row(*(f"fft.{name}{axes}" for name in ["fft", "ifft", "rfft", "irfft"] for axes in "n2"))
def grids(op, source):
    name = op.removeprefix("fft.")
    for dtype in inputs_of(name):
        for shape in [(4, 6), (9, 17), (3, 4, 5), (2, 8, 3, 2)]:
            a, norm = source.tensor(dtype, shape, kind="plain"), source.choice(NORMS)
            axes = source.sample(range(-len(shape), 0), source.randint(1, len(shape)))
            s = source.choice([None, [source.choice([-1, 2, 5, 8]) for _ in axes]])
            yield case([a, s, axes, norm], transformed, name, a, s, axes, norm, out=source)
        yield gives([a], transformed(name, a))
        yield gives([a, {"s": [4, 3]}], transformed(name, a, [4, 3], [-2, -1]))
    yield gives([a, {"axes": [1, 1]}], transformed(name, a, None, [1, 1]))
    yield refused([a, [4], [0, 1]], "argument")
    yield refused([a, [4, 0]], "argument")
    yield refused([a, {"axes": [0, 4]}], "index")
    if name.endswith("2"):
        yield refused([[1, 2, 3]], "index")


@row("fft.fftfreq", "fft.rfftfreq")
def frequencies(op, _):
    function = getattr(np.fft, op.removeprefix("fft."))
    for n in [1, 2, 5, 8, 33]:
        yield gives([n], exact(function(n), "fp32"))
        yield gives([n, 0.1, {"dtype": "fp64"}], exact(function(n, 0.1), "fp64"))
        yield gives([n, {"d": -2}], any_zero(function(n, -2), "fp32"))
    yield refused([0], "argument")
    yield refused([2.5], "argument")
    yield refused([4, 0], "argument")
    yield refused([4, {"dtype": "int32"}], "dtype")


@row("fft.fftshift", "fft.ifftshift")
def shifts(op, source):
    function = getattr(np.fft, op.removeprefix("fft."))
    for dtype in [*DTYPES, *COMPLEX]:
        for a in source.layouts(dtype, "small", 1):
            axis = source.axis(a.values.ndim)
            axes = source.choice([None, axis, [0, axis]])
            yield gives([a, axes], exact(function(a.values, axes), dtype))
    yield refused([[1, 2], 1], "index")
