"""NumPy's elementwise functions. Those that are also methods get a light check, as the core's
sweep covers their kernels."""

import math

import ml_dtypes
import numpy as np
from dtypes import (
    COMPLEX,
    DTYPES,
    FLOATS,
    INTEGERS,
    LIMITS,
    STORED,
    cast,
    common_dtype,
    float_dtype,
    is_number,
    lanes,
    operand_as,
)
from inputs import EDGES, Operand
from results import any_zero, encode, exact, near, plain
from table import case, gives, row

PI = 4 * np.arctan(np.longdouble(1))


def named(names):
    return [f"np.{name}" for name in names]


def in_numpy(op):
    name = "".join(f"_{c.lower()}" if c.isupper() else c for c in op[3:])
    return OWN_REFERENCES.get(name) or getattr(np, name)


def operand(values, dtype):
    values = cast(values, dtype)
    return Operand(dtype, values.ravel(), values, 0, False)


def refuses(args, code):
    return {"args": encode(args), "error": [code]}


def sinc(x):
    """NumPy's rounds pi x, and so misses the zeros. Here the whole turns come off first."""
    whole = np.rint(x)
    sign = np.where(whole / 2 == np.rint(whole / 2), 1, -1)
    return np.where(x == 0, 1, sign * np.sin(PI * (x - whole)) / (PI * x)) + 0


OWN_REFERENCES = {
    "erf": np.vectorize(math.erf, otypes=[float]),
    "erfc": np.vectorize(math.erfc, otypes=[float]),
    "sinc": sinc,
}

UNARY_METHODS = "negative abs absolute sign square sqrt reciprocal floor ceil trunc rint exp expm1"
UNARY_METHODS += " log log1p log2 erf sin cos tan tanh logicalNot isnan isfinite"
BINARY_METHODS = "add subtract multiply divide trueDivide floorDivide remainder mod pow power"
BINARY_METHODS += (
    " minimum maximum atan2 arctan2 equal notEqual less lessEqual greater greaterEqual"
)
BINARY_METHODS += " logicalAnd logicalOr logicalXor"
BIT_METHODS = "bitwiseAnd bitwiseOr bitwiseXor bitwiseLeftShift leftShift bitwiseRightShift"
BIT_METHODS += " rightShift bitwiseInvert invert"


@row(*named(f"{UNARY_METHODS} {BINARY_METHODS} {BIT_METHODS}".split()))
def methods(op, source):
    function, is_on_bits = in_numpy(op), op[3:] in BIT_METHODS.split()
    count = getattr(function, "nin", 1)
    dtypes = ["int32", "uint8"] if is_on_bits else ["fp32", "fp64"]
    values = [0, 1, 2, 3, 5] if is_on_bits else [-2.5, -1, 0, 0.5, 2, 3, math.inf, math.nan]

    def oracle(dtype, *operands):
        inputs = [np.asarray(getattr(x, "values", x)) for x in operands]
        want = np.asarray(function(*(cast(x, dtype if is_on_bits else "fp64") for x in inputs)))
        if want.dtype.kind != "f":
            return exact(want, want.dtype.name)
        return near(want, dtype, 4)

    for dtype in dtypes:
        tensors = [source.tensor(dtype, (3, 17), kind=values) for _ in range(count)]
        yield case(tensors, oracle, dtype, *tensors, out=source)
        yield case([*tensors, {}], oracle, dtype, *tensors)
        for other in [2.0, values[:3] * 5 + [1, 2]] if count == 2 else []:
            for pair in [(tensors[0], other), (other, tensors[1])]:
                yield case(pair, oracle, dtype, *pair)
    for plains in [[3.0, 2.0], [[1.0, 3.0], 2.0], [[[2.0], [5.0]], [1.0, 2.0]]]:
        yield case(plains[:count], oracle, dtypes[0], *plains[:count])
    yield refuses(tensors[:-1], "argument")
    yield refuses([*tensors, {"where": True}], "argument")
    if is_on_bits:
        yield refuses([0.5, 1.0][:count], "argument")
        yield refuses([operand([1], "fp32")] * count, "dtype")


def inputs_of(operands):
    """A number is rounded to the floats beside it. Integers among themselves go through fp64."""
    dtype = common_dtype(*operands)
    if all(is_number(x) or x.dtype not in FLOATS for x in operands):
        return [operand_as(x, "fp64") for x in operands]
    rounded = [operand_as(x, dtype) if is_number(x) else x.values for x in operands]
    return [cast(cast(values, lanes(dtype)), "fp64") for values in rounded]


def floating(op, *operands):
    dtype = float_dtype(common_dtype(*operands))
    inputs = [values.astype(np.longdouble) for values in inputs_of(operands)]
    want = np.asarray(in_numpy(op)(*inputs), np.float64)
    # In fp64 the reference is rounded too, and the C library's erfc has several ULP of its own.
    ulps = 2 + (dtype == "fp64") * (4 if op == "np.erfc" else 0.5)
    if op == "np.logaddexp" and dtype == "fp64":
        most = np.maximum(*inputs).astype(np.float64)
        return near(want, dtype, ulps, np.fmax(np.abs(want), np.abs(most)))
    return near(want, dtype, ulps)


def spread(source, count=300):
    """Values of every size, and many near 1, where most of these functions change their ways."""
    makers = [
        lambda: source.uniform(0, 2),
        lambda: source.uniform(0, 30),
        lambda: 2 ** source.uniform(-40, 10),
        lambda: 2 ** source.uniform(-1074, 1023),
        lambda: 1 + source.choice([-1, 1]) * 2 ** source.uniform(-50, 0),
    ]
    return np.array([source.choice(makers)() * source.choice([-1, 1]) for _ in range(count)])


# Where exp2, sinh, cosh and erfc leave the range of fp32 or of fp64.
LAST = [89.41, 89.42, 710.47, 710.48, 127.99, 128, 1023.99, 1024, 149, 151, 1074, 1076, 10, 27.2]
REAL_ONLY = ["cbrt", "erfc", "sinc", "deg2rad", "rad2deg"]
WITH_COMPLEX = ["log10", "exp2", "sinh", "cosh", "asin", "acos", "atan", "asinh", "acosh", "atanh"]


def singles(source):
    """The edges hold each of the standard's special cases."""
    for dtype in FLOATS:
        yield operand([*EDGES[dtype], *LAST, *np.negative(LAST), *spread(source)], dtype)
    yield from source.layouts(source.choice(FLOATS))
    for dtype in [*INTEGERS, "bool"]:
        yield source.tensor(dtype, source.shape())


@row(*named(REAL_ONLY + WITH_COMPLEX))
def unary(op, source):
    for a in singles(source):
        yield case([a], floating, op, a, out=source)
    yield case([[0.5, 2.0]], floating, op, operand([0.5, 2], "fp32"))
    yield case([0.5], floating, op, operand(0.5, "fp32"))
    if op[3:] in REAL_ONLY:
        yield refuses([operand([1j], "complex64")], "dtype")


@row(*named(f"arc{name[1:]}" for name in WITH_COMPLEX[4:]))
def other_spellings(op, source):
    for dtype in FLOATS:
        a = source.tensor(dtype, (33,))
        yield case([a], floating, op, a, out=source)


@row("np.isinf", "np.signbit")
def tests(op, source):
    for a in singles(source):
        yield case([a], exact, in_numpy(op)(cast(a.values, "fp64")), "bool", out=source)
    yield gives([[-1e300, 1e-300, math.inf]], exact(in_numpy(op)([-1, 1, math.inf]), "bool"))


@row("np.positive")
def positive(_, source):
    for dtype in [*FLOATS, *INTEGERS, *COMPLEX]:
        a = source.tensor(dtype, source.shape())
        yield case([a], exact, a.values, dtype, out=source)
    yield refuses([[True]], "dtype")


def pairs(source):
    for dtype in FLOATS:
        yield operand(np.c_[EDGES[dtype]], dtype), operand(EDGES[dtype], dtype)
        yield operand(spread(source), dtype), operand(spread(source), dtype)
    for a in source.layouts(source.choice(FLOATS)):
        yield a, source.tensor(a.dtype, source.partner(a.shape))
    for dtype in DTYPES:
        a = source.tensor(dtype, source.shape())
        other = source.tensor(source.choice(DTYPES), source.partner(a.shape))
        for b in [other, *source.sample(source.numbers(dtype), 2)]:
            yield source.choice([(a, b), (b, a)])


def copysign(_, a, b):
    return exact(np.copysign(*inputs_of([a, b])), float_dtype(common_dtype(a, b)))


def nextafter(_, a, b):
    dtype = float_dtype(common_dtype(a, b))
    x, y = (operand_as(each, dtype) for each in (a, b))
    # For halves, NumPy gives the first of two zeros, where the standard asks for the second.
    return exact(np.where(x == y, y, np.nextafter(x, y)), dtype)


@row("np.hypot", "np.logaddexp", "np.copysign", "np.nextafter")
def binary(op, source):
    oracle = {"np.copysign": copysign, "np.nextafter": nextafter}.get(op, floating)
    for a, b in pairs(source):
        yield case([plain(a), plain(b)], oracle, op, a, b, out=source)
    if op == "np.logaddexp":
        # Probabilities that add up to nearly 1, where the result cancels.
        shares = np.linspace(0.01, 0.99, 99)
        a, b = operand(np.log(shares), "fp32"), operand(np.log(1.0001 - shares), "fp32")
        yield case([a, b], floating, op, a, b)
    yield refuses([operand([1j], "complex128"), 1.0], "dtype")
    yield refuses([[1.0, 2.0], [1.0, 2.0, 3.0]], "shape")


@row("np.round")
def rounding(_, source):
    for dtype in [*FLOATS, *COMPLEX]:
        for decimals in [0, 1, 2, 5, -1]:
            a = source.tensor(dtype, source.shape(), kind="plain")
            # Halves are scaled in fp32, where NumPy's would overflow.
            want = np.round(cast(a.values, lanes(dtype)), decimals)
            given = source.choice([decimals, {"decimals": decimals}])
            yield case([a, given], exact, want, dtype, out=source)
    for dtype in INTEGERS:
        for decimals in [0, 3, -1, -2, -17, -30]:
            a = source.tensor(dtype, (33,), kind=source.choice(["edges", "plain"]))
            # Python's integers round exactly, and to even.
            want = [round(value, decimals) % 2**64 for value in a.values.tolist()]
            yield gives([a, decimals], exact(np.array(want, np.uint64), dtype))
    yield gives([[5, 15, 25, -25], -1], exact([0, 20, 20, -20], "fp32"))
    # Where NumPy's scale overflows, Python's round is still right.
    for dtype in ["fp32", "fp64"]:
        a = operand([1e38, -1.5, 0, math.inf, math.nan], dtype)
        for decimals in [10, 400, -400]:
            yield gives(
                [a, decimals], exact([round(x, decimals) for x in a.values.tolist()], dtype)
            )
    yield refuses([1.0, 0.5], "argument")


@row("np.clip")
def clip(_, source):
    for dtype in [*FLOATS, *INTEGERS]:
        a = source.tensor(dtype, source.shape())
        bound = source.tensor(dtype, source.partner(a.shape))
        forms = [
            ([1, 5], 1, 5),
            ([None, bound], None, bound.values),
            ([bound], bound.values, None),
            ([{"max": 3}], None, 3),
            ([{"aMin": 2, "aMax": [4]}], 2, cast([4], dtype)),
            ([], None, None),
        ]
        for args, low, high in forms:
            want = np.clip(a.values, low, high) if args else a.values
            yield case([a, *args], any_zero, want, dtype, out=source)
    yield gives([[1, 5, 9], 2, 6.5], exact([2, 5, 6.5], "fp32"))
    yield gives([7, 2, 6], exact(6, "fp32"))
    yield refuses([[1], {"min": 0, "aMin": 0}], "argument")
    yield refuses([operand([1j], "complex64"), 0, 1], "dtype")


@row("np.where")
def where(_, source):
    for dtype in DTYPES + COMPLEX:
        a = source.tensor(dtype, source.shape())
        mask = source.tensor(source.choice(DTYPES), source.partner(a.shape), kind="small")
        b = source.tensor(dtype, source.partner(a.shape))
        yield gives([mask, a, b], exact(np.where(mask.values, a.values, b.values), dtype))
        if dtype != "bool":
            yield gives([mask, 1, a], exact(np.where(mask.values, 1, a.values), dtype))
        yield gives([a], [exact(each, "int32") for each in np.where(a.values)])
    yield gives([[True, False], [1, 2], 0.5], exact([1, 0.5], "fp32"))
    yield refuses([[True], 1], "argument")


@row("np.nanToNum")
def nan_to_num(_, source):
    for dtype in DTYPES + COMPLEX:
        a = source.tensor(dtype, (67,))
        for args, options in [
            ([], {}),
            ([{"nan": -1, "neginf": 2}], {"nan": -1, "neginf": 2}),
            ([True, 0.5, 7, None], {"nan": 0.5, "posinf": 7}),
        ]:
            # NumPy does not count bf16 among the floats.
            if dtype == "bf16":
                most = float(ml_dtypes.finfo(STORED[dtype]).max)
                options = {"posinf": most, "neginf": -most} | options
            values = cast(a.values, "fp32") if dtype == "bf16" else a.values
            yield gives([a, *args], exact(np.nan_to_num(values, **options), dtype))


def near_pairs(source):
    for dtype in DTYPES + COMPLEX:
        is_whole = dtype in LIMITS
        values = [0, 1] if is_whole else [0, 1e-9, 1, 1.000001, 1.01, math.inf, -math.inf, math.nan]
        # No distance is so near a tolerance that complex64 and doubles would disagree.
        values = [*values, 0.5, 0.5 + 1e-7j, 1 + 0.5j] if dtype in COMPLEX else values
        if dtype in COMPLEX:
            a, b = (operand(source.choices(values, k=67), dtype) for _ in "ab")
        else:
            a, b = (source.tensor(dtype, (67,), kind=values) for _ in "ab")
        yield from [(a, b), (a, a), (a, source.tensor("fp64", (2, 1), kind=[1, 1.000001]))]


def widest(a):
    return cast(a.values, "complex128" if a.dtype in COMPLEX else "fp64")


@row("np.isclose", "np.allclose")
def closeness(op, source):
    def want(*args):
        answer = in_numpy(op)(*args)
        return exact(answer, "bool") if op == "np.isclose" else bool(answer)

    forms = [([], []), ([0.02], [0.02]), ([{"rtol": 0, "atol": 1.05}], [0, 1.05])]
    forms += [([{"equalNan": True}], [1e-5, 1e-8, True]), ([0, [0.1], True], [0, [0.1], True])]
    for a, b in near_pairs(source):
        for args, positions in source.sample(forms, 3):
            yield gives([a, b, *args], want(widest(a), widest(b), *positions))
    # Doubles hold neither of these pairs' differences, nor fp32 that of the last.
    for dtype in ["int64", "uint64"]:
        a, b = (operand(np.array([LIMITS[dtype][1] - i], STORED[dtype]), dtype) for i in (0, 2))
        for atol in [1, 2]:
            yield gives([a, b, 0, atol], want([0], [2], 0, atol))
    yield gives([1, 1 + 1e-9, 1e-12, 0], want(1, 1 + 1e-9, 1e-12, 0))
    yield refuses([1, 1, -1], "argument")
    yield refuses([[1, 2], [1, 2, 3]], "shape")


@row("np.arrayEqual")
def array_equal(_, source):
    for a, b in near_pairs(source):
        for flag in [False, True]:
            want = np.array_equal(widest(a), widest(b), flag)
            yield gives([a, b, source.choice([flag, {"equalNan": flag}])], bool(want))
    yield gives([operand([0.1], "fp32"), [0.1]], True)
    yield gives([operand([1], "uint8"), [257]], False)
    yield gives([[1, 1], 1], False)
