"""Views, joins and splits."""

import numpy as np
from dtypes import cast, promote
from mirror import ALL_DTYPES, as_results, mirrored, numpy_result, refused
from results import exact
from table import case, gives, row

SHAPES = [(), (0,), (1,), (6,), (3, 4), (1, 17), (0, 3), (2, 1, 3), (4, 3, 2), (2, 1, 3, 2)]
AXES = [(), (0,), (-1,), (1,), (3,), (None,), ((0, 1),), ((-1, 0),), ((1, 1),), ({"axis": -2},)]
ORDERS = [(), (None,), ((1, 0),), ((2, 0, 1),), ((0, 0),), ({"axes": (-1, 1, 0)},)]
CUTS = [(1,), (2,), (3, -1), (5,), ([],), ([1, 3],), ([-1], 1), ([3, 1, 99], {"axis": -1}), (2, 4)]

# What follows the array in each call.
ARGUMENTS = {
    "np.expandDims": [(0,), (-1,), (2,), ((0, -1),), ((2, 0),), ((1, 1),), ((),), ({"axis": 1},)],
    "np.squeeze": AXES,
    "np.flip": AXES,
    "np.transpose": ORDERS,
    "np.permuteDims": ORDERS,
    "np.swapaxes": [(0, 1), (-1, 0), (1, 1), (0, 3)],
    "np.matrixTranspose": [()] * 3,
    "np.moveaxis": [(0, -1), (-1, 0), (1, 2), ((0, 1), (-1, 0)), ((0, 1), (1, 1)), ((0, 1), 0)],
    "np.rot90": [(), (0,), (2,), (3,), (-1,), (6, (2, 0)), ({"axes": (-1, 1)},), (1, (0, 0))],
    "np.reshape": [(-1,), (12,), ((),), ((2, -1),), ((-1, 3), "F"), ((3, 2), {"copy": True})],
    "np.ravel": [(), ("F",), ({"order": "C"},)],
    "np.broadcastTo": [(6,), ((),), ((2, 3, 4),), ((2, 0, 3),), ((2, 2, 3),), ((-1,),)],
    "np.tile": [(2,), (0,), ((2, 1),), ((1, 2, 3),), ((),)],
    "np.roll": [
        *[(1,), (-2,), (0,), (100, 0), (-7, -1), (1, None), (2, {"axis": 1})],
        *[((1, 2), (0, 1)), (1, (0, -1)), ((1, 1), 0), ((1, 2),), ((1, 2, 3), (0, 1))],
    ],
    "np.split": CUTS,
    "np.arraySplit": [*CUTS, (0,)],
    "np.unstack": [(), ({"axis": -1},), ({"axis": 1},)],
}


ROWS = np.array([[1.5, 2, 3], [4, 5, 6]])


def of_plain_rows(op, rest):
    return as_results(numpy_result(op, [ROWS, *rest]), "fp32")


@row(*ARGUMENTS)
def of_one_array(op, source):
    for rest in ARGUMENTS[op]:
        # NumPy lets the axis of a 0-d array be 0 or -1 here, and cannot infer a size beside 0.
        for shape in SHAPES:
            if (op == "np.squeeze" and not shape) or (op == "np.reshape" and 0 in shape):
                continue
            for dtype in source.sample(ALL_DTYPES, 2):
                yield mirrored(op, [source.tensor(dtype, shape), *rest], dtype)
        yield case([ROWS.tolist(), *rest], of_plain_rows, op, rest)
    yield refused("argument", [1, 2], *ARGUMENTS[op][0], {"subok": True})


PARTS = [
    [(3,)],
    [(), ()],
    [(3,), (3,)],
    [(17,), (0,), (2,)],
    [(2, 3), (2, 3), (2, 3)],
    [(2, 3), (2, 1)],
    [(2, 3), (3,)],
    [(2, 3), (2,)],
    [(2, 1, 3), (2, 2, 3)],
]
JOINS = {
    "np.concat": [(), (-1,), ({"axis": None},)],
    "np.concatenate": [(), (1,), (None,), ({"axis": 2},)],
    "np.stack": [(), (1,), ({"axis": -1},)],
    "np.hstack": [()] * 2,
    "np.vstack": [()] * 2,
    "np.columnStack": [()] * 2,
}


def joined(op, args, parts):
    numpy_result(op, args)
    dtype = promote(parts[0].dtype, parts[-1].dtype)
    wide = {id(part): cast(part.values, dtype) for part in parts}

    def swap(value):
        return (
            [swap(item) for item in value]
            if isinstance(value, list)
            else wide.get(id(value), value)
        )

    return exact(numpy_result(op, swap(args)), dtype)


def parts_of(source, dtype, shapes):
    # Shapes and dtypes are never both at fault.
    last = source.choice([dtype, "bool", "fp32", "complex64"])
    dtypes = [dtype] * (len(shapes) - 1) + [last]
    return [source.tensor(*pair) for pair in zip(dtypes, shapes, strict=True)]


@row(*JOINS)
def join(op, source):
    out = source if op in ("np.concat", "np.concatenate", "np.stack") else None
    for rest in JOINS[op]:
        for shapes in PARTS:
            for dtype in source.sample(ALL_DTYPES, 3):
                parts = parts_of(source, dtype, shapes)
                yield case([parts, *rest], joined, op, [parts, *rest], parts, out=out)
    a = source.tensor("int16", (2,))
    yield mirrored(op, [source.tensor("int8", (2, 3, 4))], "int8")
    yield mirrored(op, [[a, [1, 2]]], "int16")
    yield mirrored(op, [[a, [1, 2.5]]], "fp32")
    yield mirrored(op, [[[True], [False]]], "bool")
    if op != "np.columnStack":
        yield mirrored(op, [[a, [0.1, 2]], {"dtype": "float64"}], "fp64")
    yield refused("argument", [])
    yield refused("argument", 3)


@row("np.append")
def append(op, source):
    for rest in [(), (None,), (0,), ({"axis": -1},)]:
        for shapes in PARTS[1:]:
            parts = parts_of(source, source.choice(ALL_DTYPES), shapes[:2])
            yield case([*parts, *rest], joined, op, [*parts, *rest], parts)
    yield mirrored(op, [source.tensor("uint8", (2, 2)), 7], "uint8")
    yield mirrored(op, [[], [1, 2]], "fp32")


@row("np.broadcastArrays")
def broadcast_arrays(op, source):
    for shapes in PARTS:
        for dtype in source.sample(ALL_DTYPES, 4):
            yield mirrored(op, [source.tensor(dtype, shape) for shape in shapes], dtype)
    a, b = source.tensor("int8", (2, 1)), source.tensor("fp64", (3,))
    first, second = np.broadcast_arrays(a.values, b.values)
    yield gives([a, b], [exact(first, "int8"), exact(second, "fp64")])
    yield mirrored(op, [[1, 2], 3], "fp32")
    yield gives([], [])


@row("np.broadcastShapes")
def broadcast_shapes(op, source):
    for count in [0, 1, *[2, 3] * 30]:
        shapes = source.choices([*SHAPES, 3, 1, (-1,)], k=count)
        yield case(shapes, numpy_result, op, shapes)
