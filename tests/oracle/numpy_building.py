"""Creating tensors, and padding them."""

import numpy as np
from dtypes import COMPLEX, FLOATS, LIMITS, cast, operand_as
from mirror import ALL_DTYPES, mirrored, numpy_result, refused
from results import Big, exact, near, plain
from table import case, gives, row

SHAPES = [(), (0,), (1,), (5,), (3, 4), (17, 2), (0, 3), (2, 1, 3)]


def filled(shape, value, dtype):
    element = cast(value, dtype) if dtype == "bool" else operand_as(value, dtype)
    return exact(np.full(shape, element), dtype)


@row("np.zeros", "np.ones", "np.empty")
def constant(op, source):
    value = int(op == "np.ones")
    for dtype in ALL_DTYPES:
        for shape in [3, *source.sample(SHAPES, 2)]:
            args = [shape, source.choice([dtype, {"dtype": dtype, "device": "cpu"}])]
            yield case(args, filled, shape, value, dtype)
    yield case([2], filled, 2, value, "fp32")
    yield from (refused("shape", shape) for shape in (-1, 1.5, [2, -1], [1] * 9))
    yield refused("argument", 2, "fp32", "F")
    yield refused("argument", 2, {"device": "gpu"})


@row("np.zerosLike", "np.onesLike", "np.emptyLike", "np.fullLike")
def like(op, source):
    value = int(op in ("np.onesLike", "np.fullLike"))
    rest = [value] if op == "np.fullLike" else []
    for dtype in ALL_DTYPES:
        a, other = source.tensor(dtype, source.choice(SHAPES)), source.choice(ALL_DTYPES)
        yield case([a, *rest], filled, a.shape, value, dtype)
        yield case([a, *rest, other], filled, a.shape, value, other)
        yield case([a, *rest, {"shape": 4}], filled, 4, value, dtype)
    yield case([[1, 2], *rest], filled, 2, value, "fp32")


@row("np.full")
def full(op, source):
    for dtype in ALL_DTYPES:
        for value in source.numbers(dtype):
            shape = source.choice(SHAPES)
            yield case([shape, plain(value), dtype], filled, shape, value, dtype)
        yield mirrored(op, [(2, 3), source.tensor(dtype, source.choice([(), (3,), (2,)]))], dtype)
    for value, dtype in [(2, "fp32"), (True, "bool"), (Big(2**60 + 1), "int64"), (1j, "complex64")]:
        yield mirrored(op, [2, value], dtype)


@row("np.array", "np.asarray")
def from_data(op, source):
    for dtype in ALL_DTYPES:
        yield from (mirrored(op, [a], dtype) for a in source.layouts(dtype))
        a, other = source.tensor(dtype, (3, 4), kind="small"), source.choice(ALL_DTYPES)
        yield mirrored(op, [a, {"dtype": other}], other)
        yield mirrored(op, [[a, a]], dtype)
        yield gives([[[0, 1], [7, 2.5]], dtype], exact([[0, 1], [7, 2.5]], dtype))
    for data, dtype in [(2, "fp32"), ([], "fp32"), ([True], "bool"), ([Big(3)], "int64")]:
        yield mirrored(op, [data], dtype)
    yield mirrored(op, [[1, 2j]], "complex64")
    yield mirrored(op, [[0.1, 2**24 + 1], {"dtype": "float64"}], "fp64")
    yield mirrored(op, [[source.tensor("fp32", ()), 0.1], {"dtype": "fp64"}], "fp64")
    yield gives([[Big(2**64 - 1)], "uint64"], exact(np.array([2**64 - 1], np.uint64), "uint64"))
    if op == "np.array":
        yield mirrored(op, [[1, 2], {"ndmin": 3}], "fp32")
    yield refused("shape", [[1, 2], [3]])
    yield refused("dtype", [300], "uint8")
    yield refused("argument", [1], {"copy": False})
    yield refused("argument", source.tensor("int8", (2,)), "int16", {"copy": False})


@row("np.eye")
def eye(op, source):
    for rest in [(), (None,), (5,), (2, 1), (5, -2), (3, 9), (None, -1), ({"k": 2},), (0,), (-1,)]:
        for size in (0, 1, 4):
            yield mirrored(op, [size, *rest], "fp32")
    for dtype in ALL_DTYPES:
        k = source.randint(-2, 2)
        yield gives([3, 17, k, dtype], exact(np.eye(3, 17, k), dtype))
    yield gives([2, {"M": 3}], exact(np.eye(2, 3), "fp32"))


@row("np.identity")
def identity(op, _):
    yield from (gives([3, dtype], exact(np.identity(3), dtype)) for dtype in ALL_DTYPES)
    yield from (mirrored(op, [size], "fp32") for size in (0, 2, -1))


@row("np.diag", "np.tril", "np.triu")
def matrices(op, source):
    for rest in [(), (1,), (-1,), (3,), (20,), ({"k": -3},)]:
        for shape in SHAPES:
            for dtype in source.sample(ALL_DTYPES, 3):
                yield mirrored(op, [source.tensor(dtype, shape), *rest], dtype)
        yield mirrored(op, [[1, 2], *rest], "fp32")


@row("np.arange")
def arange(op, source):
    for args in [(0,), (5,), (2, 7), (7, 2), (7, 0, -2), (1, 7, {"step": 3}), (0.5, 3, 0.25)]:
        yield mirrored(op, args, "fp32")
    for dtype in ALL_DTYPES:
        if dtype != "bool":
            yield mirrored(op, [7, {"dtype": dtype}], dtype)
            yield gives([1, 7, 2, dtype], exact(np.arange(1, 7, 2), dtype))
    yield mirrored(op, [Big(2**60), Big(2**60 + 3)], "int64")
    yield mirrored(op, [source.tensor("int32", (), kind=[4])], "fp32")
    yield refused("argument", 0, 3, 0)
    yield refused("argument", 0, "three")


def close(values, dtype):
    """A power magnifies the error of its exponent, which only doubles are fine enough to show."""
    ulps = 32 if dtype in ("fp64", "complex128") else 1
    return near(values, dtype, ulps, np.abs(values))


@row("np.linspace", "np.logspace", "np.geomspace")
def spaced(op, source):
    counts = [(), (0,), (1,), (2,), (7, False), (1, False), (0, False), (-1,)]
    for ends in [(1, 3), (2.5, 0.125), (-4, -1), (2, 2), ([1, 2], 3), ([[1], [2]], [3, 4])]:
        for rest in counts:
            yield mirrored(op, [*ends, *rest], "fp32", close)
        for dtype in FLOATS + COMPLEX:
            options = {"num": 5, "endpoint": source.random() < 0.5, "axis": -1, "dtype": dtype}
            yield mirrored(op, [*ends, options], dtype, close)
    for dtype in ["fp64", "fp32", "int32"]:
        a = source.tensor(dtype, (2, 3), kind=[1, 2, 4])
        want = numpy_result(op, [a.values.astype(float), 3, 4, {"axis": 1}])
        yield gives([a, 3, 4, {"axis": 1}], close(want, dtype if dtype in FLOATS else "fp32"))
    yield mirrored(op, [1j, 2 + 1j, 5], "complex64", close)
    yield mirrored(op, [1, 2, {"axis": 1}], "fp32")
    yield refused("dtype", 1, 300, 9, False, {"dtype": "int8"})
    if op == "np.linspace":
        for ends, dtype in [((0, 256, 8), "uint8"), ((-5, 6, 7), "int16")]:
            want = np.linspace(*ends, False, dtype=dtype)
            yield gives([*ends, False, {"dtype": dtype}], exact(want, dtype))
        yield refused("argument", 0, 1, 5, True, True)
    if op == "np.logspace":
        yield gives([0, 9, 10, True, 2, "int32"], exact(2 ** np.arange(10), "int32"))
        yield mirrored(op, [0, 9, 10, {"dtype": "fp64"}], "fp64")
        yield mirrored(op, [1, 2, 3, {"base": [2, 3], "axis": -1}], "fp32", close)
    if op == "np.geomspace":
        yield mirrored(op, [1, 1000, 4, {"dtype": "fp64"}], "fp64")
        yield from (refused("argument", *ends) for ends in [(0, 1), ([1, 2], [3, 0]), (-1, 1)])


@row("np.meshgrid")
def meshgrid(op, source):
    for options in [{}, {"indexing": "ij"}, {"sparse": True}, {"copy": False}, {"indexing": "yx"}]:
        for shapes in [[], [(3,)], [(2,), (17,)], [(2,), (), (2, 2)], [(0,), (2,)]]:
            for dtype in source.sample(ALL_DTYPES, 3):
                vectors = [source.tensor(dtype, shape) for shape in shapes]
                yield mirrored(op, [*vectors, options] if options else vectors, dtype)
    yield mirrored(op, [[1, 2], [3, 4, 5]], "fp32")


@row("np.pad")
def pad(op, source):
    widths = [
        0,
        1,
        (2, 0),
        (0, 9),
        (7, 11),
        [(3,)],
        [(1, 2), (0, 3)],
        [(1,), (2,), (0,)],
        (1, 2, 3),
    ]
    for mode in ["constant", "edge", "reflect", "symmetric", "wrap"]:
        for width in widths:
            for shape in [*SHAPES[1:], (2,), (2, 3)]:
                if len(shape) < 3 or width not in widths[3:5]:
                    dtype = source.choice(ALL_DTYPES)
                    rest = source.choice([mode, {"mode": mode}])
                    yield mirrored(op, [source.tensor(dtype, shape), width, rest], dtype)
        yield mirrored(op, [[1, 2, 3], source.tensor("int32", (2,), kind=[1, 4]), mode], "fp32")
        yield refused("argument", [1, 2], -1, mode)
    for values in [3, (1, 2), [(1, 2), (3, 4)], [(5,), (6,)], (1, 2, 3), True]:
        for dtype in ALL_DTYPES:
            a = source.tensor(dtype, (2, 3))
            yield mirrored(op, [a, (1, 2), {"constantValues": values}], dtype)
    yield mirrored(op, [source.tensor("complex64", (2,)), 1, {"constantValues": 2j}], "complex64")
    yield refused("dtype", source.tensor("uint8", (2,)), 1, {"constantValues": LIMITS["int16"]})
    yield refused("argument", [1, 2], 1, "edge", {"constantValues": 1})
    yield refused("argument", [1, 2], 1, "mean")
    yield refused("argument", [1, 2], 1.5)
