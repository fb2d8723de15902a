"""Arithmetic, comparisons, bits and selection by mask."""

import math

import numpy as np
from dtypes import (
    DTYPES,
    FLOATS,
    LIMITS,
    Refused,
    cast,
    common_dtype,
    float_dtype,
    is_number,
    lanes,
    operand_as,
    stored_as,
)
from results import any_zero, exact, near, plain
from table import case, gives, or_refused, row


def trunc_div(a, b):
    if a.dtype.kind == "f":
        return np.trunc(a / b)
    return (a - np.fmod(a, b)) // b


def keeping_integers(function):
    return lambda a: function(a) if a.dtype.kind == "f" else a


# Ops whose every bit is defined. NumPy also decides which dtypes they refuse.
EXACT = {
    "neg": np.negative,
    "abs": np.abs,
    "sign": np.sign,
    "square": np.square,
    "floor": keeping_integers(np.floor),
    "ceil": keeping_integers(np.ceil),
    "round": keeping_integers(np.rint),
    "trunc": keeping_integers(np.trunc),
    "bitwiseNot": np.invert,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "floorDiv": np.floor_divide,
    "truncDiv": trunc_div,
    "mod": np.mod,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "bitwiseAnd": np.bitwise_and,
    "bitwiseOr": np.bitwise_or,
    "bitwiseXor": np.bitwise_xor,
    "shiftLeft": np.left_shift,
    "shiftRight": np.right_shift,
}

# Ops that give floats, with the error allowed in ULP. 0 is correctly rounded.
FLOATING = {
    "sqrt": (np.sqrt, 0),
    "reciprocal": (np.reciprocal, 0),
    "div": (np.divide, 0),
    "rsqrt": (lambda a: 1 / np.sqrt(a), 2),
    "erf": (np.vectorize(math.erf, otypes=[float]), 3),
    "atan2": (np.arctan2, 2),
    "pow": (np.power, 2),
    "exp": (np.exp, 2),
    "expm1": (np.expm1, 2),
    "log": (np.log, 2),
    "log1p": (np.log1p, 2),
    "log2": (np.log2, 2),
    "sin": (np.sin, 2),
    "cos": (np.cos, 2),
    "tan": (np.tan, 2),
    "tanh": (np.tanh, 2),
}

COMPARISONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}

TRUTHS = {
    "isNaN": np.isnan,
    "isFinite": np.isfinite,
    "logicalNot": np.logical_not,
    "logicalAnd": np.logical_and,
    "logicalOr": np.logical_or,
    "logicalXor": np.logical_xor,
}

BINARY = [
    *["add", "sub", "mul", "div", "floorDiv", "truncDiv", "mod", "pow", "minimum", "maximum"],
    *["atan2", "bitwiseAnd", "bitwiseOr", "bitwiseXor", "shiftLeft", "shiftRight", *COMPARISONS],
    *["logicalAnd", "logicalOr", "logicalXor"],
]
UNARY = [op for op in EXACT | FLOATING | TRUTHS if op not in BINARY]


def in_lanes(operands, dtype):
    """A plain number is first rounded to `dtype`, as in NumPy."""
    return [
        cast(operand_as(x, dtype) if is_number(x) else x.values, lanes(dtype)) for x in operands
    ]


def as_doubles(operands):
    return [operand_as(operand, "fp64") for operand in operands]


def floating_inputs(operands):
    """Integers among themselves go through fp64."""
    if all(is_number(operand) or operand.dtype not in FLOATS for operand in operands):
        return as_doubles(operands)
    return in_lanes(operands, common_dtype(*operands))


def arithmetic(op, operands):
    dtype = common_dtype(*operands)
    if op == "pow" and operands[0].values.size and (as_doubles(operands)[1] < 0).any():
        raise Refused("argument")
    inputs = floating_inputs(operands) if dtype in FLOATS else in_lanes(operands, dtype)
    values = np.asarray(or_refused("dtype", EXACT.get(op, np.power), *inputs))
    if dtype == "bool":
        dtype = values.dtype.name
    return (any_zero if op in ("minimum", "maximum") else exact)(values, dtype)


def floating(op, operands):
    function, ulps = FLOATING[op]
    dtype = float_dtype(common_dtype(*operands))
    inputs = floating_inputs(operands)
    if not ulps:
        return exact(function(*inputs), dtype)
    inputs = [values.astype(np.float64) for values in inputs]
    if op == "pow":
        # NumPy turns a 0-d exponent of 0.5 into sqrt; we do so only for a plain number.
        is_root = operands[1] == 0.5
        shape = np.broadcast_shapes(*(values.shape for values in inputs))
        flat = [np.broadcast_to(values, shape).flatten().repeat(2) for values in inputs]
        values = np.sqrt(inputs[0]) if is_root else np.power(*flat)[::2].reshape(shape)
    else:
        values = function(*inputs)
    # In fp64 the reference has an error of its own.
    return near(values, dtype, ulps + (dtype == "fp64"))


def compare(op, operands):
    dtype = common_dtype(*operands)
    if dtype not in FLOATS:
        inputs = [int(x) if is_number(x) else x.values.astype(object) for x in operands]
    elif is_number(operands[1]) and operands[0].dtype in FLOATS:
        inputs = in_lanes(operands, dtype)
    else:
        inputs = as_doubles(operands)
    return exact(COMPARISONS[op](*inputs), "bool")


def elementwise(op, *operands):
    or_refused("shape", np.broadcast_shapes, *(getattr(x, "shape", ()) for x in operands))
    if op in TRUTHS:
        return exact(TRUTHS[op](*as_doubles(operands)), "bool")
    if op in COMPARISONS:
        return compare(op, operands)
    if op in EXACT or (op == "pow" and common_dtype(*operands) not in FLOATS):
        return arithmetic(op, operands)
    return floating(op, operands)


@row(*UNARY)
def unary(op, source):
    for dtype in DTYPES:
        for _ in range(2 if dtype in FLOATS else 1):
            for a in source.layouts(dtype):
                yield case([a], elementwise, op, a, out=source)


def pairs(op, source):
    # Most exponents and shift counts from the whole range would be refused, or give 0.
    def kind(dtype):
        is_count = op in ("pow", "shiftLeft", "shiftRight") and source.random() < 0.7
        return ([0, 1] if dtype == "bool" else range(8)) if is_count else "edges"

    for dtype in DTYPES:
        for a in source.layouts(dtype):
            b = source.tensor(dtype, source.partner(a.shape), kind=kind(dtype))
            yield a, b
        a = source.tensor(dtype, (67,), "contiguous")
        yield a, source.tensor(dtype, (67,), "contiguous", kind(dtype))
        yield source.tensor(dtype, (3, 1)), source.tensor(dtype, (17,), kind=kind(dtype))
        for other in DTYPES:
            a = source.tensor(dtype, source.shape())
            yield a, source.tensor(other, source.partner(a.shape), kind=kind(other))
        for number in source.numbers(dtype):
            yield source.tensor(dtype, source.shape()), number
    # Long enough to be converted in several pieces.
    for dtypes in [("fp16", "int8"), ("uint8", "int16")]:
        yield [source.tensor(dtype, (2, 1100), kind=kind(dtype)) for dtype in dtypes]
    for shapes in [((2, 3), (2,)), ((0,), (2,)), ((4, 1, 2), (3, 3))]:
        yield [source.tensor("uint8", shape) for shape in shapes]


@row(*BINARY)
def binary(op, source):
    for a, b in pairs(op, source):
        yield case([a, plain(b)], elementwise, op, a, b, out=source)


def operand_for(source, a):
    """A tensor that broadcasts to `a`, of its dtype or another, or a plain number."""
    if source.random() < 0.4:
        return source.choice(source.numbers(a.dtype))
    return source.tensor(source.choice([a.dtype, source.choice(DTYPES)]), source.partner(a.shape))


def mask_for(source, a):
    dtype = source.choice(["bool", source.choice(DTYPES)])
    return source.tensor(dtype, source.partner(a.shape), kind=source.choice(["small", "edges"]))


def receivers(source, repeats=3):
    return (a for dtype in DTYPES * repeats for a in source.layouts(dtype))


@row("clamp")
def clamp(_, source):
    def oracle(a, low, high):
        dtype = common_dtype(*(x for x in (a, low, high) if x is not None))
        values = operand_as(a, dtype)
        # As np.clip does, drop a number that is past the dtype on its own side.
        if dtype not in FLOATS:
            low = None if is_number(low) and low < LIMITS[dtype][0] else low
            high = None if is_number(high) and high > LIMITS[dtype][1] else high
        bounds = [None if x is None else operand_as(x, dtype) for x in (low, high)]
        for bound, function in zip(bounds, [np.maximum, np.minimum], strict=True):
            values = values if bound is None else function(values, bound)
        return any_zero(values, dtype)

    for a in receivers(source):
        bounds = [operand_for(source, a) if source.random() < 0.8 else None for _ in range(2)]
        yield case([a, *map(plain, bounds)], oracle, a, *bounds, out=source)


def pick(mask, a, b, dtype=None):
    dtype = dtype or common_dtype(a, b)
    chosen = np.where(cast(mask.values, "bool"), stored_as(a, dtype), stored_as(b, dtype))
    return exact(chosen, dtype)


@row("Tensor.where")
def where(_, source):
    for a in receivers(source):
        mask, sides = mask_for(source, a), source.sample([a, operand_for(source, a)], 2)
        yield case([mask, *map(plain, sides)], pick, mask, *sides, out=source)
    for mask in source.layouts("bool"):
        yield case([mask, 1, 0.5], pick, mask, 1.0, 0.5)


@row("maskedFill")
def masked_fill(_, source):
    for a in receivers(source):
        mask, value = mask_for(source, a), operand_for(source, a)
        yield case([a, mask, plain(value)], pick, mask, value, a, a.dtype, out=source)


@row("equals", "allClose")
def sameness(op, source):
    for a in receivers(source, 1):
        kinds = [[1], [0, 1], "edges"] + [[1, 1.000001], [1, 1.01]] * (a.dtype in FLOATS)
        ones = source.tensor(a.dtype, a.shape, kind=[1])
        others = [source.tensor(a.dtype, source.partner(a.shape), kind=kind) for kind in kinds]
        for first, second in [(a, a), *((ones, other) for other in source.sample(others, 2))]:
            if op == "equals":
                yield gives([first, second], bool(np.array_equal(first.values, second.values)))
                continue
            options = source.choice([{}, {"rtol": 0.02}, {"rtol": 0, "atol": 1}])
            is_close = np.allclose(*as_doubles([first, second]), **options)
            yield gives([first, second, options], bool(is_close))
