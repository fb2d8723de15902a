"""The functions of linalg that compose others: products, norms, powers, fits and exponentials."""

import math

import numpy as np
import scipy.linalg
from dtypes import COMPLEX, PARTS, Refused, total_dtype, widened
from mirror import refused, snake_case
from results import any_zero, near
from table import case, gives, row

INEXACT = ["fp32", "fp64", *COMPLEX]
DTYPES = [*INEXACT, "int32", "fp16"]
MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf]
VECTOR_ORDERS = [0, 1, -1, 2, -2, 3, 0.5, -0.5, 7.5, math.inf, -math.inf]


def computed_in(dtype):
    return dtype if dtype in INEXACT else "fp32"


def size_dtype(dtype):
    return PARTS.get(dtype, computed_in(dtype))


def doubles(operand):
    return widened(operand.values).astype(complex if operand.dtype in COMPLEX else float)


def answer(op, operands, *args, **options):
    keys = {"keepdims" if key == "keepDims" else key: value for key, value in options.items()}
    oracle = getattr(np.linalg, snake_case(op.removeprefix("linalg.")))
    try:
        return oracle(*map(doubles, operands), *args, **keys)
    except (ValueError, IndexError, TypeError) as error:
        raise Refused("shape", "index", "argument") from error


def by_matrix(values, dtype, ulps):
    """Within `ulps` of each matrix's largest element."""
    largest = np.abs(values).max((-2, -1), keepdims=True, initial=0)
    return near(values, dtype, ulps, np.broadcast_to(largest, values.shape))


def dominant(source, dtype, shape):
    """Matrices that are far from singular, in any layout but a broadcast one."""
    a = source.tensor(dtype, shape, source.choice(["strided", "reversed", "transposed"]), "small")
    for i in range(min(shape[-2:])):
        a.values[..., i, i] = 4 * shape[-1] + i
    return a


PRODUCTS = {
    "linalg.matmul": ([[(2, 4, 3), (3, 5)], [(3,), (3,)], [(2, 3), (2, 3)]], [{}]),
    "linalg.tensordot": ([[(4, 2, 3), (2, 3, 5)], [(2, 3), (3, 2)]], [{}, {"axes": 1}]),
    "linalg.outer": ([[(3,), (17,)], [(0,), (2,)], [(2, 2), (2,)], [(), (2,)]], [{}]),
    "linalg.vecdot": ([[(4, 3), (3,)], [(2, 4, 3), (4, 1)], [(17,), (17,)]], [{}, {"axis": -2}]),
    "linalg.cross": ([[(3,), (3,)], [(4, 3), (3,)], [(3, 2), (3, 1)]], [{}, {"axis": -2}]),
    "linalg.matrixTranspose": ([[(2, 3)], [(2, 3, 4)], [(3,)]], [{}]),
    "linalg.diagonal": ([[(3, 3)], [(2, 3, 4)], [(3,)]], [{}, {"offset": 1}, {"offset": -5}]),
    "linalg.trace": ([[(3, 3)], [(2, 3, 4)], [(3,)]], [{}, {"offset": -1}]),
}


@row(*PRODUCTS)
def products(op, source):
    def oracle(operands, options, dtype):
        return any_zero(answer(op, operands, **options), dtype)

    shapes, choices = PRODUCTS[op]
    for dtype in [*INEXACT, "int32"]:
        result = total_dtype("sum", dtype) if op == "linalg.trace" else dtype
        for group in shapes:
            for options in choices:
                operands = [source.tensor(dtype, shape, kind="small") for shape in group]
                args = [*operands, options] if options else operands
                yield case(args, oracle, operands, options, result)
    if op == "linalg.trace":
        yield gives([[[1, 2], [3, 4]], {"dtype": "fp64"}], any_zero(np.array(5), "fp64"))


def norm_case(op, x, options):
    def oracle():
        values = answer(op, [x], **options)
        # The least singular value is as uncertain as the largest.
        is_least = options.get("ord") == -2
        scale = np.maximum(values, np.abs(doubles(x)).max(initial=0)) if is_least else None
        return near(values, size_dtype(x.dtype), 32, scale)

    return case([x, options], oracle)


@row("linalg.vectorNorm")
def vector_norms(op, source):
    forms = [
        ((17,), None),
        ((3, 5), None),
        ((3, 5), 0),
        ((2, 3, 4), (2, 0)),
        ((2, 0), 1),
        ((), None),
    ]
    for order in VECTOR_ORDERS:
        for shape, axis in forms:
            for dtype in source.sample(DTYPES, 2):
                x = source.tensor(dtype, shape, kind=source.choice(["small", "plain"]))
                yield norm_case(op, x, {"ord": order, "axis": axis, "keepDims": len(shape) == 3})
    yield norm_case(op, source.tensor("fp32", (2, 3), kind="plain"), {})
    yield refused("argument", [1, 2], {"ord": "fro"})
    yield refused("argument", [1, 2], {"ord": math.nan})


@row("linalg.matrixNorm")
def matrix_norms(op, source):
    for order in [*MATRIX_ORDERS, 3]:
        for shape in [(3, 3), (2, 5, 3), (2, 1, 2, 6), (0, 2, 2), (2, 0), (4,)]:
            for dtype in source.sample(DTYPES, 2):
                x = source.tensor(dtype, shape, kind="plain")
                yield norm_case(op, x, {"ord": order, "keepDims": source.random() < 0.5})
    yield norm_case(op, source.tensor("fp32", (2, 3), kind="plain"), {})


@row("linalg.norm")
def norms(op, source):
    forms = [((5,), None), ((3, 4), None), ((3, 4), -2), ((3, 4), (1, 0)), ((2, 3, 4), None)]
    forms += [((2, 3, 4), (2, 0)), ((2, 3, 4), (0, 1, 2)), ((2, 3), (1, 1))]
    for order in [None, 0, 3, *MATRIX_ORDERS]:
        for shape, axis in forms:
            x = source.tensor(source.choice(DTYPES), shape, kind="plain")
            yield norm_case(op, x, {"ord": order, "axis": axis, "keepDims": source.random() < 0.5})
    yield gives([[[1, -2], [3, 4]], 1, 1], any_zero(np.array([3, 7]), "fp32"))


@row("linalg.cond")
def conditions(op, source):
    def oracle(x, p):
        return near(answer(op, [x], p), size_dtype(x.dtype), 64)

    for p in [None, *MATRIX_ORDERS]:
        for shape in [(1, 1), (3, 3), (2, 12, 12), (2, 4, 3), (0, 0), (0, 2, 2)]:
            for dtype in source.sample(DTYPES, 2):
                x = dominant(source, dtype, shape)
                yield case([x, p], oracle, x, p)
        yield gives([[[0, 0], [0, 0]], p], any_zero(np.array(math.inf), "fp32"))
    yield gives(
        [[[[1, 2], [2, 4]], [[2, 0], [0, 1]]], 1], any_zero(np.array([math.inf, 2]), "fp32")
    )
    yield refused("argument", [[1]], 3)


@row("linalg.matrixPower")
def powers(op, source):
    for n in [0, 1, 2, 3, 6, -1, -2, -5]:
        for shape in [(1, 1), (3, 3), (2, 4, 4), (0, 0), (0, 2, 2)]:
            for dtype in source.sample(DTYPES, 3):
                a = dominant(source, dtype, shape)
                want = answer(op, [a], n)
                if dtype == "int32" and n >= 0:
                    yield gives([a, n], any_zero(want, dtype))
                else:
                    yield gives([a, n], by_matrix(want, computed_in(dtype), 32))
    yield refused("shape", [[1, 2]], 2)
    yield refused("argument", [[1]], 0.5)
    yield refused("linalg", [[1, 2], [2, 4]], -1)


@row("linalg.polyfit")
def fits(_, source):
    for dtype in DTYPES:
        for degree in [0, 1, 3]:
            for columns in [(), (2,)]:
                x = source.tensor(dtype, (40,), source.choice(["strided", "reversed"]), "small")
                y = source.tensor(dtype, (40, *columns), kind="small")
                w = source.choice([None, source.tensor("fp32", (40,), kind=[0.5, 1, 2])])
                want = np.polyfit(doubles(x), doubles(y), degree, w=w and doubles(w))
                ulps = 2 if size_dtype(dtype) == "fp32" else 256
                scale = np.full(want.shape, 4.0)
                yield gives([x, y, degree, {"w": w}], near(want, computed_in(dtype), ulps, scale))
    x, y = (source.tensor("fp64", (3, 20), "transposed", "plain") for _ in "xy")
    want = np.array([np.polyfit(*pair, 2) for pair in zip(x.values, y.values, strict=True)])
    yield gives([x, y, 2], by_matrix(want, "fp64", 256))
    x, y = [1, 2, 3, 4], [1, 4, 9, 17]
    yield gives([x, y, 2, 0.1], near(np.polyfit(x, y, 2, 0.1), "fp32", 2))
    yield refused("shape", [1, 2], [1, 2, 3], 1)
    yield refused("shape", [], [], 1)
    yield refused("shape", [1, 2], [1, 2], 1, {"w": [1]})
    yield refused("argument", [1, 2], [1, 2], -1)
    yield refused("argument", [1, 2], [1, 2], 1, {"cov": True})


@row("linalg.expm")
def exponentials(_, source):
    for dtype in DTYPES:
        for shape in [(1, 1), (2, 2), (3, 4, 4), (2, 1, 9, 9), (20, 20), (0, 0), (0, 2, 2)]:
            a = source.tensor(dtype, shape, kind="small")
            want = scipy.linalg.expm(doubles(a)) if a.values.size else doubles(a)
            # The problem's own condition grows with the norm, and in doubles SciPy's error shows.
            ulps = shape[-1] * (32 if size_dtype(dtype) == "fp32" else 2048)
            yield gives([a], by_matrix(want, computed_in(dtype), ulps))
    yield refused("shape", [[1, 2]])
    yield refused("linalg", [[1, math.inf], [0, 1]])
    yield refused("linalg", [[1000, 0], [0, 1]])
