"""Shares arrays between NumPy 2.4 and the C library through DLPack, both ways, with no copy.

Build with -DBUILD_SHARED_LIBS=ON, then: python numpy_dlpack.py PREFIX/lib/libsynor.so
"""

import ctypes
import sys
import weakref
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_size_t, c_void_p, py_object

import numpy as np

if len(sys.argv) != 2:
    sys.exit(__doc__)

# The members of syn_dtype that NumPy has too: all but int4 and bf16.
DTYPES = {
    "bool": 0,
    "int8": 2,
    "int16": 3,
    "int32": 4,
    "int64": 5,
    "uint8": 6,
    "uint16": 7,
    "uint32": 8,
    "uint64": 9,
    "float16": 10,
    "float32": 12,
    "float64": 13,
    "complex64": 14,
    "complex128": 15,
}

# A capsule borrows its name, so these must outlive it.
UNUSED, USED = b"dltensor_versioned", b"used_dltensor_versioned"

Deleter = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)


class Tensor(ctypes.Structure):
    """syn_tensor"""

    _fields_ = [
        ("storage", c_void_p),
        ("base", c_void_p),
        ("offset", c_int32),
        ("dtype", c_int),
        ("is_number", c_int32),
        ("rank", c_int32),
        ("shape", c_int32 * 8),
        ("strides", c_int32 * 8),
    ]


class Layout(ctypes.Structure):
    """syn_layout"""

    _fields_ = [
        ("shape", POINTER(c_int32)),
        ("rank", c_int32),
        ("dim_order", POINTER(c_int32)),
        ("strides", POINTER(c_int32)),
        ("kind", c_int),
    ]


class Managed(ctypes.Structure):
    """The start of DLManagedTensorVersioned"""

    _fields_ = [
        ("version", ctypes.c_uint32 * 2),
        ("context", c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, c_void_p)),
    ]


library = ctypes.CDLL(sys.argv[1])
library.syn_last_error.restype = c_char_p
library.syn_data.restype = c_void_p

python = ctypes.pythonapi
python.PyCapsule_New.restype = py_object
python.PyCapsule_GetPointer.restype = c_void_p


class SynorError(Exception):
    pass


def check(status):
    if status != 0:
        raise SynorError(library.syn_last_error().decode())


def from_numpy(array):
    capsule = py_object(array.__dlpack__(max_version=(1, 0)))
    tensor = Tensor()
    managed = c_void_p(python.PyCapsule_GetPointer(capsule, UNUSED))
    check(library.syn_from_dlpack(managed, byref(tensor)))
    # Only now does the tensor own it; after a failure the capsule calls the deleter.
    python.PyCapsule_SetName(capsule, USED)
    return tensor


def to_numpy(tensor):
    managed = POINTER(Managed)()
    check(library.syn_to_dlpack(byref(tensor), byref(managed)))
    capsule = python.PyCapsule_New(managed, UNUSED, None)

    class Producer:
        def __dlpack__(self, **options):
            return capsule

    try:
        return np.from_dlpack(Producer())
    finally:
        # NumPy renames a capsule that it takes.
        if python.PyCapsule_IsValid(py_object(capsule), UNUSED):
            managed.contents.deleter(managed)


def int32s(*values):
    return (c_int32 * len(values))(*values)


def release(*tensors):
    for tensor in tensors:
        library.syn_release(byref(tensor))


def get(tensor, *index):
    parts = (ctypes.c_double * 2)()
    at = int32s(*index)
    check(library.syn_get(byref(tensor), at, len(at), DTYPES["complex128"], parts))
    return complex(*parts)


def put(tensor, *index, value):
    value = ctypes.c_double(value)
    at = int32s(*index)
    check(library.syn_set(byref(tensor), at, len(at), DTYPES["float64"], byref(value)))


def wrap(function, buffer, deleter=None):
    tensor, layout = Tensor(), Layout(int32s(len(buffer)), 1)
    size, dtype = c_size_t(ctypes.sizeof(buffer)), DTYPES["float32"]
    check(function(buffer, size, dtype, byref(layout), deleter, None, byref(tensor)))
    return tensor


def assert_shared(array, tensor):
    """Each side sees the other's writes to a matrix of at least 2 x 2 zeros."""
    assert array.ctypes.data == library.syn_data(byref(tensor))
    assert array.shape == tuple(tensor.shape[: tensor.rank])
    assert DTYPES[array.dtype.name] == tensor.dtype
    array[0, 1] = 1
    assert get(tensor, 0, 1) == 1
    put(tensor, 1, 0, value=1)
    assert array[1, 0] == 1 and np.count_nonzero(array) == 2


def every_dtype_from_numpy():
    for name in DTYPES:
        array = np.zeros((2, 3), name)
        tensor = from_numpy(array)
        assert_shared(array, tensor)
        release(tensor)


def every_dtype_to_numpy():
    for dtype in DTYPES.values():
        tensor = Tensor()
        check(library.syn_zeros(int32s(2, 3), 2, dtype, byref(tensor)))
        assert_shared(to_numpy(tensor), tensor)
        release(tensor)


def negative_strides_from_numpy():
    array = np.zeros((4, 6))[::-1, ::-2]
    tensor = from_numpy(array)
    assert tensor.strides[:2] == [-6, -2]
    assert_shared(array, tensor)
    release(tensor)


def negative_strides_to_numpy():
    tensor, flipped = Tensor(), Tensor()
    check(library.syn_zeros(int32s(2, 3), 2, DTYPES["float32"], byref(tensor)))
    check(library.syn_flip(byref(tensor), None, 0, byref(flipped)))
    array = to_numpy(flipped)
    assert array.strides == (-12, -4)
    assert_shared(array, flipped)
    release(tensor, flipped)


def an_op_writes_into_numpy():
    a, product = np.arange(6.0).reshape(2, 3), np.zeros((2, 2))
    tensors = [from_numpy(array) for array in (a, a.T, product)]
    check(library.syn_matmul(*map(byref, tensors)))
    assert np.array_equal(product, a @ a.T)
    release(*tensors)


def complex_numbers_keep_their_parts():
    a, product = np.array([[1 + 2j, 3j], [4, 5 - 6j]], "complex64"), np.zeros((2, 2), "complex64")
    tensors, parts = [from_numpy(array) for array in (a, a.T, product)], Tensor()
    check(library.syn_matmul(*map(byref, tensors)))
    assert np.array_equal(product, a @ a.T)
    check(library.syn_imag_view(byref(tensors[0]), byref(parts)))
    assert np.array_equal(to_numpy(parts), a.imag)
    release(parts, *tensors)


def read_only_from_numpy():
    array = np.zeros(3)
    array.flags.writeable = False
    tensor = from_numpy(array)
    with np.testing.assert_raises_regex(SynorError, "read-only"):
        put(tensor, 0, value=1)
    assert not array.any()
    release(tensor)


def read_only_to_numpy():
    buffer = (ctypes.c_float * 3)(1, 2, 3)
    tensor = wrap(library.syn_wrap_const, buffer)
    array = to_numpy(tensor)
    assert array.tolist() == [1, 2, 3] and not array.flags.writeable
    release(tensor)


def the_last_release_frees_the_array():
    array = np.arange(3.0)
    alive = weakref.ref(array)
    tensor = from_numpy(array)
    del array
    assert alive() is not None and get(tensor, 2) == 2
    release(tensor)
    assert alive() is None


def a_refused_array_stays_with_numpy():
    array = np.zeros((1,) * 9)
    alive = weakref.ref(array)
    np.testing.assert_raises(SynorError, from_numpy, array)
    del array
    assert alive() is None


def the_last_array_runs_the_deleter():
    buffer, freed = (ctypes.c_float * 3)(1, 2, 3), []
    deleter = Deleter(lambda data, context: freed.append(data))
    tensor = wrap(library.syn_wrap, buffer, deleter)
    array = to_numpy(tensor)
    release(tensor)
    assert not freed and array.tolist() == [1, 2, 3]
    del array
    assert freed == [ctypes.addressof(buffer)]


for step in (
    every_dtype_from_numpy,
    every_dtype_to_numpy,
    negative_strides_from_numpy,
    negative_strides_to_numpy,
    an_op_writes_into_numpy,
    complex_numbers_keep_their_parts,
    read_only_from_numpy,
    read_only_to_numpy,
    the_last_release_frees_the_array,
    a_refused_array_stays_with_numpy,
    the_last_array_runs_the_deleter,
):
    step()
    print("ok", step.__name__)
print("NumPy and the library share memory both ways")
