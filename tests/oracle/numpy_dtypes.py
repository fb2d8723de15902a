"""Conversions, and facts about dtypes."""

import itertools

import ml_dtypes
import numpy as np
from dtypes import COMPLEX, FLOATS, INTEGERS, STORED, common_dtype, promote, real_dtype
from mirror import ALL_DTYPES, refused
from results import Big, exact, plain
from table import case, gives, row

NUMPY_DTYPES = [dtype for dtype in ALL_DTYPES if dtype not in ("int4", "bf16")]


@row("np.astype")
def astype(_, source):
    for dtype, other in itertools.product(ALL_DTYPES, repeat=2):
        a = source.tensor(dtype, source.shape())
        yield case([a, other, *source.choice([[], [{"copy": False}]])], exact, a.values, other)
    yield gives([[0.1], "float64"], exact([0.1], "fp64"))
    yield refused("dtype", [1], "float128")


@row("np.canCast")
def can_cast(_, source):
    for pair in itertools.product(NUMPY_DTYPES, repeat=2):
        stored = [STORED[dtype] for dtype in pair]
        yield gives(pair, np.can_cast(*stored))
        for casting in ["same_kind", source.choice(["no", "equiv", "unsafe"])]:
            yield gives([*pair, {"casting": casting}], np.can_cast(*stored, casting))
    # NumPy lacks two of our dtypes, so there a cast is safe if it keeps each value.
    every = {"int4": range(-8, 8), "int8": range(-128, 128), "int16": range(-(2**15), 2**15)}
    every |= {half: np.arange(0x7C00, dtype=np.uint16).view(STORED[half]) for half in FLOATS[2:]}
    for dtype, other in itertools.product(every, ["int4", "bf16", "fp16", "fp32", "uint8"]):
        values = np.array(every[dtype], float)
        yield gives(
            [dtype, other], bool(np.all(exact(values, other).values.astype(float) == values))
        )
    yield gives([source.tensor("int8", (2,)), "int16", "safe"], True)
    yield refused("argument", "int8", "int16", "careful")


@row("np.resultType")
def result_type(_, source):
    for pair in itertools.product(ALL_DTYPES, repeat=2):
        yield case(pair, promote, *pair)
    for dtype in ALL_DTYPES:
        a = source.tensor(dtype, (2,))
        yield from (case([a, plain(x)], common_dtype, a, x) for x in (1000.0, 0.5, 2**70, 1j))
        yield gives([a, True], dtype)
    yield gives(["uint64", "int8", "float16"], "fp16")
    yield gives([[1, 2], 3], "fp32")
    yield refused("argument")
    yield refused("dtype", "float")


@row("np.isdtype")
def isdtype(_, __):
    kinds = ["bool", "signed integer", "unsigned integer", "integral", "real floating"]
    kinds += ["complex floating", "numeric", ("bool", "complex floating")]
    for dtype, kind in itertools.product(ALL_DTYPES, kinds):
        yield gives([dtype, kind], np.isdtype(STORED[dtype.replace("bf", "fp")], kind))
    yield gives(["fp32", "float32"], True)
    yield gives(["fp32", ["fp64", "integral"]], False)
    yield refused("argument", "fp32", "floating")


@row("np.finfo")
def finfo(_, source):
    for dtype in FLOATS + COMPLEX:
        info = ml_dtypes.finfo(STORED[real_dtype(dtype)])
        names = {"eps": "eps", "max": "max", "min": "min", "smallestNormal": "smallest_normal"}
        names |= {"smallestSubnormal": "smallest_subnormal", "tiny": "tiny"}
        limits = {ours: float(getattr(info, theirs)) for ours, theirs in names.items()}
        want = {"bits": info.bits, **limits, "dtype": real_dtype(dtype)}
        yield from (gives([type_], want) for type_ in (dtype, source.tensor(dtype, ())))
    yield from (refused("dtype", dtype) for dtype in ("int32", "bool"))


@row("np.iinfo")
def iinfo(_, source):
    for dtype in INTEGERS:
        info = ml_dtypes.iinfo(ml_dtypes.int4 if dtype == "int4" else dtype)
        element = Big if info.bits == 64 else int
        want = {
            "bits": info.bits,
            "max": element(info.max),
            "min": element(info.min),
            "dtype": dtype,
        }
        yield from (gives([type_], want) for type_ in (dtype, source.tensor(dtype, ())))
    yield from (refused("dtype", dtype) for dtype in ("fp32", "bool"))


@row("np.arrayNamespaceInfo")
def namespace_info(_, __):
    # Its methods are checked in tests/js/numpy/standard.test.mjs.
    yield refused("argument", "cpu")
