"""Eigenvalues and eigenvectors. tests/js/linalg/eigen.test.mjs judges the hard matrices."""

import math

import numpy as np
from dtypes import COMPLEX, STORED, cast, joined
from inputs import STORAGES, Operand
from results import Result, near
from table import gives, row

DTYPES = ["fp32", "fp64", "complex64", "complex128", "int32", "bool", "fp16"]
EMPTY_SHAPES = [(0, 0), (0, 3, 3), (2, 0, 0)]


def real_dtype(dtype):
    return "fp64" if dtype in ("fp64", "complex128") else "fp32"


def wide(a):
    return cast(a.values, "complex128" if a.dtype in COMPLEX else "fp64")


def close(values, dtype, scale):
    return near(values, dtype, 64, np.full(values.shape, float(scale)))


def any_phase(vectors, values, dtype):
    """No part passes its element's modulus by more than the gaps between eigenvalues allow."""
    gap = np.diff(values).min(initial=math.inf) / np.abs(values).max(initial=1)
    epsilon = float(np.finfo(STORED[dtype]).eps)
    size = np.abs(vectors) + 64 * epsilon / np.clip(gap, 1e-20, 1)
    size = joined(size, size) if dtype in COMPLEX else size
    return Result(dtype, -size, size)


def refusals(source):
    calls = [([source.tensor("fp32", s)], "shape") for s in [(), (3,), (2, 3), (2, 0, 1)]]
    calls += [([[[1, 0], [bad, 1]]], "linalg") for bad in (math.nan, math.inf)]
    calls += [
        ([[[1]], "lower"], "argument"),
        ([[[1]], {"uplo": "L"}], "argument"),
        ([], "argument"),
    ]
    for args, code in calls:
        yield {"args": gives(args, None)["args"], "error": [code]}


@row("linalg.eigh", "linalg.eigvalsh")
def hermitian(op, source):
    def expect(matrix, dtype, triangle):
        values, vectors = np.linalg.eigh(matrix, triangle)
        want = close(values, real_dtype(dtype), np.abs(values).max(initial=0))
        if op.endswith("eigvalsh"):
            return want
        result = dtype if dtype in COMPLEX else real_dtype(dtype)
        return {"eigenvalues": want, "eigenvectors": any_phase(vectors, values, result)}

    shapes = [(1, 1), (5, 2, 2), (2, 3, 4, 4), (8, 8), (2, 11, 11), (35, 35), *EMPTY_SHAPES]
    for dtype in DTYPES:
        for shape in shapes:
            a = source.tensor(dtype, shape, source.choice(STORAGES), "plain")
            yield gives([a], expect(wide(a), dtype, "L"))
            yield gives([a, source.choice(["U", {"UPLO": "U"}])], expect(wide(a), dtype, "U"))
    # The other triangle is not read.
    for n in (2, 9):
        matrix = np.where(np.tri(n), np.arange(n * n).reshape(n, n), math.nan)
        yield gives([matrix.tolist()], expect(matrix, "fp32", "L"))
        yield gives([matrix.T.tolist(), "U"], expect(matrix, "fp32", "L"))
    yield from refusals(source)


@row("linalg.eig", "linalg.eigvals")
def general(op, source):
    """The order of eigenvalues is only sure for triangular matrices, and for conjugate pairs."""

    def expect(matrix, dtype):
        result = "complex128" if real_dtype(dtype) == "fp64" else "complex64"
        values, vectors = np.linalg.eig(matrix)
        want = close(values, result, np.abs(values).max(initial=0))
        if op.endswith("eigvals"):
            return want
        if vectors.size:
            top = np.take_along_axis(vectors, np.abs(vectors).argmax(-2, keepdims=True), -2)
            vectors = vectors * np.abs(top) / top
        return {"eigenvalues": want, "eigenvectors": close(vectors, result, 1)}

    def operand(values, dtype):
        storage = cast(values, dtype).ravel()
        return Operand(dtype, storage, storage.reshape(values.shape), 0, False)

    for dtype in DTYPES:
        for shape in [(1, 1), (3, 1, 1), *EMPTY_SHAPES]:
            a = source.tensor(dtype, shape, kind="small")
            yield gives([a], expect(wide(a), dtype))
        if dtype == "bool":
            continue
        for shape in [(2, 2), (2, 3, 5, 5)]:
            above = np.triu(wide(source.tensor(dtype, shape, kind="small")), 1)
            a = operand(above + np.diag(np.arange(shape[-1]) * 17 - 20), dtype)
            yield gives([a], expect(wide(a), dtype))
        if dtype not in COMPLEX:
            a = operand(np.array([[1.0, -5, 2], [2, 3, 1], [0, 0, 9]]), dtype)
            yield gives([a], expect(wide(a), dtype))
    yield from refusals(source)
