"""Products and contractions. Small whole numbers make any order of summation exact."""

import dataclasses
import functools

import numpy as np
from dtypes import COMPLEX, FLOATS, INTEGERS, STORED, cast, promote, total_dtype
from inputs import Operand
from mirror import ALL_DTYPES, mirrored, numpy_result, refused
from results import any_zero, exact, near
from table import case, gives, row


def product(op, args, has_sum):
    operands = [arg for arg in args if isinstance(arg, Operand)]
    dtype = functools.reduce(promote, [a.dtype for a in operands])
    if has_sum and dtype in INTEGERS and np.dtype(STORED[dtype]).itemsize < 4:
        dtype = "int32"
    wide = "fp64" if dtype in FLOATS else "complex128" if dtype in COMPLEX else dtype

    def widen(arg):
        is_operand = isinstance(arg, Operand)
        return dataclasses.replace(arg, values=cast(arg.values, wide)) if is_operand else arg

    return any_zero(numpy_result(op, [widen(arg) for arg in args]), dtype)


def operands_of(source, dtype, shapes):
    """Integers reach their limits, since they wrap alike in any order."""
    dtypes = [dtype] * len(shapes)
    if source.random() < 0.3:
        dtypes[-1] = source.choice(["bool", "uint8", "fp32", "complex64"])
    kind = "edges" if set(dtypes) <= set(INTEGERS) else "small"
    return [source.tensor(*pair, kind=kind) for pair in zip(dtypes, shapes, strict=True)]


PAIRS = [
    *[((), ()), ((), (2, 3)), ((17,), ()), ((17,), (17,)), ((3,), (1,)), ((0,), (0,))],
    *[((4, 3), (3,)), ((3,), (3, 5)), ((4, 3), (3, 17)), ((4, 3), (5, 3)), ((2, 0), (0, 3))],
    *[((2, 4, 3), (3, 3)), ((2, 1, 3), (4, 3)), ((2, 3), (2, 3, 3)), ((2, 3, 3), (2, 3, 3))],
]
ARGUMENTS = {
    "np.matmul": [()],
    "np.dot": [()],
    "np.inner": [()],
    "np.outer": [()],
    "np.kron": [()],
    "np.vecdot": [(), ({"axis": 0},), ({"axis": -2},)],
    "np.tensordot": [
        (),
        (0,),
        (1,),
        ((-1, -1),),
        ({"axes": ((0, -1), (0, 1))},),
        (((0, 0), (0, 1)),),
    ],
}


@row(*ARGUMENTS)
def of_two(op, source):
    out = source if op in ("np.matmul", "np.dot", "np.outer", "np.vecdot") else None
    for rest in ARGUMENTS[op]:
        for shapes in PAIRS:
            for dtype in source.sample(ALL_DTYPES, 4 if len(ARGUMENTS[op]) > 1 else 12):
                args = [*operands_of(source, dtype, shapes), *rest]
                has_sum = op not in ("np.outer", "np.kron") and all(shapes) and rest != (0,)
                yield case(args, product, op, args, has_sum, out=out)
    yield mirrored(op, [[[1, 2], [3, 4]], [[0.5, 1], [2, 3]]], "fp32")
    yield mirrored(op, [source.tensor("int32", (2, 2), kind="small"), [[1, 2], [3, 4]]], "int32")
    if op in ("np.dot", "np.inner"):
        yield mirrored(op, [2, source.tensor("fp64", (3,))], "fp64")
        yield mirrored(op, [2, 3], "fp32")
    if op == "np.kron":
        args = operands_of(source, "int32", [(2,) * 6, (2,) * 6])
        yield case(args, product, op, args, False)


@row("np.cross")
def cross(op, source):
    calls = [
        *[((3,), (3,)), ((17, 3), (3,)), ((2, 1, 3), (4, 3)), ((0, 3), (3,)), ((4,), (4,))],
        *[((3, 5), (5, 3), 0), ((3, 5), (3, 5), {"axis": 0}), ((2, 3), (3, 2), 1, 0, 0)],
        *[((2, 3), (4, 3)), ((2, 3), (3,), {"axisc": -2}), ((3,), (3,), 1)],
    ]
    for first, second, *rest in calls:
        for dtype in [dtype for dtype in ALL_DTYPES if dtype != "bool"]:
            args = [*operands_of(source, dtype, [first, second]), *rest]
            yield case(args, product, op, args, False)
    yield mirrored(op, [[1, 2, 3], [4, 5, 7]], "fp32")
    yield refused("shape", [1, 2], [3, 4])
    yield refused("dtype", [True] * 3, [True] * 3)


@row("np.diagonal", "np.trace")
def diagonals(op, source):
    for rest in [(), (1,), (-2,), (9,), (0, -1, 0), (1, 1, 2), ({"axis1": 2},), (0, 1, 1)]:
        for shape in [(3,), (1, 1), (3, 5), (17, 4), (0, 2), (3, 2, 4), (2, 3, 2, 3)]:
            for dtype in source.sample(ALL_DTYPES, 3):
                args = [source.tensor(dtype, shape, kind="small"), *rest]
                if op == "np.diagonal":
                    yield mirrored(op, args, dtype)
                else:
                    yield mirrored(op, args, total_dtype("sum", dtype), any_zero, source)
    if op == "np.trace":
        yield gives([[[1.5, 0], [0, 2.5]], 0, 0, 1, "int8"], exact(3, "int8"))


SIZES = dict(zip("abcdefgijkmnAB", [2, 2, 2, 2, 2, 2, 2, 3, 4, 5, 17, 1, 2, 3], strict=True))
EQUATIONS = [
    *["->", ",", "i", "ji", "Ba", "ij->", "ij->j", "ij->ji", "ii", "ii->i", "iji->ij", "iii->i"],
    *[
        "ijk,kij->ki",
        "ij,ji",
        "iijj->ji",
        "n->",
        "in,nj",
        "i,i",
        "i,j",
        "i,->i",
        "ij,ij->ij",
        "ij,ji->i",
        "ij, jk -> ki",
    ],
    *["ij,jk", "ij,k->i", "ii,ij->j", "aij,ajk->aik", "iaj,kja->kai", "aim,ji->ajm", "amj,bj->bma"],
    *["ij,jk,km", "i,ij,j", "i,i,i->i", "ij,ik,im->jkm", "ab,bc,cd,da", "ai,bj,ijk,ck->cab"],
    *["abcde,cfgAB->BAgfedba", "abcdefg,gfedcba->gdf", "abcdefi,abcdefi->fedcba"],
    *["abcde,fgABi,afbgc,dAeBi->", "ab,bc,cd,de,ef,fg,gA,AB,Bi,ij->ja"],
]
BROADCASTS = [
    ("...i,...i->...", (2, 1, 2), (3, 2)),
    ("...ij,...jk", (2, 1, 3, 4), (5, 4, 2)),
    ("i...,i...", (3, 2, 4), (3, 4)),
    ("i...i->i...", (3, 2, 3)),
    ("...j,j...->...", (3,), (3,)),
    ("ij,jk", (2, 1), (3, 4)),
    ("ij,ij->j", (1, 3), (4, 1)),
    ("ij,jk", (2, 0), (0, 3)),
    ("ij,jk", (0, 2), (2, 3)),
    ("i,i", (1,), (0,)),
]
REFUSED = [
    *[("ij,jk", (2, 3), (4, 2)), ("ii", (2, 3)), ("ij", (2,)), ("i", (2, 2)), ("i,j", (2,))],
    *[("i->j", (2,)), ("i->ii", (2,)), ("...i->i", (2, 2)), ("i1", (2, 2)), ("..i", (2,))],
    *[("i->i->i", (2,)), ("...i...", (2,)), ("...,...", (2,), (3,))],
]


def contraction(source, dtype, subscripts, shapes):
    args = [subscripts, *operands_of(source, dtype, shapes)]
    inputs, arrow, output = subscripts.partition("->")
    letters = [label for label in inputs if label.isalpha()]
    has_sum = bool(set(letters) - set(output)) if arrow else len(set(letters)) < len(letters)
    return case(args, product, "np.einsum", args, has_sum, out=source)


def random_equation(source):
    labels = source.sample("abcdefgijnAB", source.randint(2, 11))
    terms = [source.choices(labels, k=source.randint(0, 5)) for _ in range(source.randint(2, 10))]
    used = sorted({label for term in terms for label in term})
    output = source.sample(used, source.randint(0, min(len(used), 6)))
    return ",".join("".join(term) for term in terms) + "->" + "".join(output)


def shapes_of(subscripts):
    terms = subscripts.replace(" ", "").partition("->")[0].split(",")
    return [tuple(SIZES[label] for label in term) for term in terms]


@row("np.einsum")
def einsum(op, source):
    for subscripts, *shapes in [(each, *shapes_of(each)) for each in EQUATIONS] + BROADCASTS:
        # Long chains outgrow what narrow floats hold exactly.
        for dtype in source.sample(ALL_DTYPES, 10) if len(shapes) < 5 else ["int64", "fp64"]:
            yield contraction(source, dtype, subscripts, shapes)
    for subscripts in (random_equation(source) for _ in range(200)):
        args = [subscripts, *(source.tensor("int32", shape) for shape in shapes_of(subscripts))]
        yield mirrored(op, args, "int32")
    for subscripts, *shapes in REFUSED:
        yield contraction(source, "fp32", subscripts, shapes)
    for dtype in FLOATS + COMPLEX:
        parts = [source.tensor(dtype, shape, kind="plain") for shape in shapes_of("im,mk,k")]
        wide = [cast(part.values, "complex128" if dtype in COMPLEX else "fp64") for part in parts]
        want, scale = (np.einsum("im,mk,k", *values) for values in (wide, map(np.abs, wide)))
        yield gives(["im,mk,k", *parts], near(want, dtype, 8, scale))
    yield mirrored(op, ["i,i", [1, 2], [3, 4], {"optimize": True}], "fp32")
    yield mirrored(op, ["i,i", [0.1], [3], {"dtype": "fp64"}], "fp64")
    yield refused("argument", [1, 2], [0])
    yield refused("argument", "i", [1, 2], {"order": "F"})
