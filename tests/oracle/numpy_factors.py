"""Equations, inverses, determinants, LU and Cholesky's factors."""

import math

import numpy as np
import scipy.linalg
from dtypes import COMPLEX, FLOATS, cast, complex_dtype, real_dtype
from inputs import STORAGES, Operand
from results import exact, near
from table import gives, row

KINDS = ["fp32", "fp64", *COMPLEX, "fp16", "bf16", "int32", "uint8"]
# Sizes lie on both sides of the tiny batches and of a leaf, and batches end within a vector.
SHAPES = [(1, 1), (2, 2), (5, 3, 3), (2, 3, 4, 4), (3, 8, 8), (2, 9, 9), (33, 33)]
SHAPES += [(0, 0), (2, 0, 0), (0, 3, 3), (0, 9, 9)]


def computed(*dtypes):
    real = "fp64" if "fp64" in map(real_dtype, dtypes) else "fp32"
    return complex_dtype(real) if set(dtypes) & set(COMPLEX) else real


def wide(operand):
    return cast(operand.values, "complex128" if operand.dtype in COMPLEX else "fp64")


def close(values, dtype, ulps=64):
    return near(values, dtype, ulps, np.full(np.shape(values), np.abs(values).max(initial=1e-30)))


def refused(args, code):
    return {"args": gives(args, None)["args"], "error": [code]}


def dominant(source, dtype, shape, shuffles=True):
    """Well conditioned, in any layout. Each matrix has its own order of rows, and so of pivots."""
    a = source.tensor(dtype, shape, source.choice(STORAGES[:4]), "small")
    for place in np.ndindex(shape[:-2]):
        rows = list(range(shape[-2]))
        if shuffles:
            source.shuffle(rows)
        for column, at in enumerate(rows[: shape[-1]]):
            a.values[(*place, at, column)] = 4 * max(shape[-2:]) + column
    return a


def operand(values, dtype="fp32"):
    values = cast(np.array(values), dtype)
    return Operand(dtype, values.ravel(), values, 0, False)


def not_square(*rest):
    for a in [1, [1, 2], [[1, 2, 3], [4, 5, 6]]]:
        yield refused([a, *rest], "shape")


def not_finite(*rest):
    for bad in [math.nan, math.inf]:
        yield refused([[[bad, 0], [0, 1]], *rest], "linalg")


def sides(source, shape):
    """Shapes of b: a vector, matrices for each of the batch, one for all, and a larger batch."""
    n, count = shape[-1], source.choice([1, 2, 8, 9])
    return [
        (n,),
        (*shape[:-1], count),
        (n, source.choice([0, 3])),
        (2, *[1] * (len(shape) - 2), n, count),
    ]


@row("linalg.solve")
def solve(_, source):
    for dtype in KINDS:
        for shape in SHAPES:
            a = dominant(source, dtype, shape)
            for b_shape in source.sample(sides(source, shape), 2):
                b = source.tensor(source.choice([dtype, dtype, *KINDS]), b_shape, kind="small")
                want = np.linalg.solve(wide(a), wide(b))
                yield gives([a, b], close(want, computed(dtype, b.dtype)))
    yield gives([operand([[3, 0], [0, 1]], "fp64"), [0.1, 1]], close([0.1 / 3, 1], "fp64", 1))
    yield from not_square([1, 2])
    yield from not_finite([1, 2])
    for b in [1, [1, 2, 3], [[1, 2]], operand(np.ones((3, 2, 1)))]:
        yield refused([operand([np.eye(2)] * 2), b], "shape")
    yield refused([[[1, 2], [2, 4]], [1, 2]], "linalg")
    yield refused([[[1, 0], [0, 1]], [1, math.nan]], "linalg")


@row("linalg.solveTriangular")
def solve_triangular(_, source):
    for dtype in KINDS:
        for shape in SHAPES:
            a = dominant(source, dtype, shape, shuffles=False)
            b = source.tensor(dtype, source.choice(sides(source, shape)), kind="small")
            lower, unit = source.random() < 0.5, source.random() < 0.4 and shape[-1] < 9
            triangle = (np.tril if lower else np.triu)(wide(a))
            if unit:
                triangle = np.where(np.eye(shape[-1]), 1, triangle)
            want = close(np.linalg.solve(triangle, wide(b)), computed(dtype), 512)
            yield gives([a, b, {"lower": lower, "unitDiagonal": unit}], want)
    a, b = [[2, 1], [math.nan, 4]], [3, 8]
    yield gives([a, b], exact(scipy.linalg.solve_triangular(a, b, check_finite=False), "fp32"))
    yield gives([[[0, 1], [9, math.nan]], b, {"unitDiagonal": True}], exact([-5, 8], "fp32"))
    yield refused([[[1, math.inf], [0, 1]], b, {"unitDiagonal": True}], "linalg")
    yield refused([[[1, 2], [3, 0]], b], "linalg")
    yield refused([a, b, {"trans": 1}], "argument")
    yield from not_square(b)
    yield from not_finite(b)


@row("linalg.inv")
def inv(_, source):
    for dtype in KINDS:
        for shape in SHAPES:
            a = dominant(source, dtype, shape)
            yield gives([a], close(np.linalg.inv(wide(a)), computed(dtype)))
    yield gives([[[True, False], [True, True]]], close([[1, 0], [-1, 1]], "fp32"))
    yield refused([[[49, 3], [49, 3]]], "linalg")
    yield from not_square()
    yield from not_finite()


@row("linalg.det", "linalg.slogdet")
def determinants(op, source):
    def expected(values, dtype):
        if op == "linalg.det":
            return near(np.linalg.det(values), dtype, 256)
        sign, log = np.linalg.slogdet(values)
        return {"sign": near(sign, dtype, 64), "logabsdet": near(log, real_dtype(dtype), 16)}

    for dtype in KINDS:
        for shape in SHAPES:
            a = dominant(source, dtype, shape)
            if dtype not in COMPLEX or shape[-1]:
                yield gives([a], expected(wide(a), computed(dtype)))
    for dtype in FLOATS[:2]:
        mixed = [[[1, 2], [2, 4]], [[0, 2], [3, 0]], [[0, 0], [0, 0]], [[1e30, 0], [0, -1e-20]]]
        a = operand(mixed, dtype)
        yield gives([a], expected(wide(a), dtype))
    nan = exact(math.nan, "fp32")
    want = nan if op == "linalg.det" else {"sign": nan, "logabsdet": nan}
    for a in [[[0, math.nan], [0, 1]], [[1, 0], [math.nan, 1]], np.diag([math.nan] * 9).tolist()]:
        yield gives([a], want)
    yield from not_square()


@row("linalg.lu")
def lu(_, source):
    for dtype in KINDS:
        for shape in [*SHAPES, (5, 3), (2, 3, 5), (35, 34), (2, 36), (3, 0), (0, 3)]:
            a, result = dominant(source, dtype, shape), computed(dtype)
            (*batch, m, n), k = shape, min(shape[-2:])
            empty = (
                np.eye(m) + np.zeros((*batch, 1, 1)),
                np.zeros((*batch, m, k)),
                np.zeros((*batch, k, n)),
            )
            p, lower, upper = scipy.linalg.lu(wide(a)) if a.values.size else empty
            factors = {"L": close(lower, result), "U": close(upper, result)}
            yield gives([a], {"P": exact(p.real, real_dtype(result))} | factors)
    yield refused([[1, 2]], "shape")
    yield from not_finite()


@row("linalg.cholesky")
def cholesky(_, source):
    for dtype in KINDS:
        for shape in SHAPES:
            # It is not symmetric, so reading the wrong triangle shows.
            a = dominant(source, dtype, shape, shuffles=False)
            for upper in [False, True]:
                want = close(np.linalg.cholesky(wide(a), upper=upper), computed(dtype))
                yield gives([a, {"upper": True}] if upper else [a], want)
    yield gives([[[4, math.nan], [2, 2]]], exact([[2, 0], [1, 1]], "fp32"))
    for a in [[[1, 3], [3, 1]], [[1, 1], [1, 1]], [[-1]], (-np.eye(40)).tolist()]:
        yield refused([a], "linalg")
    yield from not_square()
    yield from not_finite()
