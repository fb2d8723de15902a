"""Tensor's methods on complex numbers, but for the elementwise ones."""

import math

import numpy as np
from dtypes import (
    COMPLEX,
    DTYPES,
    PARTS,
    Refused,
    cast,
    common_dtype,
    operand_as,
    promote,
    stored_as,
    widened,
)
from inputs import STORAGES, WRITABLE
from results import exact, near
from table import case, gives, row

# Products of these are exact in any order, and stay in range.
FACTORS = [1, 1, -1, 1j, 1j, -1j] * 4 + [1 + 1j, 0.5 - 0.5j]
SPARSE = [0, 0, complex(-0.0, -0.0), 0, 1j, 2, complex(0, math.nan), 1e-40j]
LONG = [(300,), (2, 131), (131, 2), (40, 19), (1100,), (2, 1, 3, 1, 2, 1, 2, 3)]


def tensors(source, kind="edges", min_rank=0, shapes=()):
    for dtype in COMPLEX:
        for _ in range(3):
            yield from source.layouts(dtype, kind, min_rank)
        yield from (source.tensor(dtype, shape, kind=kind) for shape in shapes)


def wide(a):
    return cast(a.values, "complex128")


def refuse():
    raise Refused("dtype")


def mixed_pairs(source):
    """Each complex dtype beside every dtype, on either side."""
    for dtype in COMPLEX:
        for other in DTYPES + COMPLEX:
            yield source.choice([(dtype, other), (other, dtype)])


@row("to")
def to(_, source):
    def oracle(a, dtype):
        return exact(a.values, dtype)

    for dtype in COMPLEX:
        for other in DTYPES + COMPLEX:
            for given, wanted in ((dtype, other), (other, dtype)):
                for a in source.layouts(given):
                    yield case([a, wanted], oracle, a, wanted)
    for a in tensors(source, SPARSE, shapes=LONG):
        yield from (case([a, dtype], oracle, a, dtype) for dtype in ["bool", *COMPLEX])


@row("assign")
def assign(_, source):
    def oracle(a, value):
        return exact(np.broadcast_to(stored_as(value, a.dtype), a.shape), a.dtype)

    for dtype, other in [*mixed_pairs(source), *mixed_pairs(source)]:
        shape = source.shape()
        for value in [source.tensor(other, source.partner(shape)), *source.complex_numbers()[2:]]:
            a = source.tensor(dtype, shape, source.choice(WRITABLE))
            yield case([a, value], oracle, a, value)


@row("Tensor.where")
def where(_, source):
    def oracle(mask, a, b):
        dtype = common_dtype(a, b)
        picked = np.where(cast(mask.values, "bool"), operand_as(a, dtype), operand_as(b, dtype))
        return exact(picked, dtype)

    for dtype, other in mixed_pairs(source):
        shape = source.shape()
        mask = source.tensor(source.choice(["bool", *COMPLEX]), shape, kind=[0, 1])
        a = source.tensor(dtype, source.partner(shape))
        for b in [source.tensor(other, source.partner(shape)), *source.complex_numbers()[2:]]:
            yield case([mask, a, b], oracle, mask, a, b, out=source)


@row("maskedFill")
def masked_fill(_, source):
    def oracle(a, mask, value):
        return exact(np.where(mask.values, stored_as(value, a.dtype), a.values), a.dtype)

    for dtype, other in mixed_pairs(source):
        a = source.tensor(dtype, source.shape())
        mask = source.tensor("bool", source.partner(a.shape))
        for value in (source.tensor(other, ()), 0.1 - 2j):
            yield case([a, mask, value], oracle, a, mask, value)


@row("Tensor.concat", "Tensor.stack")
def join(op, source):
    for dtypes in mixed_pairs(source):
        shape, dtype = source.shape(), promote(*dtypes)
        parts, axis = [source.tensor(each, shape) for each in dtypes], source.axis(len(shape))
        function = np.stack if op.endswith("stack") else np.concatenate
        values = function([cast(part.values, dtype) for part in parts], axis)
        yield gives([parts, axis], exact(values, dtype))


@row("Tensor.eye")
def eye(_, source):
    return (gives([n, dtype], exact(np.eye(n), dtype)) for dtype in COMPLEX for n in (0, 1, 17))


@row("Tensor.full")
def full(_, source):
    def oracle(value, dtype):
        return exact(np.full((3, 7), cast(value, dtype)), dtype)

    for dtype in [*COMPLEX, "fp64", "int32"]:
        for value in [*source.complex_numbers(), 0j, complex(0, -0.0), 3.0]:
            yield case([[3, 7], value, dtype], oracle, value, dtype)


@row("pad", "tile", "tril", "triu")
def assemble(op, source):
    for a in tensors(source, min_rank=1):
        if op == "pad":
            widths = [[source.randint(0, 3), source.randint(0, 3)] for _ in a.shape]
            value = source.choice([*source.complex_numbers(), 2.0])
            padded = np.pad(a.values, widths, constant_values=cast(value, a.dtype))
            yield gives([a, widths, value], exact(padded, a.dtype))
        else:
            how = [source.randint(0, 3), 2] if op == "tile" else source.randint(-2, 2)
            yield gives([a, how], exact(getattr(np, op)(a.values, how), a.dtype))


@row("nonzero", "maskedSelect")
def select(op, source):
    for a in tensors(source, SPARSE):
        if op == "nonzero":
            yield gives([a], exact(np.argwhere(a.values), "int32"))
        else:
            values = source.tensor(a.dtype, a.shape)
            yield gives([values, a], exact(values.values[a.values != 0], a.dtype))


@row("take", "gather", "scatter", "scatterAdd", "indexAdd")
def indexed(op, source):
    def updated(a, at, update):
        values, updates = a.values.copy(), operand_as(update, a.dtype)
        if op == "scatter":
            values[at] = updates
        else:
            np.add.at(values, at, updates)
        return exact(values, a.dtype)

    for a in tensors(source, "small", 1, [(3, 40), (5, 2, 17)]):
        axis = source.randrange(len(a.shape))
        size = a.shape[axis]
        if not size:
            continue
        # Over 1024 terms add up in double precision. A scatter meets no place twice.
        count = (
            1 if op == "scatter" else source.choice([1, 5, 17, 1100 if a.values.size < 20 else 3])
        )
        shape = (*a.shape[:axis], count, *a.shape[axis + 1 :])
        by_slices = op in ("take", "indexAdd")
        indices = source.tensor("int32", (count,) if by_slices else shape, kind=range(-size, size))
        at = [slice(None)] * len(shape) if by_slices else list(np.indices(shape))
        at[axis] = indices.values
        if op in ("take", "gather"):
            yield gives([a, indices, axis], exact(a.values[tuple(at)], a.dtype))
            if a.values.size:
                yield case([a, source.tensor(a.dtype, (1,) * len(shape), kind=[0]), axis], refuse)
            continue
        update = source.tensor(source.choice([*COMPLEX, "int8"]), shape, kind="small")
        for target in (a, source.tensor("fp32", a.shape, kind="small")):
            for value in (update, 2 - 3j):
                yield case([target, indices, value, axis], updated, target, tuple(at), value)


def reduction(op, a, axis, options):
    axis = tuple(axis) if isinstance(axis, list) else axis
    how = {"axis": axis, "keepdims": options.get("keepDims", False)}
    values = wide(a)
    if op in ("any", "all"):
        return exact(getattr(np, op)(values, **how), "bool")
    if op == "norm":
        return near(np.sqrt(np.sum(np.abs(values) ** 2, **how)), PARTS[a.dtype], 6)
    function = getattr(np, op)
    if op in ("var", "std"):
        spread = function(values, ddof=options["ddof"], **how)
        # A constant line has no spread, but for the rounding of its mean.
        floor = np.mean(np.abs(values), **how) * (1e-6 if op == "var" else 1)
        return near(spread, PARTS[a.dtype], 8, spread + floor)
    ulps = 0 if op == "prod" else 4
    return near(function(values, **how), a.dtype, ulps, function(np.abs(values), **how))


@row("sum", "prod", "mean", "var", "std", "norm", "any", "all")
def reduce(op, source):
    kinds = {"prod": FACTORS, "any": [0] * 20 + SPARSE, "all": [1j, 3] * 20 + SPARSE}
    for a in tensors(source, kinds.get(op, "plain"), shapes=LONG):
        rank = len(a.shape)
        lists = [source.sample(range(rank), source.randint(0, rank))]
        for axis in [None, *lists, *range(min(rank, 2))]:
            options = source.choice([{}, {"keepDims": True}])
            if op in ("var", "std"):
                options["ddof"] = source.choice([0, 0, 1])
            args = [a, options] if axis is None else [a, axis, options]
            yield case(args, reduction, op, a, axis, options, out=source)


@row("cumsum", "cumprod")
def scan(op, source):
    function = getattr(np, op)
    for a in tensors(source, FACTORS if op == "cumprod" else "plain", 1, [*LONG, (3, 600)]):
        for axis in {0, source.randrange(len(a.shape))}:
            ulps = 0 if op == "cumprod" else 4 + math.sqrt(a.shape[axis])
            # In doubles, NumPy's own running sum would drift further than ours.
            values = function(a.values.astype(np.clongdouble), axis)
            want = near(values, a.dtype, ulps, function(np.abs(wide(a)), axis))
            yield gives([a, axis], want)


MATMUL_SHAPES = [
    ((17,), (17,)),
    ((5,), (5, 17)),
    ((17, 5), (5,)),
    ((2, 19), (19, 21)),
    ((21, 19), (19, 2)),
    ((7, 17), (17, 9)),
    ((4, 1), (1, 5)),
    ((2, 3, 4), (4, 2)),
    ((4,), (2, 4, 3)),
    ((2, 1, 2, 3), (3, 3, 2)),
    ((2, 1, 1, 1, 1, 2, 2, 3), (3, 2)),
    ((2, 0), (0, 3)),
    ((0, 2), (2, 3)),
]


@row("matmul")
def matmul(_, source):
    def oracle(a, b):
        dtype = promote(a.dtype, b.dtype)
        x, y = (cast(cast(each.values, dtype), "complex128") for each in (a, b))
        return near(x @ y, dtype, 3 + math.sqrt(2 * a.shape[-1]), np.abs(x) @ np.abs(y))

    def one(dtypes, shapes, layouts):
        a, b = map(source.tensor, dtypes, shapes, layouts, ["plain"] * 2)
        return case([a, b], oracle, a, b, out=source)

    for shapes in MATMUL_SHAPES:
        for dtype in COMPLEX:
            for dtypes in ((dtype, dtype), (dtype, PARTS[dtype]), (PARTS[dtype], dtype)):
                for layout in STORAGES:
                    yield one(dtypes, shapes, source.sample([layout, "contiguous"], 2))
                yield one(dtypes, shapes, [None, None])
    for dtypes in mixed_pairs(source):
        yield one(dtypes, source.choice(MATMUL_SHAPES), [None, None])


@row("equals", "allClose")
def compare(op, source):
    # The first three are close, by distance but not by each part's own tolerance.
    values = [1000, 1000 + 0.005j, 1000.005, 1000 + 0.02j, 1000.008 + 0.008j, 0, 1j]
    values += [complex(math.inf, 1), complex(math.inf, 2), complex(1, math.nan)]
    for x in values:
        for y in values:
            dtypes = [source.choice(COMPLEX + ["fp64"] * (type(v) is not complex)) for v in (x, y)]
            a, b = map(source.tensor, dtypes, [(17,)] * 2, [None] * 2, [[x], [y]])
            pair = widened(a.values), widened(b.values)
            if op == "equals":
                yield gives([a, b], bool(np.array_equal(*pair)))
            else:
                answer = np.allclose(wide(a), wide(b), rtol=1e-5, atol=1e-8)
                yield gives([a, b, {"rtol": 1e-5, "atol": 1e-8}], bool(answer))


@row("min", "max", "argmin", "argmax", "cummin", "cummax", "sort", "argsort", "bincount")
def unordered(_, source):
    for dtype in COMPLEX:
        yield from (case([source.tensor(dtype, (n,))], refuse) for n in (1, 40))
