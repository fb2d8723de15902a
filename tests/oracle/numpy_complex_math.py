"""Elementwise ops on complex numbers, against NumPy in extended precision."""

import itertools
import math

import numpy as np
from dtypes import COMPLEX, DTYPES, PARTS, STORED, cast, common_dtype, joined, operand_as
from inputs import Operand
from results import Result, encode, exact, near, plain
from table import case, gives, row

WIDE = np.clongdouble
# complex64 is computed in fp64, and rounds once.
ULPS = {"complex64": 1, "complex128": 8}


def operand(values, dtype):
    values = cast(values, dtype)
    return Operand(dtype, values, values, 0, False)


def grid(dtype, is_full=True):
    """Every pair of special parts, which covers both sides of each cut and each branch point."""
    info = np.finfo(STORED[dtype])
    sizes = [0, 1, 2, 0.3, math.inf, info.max, info.smallest_subnormal]
    if is_full:
        sizes += [
            1 + info.eps,
            1 - info.epsneg,
            info.tiny,
            math.sqrt(info.tiny) / 4,
            1e-9,
            0.6,
            0.8,
        ]
        sizes += [math.pi / 2, math.pi, 23, 89, 150, 710, 1400, 1e10, 1e19, math.sqrt(info.max) * 4]
    parts = [math.nan, *(sign * float(size) for size in sizes for sign in (1, -1))]
    return cast(joined(*np.meshgrid(parts, parts)).ravel(), dtype)


def scattered(source, count=500):
    """Parts of unrelated sizes."""
    parts = [source.gauss() * 10 ** source.uniform(-3, 1.5) for _ in range(2 * count)]
    return joined(parts[:count], parts[count:])


def by_part(values, dtype, is_unsigned=False):
    """Each part within its own ULPs and each zero with its sign, but where `is_unsigned`."""
    lows, highs = [], []
    for part in (values.real, values.imag):
        bounds = near(part, PARTS[dtype], ULPS[dtype])
        is_free = is_unsigned & (part == 0)
        lows.append(np.where(is_free, -0.0, bounds.values))
        highs.append(np.where(is_free, 0.0, bounds.high))
    return Result(dtype, joined(*lows), joined(*highs))


def wide(re, im):
    values = np.empty(np.shape(re), WIDE)
    values.real, values.imag = re, im
    return values


def expm1(z):
    """NumPy's own has none of the standard's special values."""
    whole = np.exp(z)
    return wide(np.where(np.abs(z.real) < 1, np.expm1(z).real, whole.real - 1), whole.imag)


def log1p(z):
    """NumPy's own loses a small real part."""
    x, y = z.real, z.imag
    whole = np.log(wide(x + 1, y))
    return wide(
        np.where(np.abs(z) < 0.5, np.log1p(2 * x + x * x + y * y) / 2, whole.real), whole.imag
    )


def scaled(z, factor):
    return wide(z.real * factor, z.imag * factor)


def sign(z):
    """The standard asks for NaN beside a NaN, where NumPy lets an infinity win."""
    return np.where(np.isnan(z), complex(math.nan, math.nan), np.sign(z))


LN2 = np.log(np.longdouble(2))

BY_PART = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "np.log10": np.log10,
    "np.sinh": np.sinh,
    "np.cosh": np.cosh,
    "np.asin": np.arcsin,
    "np.acos": np.arccos,
    "np.atan": np.arctan,
    "np.asinh": np.arcsinh,
    "np.acosh": np.arccosh,
    "np.atanh": np.arctanh,
}
# One part of these can cancel, so errors are measured beside the modulus.
BY_MODULUS = {"expm1": expm1, "log1p": log1p, "sign": sign}


def samples(source, dtype):
    yield operand(grid(dtype), dtype)
    yield operand(scattered(source), dtype)
    yield from source.layouts(dtype, "plain")


@row(*BY_PART)
def functions(op, source):
    def oracle(a):
        z = a.values.astype(WIDE)
        want = np.asarray(BY_PART[op](z))
        # C leaves open the sign of a zero that comes of a NaN or of an infinite angle.
        angle = z.real if op in ("sin", "cos", "tan") else z.imag
        is_unsigned = np.isnan(z) | (np.isinf(angle) & (op in ("exp", "tan", "tanh")))
        # So too of some infinities, where we keep the function odd.
        if op in ("sin", "np.sinh"):
            part, given = (want.imag, z.imag) if op == "sin" else (want.real, z.real)
            part[...] = np.where(np.isnan(want), np.copysign(part, given), part)
        return by_part(want, a.dtype, is_unsigned | np.isnan(want))

    for dtype in COMPLEX:
        for a in samples(source, dtype):
            yield case([a], oracle, a, out=source if "." not in op else None)


@row(*BY_MODULUS)
def cancelling_functions(op, source):
    for dtype in COMPLEX:
        for a in samples(source, dtype):
            yield gives([a], near(BY_MODULUS[op](a.values.astype(WIDE)), dtype, ULPS[dtype]))


@row("np.exp2")
def exp2(_, source):
    for dtype in COMPLEX:
        # The angle y ln 2 is rounded, so a large y has no digits to compare.
        z = np.concatenate([grid(dtype), cast(scattered(source), dtype)])
        z = z[~np.isfinite(z.imag) | (np.abs(z.imag) < 4)]
        yield gives([operand(z, dtype)], near(np.exp(scaled(z.astype(WIDE), LN2)), dtype, 8))
        whole = np.arange(-1080, 1030, 7.0)
        yield gives([operand(whole, dtype)], exact(np.exp2(whole), dtype))


@row("abs")
def modulus(_, source):
    for dtype in COMPLEX:
        for a in samples(source, dtype):
            yield case([a], near, np.abs(a.values.astype(WIDE)), PARTS[dtype], 1.5, out=source)


EXACT = {
    "neg": np.negative,
    "round": np.rint,
    "isNaN": np.isnan,
    "isFinite": np.isfinite,
    "logicalNot": np.logical_not,
    "np.isinf": np.isinf,
}


@row(*EXACT)
def exact_functions(op, source):
    for dtype in COMPLEX:
        for a in samples(source, dtype):
            want = np.asarray(EXACT[op](a.values))
            yield gives([a], exact(want, want.dtype.name))


def pairs(source, kind):
    """Complex tensors with each other, with every real dtype, and with plain numbers."""
    for dtype in COMPLEX:
        for other in [*COMPLEX, *COMPLEX, *DTYPES]:
            a = source.tensor(dtype, source.shape(), kind=kind)
            b = source.tensor(
                other, source.partner(a.shape), kind="small" if other in DTYPES else kind
            )
            yield source.choice([(a, b), (b, a)])
        for a in source.layouts(dtype, kind):
            yield a, source.choice([2.0, 0.1, 3, 1j, 0.1 + 0.7j])
    for dtype in DTYPES:
        yield source.tensor(dtype, source.shape(), kind="small"), source.choice([2 - 3j, 1 + 0j])


EXACT_PAIRS = {
    "add": np.add,
    "sub": np.subtract,
    "eq": np.equal,
    "ne": np.not_equal,
    "logicalAnd": np.logical_and,
    "logicalOr": np.logical_or,
    "logicalXor": np.logical_xor,
}


@row(*EXACT_PAIRS)
def exact_pairs(op, source):
    for a, b in itertools.chain(pairs(source, "edges"), pairs(source, "small")):
        dtype = common_dtype(a, b)
        want = np.asarray(EXACT_PAIRS[op](operand_as(a, dtype), operand_as(b, dtype)))
        yield case([a, plain(b)], exact, want, want.dtype.name, out=source)


@row("mul", "div")
def products(op, source):
    function = np.multiply if op == "mul" else np.divide
    for a, b in pairs(source, "plain"):
        dtype = common_dtype(a, b)
        want = function(*(operand_as(x, dtype).astype(WIDE) for x in (a, b)))
        yield case([a, plain(b)], near, want, dtype, 3, out=source)
    for dtype in COMPLEX if op == "div" else []:
        a, b = (z.ravel() for z in np.meshgrid(*[grid(dtype, False)] * 2))
        want = a.astype(WIDE) / b.astype(WIDE)
        # Left out: quotients beyond the range, whose smaller part means nothing, infinite
        # dividends, and two infinite parts in the divisor, which NumPy makes NaN.
        keep = ~(np.isfinite(want) & (np.abs(want) > np.finfo(dtype).max)) & ~np.isinf(a)
        keep &= ~(np.isinf(b.real) & np.isinf(b.imag))
        yield gives([operand(a[keep], dtype), operand(b[keep], dtype)], near(want[keep], dtype, 3))
        yield gives([operand([1 + 2j], dtype), complex(math.inf, -math.inf)], near([0], dtype, 0))


@row("square", "reciprocal", "rsqrt")
def fixed_powers(op, source):
    exponent = {"square": 2, "reciprocal": -1, "rsqrt": -0.5}[op]
    for dtype in COMPLEX:
        for a in [operand(scattered(source), dtype), *source.layouts(dtype, "plain")]:
            yield case([a], near, a.values.astype(WIDE) ** exponent, dtype, 4, out=source)


@row("pow")
def powers(_, source):
    def oracle(a, b):
        dtype = common_dtype(a, b)
        z, w = (operand_as(x, dtype).astype(WIDE) for x in (a, b))
        want = z**w
        # The rounding of w log z grows with its size.
        growth = 1 + np.abs(w) + np.nan_to_num(np.abs(w * np.log(z)), posinf=0)
        return near(want, dtype, 3, np.abs(want) * growth)

    for a, b in itertools.chain(pairs(source, "plain"), pairs(source, "small")):
        yield case([a, plain(b)], oracle, a, b)
    for dtype in COMPLEX:
        a = operand(scattered(source, 50), dtype)
        for exponent in [0.0, 1.0, 2.0, -1.0, 0.5, 2.5, -3.0, 7.0]:
            yield case([a, exponent], oracle, a, exponent)
        # Whole powers of whole numbers are exact.
        z, n = (x.ravel() for x in np.meshgrid([1j, -1, 1 + 1j, 2 - 1j, 0], np.arange(12)))
        yield gives([operand(z, dtype), operand(n, "int8")], near(z**n, dtype, 0))
        special = operand(grid(dtype, False), dtype)
        yield gives([special, 0.0], exact(np.ones(special.shape), dtype))
        yield gives([special, 1.0], exact(special.values, dtype))
    # The fourth powers overflow or underflow, though their inverses need not.
    a = operand([2e77 + 1e77j, 1e200j], "complex128")
    yield case([a, -4.0], oracle, a, -4.0)


UNARY_REFUSALS = ["erf", "floor", "ceil", "trunc", "bitwiseNot"]
BINARY_REFUSALS = ["floorDiv", "truncDiv", "mod", "minimum", "maximum", "atan2", "lt", "le", "gt"]
BINARY_REFUSALS += ["ge", "bitwiseAnd", "bitwiseOr", "bitwiseXor", "shiftLeft", "shiftRight"]


@row(*UNARY_REFUSALS, *BINARY_REFUSALS, "clamp")
def refusals(op, source):
    for dtype in COMPLEX:
        z, x = source.tensor(dtype, (3,)), source.tensor("int32", (3,))
        calls = [[z]] if op in UNARY_REFUSALS else [[z, z], [z, 1.0], [x, z], [x, 1j]]
        for args in calls:
            yield {"args": encode([*args, 5.0] if op == "clamp" else args), "error": ["dtype"]}
